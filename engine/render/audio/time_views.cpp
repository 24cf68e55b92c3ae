// The views with time across and frequency up: the scrolling spectrogram and the overview.
#include "render/audio/audio_view.hpp"

#include "render/audio/dc_mask.hpp"
#include "render/audio/live_range.hpp"
#include "render/chart/ranged_chart.hpp"

namespace kfft::render {
namespace {

const range_fit& fit_for(const axis& frequency) {
    return frequency.scale == freq_scale::chroma ? fit_for_chroma
           : frequency.shows_notes()             ? fit_for_notes
                                                 : fit_for_colours;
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
        const bool phase = chart_.colours().shows_phase();
        if (other == nullptr || other->chart_.colours().shows_phase() != phase)
            return;
        const regridder convert(other->plan_.kept, plan_.kept, phase);
        past_.restart(other->past_.begin());
        for (std::size_t index = 0; index < other->past_.size(); ++index) {
            const timed_values cell = other->past_.cell(index);
            convert_panels(convert, cell.values, other->plan_.panels, cell_, plan_.panels, phase);
            past_.add({cell_, cell.time, cell.duration});
        }
    }

protected:
    time_view(const audio_scene& scene, const time_plan& plan, std::size_t capacity, double slot_duration,
              history::when_full overflow)
        : plan_(plan),
          past_({plan.panels * plan.kept.size, capacity, slot_duration, overflow, scene.colours.shows_phase()}),
          chart_(scene.full_chart(), scene.options, scene.colours), dc_(scene, plan.rows),
          to_kept_(scene.spectra, plan.kept, scene.colours.shows_phase()),
          to_rows_(plan.kept, plan.rows, scene.colours.shows_phase()), cell_(plan.panels * plan.kept.size),
          column_(plan.panels * plan.rows.size) {}

    /// Adds a spectrum to the history, and returns it as the history has it.
    std::span<const float> keep(timed_values spectrum) {
        if (!to_kept_.is_identity()) {
            to_kept_.apply(spectrum.values.data(), cell_.data(), plan_.panels);
            spectrum.values = cell_;
        }
        past_.add(spectrum);
        return spectrum.values;
    }

    /// The values that the rows of all panels show for a cell of the history. Valid until the next call.
    [[nodiscard]] std::span<float> rows_of(std::span<const float> cell) {
        to_rows_.apply(cell.data(), column_.data(), plan_.panels);
        return column_;
    }

    /// The same for a column of the history; see history::read.
    [[nodiscard]] std::span<float> read_column(std::int64_t column, double duration, bool to_the_end) {
        if (!past_.read(column, duration, to_the_end, cell_))
            std::fill(cell_.begin(), cell_.end(), 0.0F);
        return rows_of(cell_);
    }

    /// Leaves the rows' values that count for auto-range.
    [[nodiscard]] std::span<const float> counted(std::span<float> values) const {
        dc_.apply(values);
        return values;
    }

    time_plan plan_;
    history past_;
    ranged_chart chart_;

private:
    dc_mask dc_;
    regridder to_kept_;
    regridder to_rows_;
    std::vector<float> cell_;
    std::vector<float> column_;
};

/// Colours each column once, into a ring of pixels, so that a picture costs little more than a copy.
class spectrogram final : public time_view {
public:
    spectrogram(const audio_scene& scene, const time_plan& plan)
        : time_view(scene, plan, capacity_for(plan), scene.options[opt::span] / static_cast<double>(plan.columns),
                    history::when_full::forget_oldest),
          legend_(chart_),
          scrolls_labels_(scene.options[opt::time_axis] == time_labels::time && legend_.places().has_margins),
          column_duration_(scene.options[opt::span] / static_cast<double>(plan.columns)),
          ring_(plan.panels * plan.rows.size * stride_for(plan)) {
        for (std::size_t panel = 0; panel < plan.panels; ++panel)
            ring_panels_.emplace_back(canvas{&ring_[panel * plan.rows.size * stride_for(plan)], stride_for(plan)},
                                      rect{0, 0, legend_.panel_width(), legend_.panel_height()});
        // A shorter memory would follow every note.
        constexpr double shortest_memory = 5;
        if (chart_.has_auto_range())
            range_.emplace(fit_for(chart_.y), std::max(scene.options[opt::span], shortest_memory));
    }

    /// Reassignment can run a few cells ahead of the picture's right edge.
    static std::size_t capacity_for(const time_plan& plan) { return plan.columns + 16; }
    /// An odd number of cache lines, or a column's pixels would compete for the same few places in the cache.
    static std::size_t stride_for(const time_plan& plan) { return ((plan.columns + 15) / 16 | 1) * 16; }
    static double memory_for(const time_plan& plan) {
        return static_cast<double>(capacity_for(plan) * plan.cell_bytes() +
                                   plan.panels * plan.rows.size * stride_for(plan) * sizeof(std::uint32_t));
    }
    [[nodiscard]] double memory() const override { return memory_for(plan_); }

    void restart(double now) override {
        time_view::restart(now);
        first_stale_ = all_stale;
        if (range_)
            range_->clear();
    }

    void adopt(const audio_view& earlier) override {
        time_view::adopt(earlier);
        const auto* other = dynamic_cast<const spectrogram*>(&earlier);
        if (range_ && other != nullptr && other->range_)
            return range_->adopt(*other->range_);
        for (std::size_t index = 0; range_ && index < past_.size(); ++index)
            range_->add(counted(rows_of(past_.cell(index).values)), past_.cell(index).time);
    }

    void add(const timed_values& spectrum) override {
        const std::span<const float> kept = keep(spectrum);
        if (range_)
            range_->add(counted(rows_of(kept)), spectrum.time);
    }

    picture_map paint(canvas picture, double now, double origin) override {
        // Every column is coloured again, or the colour bar would be true of the newest only.
        const bool has_new_range = range_ && chart_.follow(range_->range());
        if (has_new_range)
            first_stale_ = all_stale;
        const auto columns = static_cast<std::int64_t>(plan_.columns);
        const std::int64_t end = slot_of(now, column_duration_) + 1;
        const double present = origin + static_cast<double>(end) * column_duration_;
        if (scrolls_labels_) {
            chart_.x = {quantity::seconds, present - static_cast<double>(columns) * column_duration_, present};
            chart_.first_x = origin - column_duration_ / 2;
        }
        if (has_new_range)
            legend_ = legend(chart_);
        else if (scrolls_labels_)
            legend_.follow_bottom_axis(chart_);
        const auto place_of = [&](std::int64_t column) {
            return static_cast<std::size_t>((column + columns) % columns);
        };
        for (std::int64_t column = std::max(first_stale_, end - columns); column < end; ++column)
            chart_.paint_column(read_column(column, column_duration_, false), ring_panels_, place_of(column));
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
        return legend_.map(present - chart_.x.high);
    }

private:
    static constexpr std::int64_t all_stale = INT64_MIN;

    legend legend_;
    bool scrolls_labels_;
    double column_duration_;
    std::vector<std::uint32_t> ring_;
    std::vector<surface> ring_panels_;
    std::int64_t first_stale_ = all_stale;
    std::optional<live_range> range_;
};

class overview final : public time_view {
public:
    overview(const audio_scene& scene, const time_plan& plan)
        : time_view(scene, plan, capacity_for(plan), scene.step, history::when_full::double_slots) {}

    /// Two to four cells a column put a click within a quarter of a column; huge pictures make do with fewer.
    static std::size_t capacity_for(const time_plan& plan) {
        constexpr std::size_t modest_bytes = 512 << 20;
        return std::clamp(modest_bytes / plan.cell_bytes(), plan.columns + 1, 4 * plan.columns);
    }

    static double memory_for(const time_plan& plan) {
        return static_cast<double>(capacity_for(plan) * plan.cell_bytes());
    }
    [[nodiscard]] double memory() const override { return memory_for(plan_); }

    void add(const timed_values& spectrum) override { keep(spectrum); }

    picture_map paint(canvas picture, double now, double origin) override {
        const double length = now > 0 ? now : 1;
        const auto column = [&](std::size_t x) {
            return read_column(static_cast<std::int64_t>(x), length / static_cast<double>(plan_.columns),
                               x + 1 == plan_.columns);
        };
        if (chart_.has_auto_range()) {
            level_census census;
            for (std::size_t x = 0; x < plan_.columns; ++x)
                census.add(counted(column(x)));
            chart_.follow(census.suitable(fit_for(chart_.y)));
        }
        chart_.x = {quantity::seconds, origin, origin + length};
        return chart_.paint_columns(picture, column);
    }
};

}  // namespace

std::unique_ptr<audio_view> make_spectrogram(const audio_scene& scene) {
    const time_plan plan(scene, layout(scene.full_chart()));
    scene.require_memory(spectrogram::memory_for(plan));
    return std::make_unique<spectrogram>(scene, plan);
}

std::unique_ptr<audio_view> make_overview(const audio_scene& scene) {
    const time_plan plan(scene, layout(scene.full_chart()));
    scene.require_memory(overview::memory_for(plan));
    return std::make_unique<overview>(scene, plan);
}

}  // namespace kfft::render
