#include "render/chart/palette.hpp"

#include "fft/vector_math.hpp"
#include "options/limits.hpp"
#include "render/chart/colour_tables.hpp"
#include "render/chart/surface.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <numbers>
#include <vector>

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

/// Reads "#rrggbb" or "#rgb", with any spaces around it.
std::uint32_t read_stop(std::string_view stop) {
    stop.remove_prefix(std::min(stop.find_first_not_of(' '), stop.size()));
    stop = stop.substr(0, stop.find_last_not_of(' ') + 1);
    std::uint32_t rgb = 0;
    const char* end = stop.data() + stop.size();
    if (!stop.starts_with('#') || (stop.size() != 7 && stop.size() != 4) ||
        std::from_chars(stop.data() + 1, end, rgb, 16).ptr != end) {
        std::string shown(stop.substr(0, 24));
        std::replace_if(
            shown.begin(), shown.end(), [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
        throw settings_error("colors has \"" + shown +
                             "\", which is not a colour; write them as in #001122,#ff8800,#ffffff");
    }
    return stop.size() == 7 ? rgb : 0x11 * ((rgb & 0xf00) << 8 | (rgb & 0xf0) << 4 | (rgb & 0xf));
}

palette palette_through(const std::vector<std::uint32_t>& stops, pixel_order order) {
    palette colours{};
    const std::size_t last = colours.size() - 1;
    for (std::size_t i = 0; i <= last; ++i) {
        const std::size_t place = i * (stops.size() - 1);
        const std::uint32_t from = stops[place / last];
        const std::uint32_t to = stops[std::min(place / last + 1, stops.size() - 1)];
        const std::size_t share = place % last;
        std::size_t rgb = 0;
        for (const unsigned shift : {0, 8, 16})
            rgb |= ((from >> shift & 0xff) * (last - share) + (to >> shift & 0xff) * share + last / 2) / last << shift;
        colours[i] = pixel_of(static_cast<std::uint32_t>(rgb), order);
    }
    return colours;
}

std::vector<std::uint32_t> read_stops(std::string_view text) {
    std::vector<std::uint32_t> stops;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        stops.push_back(read_stop(text.substr(start, end - start)));
        start = end + 1;
    }
    return stops;
}

palette palette_of(const option_set& options, pixel_order order) {
    if (const std::string colors = options[opt::colors]; !colors.empty())
        return palette_through(read_stops(colors), order);
    switch (options[opt::colormap]) {
    case colormap::inferno: return decode(colour_tables::inferno, order);
    case colormap::magma: return decode(colour_tables::magma, order);
    case colormap::viridis: return decode(colour_tables::viridis, order);
    case colormap::cividis: return decode(colour_tables::cividis, order);
    case colormap::turbo: return decode(colour_tables::turbo, order);
    case colormap::gray: break;
    }
    if (options[opt::theme] == theme_kind::light)
        return palette_through({0xffffff, 0x000000}, order);
    return palette_through({0x000000, 0xffffff}, order);
}

/// Opacity rises smoothly over the lower half, so that a noise floor near the end leaves no veil.
palette faded(palette colours) {
    const std::size_t count = colours.size() / 2;
    for (std::size_t i = 0; i < count; ++i) {
        const double share = static_cast<double>(i) / static_cast<double>(count);
        colours[i] =
            with_opacity(colours[i], static_cast<unsigned>(std::lround(255 * share * share * (3 - 2 * share))));
    }
    return colours;
}

value_range level_range(const option_set& options, value_range suitable) {
    const bool low_set = options.is_set(opt::min_db);
    const bool high_set = options.is_set(opt::max_db);
    value_range range{low_set ? options[opt::min_db] : suitable.low, high_set ? options[opt::max_db] : suitable.high};
    // An end that we chose gives way to the user's.
    if (range.low >= range.high && !low_set)
        range.low = range.high - (suitable.high - suitable.low);
    else if (range.low >= range.high && !high_set)
        range.high = range.low + (suitable.high - suitable.low);
    return range;
}

}  // namespace

std::uint32_t pixel_of(std::uint32_t rgb, pixel_order order) {
    std::array<std::uint8_t, 4> bytes{static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
                                      static_cast<std::uint8_t>(rgb), 0xff};
    if (order == pixel_order::bgra)
        std::swap(bytes[0], bytes[2]);
    return std::bit_cast<std::uint32_t>(bytes);
}

value_range automatic_range(const option_set& options, value_range found) {
    constexpr double narrowest = 20;
    if (options.is_set(opt::min_db))
        found.high = std::max(found.high, options[opt::min_db] + narrowest);
    if (options.is_set(opt::max_db))
        found.low = std::min(found.low, options[opt::max_db] - narrowest);
    return level_range(options, found);
}

colour_scale colour_scale::for_levels(const option_set& options, value_range suitable, const picture_format& format) {
    constexpr double narrowest = 0.001;  // The accuracy of a level.
    const value_range decibels = level_range(options, suitable);
    if (const double width = decibels.high - decibels.low; !std::isfinite(width) || width < narrowest)
        throw settings_error(detail::named("min-db", decibels.low) + " is not below " +
                             detail::named("max-db", decibels.high) + "; lower min-db or raise max-db");
    const palette colours = palette_of(options, format.order);
    return {is_transparent(options, format) ? faded(colours) : colours, decibels, false, 0};
}

colour_scale colour_scale::for_phase(const option_set& options, const picture_format& format) {
    const std::uint32_t ground = pixel_of(options[opt::theme] == theme_kind::light ? 0xffffff : 0x000000, format.order);
    return {decode(colour_tables::twilight, format.order),
            {-std::numbers::pi, std::numbers::pi},
            true,
            with_opacity(ground, is_transparent(options, format) ? 0 : 255)};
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
        for (std::ptrdiff_t i = 0; i < std::ssize(values); ++i) {
            const double share = (values[i] - phase_bias - range_.low) / (range_.high - range_.low);
            pixels[i * step] = values[i] > 0 ? colours_[std::lround(top * std::clamp(share, 0.0, 1.0))] : silence_;
        }
        return;
    }
    place(values, top);
    for (std::ptrdiff_t i = 0; i < std::ssize(values); ++i)
        pixels[i * step] = colours_[static_cast<int>(2 * values[i] + 1) / 2];
}

}  // namespace kfft::render
