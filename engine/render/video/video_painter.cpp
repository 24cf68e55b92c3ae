#include <kfft/video_painter.hpp>

#include "render/chart/allocation.hpp"
#include "render/chart/text.hpp"
#include "render/video/view_stack.hpp"
#include "video/analysis.hpp"

#include <cmath>

namespace kfft {
namespace {

namespace video = detail::video;

/// Checks the options, and calls use(setup, views).
template <class Use>
auto with_views(const option_set& options, const video_format& format, const picture_spec& picture,
                const cuda_context& context, const render::view_stack* earlier, Use use) {
    const render::picture_format& output = render::picture_facts::of(picture).format;
    render::video_view_setup wanted{video::settings::of(options),
                                    fitted_to(output, render::picture_settings::of(options)), format, output};
    // Smoothing would only give the first frame more than its share of a mean.
    if (wanted.picture.view == view_kind::average)
        wanted.analysis.smoothing = 0;
    detail::require_size(wanted.output.width, wanted.output.height, "picture");
    video::check_format(format);
    video::check_memory(wanted.analysis, format);
    const double bytes = view_memory(wanted) + picture_memory(wanted.output, wanted.picture.view);
    video::check_memory(wanted.analysis, format, bytes, size_text(wanted.output) + " with ");
    const double spare_bytes = detail::limits::memory - video::memory_of(wanted.analysis, format) - bytes;
    return with_named_allocation(wanted.output, detail::size_text("frame", format.width, format.height), [&] {
        return use(video::analysis::setup{wanted.analysis, format, context},
                   std::make_unique<render::view_stack>(wanted, earlier, spare_bytes));
    });
}

void warn_of_missing_font(const option_set& options, video::analysis& frames) {
    if (const auto warning = options[opt::legend] ? render::missing_font_warning() : std::nullopt)
        frames.warn_once(*warning);
}

render::view_stack& views_of(const video::analysis& frames) {
    return dynamic_cast<render::view_stack&>(frames.result());
}

}  // namespace

video_painter::video_painter(const option_set& options, const video_format& format, const picture_spec& picture,
                             const cuda_context& context)
    : video_stream(with_views(options, format, picture, context, nullptr, [](const auto& setup, auto view) {
          return std::make_unique<video::analysis>(setup, std::move(view));
      })) {
    warn_of_missing_font(options, analysis());
}

void video_painter::reconfigure(const option_set& options, const video_format& format, const picture_spec& picture,
                                const cuda_context& context) {
    with_views(options, format, picture, context, &views_of(analysis()),
               [this](const auto& setup, auto views) { analysis().reconfigure(setup, std::move(views)); });
    warn_of_missing_font(options, analysis());
}

picture_map video_painter::map() const {
    return views_of(analysis()).map();
}

bool video_painter::shows_whole_stream() const {
    return views_of(analysis()).whole() != nullptr;
}

void video_painter::restart(double seconds) {
    if (!std::isfinite(seconds))
        throw settings_error("the time of the first frame must be a finite number");
    flush();
    views_of(analysis()).restart(seconds);
}

picture_map video_painter::paint_whole_stream(canvas picture) {
    const auto* whole = views_of(analysis()).whole();
    if (whole == nullptr)
        throw settings_error("this view gives a picture for each frame; call paint(), or set view=overview");
    if (picture.pixels == nullptr || picture.stride < whole->width())
        throw settings_error("the canvas has no pixels, or a stride that is shorter than a row");
    while (pending() > 0)
        receive();
    return views_of(analysis()).paint(picture);
}

}  // namespace kfft
