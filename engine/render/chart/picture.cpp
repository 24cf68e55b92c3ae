#include "render/chart/picture.hpp"

#include <kfft/error.hpp>

#include <climits>
#include <utility>

namespace kfft {
namespace {

/// Other copies of the spec keep the facts that they have.
render::picture_facts& own_copy(std::shared_ptr<const render::picture_facts>& facts) {
    auto copy = std::make_shared<render::picture_facts>(*facts);
    facts = copy;
    return *copy;
}

}  // namespace

picture_spec::picture_spec(std::size_t width, std::size_t height, pixel_order order)
    : facts_(std::make_shared<render::picture_facts>(render::picture_facts{{width, height, order}})) {
    if (order != pixel_order::bgra && order != pixel_order::rgba)
        throw settings_error("there is no pixel order number " + std::to_string(static_cast<int>(order)));
}

picture_spec::picture_spec(const picture_spec&) = default;
picture_spec& picture_spec::operator=(const picture_spec&) = default;
picture_spec::~picture_spec() = default;

picture_spec& picture_spec::set_frame_rate(unsigned numerator, unsigned denominator) {
    if (denominator == 0 || denominator > INT_MAX || numerator > INT_MAX)
        throw settings_error("a frame rate needs a denominator above 0, and both parts under 2^31");
    render::picture_facts& facts = own_copy(facts_);
    facts.rate_numerator = numerator;
    facts.rate_denominator = denominator;
    return *this;
}

picture_spec& picture_spec::set_channel_names(std::vector<std::string> names) {
    own_copy(facts_).channel_names = std::move(names);
    return *this;
}

picture_spec& picture_spec::set_converted(bool is_converted) {
    own_copy(facts_).format.is_converted = is_converted;
    return *this;
}

picture_spec& picture_spec::set_opaque(bool is_opaque) {
    own_copy(facts_).format.is_opaque = is_opaque;
    return *this;
}

std::size_t picture_spec::width() const {
    return facts_->format.width;
}

std::size_t picture_spec::height() const {
    return facts_->format.height;
}

render::picture_settings render::picture_settings::of(const option_set& options) {
    return {.view = options[opt::view],
            .span = options[opt::span],
            .min_db = options[opt::min_db],
            .max_db = options[opt::max_db],
            .colormap = options[opt::colormap],
            .legend = options[opt::legend],
            .title = options[opt::title],
            .reassign = options[opt::reassign],
            .peak_hold = options[opt::peak_hold],
            .fall_time = options[opt::fall_time],
            .caption = options[opt::caption],
            .caption_prefix = options[opt::caption_prefix],
            .auto_range = options[opt::auto_range],
            .colors = options[opt::colors],
            .theme = options[opt::theme],
            .transparent = options[opt::transparent],
            .time_axis = options[opt::time_axis],
            .freq_scale_chosen = options.is_set(opt::freq_scale) || options.has_preset(),
            .min_db_chosen = options.is_set(opt::min_db),
            .max_db_chosen = options.is_set(opt::max_db)};
}

}  // namespace kfft
