#include <fmt/core.h>

#include <utility>

#include <algorithm>
#include "host/api/boundary.hpp"
#include "host/codegen/library/field.hpp"
#include "host/codegen/machines/target.hpp"
#include "host/codegen/package/directory.hpp"
#include "host/codegen/package/generate.hpp"
#include "host/number/notation.hpp"

namespace zeroword::api {
namespace {

field::Request request_for(std::string_view prime, const KernelOptions& options) {
  return {.p = parse_number(prime),
          .target = options.target,
          .radix = options.radix,
          .algorithms = options.algorithms,
          .nonresidue = options.nonresidue};
}

}  // namespace

std::vector<std::string> write_library(std::string_view prime, const std::string& directory,
                                       const std::string& name, const KernelOptions& options) {
  return with_public_errors([&] {
    package::Request request{request_for(prime, options)};
    request.field.name = name;
    request.wants_proof = !options.no_proof;
    package::require_room(directory, name, request.field.p);
    std::vector<field::SourceFile> files = package::generate(request).files;
    package::yield_to_project(directory, files);
    package::write_library(directory, name, request.field.p, files);
    std::vector<std::string> names(files.size());
    std::ranges::transform(files, names.begin(), &field::SourceFile::name);
    return names;
  });
}

// Runs a function of a loaded field on packed elements, a group of lanes at a time.
class Field::Kernels {
 public:
  using Functions = field::Functions;

  Kernels(std::shared_ptr<const field::Field> loaded, int degree)
      : loaded(std::move(loaded)), functions(degree == 1 ? this->loaded->fp() : this->loaded->fp2()) {}

  // How many things of `size` bytes there are.
  static std::size_t count(const Bytes& packed, std::size_t size) {
    if (packed.size() % size != 0)
      throw InputError(
          fmt::format("an operand has {} bytes, which is no multiple of {}", packed.size(), size));
    return packed.size() / size;
  }

  std::size_t element_bytes() const { return loaded->bytes() * functions.degree; }

  // Calls step(x, first) on each group x of `a`, whose first element has that index, and packs what it
  // leaves in x.
  template <class Step>
  Bytes transform(const Bytes& a, const Step& step) const {
    const std::size_t elements = count(a, element_bytes()), lanes = loaded->lanes();
    const field::Elements x = loaded->elements(functions.degree);
    // The spare lanes of the last group are written too.
    Bytes results(a.size() + lanes * element_bytes());
    for (std::size_t first = 0; first < elements; first += lanes) {
      load(x[0], a, first, "first");
      step(x[0], first);
      functions.to_bytes(results.data() + first * element_bytes(), x[0]);
    }
    results.resize(a.size());
    return results;
  }

  Bytes unary(Functions::Unary function, const Bytes& a) const {
    return transform(a, [&](std::uint64_t* x, std::size_t) { function(x, x); });
  }

  Bytes binary(Functions::Binary function, const Bytes& a, const Bytes& b) const {
    if (a.size() != b.size())
      throw InputError(fmt::format("the operands differ in size: {} and {} bytes", a.size(), b.size()));
    const field::Elements y = loaded->elements(functions.degree);
    return transform(a, [&](std::uint64_t* x, std::size_t first) {
      load(y[0], b, first, "second");
      function(x, x, y[0]);
    });
  }

  // A thing of `size` bytes for each lane, from that index on. Where they run out, `padded` holds the group.
  const std::uint8_t* group(const Bytes& packed, std::size_t first, std::size_t size, Bytes& padded) const {
    if ((first + loaded->lanes()) * size <= packed.size()) return packed.data() + first * size;
    padded.assign(packed.data() + first * size, packed.data() + packed.size());
    padded.resize(loaded->lanes() * size);
    return padded.data();
  }

  // Calls visit(index) for each false lane of the group that starts at `first`.
  template <class Visit>
  void each_false(field::Mask mask, std::size_t first, const Visit& visit) const {
    for (int lane = 0; lane < loaded->lanes(); ++lane) {
      if ((mask >> lane & 1) == 0) visit(first + lane);
    }
  }

  const std::shared_ptr<const field::Field> loaded;
  const Functions& functions;

 private:
  void load(std::uint64_t* x, const Bytes& packed, std::size_t first, const char* operand) const {
    Bytes padded;
    each_false(functions.from_bytes(x, group(packed, first, element_bytes(), padded)), first,
               [&](std::size_t index) {
                 throw InputError(fmt::format("element {} of the {} operand is not below p", index, operand));
               });
  }
};

Field::Field(std::string_view prime, const KernelOptions& options)
    : kernels_(with_public_errors([&] {
        const field::Plan plan = field::likeliest_plan(request_for(prime, options));
        return std::make_shared<Kernels>(std::make_shared<field::Field>(plan, codegen::KernelCache()), 1);
      })) {}

Field Field::quadratic() const {
  Field extension = *this;
  extension.kernels_ = std::make_shared<Kernels>(kernels_->loaded, 2);
  return extension;
}

std::size_t Field::bytes() const { return kernels_->loaded->bytes(); }
int Field::degree() const { return kernels_->functions.degree; }
std::string Field::target() const { return std::string(kernels_->loaded->plan().target->name); }

Bytes Field::pack(const std::vector<std::string>& numbers) const {
  Bytes packed;
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const Integer value = with_public_errors([&] { return parse_number(numbers[index]); });
    if (value < 0 || std::cmp_greater(value.bits(), 8 * bytes()))
      throw InputError(fmt::format("number {} is negative, or longer than {} bytes", index, bytes()));
    for (const std::uint64_t byte : value.limbs(8, static_cast<int>(bytes()))) packed.push_back(byte);
  }
  return packed;
}

std::vector<std::string> Field::unpack(const Bytes& numbers) const {
  std::vector<std::string> texts(Kernels::count(numbers, bytes()));
  for (std::size_t index = 0; index < texts.size(); ++index) {
    const std::uint8_t* const start = numbers.data() + index * bytes();
    texts[index] = Integer::from_limbs(std::vector<std::uint64_t>(start, start + bytes()), 8).hex();
  }
  return texts;
}

Bytes Field::add(const Bytes& a, const Bytes& b) const {
  return kernels_->binary(kernels_->functions.add, a, b);
}
Bytes Field::sub(const Bytes& a, const Bytes& b) const {
  return kernels_->binary(kernels_->functions.sub, a, b);
}
Bytes Field::mul(const Bytes& a, const Bytes& b) const {
  return kernels_->binary(kernels_->functions.mul, a, b);
}
Bytes Field::neg(const Bytes& a) const { return kernels_->unary(kernels_->functions.neg, a); }
Bytes Field::sqr(const Bytes& a) const { return kernels_->unary(kernels_->functions.sqr, a); }
Bytes Field::inv(const Bytes& a) const { return kernels_->unary(kernels_->functions.inv, a); }

Bytes Field::pow(const Bytes& a, const Bytes& exponents) const {
  if (exponents.size() * degree() != a.size())
    throw InputError(fmt::format("each element needs one exponent of {} bytes", bytes()));
  Bytes padded;
  return kernels_->transform(a, [&](std::uint64_t* x, std::size_t first) {
    kernels_->functions.pow(x, x, kernels_->group(exponents, first, bytes(), padded), bytes());
  });
}

// The spare lanes hold 0, which has a root.
Bytes Field::sqrt(const Bytes& a, std::vector<std::size_t>& absent) const {
  absent.clear();
  return kernels_->transform(a, [&](std::uint64_t* x, std::size_t first) {
    kernels_->each_false(kernels_->functions.sqrt(x, x), first,
                         [&](std::size_t index) { absent.push_back(index); });
  });
}

}  // namespace zeroword::api
