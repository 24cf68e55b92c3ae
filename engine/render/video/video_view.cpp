#include "render/video/video_view.hpp"

#include "render/chart/frequency_grid.hpp"
#include "render/chart/graph.hpp"
#include "render/chart/ranged_chart.hpp"
#include "render/video/video_mapping.hpp"
#include "video/profiles.hpp"

#include <kfft/error.hpp>

#include <optional>
#include <span>
#include <utility>

namespace kfft::render {

namespace video = detail::video;

namespace {

constexpr std::size_t pixel_bytes = sizeof(std::uint32_t);

canvas canvas_of(video::rows picture) {
    return {picture.row<std::uint32_t>(0), static_cast<std::size_t>(picture.stride) / pixel_bytes};
}

/// A picture in memory that a backend gave out, with no gaps between its rows.
struct held_picture {
    std::unique_ptr<video::memory_block> memory;
    video::result_shape shape;

    [[nodiscard]] video::rows rows() const { return memory->as_rows(static_cast<std::ptrdiff_t>(shape.row_bytes)); }
};

held_picture picture_on_host(const video::backend& owner, video::result_shape shape) {
    return {allocate_on_host(owner, shape.rows * shape.row_bytes), shape};
}

std::vector<std::string> caption_for(const video_view_setup& wanted) {
    std::vector facts{std::to_string(wanted.input.width) + "×" + std::to_string(wanted.input.height) + " luma",
                      window_text(wanted.analysis.weighting.window) + " window"};
    if (wanted.options[opt::view] == view_kind::overview)
        facts.insert(facts.begin() + 1, "radial frequency in cycles per pixel");
    if (wanted.analysis.smoothing > 0 && wanted.analysis.unit != unit::phase)
        facts.push_back(smoothing_text(wanted.analysis.smoothing));
    return facts;
}

chart chart_of(const video_view_setup& wanted) {
    return outline_of(wanted.options, wanted.output, caption_for(wanted));
}

colour_scale colours_of(const video_view_setup& wanted) {
    return video_colours(wanted.analysis, wanted.options, wanted.input, wanted.output);
}

chart plane_chart(const video_view_setup& wanted) {
    chart shown = chart_of(wanted);
    shown.x = {quantity::cycles_per_pixel, -0.5, 0.5};
    // Rows count downward, and so does their frequency. The nudge puts the tick for 0 on the row of DC.
    shown.y = {quantity::cycles_per_pixel, 0.5, -0.5 - 1e-7};
    shown.colour_bar = colours_of(wanted);
    return shown;
}

/// Its range can follow each frame's profiles, which are cheap to bring from a device.
class ranging_view : public frame_view {
public:
    [[nodiscard]] picture_map map() const final { return legend_.map(); }
    [[nodiscard]] video::result_shape shape() const final { return shape_; }
    void advance(double elapsed) final { glide().advance(elapsed); }

protected:
    ranging_view(const video_view_setup& wanted, const chart& shown)
        : shape_{wanted.output.height, wanted.output.width * pixel_bytes},
          chart_(shown, wanted.options, colours_of(wanted)), legend_(chart_),
          profiles_(wanted.input.width, wanted.input.height) {}

    /// Returns whether the colours have changed.
    bool follow(std::span<const std::span<const float>> curves, const range_fit& fit) {
        level_census census;
        for (const std::span<const float> curve : curves)
            census.add(curve);
        glide().aim_at(census, fit);
        if (!chart_.follow(glide().range()))
            return false;
        legend_ = legend(chart_);
        return true;
    }

    video::result_shape shape_;
    ranged_chart chart_;
    legend legend_;
    video::profiles profiles_;
};

/// The centred 2D spectrum. The legend goes round it where the picture lies, so that none of it crosses the bus.
class plane final : public ranging_view {
public:
    explicit plane(const video_view_setup& wanted) : ranging_view(wanted, plane_chart(wanted)), input_(wanted.input) {}

    [[nodiscard]] bool makes_round_trips(bool) const override { return chart_.has_auto_range(); }
    [[nodiscard]] bool serves_takers() const override { return !place_.value().backend.is_device(); }

    void prepare(const video::workplace& place) override {
        device_legend_ = {};
        if (place.has_device_targets && legend_.places().has_margins) {
            device_legend_ = {place.backend.allocate(video::memory_kind::device, shape_.rows * shape_.row_bytes),
                              shape_};
            if (!device_legend_.memory)
                throw backend_error(place.backend.description() + " has no memory for the legend");
        }
        prepare_colours(place);
        if (chart_.has_auto_range())
            profiles_.prepare(place);
        place_.emplace(place);
    }

    void start(video::spectrum& frame, video::rows target, unsigned slot) override {
        if (chart_.has_auto_range())
            profiles_.start(frame, slot);
        else
            present(frame, target, slot);
    }

    void finish(video::spectrum& frame, video::rows target, unsigned slot) override {
        if (chart_.has_auto_range()) {
            if (follow(profiles_.finish(slot).curves, fit_for_profiles))
                prepare_colours(place_.value());
            present(frame, target, slot);
            frame.wait(frame.submit());
        }
        if (target.memory == video::memory_kind::host && !goes_in_stripes(target))
            legend_.paint(canvas_of(target));
    }

private:
    [[nodiscard]] bool goes_in_stripes(video::rows target) const {
        return serves_takers() && wants_stripes(target, shape_.rows * shape_.row_bytes);
    }

    void prepare_colours(const video::workplace& place) {
        spectrum_ = plane_readout(chart_.colours(), input_, legend_.panel_width(), legend_.panel_height());
        spectrum_->prepare(place);
        if (!device_legend_.memory)
            return;
        std::vector<std::uint32_t> pixels(shape_.rows * shape_.row_bytes / pixel_bytes);
        const auto painted = video::rows::on_host(pixels.data(), static_cast<std::ptrdiff_t>(shape_.row_bytes));
        legend_.paint(canvas_of(painted));
        place.spectrum.copy(painted, device_legend_.rows(), shape_.row_bytes, shape_.rows);
        place.spectrum.wait(place.spectrum.submit());
    }

    void present(video::spectrum& frame, video::rows target, unsigned slot) {
        const rect& panel = legend_.places().panels.front();
        video::page around{{},
                           shape_.row_bytes / pixel_bytes,
                           shape_.rows,
                           static_cast<std::size_t>(panel.x),
                           static_cast<std::size_t>(panel.y)};
        if (target.memory == video::memory_kind::device && device_legend_.memory) {
            around.pixels = device_legend_.rows();
            frame.present_page(around, target);
        } else if (goes_in_stripes(target)) {
            frame.present_stripes(around, [&](const video::stripe& part) {
                for (std::size_t y = part.first_row; y < part.first_row + part.row_count; ++y)
                    legend_.paint_row(static_cast<int>(y), part.row(y),
                                      part.follows_another ? static_cast<int>(y - 2) : -1);
                hand_on(part, target);
            });
            video::end_stripes();
        } else {
            spectrum_->start(frame, target.from(around.top, around.left * pixel_bytes), slot);
        }
    }

    video_format input_;
    std::optional<video::workplace> place_;
    std::unique_ptr<video::readout> spectrum_;
    held_picture device_legend_;
};

/// Power against horizontal, vertical and radial frequency. The host draws the curves, also for a picture on a device.
class profile_lines final : public ranging_view {
public:
    explicit profile_lines(const video_view_setup& wanted)
        : ranging_view(wanted, lines_chart(wanted)), graph_(chart_, legend_.places()), heights_(legend_.panel_width()) {
        for (std::size_t index = 0; index < chart_.key.size(); ++index)
            curves_.push_back({regridder(grid_of(profiles_, index), {chart_.x, heights_.size()}, false),
                               pixel_of(chart_.key[index].rgb, wanted.output.order)});
    }

    [[nodiscard]] bool makes_round_trips(bool has_device_targets) const override { return has_device_targets; }

    void prepare(const video::workplace& place) override {
        profiles_.prepare(place);
        staging_ = place.has_device_targets ? picture_on_host(place.backend, shape_) : held_picture{};
    }

    void start(video::spectrum& frame, video::rows, unsigned slot) override { profiles_.start(frame, slot); }

    void finish(video::spectrum& frame, video::rows target, unsigned slot) override {
        if (target.memory == video::memory_kind::host)
            return paint(slot, target.from(0));
        paint(slot, staging_.rows());
        frame.copy(staging_.rows(), target, shape_.row_bytes, shape_.rows);
        frame.wait(frame.submit());
    }

private:
    struct curve {
        regridder to_columns;
        std::uint32_t pixel;
    };

    void paint_ground(video::rows target) {
        if (!wants_stripes(target, shape_.rows * shape_.row_bytes)) {
            graph_.paint_ground(legend_.panel(canvas_of(target), 0), {}, {});
            return legend_.paint(canvas_of(target));
        }
        const rect& panel = legend_.places().panels.front();
        row_.resize(shape_.row_bytes / pixel_bytes);
        const std::uint32_t* ground_above = nullptr;
        for (int y = 0; y < static_cast<int>(shape_.rows); ++y) {
            legend_.paint_row(y, row_.data(), y - 1);
            const std::uint32_t* ground = y >= panel.y && y < panel.bottom() ? graph_.ground(y - panel.y) : nullptr;
            if (std::exchange(ground_above, ground) != ground && ground != nullptr)
                std::copy_n(ground, panel.width, &row_[panel.x]);
            hand_on({row_.data(), row_.size(), static_cast<std::size_t>(y), 1}, target);
        }
        video::end_stripes();
    }

    void paint(unsigned slot, video::rows target) {
        const auto power = profiles_.finish(slot).curves;
        if (chart_.has_auto_range() && follow(power, fit_for_curves))
            graph_ = graph(chart_, legend_.places());
        paint_ground(target);
        const surface panel = legend_.panel(canvas_of(target), 0);
        for (std::size_t index = curves_.size(); index-- > 0;) {
            curves_[index].to_columns.apply(power[index].data(), heights_.data());
            chart_.colours().place(heights_, static_cast<float>(legend_.panel_height()));
            graph_.draw_curve(panel, heights_, curves_[index].pixel, 1.8F * static_cast<float>(legend_.places().line));
        }
    }

    static chart lines_chart(const video_view_setup& wanted) {
        if (wanted.analysis.unit == unit::phase)
            throw settings_error("unit=phase has no meaning for view=line; set view=spectrogram");
        const value_range range = colours_of(wanted).range();
        chart shown = chart_of(wanted);
        shown.x = {quantity::cycles_per_pixel, 0, 0.5};
        shown.y = {quantity::decibels, range.low, range.high};
        // In the order of video::profiles, and distinct in every common form of colour blindness.
        shown.key = {{"horizontal", 0xf5a623}, {"vertical", 0x56b4e9}, {"radial", 0xe8eaf0}};
        if (shown.theme == theme_kind::light)
            shown.key = {{"horizontal", 0xd55e00}, {"vertical", 0x0072b2}, {"radial", 0x202124}};
        return shown;
    }

    graph graph_;
    held_picture staging_;
    std::vector<std::uint32_t> row_;
    std::vector<float> heights_;
    std::vector<curve> curves_;
};

}  // namespace

std::unique_ptr<video::readout> make_video_view(const video_view_setup& wanted) {
    if (wanted.options[opt::reassign])
        throw settings_error("reassign has no meaning for video; set reassign=false");
    switch (wanted.options[opt::view]) {
    case view_kind::spectrogram: return std::make_unique<plane>(wanted);
    case view_kind::line: return std::make_unique<profile_lines>(wanted);
    case view_kind::overview: return make_video_overview(wanted, chart_of(wanted), colours_of(wanted));
    case view_kind::average: return make_video_average(wanted, plane_chart(wanted));
    case view_kind::bars:
    case view_kind::transfer: break;
    }
    throw settings_error("view=" + wanted.options.text(opt::view) +
                         " has no meaning for video; set view to spectrogram, line, overview or average");
}

}  // namespace kfft::render
