// view=transfer: gain above and phase below, both faded where the coherence is low.
#include "render/audio/audio_view.hpp"

#include "audio/meter/transfer_analysis.hpp"
#include "options/limits.hpp"
#include "render/audio/level_page.hpp"

#include <algorithm>
#include <numbers>

namespace kfft::render {
namespace {

using detail::transfer_curves;
using std::numbers::pi;

detail::averaging averaging_of(const option_set& options) {
    // In seconds. With less, a live curve would not stand still.
    constexpr double usual_smoothing = 2;
    const double smoothing = options.is_set(opt::smoothing) ? options[opt::smoothing] : usual_smoothing;
    return smoothing < limits::smoothing ? detail::averaging{smoothing, 0} : detail::averaging{0, HUGE_VAL};
}

std::vector<std::string> delay_facts(const detail::found_delay& delay, double rate) {
    if (!delay.exists())
        return {"no delay found"};
    const double seconds = delay.samples / rate;
    const std::string time =
        std::abs(seconds) < 1 ? number_text(1000 * seconds, 3) + " ms" : number_text(seconds, 6) + " s";
    std::vector facts{"delay " + time + " (" + number_text(delay.samples, 1) + " samples)"};
    if (delay.is_inverted)
        facts.emplace_back("polarity inverted");
    return facts;
}

/// What is not to be trusted stays just visible.
float opacity_for(float coherence) {
    const float trust = std::clamp((coherence - 0.2F) / 0.65F, 0.0F, 1.0F);
    return std::lerp(0.16F, 1.0F, trust * trust);
}

/// Fits the gains that can be trusted, or else all of them.
std::optional<value_range> range_for(const transfer_curves& curves) {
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

chart chart_for(const audio_scene& scene) {
    chart shown = scene.full_chart();
    shown.panel_names = {"Gain", "Phase"};
    shown.level_unit = "dB";
    // A little more than a turn, so that the curve of an inverted signal is not cut in two.
    shown.lower_y = {quantity::radians, -1.06 * pi, 1.06 * pi};
    return shown;
}

class transfer_view final : public audio_view {
public:
    explicit transfer_view(const audio_scene& scene)
        : options_(scene.options), facts_(scene.facts), bands_(scene.spectra),
          part_(scene.options, scene.input, scene.source, averaging_of(scene.options)),
          chart_(chart_for(scene), scene.options, scene.colours), line_pixel_(curve_pixel(scene)) {
        scene.require_memory(part_.memory());
        if (part_.is_live() && part_.times.smoothing > 0)
            facts_.push_back(smoothing_text(part_.times.smoothing));
    }

    void restart(double) override {
        if (analysis_)
            analysis_->reset();
    }

    void adopt(const audio_view& earlier) override {
        if (const auto* other = dynamic_cast<const transfer_view*>(&earlier); other != nullptr && other->part_ == part_)
            analysis_ = other->analysis_;
    }

    void add(const timed_values&) override {}
    void hear(const audio_block& block, detail::checkpoint& progress) override { analysis(progress).push(block); }
    void end_run(detail::checkpoint& progress) override { analysis(progress).end_run(); }
    void end_channel(unsigned channel, detail::checkpoint& progress) override {
        analysis(progress).end_channel(channel);
    }
    [[nodiscard]] double memory() const override { return part_.memory(); }

    picture_map paint(canvas picture, double, double) override {
        const transfer_curves curves = analysis_ ? analysis_->curves() : transfer_curves{};
        std::vector<std::string> facts =
            delay_facts(analysis_ ? analysis_->delay() : detail::found_delay{}, part_.source.rate());
        facts.insert(facts.end(), facts_.begin(), facts_.end());
        const std::vector<std::string> caption = caption_of(options_, std::move(facts));
        const bool has_new_range = chart_.has_auto_range() && chart_.follow(range_for(curves));
        if (!legend_ || has_new_range || caption != chart_.caption) {
            chart_.caption = caption;
            legend_.emplace(chart_);
        }
        paint_panel(*legend_, picture, 0, curves.gain, curves.coherence);
        paint_panel(*legend_, picture, 1, curves.phase, curves.coherence);
        legend_->paint(picture);
        return legend_->map();
    }

private:
    /// Made when it is first needed, since most views only take over another's. It stops when `progress` does.
    detail::transfer_analysis& analysis(detail::checkpoint& progress) {
        if (!analysis_)
            analysis_ = std::make_shared<detail::transfer_analysis>(part_);
        analysis_->progress().stop_when([&progress] {
            progress.pass(detail::checkpoint::work_between_checks);
            return progress.stopped();
        });
        return *analysis_;
    }

    void paint_panel(const legend& around, canvas picture, std::size_t index, std::span<const float> values,
                     std::span<const float> coherences) const {
        const surface panel = around.panel(picture, index);
        const rect& area = panel.area();
        const axis& up = chart_.y_of(index);
        const bool is_phase = up.measures == quantity::radians;
        graph ground(chart_, around.places(), index);
        ground.paint_ground(panel, {}, {});
        if (up.low < 0 && up.high > 0)
            panel.fill({area.x, area.bottom() - 1 - up.pixel_of(0, area.height), area.width, 1}, chart_.ink().frame);

        std::vector<float> heights(area.width, NAN);
        std::vector<float> opacities(area.width);
        for (int x = 0; x < area.width && !values.empty(); ++x) {
            const double place =
                bands_.extent.position_of(chart_.x.value_at((x + 0.5) / area.width)) * double(values.size()) - 0.5;
            const auto below = static_cast<std::size_t>(std::clamp(place, 0.0, double(values.size() - 1)));
            const std::size_t above = std::min(below + 1, values.size() - 1);
            const double share = std::clamp(place - double(below), 0.0, 1.0);
            // A phase goes the short way round.
            const double step = values[above] - values[below];
            const double value = is_phase ? std::remainder(values[below] + share * std::remainder(step, 2 * pi), 2 * pi)
                                          : values[below] + share * step;
            heights[x] = static_cast<float>(up.position_of(value) * area.height);
            opacities[x] = opacity_for(std::lerp(coherences[below], coherences[above], float(share)));
        }
        const auto longest_step = static_cast<float>(is_phase ? area.height * pi / (up.high - up.low) : HUGE_VAL);
        ground.draw_curve(panel, heights, line_pixel_, 1.8F * float(around.places().line), opacities, longest_step);
    }

    option_set options_;
    std::vector<std::string> facts_;
    frequency_grid bands_;
    detail::transfer_part part_;
    std::shared_ptr<detail::transfer_analysis> analysis_;
    ranged_chart chart_;
    std::optional<legend> legend_;
    std::uint32_t line_pixel_;
};

}  // namespace

std::unique_ptr<audio_view> make_transfer(const audio_scene& scene) {
    return std::make_unique<transfer_view>(scene);
}

}  // namespace kfft::render
