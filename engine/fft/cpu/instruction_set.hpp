#pragma once

#include "kernels/simd/float_kernels.hpp"
#include "kernels/simd/line_kernels.hpp"

#include <kfft/options.hpp>

#include <type_traits>
#include <vector>

namespace kfft::detail::cpu {

/// A CPU backend. Instances last as long as the process, so an address identifies one.
struct instruction_set {
    backend_kind kind;
    bool (*runs_here)();
    /// Widest vectors first, down to the scalar build: a short transform cannot fill a wide vector.
    std::vector<const simd::kernel_table*> builds;
    /// Of the widest build.
    const simd::float_kernels& floats;
};

/// `automatic` is the widest that runs here. Throws backend_error for one that does not.
[[nodiscard]] const instruction_set& find_instruction_set(backend_kind);

/// For the work that stays on the CPU: those of a backend, or the widest if it is a device.
[[nodiscard]] const simd::float_kernels& host_kernels(backend_kind);

template <class Real>
[[nodiscard]] const simd::kernel_set<Real>& kernels_of(const simd::kernel_table* build) {
    if constexpr (std::is_same_v<Real, float>)
        return build->f32;
    else
        return build->f64;
}

template <class Real>
[[nodiscard]] const simd::odd_rows_kernels<Real>& odd_rows_kernels_of(const simd::kernel_table* build) {
    if constexpr (std::is_same_v<Real, float>)
        return build->lines->odd_f32;
    else
        return build->lines->odd_f64;
}

/// The widest unrolled kernel of that length in one of the builds' lists, or null.
template <class Kernel>
[[nodiscard]] const Kernel* find_short_kernel(const instruction_set& set, const Kernel* simd::line_kernels::*list,
                                              std::size_t n) {
    for (const auto* build : set.builds)
        for (const Kernel* kernel = build->lines->*list; kernel->length != 0; ++kernel)
            if (kernel->length == n)
                return kernel;
    return nullptr;
}

/// The widest kernels with at most that many lanes, or else the scalar ones.
template <class Real>
[[nodiscard]] const simd::kernel_set<Real>& widest_kernels(const instruction_set& set, std::size_t most_lanes = 64) {
    for (const auto* build : set.builds)
        if (kernels_of<Real>(build).lanes <= most_lanes)
            return kernels_of<Real>(build);
    return kernels_of<Real>(set.builds.back());
}

}  // namespace kfft::detail::cpu
