#include "gst/tool/media/orientation.hpp"

#include "gst/tool/media/libav.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

namespace kfft::tool {
namespace {

/// The nearest right angle. The matrix takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y).
orientation of_display_matrix(const std::uint8_t* bytes) {
    std::array<std::int32_t, 9> m{};
    std::memcpy(m.data(), bytes, sizeof m);
    if (std::llabs(m[1]) > std::llabs(m[0]))
        return {true, m[3] < 0, m[1] < 0};
    return {false, m[0] < 0, m[4] < 0};
}

/// In tiles, so that the rows which a turned picture reads across stay in the cache.
template <class Word>
void gather(const std::uint8_t* first, std::ptrdiff_t across, std::ptrdiff_t down, std::ptrdiff_t width,
            std::ptrdiff_t height, Word* to) {
    constexpr std::ptrdiff_t tile = 64;
    for (std::ptrdiff_t top = 0; top < height; top += tile)
        for (std::ptrdiff_t left = 0; left < width; left += tile)
            for (std::ptrdiff_t y = top; y < std::min(top + tile, height); ++y)
                for (std::ptrdiff_t x = left, end = std::min(left + tile, width); x < end; ++x)
                    std::memcpy(&to[y * width + x], first + y * down + x * across, sizeof(Word));
}

}  // namespace

orientation orientation::of_exif(unsigned number) {
    if (number < 1 || number > 8)
        return {};
    const unsigned mirrors = (number - 1) % 4;
    return {number > 4, mirrors == 1 || mirrors == 2, mirrors >= 2};
}

orientation orientation::of(const AVStream& stream) {
#if LIBAVCODEC_VERSION_MAJOR >= 61
    const AVPacketSideData* found = av_packet_side_data_get(
        stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const std::uint8_t* matrix = found != nullptr ? found->data : nullptr;
#else
    const auto* all = stream.side_data;
    const auto* found = std::find_if(all, all + stream.nb_side_data,
                                     [](const AVPacketSideData& one) { return one.type == AV_PKT_DATA_DISPLAYMATRIX; });
    const std::uint8_t* matrix = found != all + stream.nb_side_data ? found->data : nullptr;
#endif
    return matrix != nullptr ? of_display_matrix(matrix) : orientation{};
}

std::optional<orientation> orientation::of(const AVFrame& frame) {
    // Not every decoder that reads EXIF makes a matrix of it.
    if (const AVDictionaryEntry* tag = av_dict_get(frame.metadata, "Orientation", nullptr, 0))
        return of_exif(unsigned(std::strtoul(tag->value, nullptr, 10)));
    if (const AVFrameSideData* matrix = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX))
        return of_display_matrix(matrix->data);
    return std::nullopt;
}

void orientation::apply(video_frame::component from, std::size_t step, std::size_t word_bytes, std::size_t width,
                        std::size_t height, void* to) const {
    const auto* first = static_cast<const std::uint8_t*>(from.first);
    auto across = std::ptrdiff_t(step);
    std::ptrdiff_t down = from.stride;
    if (swaps_sides)
        std::swap(across, down);
    const auto columns = std::ptrdiff_t(swaps_sides ? height : width);
    const auto rows = std::ptrdiff_t(swaps_sides ? width : height);
    if (mirrors_across) {
        first += (columns - 1) * across;
        across = -across;
    }
    if (mirrors_down) {
        first += (rows - 1) * down;
        down = -down;
    }
    if (word_bytes == 1)
        gather(first, across, down, columns, rows, static_cast<std::uint8_t*>(to));
    else if (word_bytes == 2)
        gather(first, across, down, columns, rows, static_cast<std::uint16_t*>(to));
    else
        gather(first, across, down, columns, rows, static_cast<std::uint32_t*>(to));
}

}  // namespace kfft::tool
