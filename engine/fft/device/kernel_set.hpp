#pragma once

#include "fft/device/device.hpp"

namespace kfft::detail::gpu {

enum class precision { f32, f64 };

[[nodiscard]] constexpr std::size_t real_bytes(precision bits) {
    return bits == precision::f32 ? sizeof(float) : sizeof(double);
}

/// All that differs between kinds of device: the kernels are the same.
struct tuning {
    /// A power of two.
    std::size_t group_size = 256;
    /// Floats that a work-item handles at once: 1, 4, 8 or 16.
    unsigned vector_floats = 1;
    std::size_t local_bytes = 32 << 10;
    /// Rows travel in bands of at least this size, so that one is transformed while the next is on its way.
    std::size_t band_bytes = 1 << 20;

    [[nodiscard]] static tuning suited_to(const device_limits&);

    /// Lines that a work-item transforms side by side.
    [[nodiscard]] unsigned lanes(precision) const;
    [[nodiscard]] std::vector<std::string> build_options(precision) const;
};

/// One plan's kernels. Their program is built at the first use on a device and serves all sizes. One thread at a time.
struct kernel_set {
    kernel_set(device&, tuning wanted, precision);

    /// With the group size that the kernels turned out to allow.
    tuning tuned;
    precision bits;
    std::unique_ptr<kernel> transform_lines;
    std::unique_ptr<kernel> copy_lines;
    std::unique_ptr<kernel> untangle_lines;
    /// The rest are there in single precision only.
    std::unique_ptr<kernel> weigh_pixels;
    std::unique_ptr<kernel> smooth_power;
    std::unique_ptr<kernel> present_spectrum;
};

}  // namespace kfft::detail::gpu
