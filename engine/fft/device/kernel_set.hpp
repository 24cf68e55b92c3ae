#pragma once

#include "fft/device/device.hpp"

namespace kfft::detail::gpu {

enum class precision { f32, f64 };

[[nodiscard]] constexpr std::size_t real_bytes(precision bits) {
    return bits == precision::f32 ? sizeof(float) : sizeof(double);
}

/// All that differs between kinds of device: the kernels are the same.
struct tuning {
    /// For the general kernels; a power of two.
    std::size_t group_size = 256;
    /// Floats that a work-item handles at once: 1, 4, 8 or 16.
    unsigned vector_floats = 1;
    std::size_t local_bytes = 32 << 10;
    /// Rows travel in stripes of at least this size, so that one is transformed while the next is on its way.
    std::size_t stripe_bytes = 1 << 20;
    /// The most work-items in a group of the fused kernels. With 0, the general kernels do all the work.
    std::size_t fused_group_size = 0;
    /// Whether each new plan is tried on a known answer. Only for counting a frame's work is it turned off.
    bool tries_plans = true;

    [[nodiscard]] static tuning suited_to(const device_limits&);

    /// Lines that a work-item transforms side by side.
    [[nodiscard]] unsigned lanes(precision) const;
    [[nodiscard]] std::vector<std::string> build_options(precision) const;
};

/// A piece of a program's text, and the kernels in it.
struct kernel_source {
    std::string_view text;
    std::vector<const char*> names;
};

/// What line_plan launches.
[[nodiscard]] kernel_source line_kernels();

/// One plan's general kernels, which take sizes as data. Their program is built at its first use on a device and
/// serves all sizes. One thread at a time.
class kernel_set {
public:
    kernel_set(device&, tuning wanted, precision, std::initializer_list<kernel_source> sources);

    [[nodiscard]] kernel& operator[](std::string_view name) const { return *by_name_.at(name); }

    /// With the group size that the kernels turned out to allow.
    tuning tuned;
    precision bits;

private:
    std::map<std::string_view, std::unique_ptr<kernel>> by_name_;
};

}  // namespace kfft::detail::gpu
