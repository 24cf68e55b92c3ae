#include <kfft/video_painter.hpp>

#include "render/chart/allocation.hpp"
#include "render/chart/text.hpp"
#include "render/video/video_overview.hpp"
#include "video/analysis.hpp"

#include <cmath>

namespace kfft {
namespace {

namespace video = detail::video;

/// Checks the options, and calls use(setup, view).
template <class Use>
auto with_view(const option_set& options, const video_format& format, const picture_spec& picture,
               const cuda_context& context, Use use) {
    const render::picture_format& output = render::picture_facts::of(picture).format;
    const render::video_view_setup wanted{video::settings::of(options),
                                          fitted_to(output, render::picture_settings::of(options)), format, output};
    detail::require_size(wanted.output.width, wanted.output.height, "picture");
    video::check_format(format);
    video::check_memory(wanted.analysis, format);
    double view_bytes = row_of(wanted.picture.view).frame_bytes * static_cast<double>(format.width * format.height);
    if (wanted.picture.view == render::view_kind::overview)
        view_bytes += static_cast<double>(render::overview_cells_per_column * sizeof(float) * wanted.output.width *
                                          wanted.output.height);
    video::check_memory(wanted.analysis, format, view_bytes + picture_memory(wanted.output, wanted.picture.view),
                        size_text(wanted.output) + " with ");
    return with_named_allocation(wanted.output, detail::size_text("frame", format.width, format.height), [&] {
        return use(video::analysis::setup{wanted.analysis, format, context}, make_video_view(wanted));
    });
}

void warn_of_missing_font(const option_set& options, video::analysis& frames) {
    if (const auto warning = detail::option<bool>(options, "legend") ? render::missing_font_warning() : std::nullopt)
        frames.warn_once(*warning);
}

render::whole_stream_view* as_whole(video::readout& view) {
    return dynamic_cast<render::whole_stream_view*>(&view);
}

}  // namespace

video_painter::video_painter(const option_set& options, const video_format& format, const picture_spec& picture,
                             const cuda_context& context)
    : video_stream(with_view(options, format, picture, context, [](const auto& setup, auto view) {
          return std::make_unique<video::analysis>(setup, std::move(view));
      })) {
    warn_of_missing_font(options, analysis());
}

void video_painter::reconfigure(const option_set& options, const video_format& format, const picture_spec& picture,
                                const cuda_context& context) {
    with_view(options, format, picture, context, [this](const auto& setup, auto view) {
        if (auto* whole = as_whole(*view); whole != nullptr && shows_whole_stream())
            whole->adopt(*as_whole(analysis().result()));
        analysis().reconfigure(setup, std::move(view));
    });
    warn_of_missing_font(options, analysis());
}

bool video_painter::shows_whole_stream() const {
    return as_whole(analysis().result()) != nullptr;
}

void video_painter::restart(double seconds) {
    if (!std::isfinite(seconds))
        throw detail::settings_error("the time of the first frame must be a finite number");
    flush();
    if (auto* whole = as_whole(analysis().result()))
        whole->restart(seconds);
}

picture_map video_painter::paint_whole_stream(canvas picture) {
    auto* whole = as_whole(analysis().result());
    if (whole == nullptr)
        throw detail::settings_error("this view gives a picture for each frame; call paint(), or set view=overview");
    if (picture.pixels == nullptr || picture.stride < whole->width())
        throw detail::settings_error("the canvas has no pixels, or a stride that is shorter than a row");
    while (pending() > 0)
        receive();
    return whole->paint(picture);
}

}  // namespace kfft
