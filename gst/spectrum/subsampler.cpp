#include "gst/spectrum/subsampler.hpp"

#include "fft/cpu/instruction_set.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::gst {

std::optional<subsampler> subsampler::to(const GstVideoInfo& info) {
    const GstVideoFormat format = GST_VIDEO_INFO_FORMAT(&info);
    double red = 0;
    double blue = 0;
    if ((format != GST_VIDEO_FORMAT_I420 && format != GST_VIDEO_FORMAT_YV12 && format != GST_VIDEO_FORMAT_NV12) ||
        !gst_video_color_matrix_get_Kr_Kb(info.colorimetry.matrix, &red, &blue))
        return std::nullopt;
    std::array<int, GST_VIDEO_MAX_COMPONENTS> offsets{};
    std::array<int, GST_VIDEO_MAX_COMPONENTS> ranges{};
    gst_video_color_range_offsets(info.colorimetry.range, info.finfo, offsets.data(), ranges.data());

    // The shares of blue and red in each component. Green's makes up the sum, so that a grey has no chroma.
    const std::array<std::array<double, 3>, 3> shares{
        {{blue, red, 1}, {0.5, -0.5 * red / (1 - blue), 0}, {-0.5 * blue / (1 - red), 0.5, 0}}};
    constexpr int one = 1 << 15;
    subsampler made;
    for (std::size_t component = 0; component < shares.size(); ++component) {
        const auto factor = [&](std::size_t which) {
            return int(std::lround(shares.at(component).at(which) * ranges.at(component) / 255 * one));
        };
        // Just under a half, which keeps full-range chroma from rounding up to 256.
        made.factors_.at(component) = {
            {std::int16_t(factor(0)), std::int16_t(factor(2) - factor(0) - factor(1)), std::int16_t(factor(1))},
            offsets.at(component) * one + one / 2 - 1};
    }
    return made;
}

void subsampler::convert(const std::uint32_t* pixels, std::size_t stride, int first_row, int row_count,
                         const GstVideoFrame& frame) const {
    static const auto to_420 = detail::cpu::find_instruction_set(backend_kind::automatic).floats.frames->to_420;
    const auto row = [&](int component, int y) {
        return GST_VIDEO_FRAME_COMP_DATA(&frame, component) +
               std::ptrdiff_t{y} * GST_VIDEO_FRAME_COMP_STRIDE(&frame, component);
    };
    const auto width = std::size_t(frame.info.width);
    const bool has_own_planes = GST_VIDEO_FRAME_N_PLANES(&frame) == 3;
    for (int y = first_row; y < first_row + row_count; y += 2) {
        const int below = std::min(y + 1, frame.info.height - 1);
        to_420({{pixels + (y - first_row) * stride, pixels + (below - first_row) * stride},
                width,
                {row(0, y), row(0, below)},
                {row(1, y / 2), has_own_planes ? row(2, y / 2) : nullptr}},
               factors_.data());
    }
}

}  // namespace kfft::gst
