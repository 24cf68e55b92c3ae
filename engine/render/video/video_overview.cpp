#include "render/video/video_view.hpp"

#include "render/chart/history.hpp"
#include "render/chart/ranged_chart.hpp"
#include "render/video/video_mapping.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <utility>

namespace kfft::render {

namespace video = detail::video;

namespace {

chart over_time(chart outline, const colour_scale& colours) {
    if (colours.shows_phase())
        throw settings_error("unit=phase has no meaning for view=overview of video; set view=spectrogram");
    outline.x = {quantity::seconds, 0, 1};
    outline.y = {quantity::cycles_per_pixel, 0, 0.5};
    outline.colour_bar = colours;
    return outline;
}

class overview final : public whole_stream_view {
public:
    overview(const video_view_setup& wanted, const chart& shown, const rect& panel)
        : chart_(shown, wanted.options, shown.colour_bar.value()),
          columns_(static_cast<std::size_t>(panel.width)), rows_{shown.y, static_cast<std::size_t>(panel.height)},
          profiles_(wanted.input.width, wanted.input.height),
          to_rows_(grid_of(profiles_, video::profiles::radial), rows_, false), newest_(rows_.size),
          past_({rows_.size, overview_cells_per_column * columns_, shortest_step, history::when_full::double_slots}) {}

    void prepare(const video::workplace& place) override { profiles_.prepare(place); }
    void start(video::spectrum& frame, video::rows, unsigned slot) override { profiles_.start(frame, slot); }

    /// A frame stays on show until the next, so it enters the history at both ends of that time.
    void advance(double step) override {
        if (past_.size() == 0) {
            time_.step = time_.last_duration = step;
            return;
        }
        time_.now += step;
        past_.add({newest_, time_.now - shortest_step / 2, step / 2});
        // A hole before the last frame says nothing of how long that one lasts.
        time_.last_duration = std::min(step, std::exchange(time_.step, step));
    }

    void finish(video::spectrum&, video::rows, unsigned slot) override {
        to_rows_.apply(profiles_.finish(slot).curves[video::profiles::radial].data(), newest_.data());
        past_.add({newest_, time_.now, time_.last_duration / 2});
    }

    void restart(double origin) override {
        time_ = {.origin = origin};
        past_.restart(0);
    }

    void adopt(const whole_stream_view& earlier) override {
        const auto* other = dynamic_cast<const overview*>(&earlier);
        if (other == nullptr)
            return;
        const regridder convert(other->rows_, rows_, false);
        for (std::size_t index = 0; index < other->past_.size(); ++index) {
            const timed_values cell = other->past_.cell(index);
            convert.apply(cell.values.data(), newest_.data());
            past_.add({newest_, cell.time, cell.duration});
        }
        convert.apply(other->newest_.data(), newest_.data());
        time_ = other->time_;
    }

    picture_map paint(canvas picture) override {
        const double length = past_.size() > 0 ? time_.now + time_.last_duration : 1;
        std::vector<float> values(rows_.size);
        const auto column = [&](std::size_t x) {
            if (!past_.read(static_cast<std::int64_t>(x), length / static_cast<double>(columns_), x + 1 == columns_,
                            values))
                std::ranges::fill(values, 0.0F);
            return std::span(values);
        };
        if (chart_.has_auto_range()) {
            level_census census;
            for (std::size_t x = 0; x < columns_; ++x)
                census.add(column(x));
            // What is faint matters here, as it does for a curve.
            chart_.follow(census.suitable(fit_for_curves));
        }
        chart_.x = {quantity::seconds, time_.origin, time_.origin + length};
        return chart_.paint_columns(picture, column);
    }

private:
    /// In seconds. `now` is when the newest frame starts, counted from the first.
    struct timeline {
        double origin = 0;
        double now = 0;
        double step = 0;
        double last_duration = 0;
    };

    ranged_chart chart_;
    std::size_t columns_;
    frequency_grid rows_;
    video::profiles profiles_;
    regridder to_rows_;
    std::vector<float> newest_;
    history past_;
    timeline time_;
};

}  // namespace

std::unique_ptr<whole_stream_view> make_video_overview(const video_view_setup& wanted, chart outline,
                                                       const colour_scale& colours) {
    const chart shown = over_time(std::move(outline), colours);
    return std::make_unique<overview>(wanted, shown, layout(shown).panels.front());
}

}  // namespace kfft::render
