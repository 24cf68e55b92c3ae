#include <kfft/video_painter.hpp>

#include "render/chart/allocation.hpp"
#include "render/chart/text.hpp"
#include "render/video/video_view.hpp"
#include "video/analysis.hpp"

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
    const double view_bytes =
        row_of(wanted.picture.view).frame_bytes * static_cast<double>(format.width * format.height);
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
    with_view(options, format, picture, context,
              [this](const auto& setup, auto view) { analysis().reconfigure(setup, std::move(view)); });
    warn_of_missing_font(options, analysis());
}

}  // namespace kfft
