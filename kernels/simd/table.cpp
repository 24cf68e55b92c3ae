// Compiled once for each row of meson.build, into a namespace of its own. The table is all that it exports.
#include "kernels/simd/elementwise.hpp"
#include "kernels/simd/floats.hpp"
#include "kernels/simd/passes.hpp"
#include "kernels/simd/real_input.hpp"
#include "kernels/simd/tiles.hpp"

namespace kfft::simd::KFFT_TARGET {

template <class Real, size_t... Radix>
consteval kernel_set<Real> make_kernel_set(std::index_sequence<Radix...>) {
    return {.lanes = lanes<Real>,
            .registers = KFFT_REGISTERS,
            .radix = {passes_of_radix<Real, Radix>()...},
            .gather = gather<Real>,
            .scatter = scatter<Real>,
            .scatter_power = scatter_power<Real>,
            .twist = twist<Real>,
            .unfold = unfold<Real>,
            .fold = fold<Real>,
            .multiply = multiply<Real>,
            .interleave = interleave<Real>,
            .reverse = reverse<Real>};
}

extern constinit const kernel_table table{.single = make_kernel_set<float>(std::make_index_sequence<max_radix + 1>{}),
                                          .twice = make_kernel_set<double>(std::make_index_sequence<max_radix + 1>{}),
                                          .floats = {.scaled_log2 = map_scaled_log2,
                                                     .decibels = map_decibels,
                                                     .read_luma = read_luma,
                                                     .weighted_sum = weighted_sum,
                                                     .shift_and_scale = shift_and_scale}};

}  // namespace kfft::simd::KFFT_TARGET
