#include "video/backend_choice.hpp"

#include "fft/backends.hpp"
#include "fft/log.hpp"
#include "video/cpu/cpu_backend.hpp"
#include "video/device/device_backend.hpp"

namespace kfft::detail::video {
namespace {

chosen_backend because(const std::string& reason, std::shared_ptr<const backend> opened, bool is_adopted = false) {
    log_line(log_level::info, "video frames go to " + opened->description() + ", because " + reason);
    return {std::move(opened), is_adopted};
}

}  // namespace

std::shared_ptr<const backend> open_backend(const backend_part& wanted) {
    return row_of(wanted.kind).is_device ? open_device_backend(wanted.kind, wanted.engine())
                                         : open_cpu_backend(wanted.kind, wanted.threads);
}

chosen_backend choose_backend(const backend_part& wanted, std::size_t pixels, const cuda_context& context) {
    const bool is_automatic = wanted.kind == backend_kind::automatic;
    if (context.handle != nullptr && (is_automatic || wanted.kind == backend_kind::cuda)) {
        try {
            return because("they or their results lie in that device's memory",
                           adopt_cuda_context(context.handle, context.owner), true);
        } catch (const backend_error& failure) {
            if (!is_automatic)
                throw;
            // A decoder needs only the driver, so NVRTC may well be missing, and OpenCL may still reach the card.
            log_line(log_level::info, std::string("video frames leave CUDA memory, because ") + failure.what());
        }
    }
    if (!is_automatic)
        return because("the backend option says so", open_backend(wanted));
    if (wanted.device.empty() && pixels < least_pixels_for_device)
        return because("they are too small to pay for the trip to a GPU", open_backend(wanted));
    if (auto accelerator = find_accelerator_backend(wanted.engine()))
        return because(wanted.device.empty() ? "it is the first GPU" : "the device option names it",
                       std::move(accelerator));
    if (!wanted.device.empty())
        throw backend_failure("no GPU or accelerator has a name with \"" + wanted.device + "\" in it");
    return because("there is no GPU", open_backend(wanted));
}

}  // namespace kfft::detail::video
