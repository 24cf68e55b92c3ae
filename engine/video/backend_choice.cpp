#include "video/backend_choice.hpp"

#include "fft/backends.hpp"
#include "fft/device/drivers.hpp"
#include "fft/log.hpp"
#include "video/cpu/cpu_backend.hpp"
#include "video/device/device_backend.hpp"

#include <utility>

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

void remember_failure(const backend_part& wanted, const std::string& description) {
    if (wanted.device.empty())
        gpu::remember_failure(description);
}

backend_search::backend_search(backend_part wanted, const video_format& format, cuda_context context,
                               std::shared_ptr<const backend> given)
    : wanted_(std::move(wanted)), context_(std::move(context)), given_(std::move(given)) {
    if (wanted_.device.empty() && format.is_still)
        why_no_gpu_ = "a still takes less time than a GPU takes to start";
    else if (wanted_.device.empty() && format.width * format.height < least_pixels_for_device)
        why_no_gpu_ = "they are too small to pay for the trip to a GPU";
}

chosen_backend backend_search::next() {
    last_ = last_kind::other;
    if (given_) {
        why_no_gpu_ = "their own backend has failed";
        return {std::exchange(given_, nullptr), true};
    }
    const bool is_automatic = wanted_.kind == backend_kind::automatic;
    if (context_.handle != nullptr && (is_automatic || wanted_.kind == backend_kind::cuda)) {
        try {
            return because("they or their results lie in that device's memory",
                           adopt_cuda_context(std::exchange(context_.handle, nullptr), context_.owner), true);
        } catch (const backend_error& failure) {
            if (!is_automatic)
                throw;
            // A decoder needs only the driver, so NVRTC may well be missing, and OpenCL may still reach the card.
            log_line(log_level::info, std::string("video frames leave CUDA memory, because ") + failure.what());
        }
    }
    if (!is_automatic)
        return because("the backend option says so", open_backend(wanted_));
    if (why_no_gpu_ == nullptr) {
        last_ = last_kind::listed_gpu;
        if (auto accelerator = next_accelerator_backend(wanted_.device, tried_))
            return because(wanted_.device.empty() ? "it is the best GPU" : "the device option names it",
                           std::move(accelerator));
        why_no_gpu_ = "there is no GPU that suits";
        last_ = last_kind::other;
        if (!wanted_.device.empty() && tried_.empty())
            throw backend_error("no GPU or accelerator that suits has a name with \"" + wanted_.device + "\" in it");
    }
    last_ = last_kind::cpu;
    return because(why_no_gpu_, open_backend(wanted_));
}

bool backend_search::give_up_on_last() {
    if (last_ == last_kind::listed_gpu && !tried_.empty())
        remember_failure(wanted_, tried_.back());
    return last_ != last_kind::cpu;
}

}  // namespace kfft::detail::video
