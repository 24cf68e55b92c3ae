#include "c/formats.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace kfft::detail::c {
namespace {

constexpr bool is_big_endian = std::endian::native == std::endian::big;

struct sample_row {
    sample_encoding encoding;
    unsigned bytes;
};

/// In the order of kfft_sample_type.
constexpr sample_row sample_types[] = {
    {sample_encoding::floating_point, 4},   {sample_encoding::floating_point, 8},
    {sample_encoding::signed_integer, 1},   {sample_encoding::signed_integer, 2},
    {sample_encoding::signed_integer, 3},   {sample_encoding::signed_integer, 4},
    {sample_encoding::unsigned_integer, 1}, {sample_encoding::unsigned_integer, 2},
    {sample_encoding::unsigned_integer, 4},
};

struct pixel_row {
    unsigned components;
    /// Of grey, or of red, green and blue.
    std::array<unsigned, 3> places;
};

/// In the order of kfft_pixel_type.
constexpr pixel_row pixel_types[] = {{1, {}}, {3, {0, 1, 2}}, {3, {2, 1, 0}}, {4, {0, 1, 2}}, {4, {2, 1, 0}}};

template <class Row, std::size_t Count>
const Row& row_numbered(const Row (&rows)[Count], int number, const char* name) {
    if (number < 0 || number >= static_cast<int>(Count))
        throw settings_error("there is no " + std::string(name) + " number " + std::to_string(number));
    return rows[number];
}

unsigned word_bytes_of(const kfft_video_format& format) {
    if (format.component_bytes == KFFT_FLOAT_COMPONENTS)
        return sizeof(float);
    const unsigned bytes = format.component_bytes != 0 ? format.component_bytes : 1;
    if (bytes != 1 && bytes != 2 && bytes != 4)
        throw settings_error("component_bytes is " + std::to_string(bytes) +
                             ", but must be 1, 2, 4 or KFFT_FLOAT_COMPONENTS");
    return bytes;
}

}  // namespace

audio_format format_of(const kfft_audio_format& format) {
    const sample_row& row = row_numbered(sample_types, format.sample_type, "sample type");
    return {format.rate, format.channels, {row.encoding, row.bytes, 8 * row.bytes, is_big_endian}};
}

audio_block block_of(const kfft_audio_format& format, const void* const& samples, std::size_t length) {
    if (length == 0)
        return {};
    required(samples, "the samples");
    if (format.is_planar != 0)
        return {{static_cast<const void* const*>(samples), format.channels}, 0, length};
    return {{&samples, 1}, 0, length};
}

video_format format_of(const kfft_video_format& format) {
    constexpr std::array<double, 3> bt709{0.2126, 0.7152, 0.0722};
    const pixel_row& row = row_numbered(pixel_types, format.pixel_type, "pixel type");
    const unsigned bytes = word_bytes_of(format);
    const std::uint32_t mask = UINT32_MAX >> (32 - 8 * bytes);
    const double whole_range = format.component_bytes == KFFT_FLOAT_COMPONENTS ? 1 : mask;
    const double range = format.black == 0 && format.white == 0 ? whole_range : format.white - format.black;
    if (!std::isfinite(range) || range <= 0)
        throw settings_error("white must be a finite number above black, or both must be 0");

    video_format result{format.width, format.height, bytes, is_big_endian, row.components == 1 ? 1U : 3U};
    for (unsigned i = 0; i < result.component_count; ++i)
        result.components[i] = {row.components * bytes, 0, mask,
                                static_cast<float>((row.components == 1 ? 1 : bt709[i]) / range)};
    // The same product as a black pixel's share, so that black is exactly 0.
    result.black = static_cast<float>(format.black) * static_cast<float>(1 / range);
    result.has_floats = format.component_bytes == KFFT_FLOAT_COMPONENTS;
    return result;
}

video_frame frame_of(const kfft_video_format& format, const void* pixels, std::ptrdiff_t stride) {
    const pixel_row& row = pixel_types[format.pixel_type];
    const unsigned bytes = word_bytes_of(format);
    const auto row_bytes = static_cast<std::ptrdiff_t>(format.width * row.components * bytes);
    if (stride < row_bytes && stride > -row_bytes)
        throw settings_error("the stride (" + std::to_string(stride) + ") is shorter than a row of " +
                             std::to_string(row_bytes) + " bytes");
    const auto* first = static_cast<const unsigned char*>(required(pixels, "the frame"));
    video_frame frame;
    for (std::size_t i = 0; i < row.places.size(); ++i)
        frame.components[i] = {first + row.places[i] * bytes, stride};
    return frame;
}

}  // namespace kfft::detail::c
