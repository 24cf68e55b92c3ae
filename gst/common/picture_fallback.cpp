#include "gst/common/picture_fallback.hpp"

#include "gst/common/report.hpp"

#include <exception>
#include <utility>

namespace kfft::gst {
namespace {

option_set with_picture_of(const option_set& earlier, option_set options) {
    for (const option_info& option : option_info::all(job_set::pictures)) {
        // The view belongs to the picture, though numbers have an average too.
        if (overlap(option.jobs(), job_set::numbers) && option.name() != std::string_view(opt::view.name))
            continue;
        if (earlier.is_set(option.name()))
            options.set(option.name(), earlier.text(option.name()));
        else
            options.unset(option.name());
    }
    return options;
}

}  // namespace

option_set picture_fallback::apply(GstElement* element, const option_set& wanted,
                                   const std::function<void(const option_set&)>& use) {
    std::exception_ptr refusal;
    std::string cause;
    const auto works = [&](const option_set& settings) {
        try {
            use(settings);
        } catch (const settings_error& failure) {
            if (!refusal) {
                refusal = std::current_exception();
                cause = failure.what();
            }
            return false;
        }
        working_ = settings;
        return true;
    };

    if (works(wanted)) {
        has_warned_ = false;
        return wanted;
    }
    if (!working_)
        std::rethrow_exception(refusal);
    for (const option_set& settings : {with_picture_of(*working_, wanted), *working_}) {
        if (!works(settings))
            continue;
        GST_INFO_OBJECT(element, "keeping earlier settings: %s", cause.c_str());
        if (!std::exchange(has_warned_, true))
            post_warning(element, cause + ". Until then, the picture keeps the last settings that worked");
        return settings;
    }
    std::rethrow_exception(refusal);
}

}  // namespace kfft::gst
