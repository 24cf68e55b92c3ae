#include "render/video/video_mapping.hpp"

#include "render/chart/views.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::render {
namespace {

value_range natural_range(const detail::video::settings& analysis, view_kind view, const video_format& frame) {
    // As a density, detail of a given fineness has much the same level in frames of any size.
    const value_range density = row_of(view).frame_levels;
    constexpr double hann_bandwidth = 1.5 * 1.5;
    const double pixels = std::max(1.0, static_cast<double>(frame.width * frame.height));
    double gain = 1;
    if (analysis.weighting.normalization == normalization::amplitude)
        gain = hann_bandwidth / pixels;
    else if (analysis.weighting.normalization == normalization::none)
        gain = pixels * hann_bandwidth / 16;
    const double shift = 5 * std::round(10 * std::log10(gain) / 5);
    return {density.low + shift, density.high + shift};
}

}  // namespace

std::vector<detail::video::bin_range> bins_of_pixels(std::size_t bins, std::size_t pixels) {
    // Every pixel takes the same number of bins. The highest of two noisy bins is 2 dB above a single one, so a mix
    // of the two draws a grid over the picture.
    const std::size_t count = (bins + pixels - 1) / pixels;
    const double bins_per_pixel = static_cast<double>(bins) / static_cast<double>(pixels);
    const std::size_t dc_pixel = pixels / 2;
    const std::size_t dc_bin = bins / 2;
    std::vector<detail::video::bin_range> ranges(pixels);
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
        const double centre = (static_cast<double>(pixel) - dc_pixel) * bins_per_pixel + dc_bin;
        const double first = std::clamp(std::ceil(centre - count / 2.0), 0.0, static_cast<double>(bins - count));
        ranges[pixel] = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count)};
    }
    ranges.front() = {0, ranges.front().first + ranges.front().count};
    ranges.back().count = static_cast<std::uint32_t>(bins) - ranges.back().first;
    return ranges;
}

frequency_grid grid_of(const detail::video::profiles& curves, std::size_t profile) {
    const double step = 1 / static_cast<double>(curves.side(profile));
    const std::size_t size = curves.size(profile);
    return {{quantity::cycles_per_pixel, -step / 2, (static_cast<double>(size) - 0.5) * step}, size};
}

colour_scale video_colours(const detail::video::settings& analysis, const option_set& options,
                           const video_format& frame, const picture_format& output) {
    if (analysis.unit == unit::phase)
        return colour_scale::for_phase(options, output);
    return colour_scale::for_levels(options, natural_range(analysis, options[opt::view], frame), output);
}

std::unique_ptr<detail::video::readout> plane_readout(const colour_scale& colours, const video_format& frame,
                                                      std::size_t width, std::size_t height) {
    const auto columns = bins_of_pixels(frame.width, width);
    const auto rows = bins_of_pixels(frame.height, height);
    return std::make_unique<detail::video::colours_readout>(
        detail::video::colouring{columns, rows, colours.shows_phase(), static_cast<float>(colours.range().low),
                                 static_cast<float>(colours.range().high), colours.colours()});
}

}  // namespace kfft::render
