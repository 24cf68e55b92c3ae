// The views with frequency across and level up: bars and line, which are live, and the average.
#include "render/audio/audio_view.hpp"

#include "render/audio/ballistics.hpp"
#include "render/audio/dc_mask.hpp"
#include "render/audio/display_plan.hpp"
#include "render/audio/level_page.hpp"
#include "render/audio/live_range.hpp"
#include "render/audio/tone_page.hpp"

#include <cmath>

namespace kfft::render {
namespace {

double fall_rate(const audio_scene& scene) {
    const double seconds = scene.options[opt::fall_time];
    const value_range range = scene.colours.range();
    return seconds > 0 ? (range.high - range.low) / seconds : HUGE_VAL;
}

/// Follows the spectrum's levels and peaks.
class live_levels final : public audio_view {
public:
    explicit live_levels(const audio_scene& scene)
        : page_(scene), panels_(page_.panel_count()), dc_(scene, page_.columns()),
          kept_(scene.spectra.size <= page_.columns().size ? scene.spectra : page_.columns()),
          to_kept_(scene.spectra, kept_, false), to_columns_(kept_, page_.columns(), false),
          kept_powers_(panels_ * kept_.size), levels_(panels_ * page_.columns().size),
          peaks_(scene.options[opt::peak_hold] > 0 ? levels_.size() : 0),
          meters_(kept_powers_.size(), fall_rate(scene), scene.options[opt::peak_hold]) {
        // In seconds: longer than a phrase of music or speech. A peak that is held for longer must stay in range.
        constexpr double range_memory = 8;
        if (scene.options[opt::auto_range])
            range_.emplace(fit_for_live_curves, std::max(range_memory, scene.options[opt::peak_hold]));
    }

    void restart(double) override {
        meters_.clear();
        if (range_)
            range_->clear();
    }

    void adopt(const audio_view& earlier) override {
        const auto* other = dynamic_cast<const live_levels*>(&earlier);
        if (other != nullptr && other->panels_ == panels_)
            meters_.adopt(other->meters_, regridder(other->kept_, kept_, false), panels_);
        if (other != nullptr && other->range_ && range_)
            range_->adopt(*other->range_);
    }

    void add(const timed_values& spectrum) override {
        to_kept_.apply(spectrum.values.data(), kept_powers_.data(), panels_);
        meters_.add({kept_powers_, spectrum.time, spectrum.duration});
        if (!range_)
            return;
        to_columns_.apply(kept_powers_.data(), levels_.data(), panels_);
        dc_.apply(levels_);
        range_->add(levels_, spectrum.time);
    }

    picture_map paint(canvas picture, double now, double) override {
        if (range_)
            page_.follow(range_->range());
        meters_.read_levels(now, kept_powers_);
        to_columns_.apply(kept_powers_.data(), levels_.data(), panels_);
        if (!peaks_.empty()) {
            meters_.read_peaks(now, kept_powers_);
            to_columns_.apply(kept_powers_.data(), peaks_.data(), panels_);
        }
        return page_.paint(picture, levels_, peaks_);
    }

private:
    level_page page_;
    std::size_t panels_;
    dc_mask dc_;
    /// The grid of the meters.
    frequency_grid kept_;
    regridder to_kept_;
    regridder to_columns_;
    std::vector<float> kept_powers_;
    std::vector<float> levels_;
    std::vector<float> peaks_;
    ballistics meters_;
    std::optional<live_range> range_;
};

/// The mean power of each bin or band. Bins are averaged before they share a column, since the mean of a column's
/// highest bin would read noise too high.
class average : public audio_view {
public:
    explicit average(const audio_scene& scene)
        : page_(scene), panels_(page_.panel_count()), dc_(scene, page_.columns()),
          has_auto_range_(scene.options[opt::auto_range]), grid_(scene.spectra), energy_(panels_ * grid_.size),
          earlier_(panels_ * page_.columns().size) {}

    static double memory_for(std::size_t cells) {
        return static_cast<double>(cells * (sizeof(double) + sizeof(float)));
    }
    [[nodiscard]] double memory() const override { return memory_for(energy_.size()); }

    void restart(double) override {
        std::fill(energy_.begin(), energy_.end(), 0.0);
        duration_ = earlier_duration_ = 0;
    }

    void adopt(const audio_view& earlier) override {
        const auto* other = dynamic_cast<const average*>(&earlier);
        if (other == nullptr)
            return;
        const bool goes_on = other->grid_ == grid_ && other->panels_ == panels_;
        if (goes_on) {
            energy_ = other->energy_;
            duration_ = other->duration_;
        }
        earlier_duration_ = other->earlier_duration_ + (goes_on ? 0 : other->duration_);
        convert_panels(regridder(other->page_.columns(), page_.columns(), false),
                       goes_on ? other->earlier_ : other->mean(), other->panels_, earlier_, panels_, false);
    }

    void add(const timed_values& spectrum) override {
        for (std::size_t i = 0; i < energy_.size(); ++i)
            energy_[i] += spectrum.values[i] * spectrum.duration;
        duration_ += spectrum.duration;
    }

    picture_map paint(canvas picture, double, double) override {
        std::vector<float> levels = mean();
        if (has_auto_range_) {
            std::vector<float> counted = levels;
            dc_.apply(counted);
            level_census census;
            census.add(counted);
            page_.follow(census.suitable(fit_for_curves));
        }
        return page_.paint(picture, levels, {});
    }

private:
    /// For each column of each panel.
    [[nodiscard]] std::vector<float> mean() const {
        std::vector<float> levels(earlier_.size());
        const double total = duration_ + earlier_duration_;
        if (total == 0)
            return levels;
        std::vector<float> powers(energy_.size());
        std::transform(energy_.begin(), energy_.end(), powers.begin(),
                       [total](double energy) { return static_cast<float>(energy / total); });
        regridder(grid_, page_.columns(), false).apply(powers.data(), levels.data(), panels_);
        for (std::size_t i = 0; i < levels.size(); ++i)
            levels[i] += static_cast<float>(earlier_[i] * earlier_duration_ / total);
        return levels;
    }

    level_page page_;
    std::size_t panels_;
    dc_mask dc_;
    bool has_auto_range_;
    frequency_grid grid_;
    /// Power times seconds. A sum in f32 would drift over a long stream.
    std::vector<double> energy_;
    double duration_ = 0;
    /// The mean of what came on other grids, such as at another sample rate, for each column.
    std::vector<float> earlier_;
    double earlier_duration_ = 0;
};

/// With figures=tone. Where no tone dominates, it is the plain average, and its caption says so.
class tone_average final : public average {
public:
    explicit tone_average(const audio_scene& scene)
        : average(without_tone(scene)), scene_(scene), part_(detail::tone_part::of(scene.options, scene.input)) {
        scene.require_memory(part_.memory());
    }

    [[nodiscard]] double memory() const override { return average::memory() + part_.memory(); }

    void restart(double now) override {
        average::restart(now);
        tones_.reset();
    }

    void adopt(const audio_view& earlier) override {
        average::adopt(earlier);
        if (const auto* other = dynamic_cast<const tone_average*>(&earlier); other != nullptr && other->part_ == part_)
            tones_ = other->tones_;
    }

    void hear(const audio_block& block, detail::checkpoint& /*progress*/) override {
        if (!tones_)
            tones_ = std::make_shared<detail::tone_finder>(part_);
        tones_->push(block);
    }

    void end_run(detail::checkpoint& /*progress*/) override {
        if (tones_)
            tones_->end_run();
    }

    picture_map paint(canvas picture, double now, double origin) override {
        const std::optional<picture_map> painted = tones_ ? paint_tone(picture, scene_, *tones_) : std::nullopt;
        return painted ? *painted : average::paint(picture, now, origin);
    }

private:
    static audio_scene without_tone(audio_scene scene) {
        scene.facts.insert(scene.facts.begin(), "no tone dominates");
        scene.outline.caption = caption_of(scene.options, scene.facts);
        return scene;
    }

    audio_scene scene_;
    detail::tone_part part_;
    /// Made with the first samples, since most views only take over another's.
    std::shared_ptr<detail::tone_finder> tones_;
};

}  // namespace

std::unique_ptr<audio_view> make_live_levels(const audio_scene& scene) {
    return std::make_unique<live_levels>(scene);
}

std::unique_ptr<audio_view> make_average(const audio_scene& scene) {
    scene.require_memory(average::memory_for(scene.outline.panel_names.size() * scene.spectra.size));
    if (shows_tone(scene.options))
        return std::make_unique<tone_average>(scene);
    return std::make_unique<average>(scene);
}

}  // namespace kfft::render
