#include "fft/device/kernel_set.hpp"

#include "fft/device/kernel_text.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <bit>

namespace kfft::detail::gpu {

tuning tuning::suited_to(const device_limits& limits) {
    // Some drivers keep a kernel's arguments in local memory.
    const std::size_t local_bytes = limits.local_bytes - std::min<std::size_t>(limits.local_bytes / 2, 256);
    if (limits.simd_floats == 0)
        return {.group_size = std::bit_floor(std::clamp<std::size_t>(limits.group_size, 1, 256)),
                .local_bytes = local_bytes,
                .fused_group_size = limits.group_size};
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

kernel_source line_kernels() {
    return {kernel_text::lines, {"transform_lines", "copy_lines", "untangle_lines"}};
}

kernel_set::kernel_set(device& owner, tuning wanted, precision wanted_bits,
                       std::initializer_list<kernel_source> sources)
    : tuned(wanted), bits(wanted_bits) {
    if (bits == precision::f64 && !owner.limits().has_f64)
        throw backend_error(owner.description() + " has no double precision; use float or another backend");
    std::string text(kernel_text::jobs);
    for (const kernel_source& source : sources)
        text += source.text;
    for (;;) {
        const program& built = owner.compiled(text, tuned.build_options(bits));
        std::size_t allowed = tuned.group_size;
        for (const kernel_source& source : sources)
            for (const char* name : source.names) {
                const auto& found = by_name_[name] = built.find(name);
                allowed = std::clamp<std::size_t>(found->largest_group, 1, allowed);
            }
        if (allowed == tuned.group_size)
            return;
        tuned.group_size = std::bit_floor(allowed);
    }
}

}  // namespace kfft::detail::gpu
