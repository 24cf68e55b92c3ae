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

void scaled_log2_of_sum(std::span<const float> values, float* out, float addend, float scale, float offset) {
    widest().scaled_log2_of_sum(values.data(), values.size(), addend, scale, offset, out);
}

void take_roots(std::span<float> values, float addend) {
    widest().take_roots(values.data(), values.size(), addend, values.data());
}

void take_phases(std::span<const float> bins, float* out, float least_power, float offset) {
    widest().take_phases(bins.data(), bins.size() / 2, least_power, offset, out);
}

void raise_to(std::span<float> values, float lowest) {
    widest().raise_to(values.data(), values.size(), lowest);
}

float highest_of(std::span<const float> values) {
    return widest().highest_of(values.data(), values.size());
}

double mean_of(std::span<const float> values) {
    return widest().mean_of(values.data(), values.size());
}

void pre_emphasise(std::span<const float> x, float* out, float before, double origin, float factor) {
    widest().pre_emphasise(x.data(), x.size(), before, origin, factor, out);
}

void mix_rows(const simd::row_mixes& mixes, const float* factors, std::size_t count, float* out) {
    widest().mix_rows(mixes, factors, count, out);
}

bool copy_samples(const void* from, std::span<float> to) {
    return widest().copy_samples(from, to.size(), to.data());
}

bool scale_stored(const void* from, std::span<float> to, float scale, float largest) {
    return widest().scale_stored(from, to.size(), scale, largest, to.data());
}

float peak_of(const void* first, std::size_t step, std::size_t count) {
    return widest().peak_of(static_cast<const unsigned char*>(first), step, count);
}

void transpose(std::span<const float> in, std::size_t columns, float* out, std::size_t out_stride) {
    widest().transpose_floats(in.data(), columns, in.size() / columns, columns, out, out_stride);
}

bool can_sum_tiles() {
    return widest().sum_tiles != nullptr;
}

void sum_tiles(const simd::tiled_bands& bands, const float* rows, std::size_t count, float* out) {
    widest().sum_tiles(bands, rows, count, out);
}

}  // namespace kfft::detail
