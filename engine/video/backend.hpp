#pragma once

#include "video/spectrum.hpp"

#include <memory>
#include <string>

namespace kfft::detail::video {

/// Something that video frames can be transformed on: the CPU, an OpenCL or CUDA device, or a GL context. Safe to
/// share between threads, and what it makes may outlive it. What cannot run throws backend_error.
class backend {
public:
    virtual ~backend() = default;

    /// "avx2", or "opencl: " and the device's name.
    [[nodiscard]] virtual std::string description() const = 0;
    /// Whether work goes on while the caller does something else, so that frames in flight and pinned memory pay.
    [[nodiscard]] virtual bool is_device() const = 0;

    [[nodiscard]] virtual std::unique_ptr<spectrum> make_spectrum(const spectrum_setup&) const = 0;

    /// Uninitialised memory: on the device, or in the host and pinned, so that transfers need no staging and do not
    /// block. A spectrum takes any other host memory too. Null if the backend has no such memory, or no more of it.
    [[nodiscard]] virtual std::unique_ptr<memory_block> allocate(memory_kind, std::size_t bytes) const = 0;
};

}  // namespace kfft::detail::video
