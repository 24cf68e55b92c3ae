#include "gst/common/picture_fallback.hpp"

#include "gst/common/report.hpp"

#include <exception>
#include <utility>

namespace kfft::gst {
namespace {

option_set with_picture_of(const option_set& earlier, option_set options) {
    for (const detail::option_row& row : detail::option_table()) {
        if (row.group != option_group::view && row.group != option_group::colours)
            continue;
        if (earlier.is_set(row.name))
            detail::option_access::put(options, row, detail::option_access::get(earlier, row));
        else
            options.unset(row.name);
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
