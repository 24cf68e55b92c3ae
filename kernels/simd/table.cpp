// Compiled once for each row of meson.build, into a namespace of its own. The table is all that it exports.
#include "kernels/simd/elementwise.hpp"
#include "kernels/simd/passes.hpp"
#include "kernels/simd/real_input.hpp"
#include "kernels/simd/tiles.hpp"

namespace kfft::simd::KFFT_TARGET {

template <class Real, size_t... Lane, size_t... Radix, size_t... RealRadix>
constexpr kernel_set<Real> make_kernel_set(std::index_sequence<Lane...>, std::index_sequence<Radix...>,
                                           std::index_sequence<RealRadix...>) {
    return {.lanes = lanes<Real>,
            .registers = KFFT_REGISTERS,
            .spread_order = {element_in_lane<Real>(Lane)...},
            .radix = {passes_of_radix<Real, Radix>()...},
            .gather = gather<Real>,
            .scatter = scatter<Real>,
            .scatter_power = scatter_power<Real>,
            .twist = twist<Real>,
            .spread_real = {real_pass_of_radix<Real, RealRadix>()...},
            .mirror = mirror<Real>,
            .unfold = unfold<Real>,
            .fold = fold<Real>,
            .multiply = multiply<Real>,
            .multiply_mirrored = multiply_mirrored<Real>,
            .interleave = interleave<Real>,
            .reverse = reverse<Real>};
}

template <class Real>
constexpr std::make_index_sequence<lanes<Real>> all_lanes;
constexpr std::make_index_sequence<max_radix + 1> radices;
constexpr std::make_index_sequence<max_real_radix + 1> real_radices;

extern const line_kernels lines;
extern constinit const kernel_table table{.f32 = make_kernel_set<float>(all_lanes<float>, radices, real_radices),
                                          .f64 = make_kernel_set<double>(all_lanes<double>, radices, real_radices),
                                          .lines = &lines};

}  // namespace kfft::simd::KFFT_TARGET
