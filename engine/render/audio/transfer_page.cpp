#include "render/audio/transfer_page.hpp"

#include <algorithm>
#include <array>
#include <complex>
#include <numbers>

namespace kfft::render {
namespace {

using std::numbers::pi;

struct pen {
    const char* name;
    /// The base of the triangle under which it takes the mean.
    double octaves;
    float thickness;
    std::uint32_t on_dark;
    std::uint32_t on_light;

    [[nodiscard]] std::uint32_t rgb(theme_kind theme) const { return theme == theme_kind::light ? on_light : on_dark; }
};
/// From back to front.
constexpr pen pens[] = {{"detail", 0, 1.2F, 0x56b4e9, 0x0072b2}, {"trend", 0.5, 2.6F, 0xffb000, 0xd55e00}};

chart chart_for(const audio_scene& scene) {
    chart shown = scene.full_chart();
    shown.panel_names = {"Gain", "Phase"};
    shown.level_unit = "dB";
    // A little more than a turn, so that the curve of an inverted signal is not lost in the frame.
    shown.lower_y = {quantity::radians, -1.06 * pi, 1.06 * pi};
    // A narrow picture needs the room for the delay.
    if (shown.format.width >= 800)
        for (const pen& each : pens)
            shown.key.push_back({each.name, each.rgb(shown.theme)});
    return shown;
}

/// Fits the gains that can be trusted, or else all of them.
std::optional<value_range> range_for(const detail::transfer_curves& curves) {
    for (const float least_coherence : {0.7F, 0.0F}) {
        float low = INFINITY;
        float high = -INFINITY;
        for (std::size_t i = 0; i < curves.gain.size(); ++i)
            if (curves.coherence[i] >= least_coherence) {
                low = std::min(low, curves.gain[i]);
                high = std::max(high, curves.gain[i]);
            }
        const double top = 5 * std::ceil((high + 2) / 5);
        if (low <= high)
            return value_range{std::clamp(5 * std::floor((low - 2) / 5.0), top - 60, top - 20), top};
    }
    return std::nullopt;
}

/// What is not to be trusted stays just visible.
float opacity_for(double coherence) {
    const double trust = std::clamp((coherence - 0.15) / 0.6, 0.0, 1.0);
    return static_cast<float>(std::lerp(0.2, 1.0, trust * trust));
}

/// Gives means of a curve under triangles of any width, from sums of its sums. A phase counts as a direction.
class curve_means {
public:
    struct mean {
        double value;
        double coherence;
    };

    curve_means(std::span<const float> values, std::span<const float> coherences, bool is_phase) : is_phase_(is_phase) {
        terms once{};
        twice_.push_back({});
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (!std::isnan(values[i])) {
                const std::complex<double> value = is_phase ? std::polar(1.0, double{values[i]}) : double{values[i]};
                once = sum_of(once, {1, value.real(), value.imag(), coherences[i]}, 1);
            }
            twice_.push_back(sum_of(twice_.back(), once, 1));
        }
        once_ = once;
    }

    /// Both count bands, and `reach` is at least 1. The value is NaN unless most of the triangle has one.
    [[nodiscard]] mean at(double centre, double reach) const {
        const auto [weight, real, imaginary, coherence] =
            sum_of(sum_of(twice_at(centre - reach), twice_at(centre + reach), 1), twice_at(centre), -2);
        if (weight < 0.45 * reach * reach)
            return {NAN, 0};
        return {is_phase_ ? std::atan2(imaginary, real) : real / weight, coherence / weight};
    }

private:
    using terms = std::array<double, 4>;

    [[nodiscard]] static terms sum_of(terms sum, const terms& other, double factor) {
        for (std::size_t i = 0; i < sum.size(); ++i)
            sum[i] += factor * other[i];
        return sum;
    }

    [[nodiscard]] terms twice_at(double place) const {
        const auto last = static_cast<double>(twice_.size() - 1);
        if (!(place > 0))
            return {};
        if (place >= last)
            return sum_of(twice_.back(), once_, place - last);
        const auto below = static_cast<std::size_t>(place);
        return sum_of(twice_[below], sum_of(twice_[below + 1], twice_[below], -1), place - double(below));
    }

    bool is_phase_;
    std::vector<terms> twice_;
    terms once_{};
};

}  // namespace

transfer_page::transfer_page(const audio_scene& scene)
    : bands_(scene.spectra), finest_bin_(scene.source.rate() / double(scene.longest_window)),
      chart_(chart_for(scene), scene.options, scene.colours) {}

picture_map transfer_page::paint(canvas picture, detail::transfer_curves curves, double delay,
                                 const std::vector<std::string>& caption) {
    for (std::size_t band = 0; band < curves.phase.size(); ++band)
        curves.phase[band] +=
            float(2 * pi * delay * bands_.extent.value_at((double(band) + 0.5) / double(bands_.size)));
    const bool has_new_range = chart_.has_auto_range() && chart_.follow(range_for(curves));
    if (!legend_ || has_new_range || caption != chart_.caption) {
        chart_.caption = caption;
        legend_.emplace(chart_);
    }
    if (triangles_.size() != std::size(pens) * std::size_t(legend_->panel_width()))
        place_triangles(legend_->panel_width());
    paint_panel(*legend_, picture, 0, curves.gain, curves.coherence);
    paint_panel(*legend_, picture, 1, curves.phase, curves.coherence);
    legend_->paint(picture);
    return legend_->map();
}

void transfer_page::place_triangles(int width) {
    const auto band_at = [&](double hertz) { return bands_.extent.position_of(hertz) * double(bands_.size) - 0.5; };
    triangles_.clear();
    for (const pen& each : pens)
        for (int x = 0; x < width; ++x) {
            const double hertz = chart_.x.value_at((x + 0.5) / width);
            const double centre = band_at(hertz);
            const double edge = std::max(hertz + finest_bin_, hertz * std::exp2(each.octaves / 2));
            // At the ends it narrows, or a slope would bend there.
            const double room = std::min(centre + 1, double(bands_.size) - centre);
            triangles_.push_back({centre, std::max(1.0, std::min(band_at(edge) - centre, room))});
        }
}

void transfer_page::paint_panel(const legend& around, canvas picture, std::size_t index, std::span<const float> values,
                                std::span<const float> coherences) const {
    const surface panel = around.panel(picture, index);
    const rect& area = panel.area();
    const axis& up = chart_.y_of(index);
    graph ground(chart_, around.places(), index);
    ground.paint_ground(panel, {}, {});
    if (up.low < 0 && up.high > 0)
        panel.fill({area.x, area.bottom() - 1 - up.pixel_of(0, area.height), area.width, 1}, chart_.ink().frame);

    const bool is_phase = up.measures == quantity::radians;
    const curve_means means(values, coherences, is_phase);
    const auto longest_step = static_cast<float>(is_phase ? area.height * pi / (up.high - up.low) : HUGE_VAL);
    std::vector<float> heights(area.width);
    std::vector<float> opacities(area.width);
    const triangle* next = triangles_.data();
    for (const pen& each : pens) {
        for (int x = 0; x < area.width; ++x, ++next) {
            const auto [value, coherence] = means.at(next->centre, next->reach);
            heights[x] = static_cast<float>(up.position_of(value) * area.height);
            opacities[x] = opacity_for(coherence);
        }
        ground.draw_curve(panel, heights, pixel_of(each.rgb(chart_.theme), chart_.format.order),
                          each.thickness * float(around.places().line), opacities, longest_step);
    }
}

}  // namespace kfft::render
