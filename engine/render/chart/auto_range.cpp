#include "render/chart/auto_range.hpp"

#include "fft/vector_math.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

namespace kfft::render {
namespace {

constexpr unsigned dropped_bits = 21;

std::size_t class_of(float power) {
    return (std::bit_cast<std::uint32_t>(power) & 0x7fffffff) >> dropped_bits;
}

double level_of(std::size_t level_class) {
    return 10 * std::log10(std::bit_cast<float>(static_cast<std::uint32_t>(level_class) << dropped_bits));
}

double toward(double from, double to, double step) {
    return from + std::clamp(to - from, -step, step);
}

}  // namespace

value_range range_fit::around(double quiet, double loudest) const {
    const double high = 5 * std::ceil((loudest + margin_above) / 5);
    return {std::clamp(5 * std::floor((quiet - margin_below) / 5), high - widest, high - narrowest), high};
}

void level_census::add(std::span<const float> powers) {
    for (const float power : powers)
        ++counts_[class_of(power)];
}

void level_census::add(const level_census& other) {
    std::transform(counts_.begin(), counts_.end(), other.counts_.begin(), counts_.begin(), std::plus());
}

std::optional<value_range> level_census::suitable(const range_fit& fit) const {
    std::size_t first = class_of(detail::power_floor) + 1;
    std::size_t end = class_of(INFINITY);
    while (end > first && counts_[end - 1] == 0)
        --end;
    if (end == first)
        return std::nullopt;
    // What can never show, such as the void over a codec's cut-off, says nothing of the noise floor.
    if (const double deepest = level_of(end - 1) - fit.widest + fit.margin_below; fit.ignores_void)
        first = std::max(first, class_of(static_cast<float>(std::pow(10.0, deepest / 10))));
    const std::uint64_t total = std::accumulate(&counts_[first], &counts_[end], std::uint64_t{0});
    const auto under = static_cast<std::uint64_t>(fit.quiet_share * static_cast<double>(total));
    std::size_t quiet = first;
    for (std::uint64_t passed = counts_[quiet]; passed <= under; passed += counts_[quiet])
        ++quiet;
    return fit.around(level_of(quiet), level_of(end - 1));
}

void range_glide::aim_at(const level_census& levels, const range_fit& fit) {
    constexpr double slack = 10;
    const std::optional<value_range> found = levels.suitable(fit);
    if (!found)
        return;
    const value_range suitable = *found;
    if (!has_aim_)
        aim_ = now_ = suitable;
    has_aim_ = true;
    if (suitable.high > aim_.high || suitable.high <= aim_.high - slack)
        aim_.high = suitable.high;
    if (std::abs(suitable.low - aim_.low) >= slack)
        aim_.low = suitable.low;
    if (fit.clips && suitable.high > now_.high) {
        const double lowest = suitable.high - fit.widest;
        now_ = {std::max(now_.low, lowest), suitable.high};
        aim_.low = std::max(aim_.low, lowest);
    }
}

void range_glide::advance(double seconds) {
    // In dB a second. From far away it hurries, so that no change of scene takes more than a few seconds.
    constexpr double fast = 40;
    const auto slow = [](double distance) { return std::clamp(std::abs(distance) / 2, 4.0, fast / 2); };
    constexpr double narrowest = 20;
    now_.high = toward(now_.high, aim_.high, seconds * (aim_.high > now_.high ? fast : slow(aim_.high - now_.high)));
    now_.low = std::min(toward(now_.low, aim_.low, seconds * slow(aim_.low - now_.low)), now_.high - narrowest);
}

std::optional<value_range> range_glide::range() const {
    if (!has_aim_)
        return std::nullopt;
    return value_range{std::round(2 * now_.low) / 2, std::round(2 * now_.high) / 2};
}

}  // namespace kfft::render
