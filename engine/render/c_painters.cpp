// The part of kfft.h that is in libkfft-draw.
#include <kfft/audio_painter.hpp>
#include <kfft/video_painter.hpp>

#include "c/formats.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>

using namespace kfft;
using namespace kfft::detail::c;

namespace {

picture_spec spec_of(const kfft_picture_format& picture) {
    if (picture.pixel_type != KFFT_RGBA && picture.pixel_type != KFFT_BGRA)
        throw settings_error("a picture's pixel_type must be KFFT_RGBA or KFFT_BGRA");
    return {picture.width, picture.height, picture.pixel_type == KFFT_RGBA ? pixel_order::rgba : pixel_order::bgra};
}

template <class Painter, class Format>
struct painting_handle final : media_handle<Painter, Format> {
    template <class Stored>
    painting_handle(const option_set& options, const Stored& stored, const kfft_picture_format& picture)
        : media_handle<Painter, Format>(options, stored, spec_of(picture)), width(picture.width) {}

    [[nodiscard]] canvas canvas_of(void* picture, std::size_t stride) const {
        constexpr std::size_t pixel = sizeof(std::uint32_t);
        if (reinterpret_cast<std::uintptr_t>(required(picture, "the picture")) % pixel != 0 || stride % pixel != 0 ||
            stride / pixel < width)
            throw settings_error("a picture must be aligned to 4 bytes, and its stride must be a multiple of "
                                 "4 and at least " +
                                 std::to_string(width * pixel));
        return {static_cast<std::uint32_t*>(picture), stride / pixel};
    }

    std::size_t width;
};

using audio_handle = painting_handle<audio_painter, kfft_audio_format>;
using video_handle = painting_handle<video_painter, kfft_video_format>;

}  // namespace

int kfft_can_draw_legend() {
    return can_draw_legend() ? 1 : 0;
}

kfft_status kfft_painter_new(const kfft_options* options, kfft_audio_format format, kfft_picture_format picture,
                             kfft_painter** painter) {
    return create(painter, [&] { return std::make_unique<audio_handle>(options_of(options), format, picture); });
}

kfft_status kfft_painter_new_for_clip(const kfft_options* options, kfft_audio_format format,
                                      kfft_picture_format picture, uint64_t length, kfft_painter** painter) {
    return create(painter, [&] {
        const double seconds = format.rate > 0 ? static_cast<double>(length) / format.rate : 0;
        return std::make_unique<audio_handle>(
            options_for_clip(options_of(options), format_of(format), spec_of(picture), seconds), format, picture);
    });
}

kfft_status kfft_painter_push(kfft_painter* painter, const void* samples, size_t length) {
    return status_of([&] { as<audio_handle>(painter).push(samples, length, [] {}); });
}

kfft_status kfft_painter_finish(kfft_painter* painter) {
    return status_of([&] { as<audio_handle>(painter).finish([] {}); });
}

kfft_status kfft_painter_paint(kfft_painter* painter, void* picture, size_t picture_stride) {
    return status_of([&] {
        auto& self = as<audio_handle>(painter);
        self.worker.paint(self.canvas_of(picture, picture_stride));
    });
}

kfft_status kfft_video_painter_new(const kfft_options* options, kfft_video_format format, kfft_picture_format picture,
                                   kfft_video_painter** painter) {
    return create(painter, [&] { return std::make_unique<video_handle>(options_of(options), format, picture); });
}

kfft_status kfft_video_painter_new_for_still(const kfft_options* options, kfft_video_format format,
                                             kfft_picture_format picture, kfft_video_painter** painter) {
    return create(painter,
                  [&] { return std::make_unique<video_handle>(options_of(options), still_format{format}, picture); });
}

kfft_status kfft_video_painter_paint(kfft_video_painter* painter, const void* frame, ptrdiff_t stride, double elapsed,
                                     void* picture, size_t picture_stride) {
    return status_of([&] {
        auto& self = as<video_handle>(painter);
        const video_frame pixels = frame_of(self.format, frame, stride);
        if (!self.worker.shows_whole_stream())
            return self.worker.paint(pixels, self.canvas_of(picture, picture_stride), elapsed);
        const canvas target = picture != nullptr ? self.canvas_of(picture, picture_stride) : canvas{};
        self.worker.process(pixels, {}, elapsed);
        if (picture != nullptr)
            self.worker.paint_whole_stream(target);
    });
}
