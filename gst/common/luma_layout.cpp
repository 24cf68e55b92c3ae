#include "gst/common/luma_layout.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <random>

namespace kfft::gst {
namespace {

/// A small frame of noise. GStreamer's table leaves out the offsets, shifts or byte order of several packed formats,
/// so they are found by asking which words hold what the unpacker reads from this frame.
class probe {
public:
    explicit probe(const GstVideoFormatInfo* stored) : stored_(stored) {
        GstVideoFrame frame{};
        gst_video_info_set_format(&info_, stored->format, width, height);
        frame.info = info_;
        bytes_.resize(info_.size);
        std::generate(bytes_.begin(), bytes_.end(), [noise = std::mt19937()]() mutable { return guint8(noise()); });
        for (unsigned plane = 0; plane < stored->n_planes; ++plane)
            frame.data[plane] = bytes_.data() + info_.offset[plane];

        row_unpacker rows(frame);
        for (int y = 0; y < height; ++y) {
            rows.unpack(y);
            for (unsigned i = 0; i < luma_components(stored); ++i)
                for (int x = 0; x < width; ++x)
                    values_[i].push_back(rows.value(x, i) >> (row_unpacker::bits(stored) - stored->depth[i]));
        }
    }

    [[nodiscard]] std::optional<luma_layout> find(unsigned word_bytes, bool big_endian) const {
        luma_layout layout{word_bytes, big_endian};
        for (unsigned i = 0; i < luma_components(stored_); ++i)
            if (!place(layout, i))
                return std::nullopt;
        return layout;
    }

private:
    static constexpr int width = 24;
    static constexpr int height = 4;

    bool place(luma_layout& layout, unsigned index) const {
        luma_layout::component& part = layout.components[index];
        part = {.plane = stored_->plane[index], .step = unsigned(stored_->pixel_stride[index])};
        for (; part.offset + layout.word_bytes <= part.step; part.offset += layout.word_bytes)
            for (part.shift = 0; part.shift + stored_->depth[index] <= 8 * layout.word_bytes; ++part.shift)
                if (holds(layout, index))
                    return true;
        return false;
    }

    [[nodiscard]] bool holds(const luma_layout& layout, unsigned index) const {
        const luma_layout::component& part = layout.components[index];
        for (std::size_t pixel = 0; pixel < values_[index].size(); ++pixel) {
            const std::size_t first = info_.offset[part.plane] + pixel / width * info_.stride[part.plane] +
                                      pixel % width * part.step + part.offset;
            if (first + layout.word_bytes > bytes_.size())
                return false;
            std::uint32_t word = 0;
            for (unsigned byte = 0; byte < layout.word_bytes; ++byte)
                word = word << 8 | bytes_[first + (layout.big_endian ? byte : layout.word_bytes - 1 - byte)];
            if ((word >> part.shift & ((1U << stored_->depth[index]) - 1)) != values_[index][pixel])
                return false;
        }
        return true;
    }

    const GstVideoFormatInfo* stored_;
    GstVideoInfo info_{};
    std::vector<guint8> bytes_;
    std::array<std::vector<unsigned>, 3> values_;
};

std::optional<luma_layout> search(const GstVideoFormatInfo* stored) {
    constexpr unsigned irregular =
        GST_VIDEO_FORMAT_FLAG_COMPLEX | GST_VIDEO_FORMAT_FLAG_TILED | GST_VIDEO_FORMAT_FLAG_PALETTE;
    if ((stored->flags & irregular) != 0 || stored->unpack_func == nullptr || stored->depth[0] < 8 ||
        stored->depth[0] > 16)
        return std::nullopt;
    const probe frame(stored);
    for (const unsigned word_bytes : {1U, 2U, 4U})
        for (const bool big_endian : {false, true})
            if (const std::optional<luma_layout> layout = frame.find(word_bytes, big_endian))
                return layout;
    return std::nullopt;
}

}  // namespace

std::optional<luma_layout> luma_layout_of(const GstVideoFormatInfo* stored) {
    struct entry {
        const GstVideoFormatInfo* stored;
        std::optional<luma_layout> layout;
        const entry* older;
    };
    // It has no lock, which a fork could leave held. It is never freed, since a stream may outlive the host's main().
    static constinit std::atomic<const entry*> newest = nullptr;
    for (const entry* known = newest; known != nullptr; known = known->older)
        if (known->stored == stored)
            return known->layout;
    auto* added = new entry{stored, search(stored), newest};
    while (!newest.compare_exchange_weak(added->older, added)) {
    }
    return added->layout;
}

// Some unpackers finish their last group of pixels, past the end of the row.
row_unpacker::row_unpacker(const GstVideoFrame& frame)
    : frame_(frame), is_wide_(bits(frame.info.finfo) > 8), row_(4 * (std::size_t(frame.info.width) + 128)) {}

unsigned row_unpacker::bits(const GstVideoFormatInfo* stored) {
    return gst_video_format_get_info(stored->unpack_format)->depth[0];
}

void row_unpacker::unpack(int row) {
    const GstVideoInfo& info = frame_.info;
    info.finfo->unpack_func(info.finfo, GST_VIDEO_PACK_FLAG_NONE, row_.data(), frame_.data, info.stride, 0, row,
                            info.width);
}

}  // namespace kfft::gst
