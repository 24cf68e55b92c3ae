#include <kfft/picture.hpp>

#include "render/chart/views.hpp"

#include <kfft/error.hpp>

#include <climits>
#include <utility>

namespace kfft {

picture_spec::picture_spec(std::size_t width, std::size_t height, pixel_order order) : facts_{{width, height, order}} {
    if (order != pixel_order::bgra && order != pixel_order::rgba)
        throw settings_error("there is no pixel order number " + std::to_string(static_cast<int>(order)));
}

picture_spec& picture_spec::set_frame_rate(unsigned numerator, unsigned denominator) {
    if (denominator == 0 || denominator > INT_MAX || numerator > INT_MAX)
        throw settings_error("a frame rate needs a denominator above 0, and both parts under 2^31");
    facts_.rate_numerator = numerator;
    facts_.rate_denominator = denominator;
    return *this;
}

picture_spec& picture_spec::set_channel_names(std::vector<std::string> names) {
    facts_.channel_names = std::move(names);
    return *this;
}

picture_spec& picture_spec::set_converted(bool is_converted) {
    facts_.format.is_converted = is_converted;
    return *this;
}

picture_spec& picture_spec::set_opaque(bool is_opaque) {
    facts_.format.is_opaque = is_opaque;
    return *this;
}

bool shows_whole_stream(const option_set& options) {
    return render::row_of(options[opt::view]).keeps_everything;
}

}  // namespace kfft
