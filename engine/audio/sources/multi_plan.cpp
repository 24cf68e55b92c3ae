#include "audio/sources/multi_plan.hpp"

#include "audio/steps/band_map.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace kfft::detail {
namespace {

unsigned most_doublings(const source_parts& parts) {
    const double longest = std::min<double>(parts.max_window * parts.rate(), limits::fft_size);
    return static_cast<unsigned>(std::max(0.0, std::log2(longest / static_cast<double>(parts.framing.fft_size))));
}

unsigned level_of(const source_parts& parts, const resolution& chosen) {
    // A window's pre-emphasis would lift the aliases of a lower rate far above the bass.
    if (chosen.sizes.fft_size == parts.framing.fft_size || parts.input.emphasises_windows())
        return 0;
    // Under 0.2 dB in a band that is 50 dB weaker than what leaks into it.
    const double guard = guard_bins(parts.window, 30, 7e-5) / static_cast<double>(chosen.sizes.window_size);
    const double highest = edges_of(parts.bands, chosen.bands.back()).high / parts.rate() + guard;
    return std::min<unsigned>(deepest_level(highest),
                              std::countr_zero(chosen.sizes.fft_size | chosen.sizes.window_size));
}

}  // namespace

std::vector<resolution> plan_resolutions(const source_parts& parts) {
    const unsigned most = most_doublings(parts);
    std::vector<resolution> all(most + 1);
    for (std::size_t band = 0; band < parts.bands.count; ++band) {
        const double width = std::ldexp(width_of(parts, parts.framing.fft_size << most, band), -int(most));
        all[static_cast<std::size_t>(std::clamp<double>(std::ceil(std::log2(2 / width) - 1e-9), 0, most))]
            .bands.push_back(band);
    }
    for (unsigned doublings = 0; doublings <= most; ++doublings) {
        resolution& each = all[doublings];
        if (each.bands.empty())
            continue;
        each.sizes = parts.framing;
        each.sizes.fft_size <<= doublings;
        each.sizes.window_size <<= doublings;
        each.window = {level_of(parts, each), -std::ptrdiff_t(framing(each.sizes).lead), each.sizes.window_size};
        if (parts.common_end != 0)
            each.window.start = std::ptrdiff_t(parts.common_end - each.window.length) - each.window.margin();
    }
    std::erase_if(all, [](const resolution& each) { return each.bands.empty(); });
    return all;
}

}  // namespace kfft::detail
