#include "render/video/video_view.hpp"

#include "fft/errors.hpp"
#include "render/chart/caption.hpp"
#include "render/chart/graph.hpp"
#include "render/chart/views.hpp"
#include "render/video/video_mapping.hpp"
#include "video/frame_profiles.hpp"

namespace kfft::render {
namespace {

chart chart_of(const video_painter::setup& wanted) {
    return {.format = wanted.output,
            .with_legend = wanted.picture.legend,
            .title = wanted.picture.title,
            .caption = caption_of(wanted.analysis, wanted.input)};
}

colour_scale colours_of(const video_painter::setup& wanted) {
    return video_colours(wanted.analysis, wanted.picture, wanted.input, wanted.output.order);
}

/// The centred 2D spectrum.
class plane final : public video_view {
public:
    explicit plane(const video_painter::setup& wanted)
        : colours_(colours_of(wanted)), legend_(plane_chart(wanted, colours_)),
          columns_(bins_of_pixels(wanted.input.width, legend_.panel_width())),
          rows_(bins_of_pixels(wanted.input.height, legend_.panel_height())) {}

    void paint(detail::frame_analyser& analyser, canvas picture) override {
        const value_range range = colours_.range();
        analyser.read_picture({columns_, rows_, colours_.shows_phase(), static_cast<float>(range.low),
                               static_cast<float>(range.high), colours_.colours()},
                              legend_.panel(picture, 0).row(0), picture.stride);
        legend_.paint(picture);
    }

private:
    static chart plane_chart(const video_painter::setup& wanted, const colour_scale& colours) {
        chart shown = chart_of(wanted);
        shown.x = {quantity::cycles_per_pixel, -0.5, 0.5};
        // Rows count downward, and so does their frequency. The nudge puts the tick for 0 on the row of DC.
        shown.y = {quantity::cycles_per_pixel, 0.5, -0.5 - 1e-7};
        shown.colour_bar = colours;
        return shown;
    }

    colour_scale colours_;
    legend legend_;
    std::vector<detail::bin_range> columns_;
    std::vector<detail::bin_range> rows_;
};

/// Power against horizontal, vertical and radial frequency.
class profile_lines final : public video_view {
public:
    explicit profile_lines(const video_painter::setup& wanted) : profile_lines(wanted, lines_chart(wanted)) {}

    void paint(detail::frame_analyser& analyser, canvas picture) override {
        analyser.read_numbers(unit::power, power_.data());
        profiles_.measure(power_);
        const surface panel = legend_.panel(picture, 0);
        graph_.paint_ground(panel, {}, {});
        for (std::size_t index = curves_.size(); index-- > 0;) {
            curves_[index].to_columns.apply(profiles_.power(index).data(), heights_.data());
            colours_.place(heights_, static_cast<float>(legend_.panel_height()));
            graph_.draw_curve(panel, heights_, curves_[index].pixel, 1.8F * static_cast<float>(legend_.places().line));
        }
        legend_.paint(picture);
    }

private:
    struct curve {
        regridder to_columns;
        std::uint32_t pixel;
    };

    profile_lines(const video_painter::setup& wanted, const chart& shown)
        : colours_(colours_of(wanted)), legend_(shown), graph_(shown, legend_.places()),
          profiles_(wanted.input.width, wanted.input.height), power_(wanted.input.width * wanted.input.height),
          heights_(legend_.panel_width()) {
        for (std::size_t index = 0; index < shown.key.size(); ++index)
            curves_.push_back({regridder(profiles_.grid(index), {shown.x, heights_.size()}, false),
                               pixel_of(shown.key[index].rgb, wanted.output.order)});
    }

    static chart lines_chart(const video_painter::setup& wanted) {
        if (wanted.analysis.unit == unit::phase)
            throw detail::settings_error("unit=phase has no meaning for view=line; set view=spectrogram");
        const value_range range = colours_of(wanted).range();
        chart shown = chart_of(wanted);
        shown.x = {quantity::cycles_per_pixel, 0, 0.5};
        shown.y = {quantity::decibels, range.low, range.high};
        // In the order of frame_profiles, and distinct in every common form of colour blindness.
        shown.key = {{"horizontal", 0xf5a623}, {"vertical", 0x56b4e9}, {"radial", 0xe8eaf0}};
        return shown;
    }

    colour_scale colours_;
    legend legend_;
    graph graph_;
    frame_profiles profiles_;
    std::vector<float> power_;
    std::vector<float> heights_;
    std::vector<curve> curves_;
};

}  // namespace

std::unique_ptr<video_view> make_video_view(const video_painter::setup& wanted) {
    if (wanted.picture.reassign)
        throw detail::settings_error("reassign has no meaning for video; set reassign=false");
    switch (wanted.picture.view) {
    case view_kind::spectrogram: return std::make_unique<plane>(wanted);
    case view_kind::line: return std::make_unique<profile_lines>(wanted);
    case view_kind::overview:
    case view_kind::bars: break;
    }
    throw detail::settings_error(std::string("view=") + row_of(wanted.picture.view).name +
                                 " has no meaning for video; set view=spectrogram or view=line");
}

}  // namespace kfft::render
