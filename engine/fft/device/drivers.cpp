#include "fft/device/drivers.hpp"

#include "fft/device/host_guard.hpp"
#include "fft/log.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <set>

namespace kfft::detail::gpu {
namespace {

std::string not_built(backend_kind kind) {
    return "this kfft was built without the " + std::string(name_of(kind)) + " backend; choose another backend";
}

device_list ask_driver(backend_kind kind) {
    device_list found{{}, not_built(kind)};
#ifdef KFFT_WITH_OPENCL
    if (kind == backend_kind::opencl)
        found = list_opencl_devices();
#endif
#ifdef KFFT_WITH_CUDA
    if (kind == backend_kind::cuda)
        found = list_cuda_devices();
#endif
    std::ranges::stable_sort(found.entries, std::greater(),
                             [](const device_entry& entry) { return std::pair(entry.accelerator, entry.discrete); });
    return found;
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
    /// Descriptions.
    std::set<std::string> have_failed;

    std::shared_ptr<device> open(backend_kind kind, const device_entry& entry) {
        auto& kept = by_name[{kind, entry.name}];
        if (!kept || kept->failed()) {
            kept = entry.open(entry.name);
            log_line(log_level::info, "opened " + kept->description());
        }
        return kept;
    }
};

/// Never destroyed: by the time static destructors run, the driver may be gone.
registry& devices() {
    static auto* const all = new registry;
    return *all;
}

}  // namespace

void device_list::add(const std::string& model, bool accelerator, decltype(device_entry::open) open) {
    std::string name = model;
    for (int twin = 2; std::ranges::count(entries, name, &device_entry::name) != 0; ++twin)
        name = model + " #" + std::to_string(twin);
    entries.push_back({name, accelerator, std::move(open)});
}

const device_entry* device_list::find(const std::string& name_part) const {
    const std::string wanted = lower_case(name_part);
    for (const device_entry& entry : entries)
        if (lower_case(entry.name) == wanted)
            return &entry;
    for (const device_entry& entry : entries)
        if (lower_case(entry.name).find(wanted) != std::string::npos)
            return &entry;
    return nullptr;
}

device_list list_devices(backend_kind kind) {
    const host_guard guard;
    const std::scoped_lock lock(devices().mutex);
    return ask_driver(kind);
}

std::shared_ptr<device> open_device(backend_kind kind, const std::string& name_part) {
    const host_guard guard;
    const std::scoped_lock lock(devices().mutex);
    const device_list found = ask_driver(kind);
    if (found.entries.empty())
        throw backend_error(found.why_none);
    if (const device_entry* entry = found.find(name_part))
        return devices().open(kind, *entry);
    std::string names;
    for (const device_entry& entry : found.entries)
        names += (names.empty() ? "\"" : ", \"") + entry.name + "\"";
    throw backend_error("no " + std::string(name_of(kind)) + " device has \"" + name_part +
                        "\" in its name; set device to a part of one of " + names);
}

std::shared_ptr<device> open_next_accelerator(const std::string& name_part, std::vector<std::string>& tried) {
    if (!drivers_usable())
        return nullptr;
    const host_guard guard;
    const std::scoped_lock lock(devices().mutex);
    for (const backend_kind kind : {backend_kind::cuda, backend_kind::opencl}) {
        const std::string driver(name_of(kind));
        const auto described = [&](const device_entry& entry) { return driver + ": " + entry.name; };
        const auto pass_over = [](const std::string& what, const std::string& reason) {
            log_line(log_level::info, std::string("auto passes over ").append(what).append(": ").append(reason));
        };
        device_list found;
        try {
            found = ask_driver(kind);
            if (found.entries.empty())
                pass_over(driver, found.why_none);
            std::erase_if(found.entries, [&](const device_entry& entry) {
                const bool has_failed = name_part.empty() && devices().have_failed.contains(described(entry));
                const std::string obstacle = !entry.accelerator ? "it is a CPU"
                                             : has_failed       ? "it has failed before"
                                             : entry.obstacle   ? entry.obstacle()
                                                                : "";
                if (!obstacle.empty())
                    pass_over(described(entry), obstacle);
                return !obstacle.empty();
            });
        } catch (const backend_error& reason) {
            pass_over(driver, reason.what());
            continue;
        }
        // A name means one device of each driver.
        const auto is_tried = [&](const device_entry& entry) {
            return std::ranges::count(tried, described(entry)) > 0;
        };
        if (name_part.empty())
            std::erase_if(found.entries, is_tried);
        if (const device_entry* entry = found.find(name_part); entry != nullptr && !is_tried(*entry)) {
            tried.push_back(described(*entry));
            return devices().open(kind, *entry);
        }
    }
    return nullptr;
}

void remember_failure(const std::string& description) {
    if (!drivers_usable())
        return;
    const std::scoped_lock lock(devices().mutex);
    devices().have_failed.insert(description);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): it is moved where there is CUDA.
std::shared_ptr<device> adopt_cuda_context([[maybe_unused]] void* context,
                                           [[maybe_unused]] std::shared_ptr<void> keeper) {
#ifdef KFFT_WITH_CUDA
    const host_guard guard;
    const std::scoped_lock lock(devices().mutex);
    return open_in_cuda_context(context, std::move(keeper));
#else
    throw backend_error(not_built(backend_kind::cuda));
#endif
}

}  // namespace kfft::detail::gpu
