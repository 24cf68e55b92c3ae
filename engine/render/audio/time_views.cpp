// The views with time across and frequency up: the scrolling spectrogram and the overview.
#include "render/audio/audio_view.hpp"

#include "fft/errors.hpp"
#include "options/limits.hpp"
#include "render/chart/legend.hpp"

#include <cmath>

namespace kfft::render {
namespace {

chart chart_over_time(const audio_scene& scene, double from, double to) {
    chart shown = scene.outline;
    shown.x = {quantity::seconds, from, to};
    shown.y = scene.frequency;
    shown.colour_bar = scene.colours;
    return shown;
}

/// The sizes of a view over time.
struct time_plan {
    time_plan(const audio_scene& scene, const layout& places)
        : panels(places.panels.size()),
          columns(places.panels.front().width), rows{scene.frequency,
                                                     static_cast<std::size_t>(places.panels.front().height),
                                                     scene.spectra.stepped} {
        // Noise is brighter in a row of two bins than in a row of one, unless it is averaged over time first. So bins
        // are kept where rows have few of them, which also lets a resize lose nothing.
        const bool covers = scene.spectra.extent.high >= scene.frequency.high;
        kept = covers && scene.spectra.size <= 4 * rows.size ? scene.spectra : rows;
    }

    [[nodiscard]] std::size_t cell_bytes() const { return panels * kept.size * sizeof(float); }

    std::size_t panels;
    std::size_t columns;
    frequency_grid rows;
    /// The grid of the history.
    frequency_grid kept;
};

/// Keeps spectra and turns them into columns of pixels.
class time_view : public audio_view {
public:
    void restart(double now) override { past_.restart(now); }

    void adopt(const audio_view& earlier) override {
        const auto* other = dynamic_cast<const time_view*>(&earlier);
        if (other == nullptr || other->colours_.shows_phase() != colours_.shows_phase())
            return;
        const regridder convert(other->plan_.kept, plan_.kept, colours_.shows_phase());
        const std::size_t run = other->plan_.kept.size;
        const std::size_t merged = plan_.panels == 1 && !colours_.shows_phase() ? other->plan_.panels : 1;
        std::vector<float> values;
        past_.restart(other->past_.begin());
        for (std::size_t index = 0; index < other->past_.size(); ++index) {
            const timed_values cell = other->past_.cell(index);
            // Panels that become one give their mean power, as channel-mode=average does.
            values.assign(cell.values.begin(), cell.values.end());
            for (std::size_t at = run; at < merged * run; ++at)
                values[at % run] += values[at];
            for (std::size_t at = 0; at < run; ++at)
                values[at] /= static_cast<float>(merged);
            std::fill(cell_.begin(), cell_.end(), 0.0F);
            for (std::size_t panel = 0; panel < plan_.panels; ++panel) {
                const std::size_t source = other->plan_.panels == 1 ? 0 : panel;
                if (source < other->plan_.panels)
                    convert.apply(&values[source * run], &cell_[panel * plan_.kept.size]);
            }
            past_.add({cell_, cell.time, cell.duration});
        }
    }

    void add(const timed_values& spectrum) override {
        if (to_kept_.is_identity()) {
            past_.add(spectrum);
            return;
        }
        to_kept_.apply(spectrum.values.data(), cell_.data(), plan_.panels);
        past_.add({cell_, spectrum.time, spectrum.duration});
    }

protected:
    time_view(const audio_scene& scene, const time_plan& plan, std::size_t capacity, double slot_duration,
              history::when_full overflow)
        : plan_(plan),
          past_({plan.panels * plan.kept.size, capacity, slot_duration, overflow, scene.colours.shows_phase()}),
          colours_(scene.colours), to_kept_(scene.spectra, plan.kept, colours_.shows_phase()),
          to_rows_(plan.kept, plan.rows, colours_.shows_phase()), cell_(plan.panels * plan.kept.size),
          column_(plan.rows.size) {}

    /// Paints a column of the history (see history::read) at `x` in each panel.
    void paint_column(std::int64_t column, double duration, bool to_the_end, std::span<const surface> panels,
                      std::size_t x) {
        if (!past_.read(column, duration, to_the_end, cell_))
            std::fill(cell_.begin(), cell_.end(), 0.0F);
        for (std::size_t index = 0; index < panels.size(); ++index) {
            const surface& panel = panels[index];
            to_rows_.apply(&cell_[index * plan_.kept.size], column_.data());
            colours_.colour(column_, panel.row(panel.area().height - 1) + x,
                            -static_cast<std::ptrdiff_t>(panel.stride()));
        }
    }

    time_plan plan_;
    history past_;

private:
    colour_scale colours_;
    regridder to_kept_;
    regridder to_rows_;
    std::vector<float> cell_;
    std::vector<float> column_;
};

/// Colours each column once, into a ring of pixels, so that a picture costs little more than a copy.
class spectrogram final : public time_view {
public:
    spectrogram(const audio_scene& scene, legend around, const time_plan& plan)
        : time_view(scene, plan, capacity_for(plan), scene.picture.span / static_cast<double>(plan.columns),
                    history::when_full::forget_oldest),
          legend_(std::move(around)), column_duration_(scene.picture.span / static_cast<double>(plan.columns)),
          ring_(plan.panels * plan.rows.size * stride_for(plan)) {
        for (std::size_t panel = 0; panel < plan.panels; ++panel)
            ring_panels_.emplace_back(canvas{&ring_[panel * plan.rows.size * stride_for(plan)], stride_for(plan)},
                                      rect{0, 0, legend_.panel_width(), legend_.panel_height()});
    }

    /// Reassignment can run a few cells ahead of the picture's right edge.
    static std::size_t capacity_for(const time_plan& plan) { return plan.columns + 16; }
    /// An odd number of cache lines, or a column's pixels would compete for the same few places in the cache.
    static std::size_t stride_for(const time_plan& plan) { return ((plan.columns + 15) / 16 | 1) * 16; }

    void restart(double now) override {
        time_view::restart(now);
        first_stale_ = all_stale;
    }

    void paint(canvas picture, double now, double) override {
        const auto columns = static_cast<std::int64_t>(plan_.columns);
        const std::int64_t end = slot_of(now, column_duration_) + 1;
        const auto place_of = [&](std::int64_t column) {
            return static_cast<std::size_t>((column + columns) % columns);
        };
        for (std::int64_t column = std::max(first_stale_, end - columns); column < end; ++column)
            paint_column(column, column_duration_, false, ring_panels_, place_of(column));
        // The newest cell may still change, and with it the columns back to the cell before.
        const std::int64_t settled = past_.size() < 2
                                         ? slot_of(past_.begin(), column_duration_)
                                         : slot_of(past_.cell(past_.size() - 2).time, column_duration_) + 1;
        first_stale_ = std::min(settled, end);

        const std::size_t oldest = place_of(end);
        legend_.paint(picture, [&](std::size_t panel, int y, std::uint32_t* pixels) {
            const std::uint32_t* row = ring_panels_[panel].row(y);
            std::rotate_copy(row, row + oldest, row + columns, pixels);
        });
    }

private:
    static constexpr std::int64_t all_stale = INT64_MIN;

    legend legend_;
    double column_duration_;
    std::vector<std::uint32_t> ring_;
    std::vector<surface> ring_panels_;
    std::int64_t first_stale_ = all_stale;
};

class overview final : public time_view {
public:
    overview(const audio_scene& scene, const time_plan& plan)
        : time_view(scene, plan, capacity_for(plan), scene.step, history::when_full::double_slots),
          chart_(chart_over_time(scene, 0, 1)) {}

    /// Two to four cells a column put a click within a quarter of a column; huge pictures make do with fewer.
    static std::size_t capacity_for(const time_plan& plan) {
        constexpr std::size_t modest_bytes = 512 << 20;
        return std::clamp(modest_bytes / plan.cell_bytes(), plan.columns + 1, 4 * plan.columns);
    }

    void paint(canvas picture, double now, double origin) override {
        const double length = now > 0 ? now : 1;
        chart_.x = {quantity::seconds, origin, origin + length};
        const legend around(chart_);
        std::vector<surface> panels;
        for (std::size_t index = 0; index < plan_.panels; ++index)
            panels.push_back(around.panel(picture, index));
        for (std::size_t x = 0; x < plan_.columns; ++x)
            paint_column(static_cast<std::int64_t>(x), length / static_cast<double>(plan_.columns),
                         x + 1 == plan_.columns, panels, x);
        around.paint(picture);
    }

private:
    chart chart_;
};

}  // namespace

std::unique_ptr<audio_view> make_spectrogram(const audio_scene& scene) {
    if (!(scene.picture.span >= 1e-6 && scene.picture.span <= 1e9))
        throw detail::settings_error("span (" + detail::number_text(scene.picture.span) +
                                     ") is outside the range from 1e-06 to 1e+09");
    const chart shown = chart_over_time(scene, -scene.picture.span, 0);
    const time_plan plan(scene, layout(shown));
    scene.require_memory(
        static_cast<double>(spectrogram::capacity_for(plan) * plan.cell_bytes() +
                            plan.panels * plan.rows.size * spectrogram::stride_for(plan) * sizeof(std::uint32_t)));
    return std::make_unique<spectrogram>(scene, legend(shown), plan);
}

std::unique_ptr<audio_view> make_overview(const audio_scene& scene) {
    const time_plan plan(scene, layout(chart_over_time(scene, 0, 1)));
    scene.require_memory(static_cast<double>(overview::capacity_for(plan) * plan.cell_bytes()));
    return std::make_unique<overview>(scene, plan);
}

}  // namespace kfft::render
