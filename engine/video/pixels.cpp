#include <kfft/pixels.hpp>

#include "common/float_lanes.hpp"
#include "fft/cpu/aligned_buffer.hpp"
#include "fft/cpu/instruction_set.hpp"
#include "kernels/simd/frame_kernels.hpp"
#include "video/settings.hpp"

#include <algorithm>
#include <cmath>

namespace kfft {
namespace {

const simd::float_kernels& kernels() {
    static const simd::float_kernels& widest = detail::cpu::find_instruction_set(backend_kind::automatic).floats;
    return widest;
}

/// Green's share makes up the sum, so that a grey has no chroma.
simd::component_factors factors_for(double blue, double red, double sum, int range, int offset) {
    constexpr int one = 1 << 15;
    // This runs for each stripe, where std::lround would be a call.
    const double scale = range * (one / 255.0);
    const auto factor = [scale](double share) { return int(share * scale + std::copysign(0.5, share)); };
    // Just under a half, which keeps full-range chroma from rounding up to 256.
    return {
        {std::int16_t(factor(blue)), std::int16_t(factor(sum) - factor(blue) - factor(red)), std::int16_t(factor(red))},
        offset * one + one / 2 - 1};
}

}  // namespace

std::shared_ptr<void> allocate_pixels(std::size_t bytes) {
    return detail::cpu::allocate_aligned(bytes);
}

void write_yuv420(const void* rows, std::size_t stride, std::size_t first_row, std::size_t row_count,
                  const yuv420_image& to) {
    const int chroma_range = to.is_full_range ? 255 : 224;
    const std::array factors{factors_for(to.blue, to.red, 1, to.is_full_range ? 255 : 219, to.is_full_range ? 0 : 16),
                             factors_for(0.5, -0.5 * to.red / (1 - to.blue), 0, chroma_range, 128),
                             factors_for(-0.5 * to.blue / (1 - to.red), 0.5, 0, chroma_range, 128)};
    const auto from = [&](std::size_t y) { return static_cast<const std::uint32_t*>(rows) + y * stride / 4; };
    const auto row = [&](std::size_t plane, std::size_t y) {
        return to.planes[plane] != nullptr ? to.planes[plane] + std::ptrdiff_t(y) * to.strides[plane] : nullptr;
    };
    const auto to_420 = kernels().frames->to_420;
    for (std::size_t y = 0; y < row_count; y += 2) {
        const std::size_t below = std::min(y + 1, row_count - 1);
        to_420({{from(y), from(below)},
                to.width,
                {row(0, first_row + y), row(0, first_row + below)},
                {row(1, (first_row + y) / 2), row(2, (first_row + y) / 2)}},
               factors.data());
    }
}

void write_luma(const video_frame& frame, const video_format& format, std::uint16_t* to, std::size_t stride) {
    detail::video::check_format(format);
    detail::video::check_floats(frame, format);
    std::vector<float> luma(format.width);
    // The half rounds to the nearest word.
    constexpr float rounded_black = (16 << 8) + 0.5F;
    const auto word_of = [black = format.black](float sum) {
        return std::uint16_t(std::clamp(int((sum - black) * (219 << 8) + rounded_black), 0, 0xffff));
    };
    for (std::size_t y = 0; y < format.height; ++y, to += stride / sizeof *to) {
        for (unsigned i = 0; i < format.component_count; ++i) {
            const luma_component& part = format.components[i];
            const auto* row = static_cast<const unsigned char*>(frame.components[i].first) +
                              std::ptrdiff_t(y) * frame.components[i].stride;
            kernels().read_luma({row, format.width, format.word_bytes, format.big_endian, part.step, part.shift,
                                 part.mask, part.weight, format.has_floats},
                                i != 0, luma.data());
        }
        detail::vectorised([&] { std::transform(luma.begin(), luma.end(), to, word_of); });
    }
}

}  // namespace kfft
