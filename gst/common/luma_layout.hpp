// Where each of GStreamer's raw video formats keeps its luma.
#pragma once

#include <gst/video/video.h>

#include <array>
#include <optional>
#include <vector>

namespace kfft::gst {

/// The words that hold Y, or R, G and B, in a format whose pixels lie at even steps along a row.
struct luma_layout {
    struct component {
        unsigned plane = 0;
        /// Bytes from the start of a row to its first word, and from there to the next pixel's.
        unsigned offset = 0;
        unsigned step = 1;
        /// The bits of the word that lie below the value.
        unsigned shift = 0;
    };

    unsigned word_bytes = 1;
    bool big_endian = false;
    std::array<component, 3> components{};
};

[[nodiscard]] inline unsigned luma_components(const GstVideoFormatInfo* stored) {
    return GST_VIDEO_FORMAT_INFO_IS_RGB(stored) ? 3 : 1;
}

/// Nothing for a format that only GStreamer's unpacker can read, such as v210 or a tiled one.
[[nodiscard]] std::optional<luma_layout> luma_layout_of(const GstVideoFormatInfo* stored);

/// Reads the rows of a mapped frame through GStreamer's unpacker.
class row_unpacker {
public:
    explicit row_unpacker(const GstVideoFrame& frame);

    /// 8 or 16. A shallower value stands in the highest bits.
    [[nodiscard]] static unsigned bits(const GstVideoFormatInfo* stored);

    void unpack(int row);
    /// Component 0 is Y or R.
    [[nodiscard]] unsigned value(int column, unsigned component) const {
        const std::size_t index = 4 * std::size_t(column) + 1 + component;
        return is_wide_ ? row_[index] : reinterpret_cast<const guint8*>(row_.data())[index];
    }

private:
    const GstVideoFrame& frame_;
    bool is_wide_;
    std::vector<guint16> row_;
};

}  // namespace kfft::gst
