#pragma once

#include "fft/device/device.hpp"

#include <kfft/options.hpp>

#include <functional>

namespace kfft::detail::gpu {

/// A device that a driver lists, not yet opened.
struct device_entry {
    std::string name;
    /// A GPU or the like, not a CPU.
    bool accelerator = false;
    std::function<std::shared_ptr<device>()> open;
};

// Each loads its driver at the first call, and throws backend_error with the reason rather than list nothing.
[[nodiscard]] std::vector<device_entry> list_opencl_devices();
[[nodiscard]] std::vector<device_entry> list_cuda_devices();

/// The first device, accelerators first, whose name contains `name_part` in any case. It stays open for later callers
/// until it fails.
[[nodiscard]] std::shared_ptr<device> open_device(backend_kind, const std::string& name_part);

/// The same among OpenCL's accelerators. Null if there is none, or no driver; one that will not open throws.
[[nodiscard]] std::shared_ptr<device> open_accelerator(const std::string& name_part);

}  // namespace kfft::detail::gpu
