#include "fft/device/kernel_set.hpp"

#include "fft/device/kernel_text.hpp"
#include "fft/errors.hpp"

#include <algorithm>
#include <bit>

namespace kfft::detail::gpu {

tuning tuning::suited_to(const device_limits& limits) {
    // Some drivers keep a kernel's arguments in local memory.
    const std::size_t local_bytes = limits.local_bytes - std::min<std::size_t>(limits.local_bytes / 2, 256);
    if (limits.simd_floats == 0)
        return {.group_size = std::bit_floor(std::clamp<std::size_t>(limits.group_size, 1, 256)),
                .local_bytes = local_bytes};
    // A CPU's driver turns a group into loops between the barriers, which it vectorises badly and compiles slowly.
    return {.group_size = 1,
            .vector_floats = std::bit_floor(std::clamp(limits.simd_floats, 4U, 16U)),
            .local_bytes = local_bytes};
}

unsigned tuning::lanes(precision bits) const {
    return std::max(1U, vector_floats / (bits == precision::f32 ? 2 : 4));
}

std::vector<std::string> tuning::build_options(precision bits) const {
    return {"-DPRECISION=" + std::to_string(8 * real_bytes(bits)), "-DGROUP_SIZE=" + std::to_string(group_size),
            "-DLANES=" + std::to_string(lanes(bits)), "-DSPAN=" + std::to_string(vector_floats)};
}

kernel_set::kernel_set(device& owner, tuning wanted, precision wanted_bits) : tuned(wanted), bits(wanted_bits) {
    if (bits == precision::f64 && !owner.limits().doubles)
        throw backend_failure(owner.description() + " has no double precision; use float or another backend");
    for (;;) {
        const program& built = owner.compiled(kernel_text::kernels, tuned.build_options(bits));
        std::size_t allowed = tuned.group_size;
        const auto find = [&](const char* name) {
            auto found = built.find(name);
            allowed = std::clamp<std::size_t>(found->largest_group, 1, allowed);
            return found;
        };
        transform_lines = find("transform_lines");
        copy_lines = find("copy_lines");
        untangle_lines = find("untangle_lines");
        if (bits == precision::f32) {
            weigh_pixels = find("weigh_pixels");
            smooth_power = find("smooth_power");
            present_spectrum = find("present_spectrum");
        }
        if (allowed == tuned.group_size)
            return;
        tuned.group_size = std::bit_floor(allowed);
    }
}

}  // namespace kfft::detail::gpu
