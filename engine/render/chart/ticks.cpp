#include "render/chart/ticks.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>

namespace kfft::render {
namespace {

constexpr int most_decimals = 9;
/// Small ticks may be this many times closer than labelled ones.
constexpr double small_tick_density = 5.5;

struct step {
    double size;
    /// How many small steps make it up.
    int parts;
};

step decimal_step(double least) {
    const double decade = std::pow(10.0, std::floor(std::log10(least)));
    for (const step candidate : {step{1, 2}, step{2, 2}, step{5, 5}})
        if (candidate.size * decade >= least)
            return {candidate.size * decade, candidate.parts};
    return {10 * decade, 2};
}

step clock_step(double least) {
    constexpr double hour = 3600;
    constexpr std::array<step, 13> steps{{{15, 3},
                                          {30, 3},
                                          {60, 4},
                                          {120, 4},
                                          {300, 5},
                                          {600, 2},
                                          {900, 3},
                                          {1800, 3},
                                          {hour, 4},
                                          {2 * hour, 4},
                                          {3 * hour, 3},
                                          {6 * hour, 3},
                                          {12 * hour, 4}}};
    if (least <= 10)
        return decimal_step(least);
    for (const step candidate : steps)
        if (candidate.size >= least)
            return candidate;
    const step days = decimal_step(std::max(1.0, least / (24 * hour)));
    return {days.size * 24 * hour, days.parts};
}

/// "2:05", "1:02:05" or "2:05.25".
std::string clock_text(double seconds, bool with_hours) {
    const double size = std::round(std::abs(seconds) * 1e6) / 1e6;
    const auto padded = [](double value) { return std::string(value < 10 ? "0" : "").append(number_text(value, 6)); };
    const double minutes = std::floor(size / 60);
    const std::string front = with_hours
                                  ? number_text(std::floor(minutes / 60), 0) + ":" + padded(std::fmod(minutes, 60))
                                  : number_text(minutes, 0);
    return std::string(seconds < 0 ? "−" : "") + front + ":" + padded(size - minutes * 60);
}

std::string label_of(const axis& along, double value) {
    const double reach = std::max(std::abs(along.low), std::abs(along.high));
    switch (along.measures) {
    case quantity::hertz: return frequency_text(value);
    case quantity::seconds:
        if (reach >= 100)
            return clock_text(value, reach >= 3600);
        return reach < 1 ? number_text(value * 1000, most_decimals) + " ms" : number_text(value, most_decimals) + " s";
    case quantity::decibels: return number_text(value, most_decimals) + " dB";
    case quantity::radians: return number_text(value * 180 / std::numbers::pi, 0) + "°";
    case quantity::cycles_per_pixel: break;
    }
    return number_text(value, most_decimals);
}

step even_step(const axis& along, double least) {
    if (along.measures == quantity::seconds)
        return clock_step(least);
    if (along.measures == quantity::radians)
        return {std::numbers::pi / 4 * std::exp2(std::max(0.0, std::ceil(std::log2(least * 4 / std::numbers::pi)))), 1};
    return decimal_step(least);
}

std::vector<tick> even_ticks(const axis& along, double least_step) {
    const double low = std::min(along.low, along.high);
    const double high = std::max(along.low, along.high);
    const step chosen = even_step(along, least_step);
    const double small = chosen.size / chosen.parts;
    std::vector<tick> ticks;
    if (!(std::max(-low, high) / small < 1e15))  // Past this a double cannot tell the ticks apart.
        return ticks;
    constexpr double slack = 1e-6;
    const auto last = static_cast<long long>(std::floor(high / small + slack));
    for (auto i = static_cast<long long>(std::ceil(low / small - slack)); i <= last; ++i) {
        const double value = static_cast<double>(i) * small;
        ticks.push_back({value, i % chosen.parts == 0 ? label_of(along, value) : ""});
    }
    return ticks;
}

/// Takes each candidate, best first, that finds room: as a labelled tick, or failing that as a small one.
std::vector<tick> ticks_that_fit(const axis& along, const std::vector<tick>& candidates, double spacing) {
    std::vector<tick> ticks;
    std::vector<double> taken;
    const auto add = [&](const tick& candidate, double room) {
        if (candidate.value < along.low * (1 - 1e-9) || candidate.value > along.high * (1 + 1e-9))
            return;
        const double position = along.position_of(candidate.value);
        if (std::any_of(taken.begin(), taken.end(), [&](double other) { return std::abs(other - position) < room; }))
            return;
        taken.push_back(position);
        ticks.push_back(candidate);
    };
    for (const tick& candidate : candidates)
        if (!candidate.label.empty())
            add(candidate, spacing);
    for (const tick& candidate : candidates)
        add({candidate.value}, spacing / (2 * small_tick_density));
    std::sort(ticks.begin(), ticks.end(), [](const tick& a, const tick& b) { return a.value < b.value; });
    return ticks;
}

std::vector<tick> decade_candidates(const axis& along) {
    const bool mel = along.scale == freq_scale::mel;
    // The mel scale is linear under 1 kHz, where small round numbers would crowd the first tick.
    const int lowest = static_cast<int>(std::floor(std::log10(mel ? std::max(along.low, 100.0) : along.low)));
    const int highest = static_cast<int>(std::floor(std::log10(along.high)));
    std::vector<tick> candidates{{0, frequency_text(0)}, {1000, frequency_text(1000)}};
    const auto add = [&](std::initializer_list<double> multiples, bool labelled) {
        for (int decade = highest; decade >= lowest; --decade)
            for (const double multiple : multiples) {
                const double value = multiple * std::pow(10.0, decade);
                candidates.push_back({value, labelled ? frequency_text(value) : ""});
            }
    };
    add({1}, true);
    add({5, 2}, true);
    add({3, 7, 4, 6, 8, 9}, mel || along.high < 100 * along.low);
    return candidates;
}

/// Every C, then the other white keys, then the black ones, as far as a whole group has room.
std::vector<tick> note_candidates(const axis& along, double spacing) {
    constexpr std::array names{"C", "C♯", "D", "D♯", "E", "F", "F♯", "G", "G♯", "A", "A♯", "B"};
    const double semitones_per_label = spacing * 12 * std::log2(along.high / along.low);
    const auto octave_of = [&](double hertz) { return static_cast<int>(std::floor(along.note_of(hertz) / 12)) + 4; };
    const auto name_of = [&](int note, int octave) {
        return names.at(note) + (along.scale == freq_scale::chroma ? "" : number_text(octave, 0));
    };
    std::vector<tick> candidates;
    const auto add = [&](std::initializer_list<int> notes, double semitones_apart) {
        for (const int note : notes)
            for (int octave = octave_of(along.low); octave <= octave_of(along.high); ++octave)
                candidates.push_back({along.hertz_of(12 * (octave - 4) + note),
                                      semitones_per_label <= semitones_apart ? name_of(note, octave) : ""});
    };
    add({0}, HUGE_VAL);
    add({4, 7, 9, 2, 5, 11}, 5);
    if (semitones_per_label <= small_tick_density)
        add({1, 3, 6, 8, 10}, 1);
    return candidates;
}

/// What IEC 61260 calls a band with this exact centre: a preferred number for a whole or a third octave, and else the
/// centre to three digits, or to two from a leading 5 on where that still tells the bands apart.
double nominal_centre(double hertz, unsigned per_octave) {
    constexpr std::array preferred{1.0, 1.25, 1.6, 2.0, 2.5, 3.15, 4.0, 5.0, 6.3, 8.0, 10.0};
    const double decade = std::pow(10.0, std::floor(std::log10(hertz)));
    const double tenths = 10 * std::log10(hertz / decade);
    if (std::abs(tenths - std::round(tenths)) < 1e-6)
        return preferred.at(std::lround(tenths)) * decade;
    const double digit = decade / (hertz / decade >= 5 && per_octave >= 4 && per_octave <= 24 ? 10 : 100);
    return std::round(hertz / digit) * digit;
}

/// Every band if all have room, or else the centres of third octaves or octaves, at even steps from 1 kHz.
std::vector<tick> band_candidates(const axis& along, double spacing) {
    const auto octaves_at = [](double hertz) { return std::log10(hertz / 1000) / 0.3; };
    const double low = octaves_at(along.low);
    const double high = octaves_at(along.high);
    const double own_step = 1.0 / std::max(along.bands_per_octave, 1U);
    const double own_offset = along.bands_per_octave % 2 == 0 ? 0.5 : 0;
    std::vector<tick> candidates;
    const auto add = [&](double step, double offset, bool labelled) {
        for (auto i = std::lround(std::ceil(low / step - offset)); (static_cast<double>(i) + offset) * step < high;
             ++i) {
            const double centre = 1000 * std::pow(10.0, 0.3 * (static_cast<double>(i) + offset) * step);
            candidates.push_back(
                {centre, labelled ? frequency_text(nominal_centre(centre, along.bands_per_octave)) : ""});
        }
    };
    const double least_step = spacing * (high - low) * (1 + 1e-9);
    if (own_step >= least_step)
        add(own_step, own_offset, true);
    else
        add(own_step < 1.0 / 3 && least_step <= 1.0 / 3 ? 1.0 / 3 : std::ceil(least_step), 0, true);
    if (own_step * small_tick_density >= least_step)
        add(own_step, own_offset, false);
    return candidates;
}

/// Such as "31.5" or "1.25k", as on an equaliser.
std::string short_band_text(double centre, unsigned per_octave) {
    const double hertz = nominal_centre(centre, per_octave);
    return hertz >= 1000 ? number_text(hertz / 1000, 6) + "k" : number_text(hertz, 6);
}

/// The unit that an axis's title names, and how many of the axis's own it is worth. A size of 0 leaves the labels as
/// they are.
struct titled_unit {
    const char* title;
    double size;
};

titled_unit titled_unit_of(const axis& along) {
    const double reach = std::max(std::abs(along.low), std::abs(along.high));
    switch (along.measures) {
    case quantity::hertz:
        if (along.shows_notes())
            return {along.scale == freq_scale::chroma ? "Pitch class" : "Note", 0};
        if (along.scale == freq_scale::linear && reach >= 2e6)
            return {"Frequency (MHz)", 1e6};
        return along.scale == freq_scale::linear && reach >= 2000 ? titled_unit{"Frequency (kHz)", 1000}
                                                                  : titled_unit{"Frequency (Hz)", 1};
    case quantity::seconds:
        if (reach >= 100)
            return {reach >= 3600 ? "Time (h:min:s)" : "Time (min:s)", 0};
        return reach < 1 ? titled_unit{"Time (ms)", 0.001} : titled_unit{"Time (s)", 1};
    case quantity::radians: return {"Phase", 0};
    case quantity::cycles_per_pixel: return {"Frequency (cycles per pixel)", 1};
    case quantity::decibels: break;
    }
    return {"Level", 1};
}

}  // namespace

void leave_unit_to_title(const axis& along, std::vector<tick>& ticks) {
    const double unit = titled_unit_of(along).size;
    for (tick& mark : ticks)
        if (unit > 0 && !mark.label.empty())
            mark.label = along.scale == freq_scale::octave ? short_band_text(mark.value, along.bands_per_octave)
                                                           : number_text(mark.value / unit, most_decimals);
}

std::string title_of(const axis& along, const std::string& level_unit) {
    return titled_unit_of(along).title + (along.measures == quantity::decibels ? " (" + level_unit + ")" : "");
}

std::vector<tick> ticks_of(const axis& along, int length, double spacing) {
    const double share = spacing / std::max(length, 1);
    if (along.shows_notes())
        return ticks_that_fit(along, note_candidates(along, share), share);
    if (along.scale == freq_scale::octave)
        return ticks_that_fit(along, band_candidates(along, share), share);
    const bool bent = along.scale == freq_scale::log || (along.scale == freq_scale::mel && along.high > 1500);
    if (bent && along.high > 4 * along.low)
        return ticks_that_fit(along, decade_candidates(along), share);
    // Even steps lie closest together at the high end.
    const double least_step = std::abs(along.high - along.value_at(1 - std::min(share, 1.0)));
    return least_step > 0 && std::isfinite(least_step) ? even_ticks(along, least_step) : std::vector<tick>{};
}

std::string number_text(double value, int decimals) {
    std::array<char, 400> digits{};  // Room for the largest double.
    char* end =
        std::to_chars(digits.data(), digits.data() + digits.size(), std::abs(value), std::chars_format::fixed, decimals)
            .ptr;
    std::string text(digits.data(), end);
    if (decimals > 0) {
        text.erase(text.find_last_not_of('0') + 1);
        if (text.back() == '.')
            text.pop_back();
    }
    return value < 0 && text != "0" ? "−" + text : text;
}

std::string frequency_text(double hertz) {
    if (std::abs(hertz) >= 1e6)
        return number_text(hertz / 1e6, most_decimals) + " MHz";
    return std::abs(hertz) >= 1000 ? number_text(hertz / 1000, most_decimals) + " kHz" : number_text(hertz, 6) + " Hz";
}

}  // namespace kfft::render
