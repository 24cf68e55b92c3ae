#pragma once

#include "fft/device/device.hpp"

#include <kfft/options.hpp>

#include <functional>

namespace kfft::detail::gpu {

/// A device that a driver lists, not yet opened.
struct device_entry {
    /// The model, with " #2" after it for the second of its kind, and so on.
    std::string name;
    /// A GPU or the like, not a CPU.
    bool accelerator = false;
    std::function<std::shared_ptr<device>(const std::string& name)> open;
    /// If set, tells why `auto` should pass the device over, or gives an empty text.
    std::function<std::string()> obstacle{};
    /// Whether it is a card with memory of its own.
    bool discrete = true;
};

struct device_list {
    std::vector<device_entry> entries;
    /// What to tell a user if there are no entries.
    std::string why_none;

    void add(const std::string& model, bool accelerator, decltype(device_entry::open) open);
    /// The device that has this very name, or else the first that has it as a part, in any case. Null if none has.
    [[nodiscard]] const device_entry* find(const std::string& name_part) const;
};

/// A backend's devices, accelerators first, and discrete ones first among those. This loads its driver.
[[nodiscard]] device_list list_devices(backend_kind);

/// The device that device_list::find picks. It stays open for later callers until it fails.
[[nodiscard]] std::shared_ptr<device> open_device(backend_kind, const std::string& name_part);

/// The same among the accelerators of CUDA and then of OpenCL that suit, and whose descriptions are not in `tried`.
/// Null if there is none. It adds the description, and then throws if the device will not open.
[[nodiscard]] std::shared_ptr<device> open_next_accelerator(const std::string& name_part,
                                                            std::vector<std::string>& tried);
/// From now on, open_next_accelerator takes this device only by name.
void remember_failure(const std::string& description);

/// A device of the caller's own, in someone else's CUcontext. It holds `keeper` until it is destroyed.
[[nodiscard]] std::shared_ptr<device> adopt_cuda_context(void* context, std::shared_ptr<void> keeper);

// What each driver supplies to the above.
[[nodiscard]] device_list list_opencl_devices();
[[nodiscard]] device_list list_cuda_devices();
[[nodiscard]] std::shared_ptr<device> open_in_cuda_context(void* context, std::shared_ptr<void> keeper);

}  // namespace kfft::detail::gpu
