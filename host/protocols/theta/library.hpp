// A field's library with the formulas of a chain of (2,2)-isogenies, and the ways to compile them.
#pragma once

#include <array>
#include <tuple>

#include "host/protocols/curves/workspace.hpp"
#include "host/protocols/workload.hpp"

namespace zeroword::protocols::theta {

using curves::Element;
using curves::Mask;
// A theta point, or a couple (X1, Z1, X2, Z2): a point of a product of two curves. It is a view.
using Quad = std::array<Element, 4>;

struct Library : curves::Library {
  // Those of the curves' formulas that `hot` does not name are plain calls, which compile faster.
  Library(const field::Plan& plan, formula::Method method, const codegen::KernelCache& cache,
          field::Purpose purpose, std::span<const std::string_view> hot = {},
          std::span<const formula::Formula> further = {});

  const formula::LoadedFormula theta_double = loaded["theta_double"], theta_inverse = loaded["theta_inverse"],
                               theta_codomain = loaded["theta_codomain"], theta_null = loaded["theta_null"],
                               theta_doubler = loaded["theta_doubler"], theta_image = loaded["theta_image"],
                               theta_split = loaded["theta_split"], gluing_basis = loaded["gluing_basis"],
                               gluing_point = loaded["gluing_point"],
                               gluing_codomain = loaded["gluing_codomain"],
                               gluing_image = loaded["gluing_image"],
                               montgomery_models = loaded["montgomery_models"],
                               couple_ladder_step = loaded["couple_ladder_step"];
};

// fused, plain and packed: one control flow on formulas that are compiled by those methods.
std::vector<Algorithm> method_algorithms();

inline std::tuple<curves::Operand> elements_of(curves::Operand element) { return {element}; }
inline std::tuple<Element> elements_of(Element element) { return {element}; }
inline std::tuple<Element, Element> elements_of(curves::Point point) { return {point.x, point.z}; }
inline Quad elements_of(const Quad& quad) { return quad; }

// Calls it with the elements of those views, results first.
template <typename... Views>
void call(const formula::LoadedFormula& function, const Views&... views) {
  std::apply(function, std::tuple_cat(elements_of(views)...));
}

}  // namespace zeroword::protocols::theta
