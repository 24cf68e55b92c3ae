#include "fft/vector_math.hpp"

#include "fft/cpu/instruction_set.hpp"

namespace kfft::detail {
namespace {

const simd::float_kernels& widest() {
    static const auto& kernels = cpu::find_instruction_set(backend_kind::automatic).floats;
    return kernels;
}

}  // namespace

void scaled_log2(std::span<const float> values, float* out, float floor, float scale, float offset) {
    widest().scaled_log2(values.data(), values.size(), floor, scale, offset, out);
}

void power_to_decibels(std::span<const float> power, float* out) {
    widest().decibels(power.data(), power.size(), out);
}

}  // namespace kfft::detail
