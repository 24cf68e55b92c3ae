#include "gst/tool/media/frame_pixels.hpp"

#include "gst/tool/media/media_file.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace kfft::tool {
namespace {

const AVPixFmtDescriptor& layout_of(const AVFrame& frame) {
    return *av_pix_fmt_desc_get(AVPixelFormat(frame.format));
}

bool is_rgb(const AVPixFmtDescriptor& layout) {
    return (layout.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
}

bool has_full_range(const AVFrame& frame) {
    const AVPixFmtDescriptor& layout = layout_of(frame);
    if (is_rgb(layout) || std::string_view(layout.name).starts_with("yuvj"))
        return true;
    // Where nothing is said, grey is taken for a still's and YUV for television's.
    return frame.color_range == AVCOL_RANGE_UNSPECIFIED ? layout.nb_components < 3
                                                        : frame.color_range == AVCOL_RANGE_JPEG;
}

/// Whether Y, or R, G and B, lie in words of 8 or 16 bits at even steps.
bool is_plain(const AVFrame& frame) {
    const AVPixFmtDescriptor& layout = layout_of(frame);
    const auto fits = [](const AVComponentDescriptor& part) {
        return part.depth >= 8 && part.shift + part.depth <= 16;
    };
    const bool is_in_one_word = is_rgb(layout) && layout.comp[0].depth == 10 && layout.comp[0].step == 4;
    return (layout.flags & (AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_BAYER)) == 0 &&
           !std::string_view(layout.name).starts_with("xyz") && frame.format != AV_PIX_FMT_UYYVYY411 &&
           !is_in_one_word && std::all_of(layout.comp, layout.comp + (is_rgb(layout) ? 3 : 1), fits);
}

}  // namespace

const AVFrame& pixel_converter::convert(const AVFrame& from, AVPixelFormat format, int width, int height) {
    context_.reset(sws_getCachedContext(context_.release(), from.width, from.height, AVPixelFormat(from.format), width,
                                        height, format, SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT, nullptr,
                                        nullptr, nullptr));
    if (!context_)
        throw file_error(std::string("its pixels are ") + layout_of(from).name + ", which cannot be read");
    const int* matrix = sws_getCoefficients(from.colorspace);
    sws_setColorspaceDetails(context_.get(), matrix, has_full_range(from) ? 1 : 0, matrix, 1, 0, 1 << 16, 1 << 16);
    result_.reset(allocated(av_frame_alloc()));
    result_->format = format;
    result_->width = width;
    result_->height = height;
    if (av_frame_get_buffer(result_.get(), 0) < 0)
        throw std::bad_alloc();
    sws_scale(context_.get(), from.data, from.linesize, 0, from.height, result_->data, result_->linesize);
    return *result_;
}

void frame_pixels::take(const AVFrame& frame, orientation turn) {
    const AVPixFmtDescriptor& layout = layout_of(frame);
    if ((layout.flags & AV_PIX_FMT_FLAG_FLOAT) != 0)
        throw file_error("its pixels are floats, which cannot be read; save it with unsigned ones of 16 bits");
    const AVPixelFormat widened =
        av_get_bits_per_pixel(&layout) > 24 || layout.comp[1].depth > 6 ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24;
    describe(is_plain(frame) ? frame : converter_.convert(frame, widened, frame.width, frame.height));
    if (turn != orientation{})
        turn_upright(turn);
}

void frame_pixels::describe(const AVFrame& frame) {
    constexpr std::array<double, 3> bt709{0.2126, 0.7152, 0.0722};
    const AVPixFmtDescriptor& layout = layout_of(frame);
    const int depth = layout.comp[0].depth;
    const bool is_full = has_full_range(frame);
    const double range = is_full ? (1 << depth) - 1 : 219 << (depth - 8);
    format_ = {std::size_t(frame.width), std::size_t(frame.height), depth > 8 ? 2U : 1U,
               (layout.flags & AV_PIX_FMT_FLAG_BE) != 0, is_rgb(layout) ? 3U : 1U};
    for (unsigned i = 0; i < format_.component_count; ++i) {
        const AVComponentDescriptor& part = layout.comp[i];
        format_.components[i] = {unsigned(part.step), unsigned(part.shift), (1U << depth) - 1,
                                 float((is_rgb(layout) ? bt709[i] : 1) / range)};
        luma_.components[i] = {frame.data[part.plane] + part.offset, frame.linesize[part.plane]};
    }
    // The same product as a black pixel's share, so that black is exactly 0.
    format_.black = is_full ? 0 : float(16 << (depth - 8)) * float(1 / range);
}

void frame_pixels::turn_upright(orientation turn) {
    const std::size_t plane_bytes = format_.width * format_.height * format_.word_bytes;
    turned_.resize(format_.component_count * plane_bytes);
    const std::size_t width = turn.swaps_sides ? format_.height : format_.width;
    for (unsigned i = 0; i < format_.component_count; ++i) {
        std::uint8_t* plane = &turned_[i * plane_bytes];
        turn.apply(luma_.components[i], format_.components[i].step, format_.word_bytes, format_.width, format_.height,
                   plane);
        luma_.components[i] = {plane, width * format_.word_bytes};
        format_.components[i].step = format_.word_bytes;
    }
    if (turn.swaps_sides)
        std::swap(format_.width, format_.height);
}

std::vector<std::uint32_t> filling_picture(const std::string& path, picture_size size) {
    const std::unique_ptr<media_file> image = media_file::open(path, medium::video);
    if (!image)
        throw file_error("it is no picture");
    const AVFrame& stored = image->first_frame();
    const orientation turn = image->orientation_of(stored);
    const auto width = int(turn.swaps_sides ? size.height : size.width);
    const auto height = int(turn.swaps_sides ? size.width : size.height);

    pixel_converter to_colours;
    const frame_ptr middle(
        allocated(av_frame_clone(&to_colours.convert(stored, AV_PIX_FMT_BGRA, stored.width, stored.height))));
    middle->width = std::clamp(stored.height * width / height, 1, stored.width);
    middle->height = std::clamp(stored.width * height / width, 1, stored.height);
    middle->data[0] += std::ptrdiff_t{(stored.height - middle->height) / 2} * middle->linesize[0] +
                       std::ptrdiff_t{(stored.width - middle->width) / 2} * 4;
    pixel_converter to_size;
    const AVFrame& scaled = to_size.convert(*middle, AV_PIX_FMT_BGRA, width, height);
    std::vector<std::uint32_t> pixels(size.width * size.height);
    turn.apply({scaled.data[0], std::size_t(scaled.linesize[0])}, 4, 4, width, height, pixels.data());
    return pixels;
}

}  // namespace kfft::tool
