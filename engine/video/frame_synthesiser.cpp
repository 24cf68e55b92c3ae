#include "video/frame_synthesiser.hpp"

#include "common/windows.hpp"
#include "fft/errors.hpp"
#include "options/resolve.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace kfft::detail {
namespace {

/// Under this weight, the rounding error reaches a step of an 8-bit pixel.
constexpr double least_pixel_weight = 1e-4;
/// The transform's tables and work space at their largest, for a pixel.
constexpr double pixel_bytes_in_all = 18;

double least_weight(const window_function& window) {
    return std::abs(*std::min_element(window.weights.begin(), window.weights.end(),
                                      [](double a, double b) { return std::abs(a) < std::abs(b); }));
}

std::vector<float> reciprocals(const window_function& window) {
    std::vector<float> result(window.weights.size());
    std::transform(window.weights.begin(), window.weights.end(), result.begin(),
                   [](double weight) { return static_cast<float>(1 / weight); });
    return result;
}

template <class Pixel>
void write_row(std::span<const float> values, const float* factors, float row_factor, float mean, std::uint8_t* out) {
    constexpr float white = std::numeric_limits<Pixel>::max();
    for (std::size_t x = 0; x < values.size(); ++x) {
        const float luma = values[x] * factors[x] * row_factor + mean;
        const auto pixel = static_cast<Pixel>(std::min(std::max(luma * white + 0.5F, 0.0F), white));
        std::memcpy(out + x * sizeof pixel, &pixel, sizeof pixel);
    }
}

}  // namespace

frame_synthesiser::frame_synthesiser(const analysis_settings& settings, std::size_t width, std::size_t height)
    : mean_(resolve(settings, video_format{width, height}).detrend == detrend::mean ? 0.5F : 0) {
    require_memory(double(width * height) * pixel_bytes_in_all, size_text("frame", width, height));
    const window_function across(settings.window, width, settings.kaiser_beta);
    const window_function down(settings.window, height, settings.kaiser_beta);
    if (least_weight(across) * least_weight(down) < least_pixel_weight)
        throw settings_error("this window leaves pixels at the frame's edges with no weight; "
                             "set window=rectangular detrend=none");
    column_factors_ = reciprocals(across);
    row_factors_ = reciprocals(down);
    transform_.emplace(shape{height, width},
                       1 / (across.gain(settings.normalization) * down.gain(settings.normalization)), 1, settings);
}

void frame_synthesiser::run(const std::byte* frame, std::uint8_t* pixels, std::size_t stride, unsigned pixel_bytes) {
    const auto values = transform_->run(frame);
    const auto write = pixel_bytes == 1 ? write_row<std::uint8_t> : write_row<std::uint16_t>;
    const std::size_t width = column_factors_.size();
    for (std::size_t y = 0; y < row_factors_.size(); ++y)
        write(values.subspan(y * width, width), column_factors_.data(), row_factors_[y], mean_, pixels + y * stride);
}

}  // namespace kfft::detail
