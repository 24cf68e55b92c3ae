#include <kfft/video_painter.hpp>

#include "render/chart/allocation.hpp"
#include "render/chart/text.hpp"
#include "render/video/view_stack.hpp"
#include "video/stream_setup.hpp"

namespace kfft {

namespace video = detail::video;

void video_painter::reconfigure(const option_set& options, const video_format& format, const picture_spec& picture,
                                const cuda_context& context) {
    render::video_view_setup wanted{video::settings::of(options), options, format,
                                    render::picture_facts::of(picture).format};
    // Smoothing would only give the first frame more than its share of a mean.
    if (options[opt::view] == view_kind::average)
        wanted.analysis.smoothing = 0;
    require_size(wanted.output.width, wanted.output.height, "picture");
    video::check_format(format);
    video::check_memory(wanted.analysis, format);
    const double bytes = view_memory(wanted) + picture_memory(wanted.output, options[opt::view]);
    video::check_memory(wanted.analysis, format, bytes, size_text(wanted.output) + " with ");
    const double spare_bytes = limits::memory - video::memory_of(wanted.analysis, format) - bytes;
    with_named_allocation(wanted.output, detail::size_text("frame", format.width, format.height), [&] {
        configure({wanted.analysis, format, context},
                  std::make_unique<render::view_stack>(wanted, views(), spare_bytes));
    });
    if (const auto warning = options[opt::legend] ? render::missing_font_warning() : std::nullopt)
        warnings().add_once(*warning);
}

render::view_stack* video_painter::views() const {
    return static_cast<render::view_stack*>(result());
}

picture_map video_painter::map() const {
    return views()->map();
}

bool video_painter::shows_whole_stream() const {
    return views()->whole() != nullptr;
}

void video_painter::restart(double seconds) {
    const double origin = render::checked_time(seconds);
    flush();
    views()->restart(origin);
}

picture_map video_painter::paint_whole_stream(canvas picture) {
    if (!shows_whole_stream())
        throw settings_error("this view gives a picture for each frame; call paint(), or set view=overview");
    render::check_canvas(picture, views()->output());
    while (pending() > 0)
        receive();
    return views()->paint(picture);
}

}  // namespace kfft
