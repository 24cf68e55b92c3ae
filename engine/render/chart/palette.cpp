#include "render/chart/palette.hpp"

#include "fft/errors.hpp"
#include "fft/vector_math.hpp"
#include "render/chart/colour_tables.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <locale>
#include <numbers>
#include <sstream>

namespace kfft::render {
namespace {

palette decode(std::string_view table, pixel_order order) {
    constexpr std::size_t digits = 6;
    palette colours{};
    for (std::size_t i = 0; i < colours.size(); ++i) {
        std::uint32_t rgb = 0;
        std::from_chars(table.data() + i * digits, table.data() + (i + 1) * digits, rgb, 16);
        colours[i] = pixel_of(rgb, order);
    }
    return colours;
}

palette palette_of(colormap map, pixel_order order) {
    switch (map) {
    case colormap::inferno: return decode(colour_tables::inferno, order);
    case colormap::magma: return decode(colour_tables::magma, order);
    case colormap::viridis: return decode(colour_tables::viridis, order);
    case colormap::cividis: return decode(colour_tables::cividis, order);
    case colormap::turbo: return decode(colour_tables::turbo, order);
    case colormap::gray: break;
    }
    palette greys{};
    for (std::uint32_t i = 0; i < greys.size(); ++i)
        greys[i] = pixel_of(i * 0x010101, order);
    return greys;
}

}  // namespace

std::uint32_t pixel_of(std::uint32_t rgb, pixel_order order) {
    std::array<std::uint8_t, 4> bytes{static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
                                      static_cast<std::uint8_t>(rgb), 0xff};
    if (order == pixel_order::bgra)
        std::swap(bytes[0], bytes[2]);
    return std::bit_cast<std::uint32_t>(bytes);
}

value_range level_range(const picture_settings& picture, value_range suitable) {
    const picture_settings defaults;
    const bool low_set = picture.min_db_chosen || picture.min_db != defaults.min_db;
    const bool high_set = picture.max_db_chosen || picture.max_db != defaults.max_db;
    value_range range{low_set ? picture.min_db : suitable.low, high_set ? picture.max_db : suitable.high};
    // An end that we chose gives way to the user's.
    if (range.low >= range.high && !low_set)
        range.low = range.high - (suitable.high - suitable.low);
    else if (range.low >= range.high && !high_set)
        range.high = range.low + (suitable.high - suitable.low);
    return range;
}

colour_scale colour_scale::for_levels(colormap map, value_range decibels, pixel_order order) {
    constexpr double narrowest = 0.001;  // The accuracy of a level.
    const double width = decibels.high - decibels.low;
    if (!std::isfinite(width) || width < narrowest) {
        std::ostringstream text;
        text.imbue(std::locale::classic());
        text << "min-db (" << decibels.low << ") is not below max-db (" << decibels.high
             << "); lower min-db or raise max-db";
        throw detail::settings_error(text.str());
    }
    return {palette_of(map, order), decibels, false};
}

colour_scale colour_scale::for_phase(pixel_order order) {
    return {decode(colour_tables::twilight, order), {-std::numbers::pi, std::numbers::pi}, true};
}

void colour_scale::place(std::span<float> values, float top) const {
    constexpr double decibels_per_doubling = 10 * std::numbers::ln2 / std::numbers::ln10;
    const double gain = top / (range_.high - range_.low);
    detail::scaled_log2(values, values.data(), detail::power_floor, static_cast<float>(gain * decibels_per_doubling),
                        static_cast<float>(-range_.low * gain));
    for (float& value : values)
        value = std::min(top, std::max(0.0F, value));
}

void colour_scale::colour(std::span<float> values, std::uint32_t* pixels, std::ptrdiff_t step) const {
    const auto top = static_cast<float>(colours_.size() - 1);
    if (phase_) {
        const std::uint32_t black = pixel_of(0, pixel_order::bgra);
        for (std::ptrdiff_t i = 0; i < std::ssize(values); ++i) {
            const double share = (values[i] - phase_bias - range_.low) / (range_.high - range_.low);
            pixels[i * step] = values[i] > 0 ? colours_[std::lround(top * std::clamp(share, 0.0, 1.0))] : black;
        }
        return;
    }
    place(values, top);
    for (std::ptrdiff_t i = 0; i < std::ssize(values); ++i)
        pixels[i * step] = colours_[static_cast<int>(2 * values[i] + 1) / 2];
}

}  // namespace kfft::render
