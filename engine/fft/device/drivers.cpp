#include "fft/device/drivers.hpp"

#include "fft/device/host_guard.hpp"
#include "fft/errors.hpp"

#include <algorithm>

namespace kfft::detail::gpu {
namespace {

std::vector<device_entry> list_devices(backend_kind kind) {
#ifdef KFFT_WITH_OPENCL
    if (kind == backend_kind::opencl)
        return list_opencl_devices();
#endif
#ifdef KFFT_WITH_CUDA
    if (kind == backend_kind::cuda)
        return list_cuda_devices();
#endif
    throw backend_failure("this kfft was built without the " + std::string(name_of(kind)) +
                          " backend; choose another backend");
}

/// ASCII only, so that the host's locale has no say.
std::string lower_case(std::string text) {
    for (char& letter : text)
        if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
    return text;
}

/// Also keeps two threads from starting a driver at once, which not all survive.
struct registry {
    std::mutex mutex;
    std::map<std::pair<backend_kind, std::string>, std::shared_ptr<device>> by_name;

    std::shared_ptr<device> open_first(backend_kind kind, const std::vector<device_entry>& entries,
                                       const std::string& name_part) {
        for (const device_entry& entry : entries) {
            if (lower_case(entry.name).find(lower_case(name_part)) == std::string::npos)
                continue;
            auto& kept = by_name[{kind, entry.name}];
            if (!kept || kept->failed())
                kept = entry.open();
            return kept;
        }
        return nullptr;
    }
};

/// Never destroyed: by the time static destructors run, the driver may be gone.
registry& devices() {
    static auto* const all = new registry;
    return *all;
}

}  // namespace

std::shared_ptr<device> open_device(backend_kind kind, const std::string& name_part) {
    const std::scoped_lock lock(devices().mutex);
    const host_guard guard;
    auto entries = list_devices(kind);
    std::stable_partition(entries.begin(), entries.end(), std::mem_fn(&device_entry::accelerator));
    if (auto opened = devices().open_first(kind, entries, name_part))
        return opened;
    std::string names;
    for (const device_entry& entry : entries)
        names += (names.empty() ? "\"" : ", \"") + entry.name + "\"";
    throw backend_failure("no " + std::string(name_of(kind)) + " device has \"" + name_part +
                          "\" in its name; set device to a part of one of " + names);
}

std::shared_ptr<device> open_accelerator(const std::string& name_part) {
    const std::scoped_lock lock(devices().mutex);
    const host_guard guard;
    std::vector<device_entry> entries;
    try {
        entries = list_devices(backend_kind::opencl);
    } catch (const backend_error&) {
        return nullptr;
    }
    std::erase_if(entries, [](const device_entry& entry) { return !entry.accelerator; });
    return devices().open_first(backend_kind::opencl, entries, name_part);
}

}  // namespace kfft::detail::gpu
