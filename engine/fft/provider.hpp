#pragma once

#include "fft/window_transform.hpp"

#include <kfft/detail/transform.hpp>
#include <kfft/media.hpp>
#include <kfft/option_keys.hpp>

#include <algorithm>
#include <memory>
#include <string>

namespace kfft::detail {

/// How many rows of audio go to a device together. They keep a large card busy, and make the wait a small part of a
/// trip.
[[nodiscard]] constexpr std::size_t rows_per_trip(std::size_t length) {
    return std::clamp<std::size_t>((std::size_t{1} << 19) / length, 1, 1024);
}

/// An opened backend: all that a new one has to supply. Safe to share between threads, and what it makes may
/// outlive it. Shapes have no zero side. What cannot run throws backend_error.
class provider {
public:
    virtual ~provider() = default;

    /// "avx2", or "opencl: " and the device's name.
    [[nodiscard]] virtual std::string description() const = 0;

    [[nodiscard]] virtual std::unique_ptr<complex_transform<float>> make_complex_float(shape) const = 0;
    [[nodiscard]] virtual std::unique_ptr<complex_transform<double>> make_complex_double(shape) const = 0;
    [[nodiscard]] virtual std::unique_ptr<real_transform<float>> make_real_float(shape) const = 0;
    [[nodiscard]] virtual std::unique_ptr<real_transform<double>> make_real_double(shape) const = 0;

    /// How much data is worth a batch of its own, where the rows come with no plan; 0 if one line's plan is as fast.
    [[nodiscard]] virtual std::size_t bytes_at_once() const { return 0; }

    [[nodiscard]] virtual std::unique_ptr<window_transform> make_window_transform(const window_setup&) const = 0;
};

/// `automatic` is the widest instruction set that this CPU has, and never touches a device.
[[nodiscard]] std::shared_ptr<const provider> open_provider(backend_kind, const engine_options&);

}  // namespace kfft::detail
