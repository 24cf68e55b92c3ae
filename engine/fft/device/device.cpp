#include "fft/device/device.hpp"

#include "fft/device/host_guard.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <limits>

namespace kfft::detail::gpu {

device::device(std::string description, device_limits limits) : description_(std::move(description)), limits_(limits) {
    // The kernels index with 32 bits.
    limits_.buffer_bytes = std::min<std::size_t>(limits_.buffer_bytes, std::numeric_limits<std::uint32_t>::max());
}

const program& device::compiled(std::string_view text, const std::vector<std::string>& options) {
    const std::scoped_lock lock(building_);
    auto& kept = programs_[{std::string(text), options}];
    if (!kept) {
        const host_guard guard;
        kept = build(text, options);
    }
    return *kept;
}

std::unique_ptr<buffer> device::allocate(std::size_t bytes, const void* contents) {
    require_drivers();
    if (bytes > limits_.buffer_bytes)
        throw backend_error(description_ + ": this size needs a buffer of " + std::to_string(bytes) +
                            " bytes and the device allows " + std::to_string(limits_.buffer_bytes) +
                            "; use a smaller size or another backend");
    // Drivers put off an allocation until its first use. Filling the buffer brings a failure forward to plan time.
    const std::unique_ptr<void, void (*)(void*)> zeros(contents == nullptr ? std::calloc(bytes, 1) : nullptr,
                                                       std::free);
    if (contents == nullptr && !zeros)
        throw backend_error(description_ + ": out of memory for a buffer of " + std::to_string(bytes) + " bytes");
    return make_buffer(bytes, zeros ? zeros.get() : contents);
}

void device::fail(const std::string& reason) {
    failed_ = true;
    throw backend_error(description_ + ": " + reason);
}

}  // namespace kfft::detail::gpu
