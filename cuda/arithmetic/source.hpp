// The text of device code. It is the generated C library, with the kernels of the target `cuda`.
#pragma once

#include <string>
#include <vector>

#include "host/calc/calculation.hpp"
#include "host/field/sources.hpp"

namespace zeroword::cuda {

// The threads of a block. A multiprocessor holds two such blocks even at 255 registers for each thread.
inline constexpr unsigned kBlockThreads = 128;

// The request's target is ignored. Throws InputError as field::candidates() does.
field::Plan device_plan(field::Request request);

// Each of these two has one kernel: entry(const uint8_t* in, uint8_t* out, uint32_t count).
// device/rows.cu.in and device/resident.cu.in state the layouts.
std::string rows_source(const field::Plan& plan, const calc::Calculation& calculation);
std::string resident_source(const kernels::Target& target, kernels::Function function);

// What `gen` writes: a header of device functions, a self-test and a Makefile.
std::vector<field::SourceFile> device_library_files(const field::Plan& plan);

// The number as `width` little-endian bytes, and back.
std::string packed(const Integer& number, std::size_t width);
Integer unpacked(std::string_view bytes);

}  // namespace zeroword::cuda
