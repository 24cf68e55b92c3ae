#include "options/audio_parts.hpp"

#include "options/limits.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <utility>

namespace kfft::detail {
namespace {

/// The frequencies from which and up to which a scale runs unless they are set.
std::pair<double, double> natural_ends(const frequency_scale& scale, double rate) {
    const double tuned = scale.tuning / concert_pitch;
    // What is sampled more slowly than speech is not meant for the ear.
    const double lowest = std::min(20.0, rate / 400.0);
    switch (scale.kind) {
    case freq_scale::log: return {lowest, limits::frequency};
    case freq_scale::octave: return {lowest, 20000};
    case freq_scale::note: return {27.5 * tuned, 4186.01 * tuned};
    case freq_scale::chroma: return {32.7 * tuned, 3951 * tuned};
    case freq_scale::linear:
    case freq_scale::mel: break;
    }
    return {0, limits::frequency};
}

/// IEC 61260's octave is a factor of 10^0.3, and an even count of bands has an edge at 1 kHz in place of a centre.
double octave_centre(double number, unsigned per_octave) {
    return 1000 * std::pow(10.0, 0.3 * (number + (per_octave % 2 == 0 ? 0.5 : 0)) / per_octave);
}

/// An end may be a nominal frequency, which lies up to 1% beside its band's centre.
constexpr double nominal_slack = 1.01;

double first_octave_band(const band_part& bands) {
    double number = std::floor(std::log10(std::max(bands.min_freq, 1e-12) / 1000) / 0.3 - 1) * bands.per_octave;
    while (octave_centre(number, bands.per_octave) < bands.min_freq / nominal_slack)
        ++number;
    return number;
}

std::size_t count_octave_bands(const band_part& bands, double rate) {
    const double first = first_octave_band(bands);
    const double highest = std::min(bands.max_freq * nominal_slack, rate / 2.0);
    std::size_t count = 0;
    while (octave_centre(first + static_cast<double>(count), bands.per_octave) <= highest)
        ++count;
    return count;
}

std::size_t count_notes(const band_part& bands, double rate) {
    const auto note_at = [&](double hz) { return std::round(bands.scale.position_of(hz)); };
    const double semitones = note_at(bands.max_freq) - note_at(bands.min_freq);
    const double per_octave = bands.per_octave != 0 ? bands.per_octave : 12;
    auto count = static_cast<std::size_t>(bands.is_folded() ? (semitones + 1) * per_octave / 12
                                                            : semitones * per_octave / 12 + 1);
    const band_spacing spacing = bands.spacing();
    // A constant-Q band's main lobe must lie under half the rate.
    while (bands.per_octave != 0 && count > 0 &&
           bands.scale.hz_at(spacing.low_edge(count - 1) + spacing.reach) * (1 + 2 * bands.stretch / bands.quality()) >
               rate / 2.0)
        --count;
    return count;
}

band_part asked_of_complex_samples(const option_set& options) {
    const auto end = [&](option_key<double> key, double automatic) {
        return options.is_set(key) ? options[key] : automatic;
    };
    return {.count = options[opt::bands],
            .min_freq = end(opt::min_freq, -HUGE_VAL),
            .max_freq = end(opt::max_freq, HUGE_VAL),
            .centre = options[opt::center_freq]};
}

band_part within_both_sides(band_part asked, double rate) {
    const band_part all = asked.every_bin(rate);
    asked.min_freq = std::max(asked.min_freq, all.min_freq);
    asked.max_freq = std::min(asked.max_freq, all.max_freq);
    if (asked.max_freq - asked.min_freq < (asked.count != 0 ? 1e-3 * std::min(rate, 1.0) : 0))
        throw settings_error("min-freq and max-freq leave nothing of the axis, which runs from " +
                             number_text(all.min_freq) + " to " + number_text(all.max_freq) +
                             " Hz; with iq, they include center-freq");
    return asked;
}

std::size_t hop_for(std::size_t window_size, double overlap) {
    if (overlap == 0.5)
        return (window_size + 1) / 2;
    // 1 - 0.9 is a little under a tenth.
    return std::max<std::size_t>(1, static_cast<std::size_t>(static_cast<double>(window_size) * (1 - overlap) + 1e-7));
}

}  // namespace

framing_part framing_part::of(const option_set& options) {
    framing_part part{.fft_size = options[opt::fft_size],
                      .window_size = options[opt::window_size],
                      .hop_size = options[opt::hop_size],
                      .edges = options[opt::padding],
                      .drops_last = options[opt::drop_last_frame]};
    if (part.window_size > part.fft_size)
        throw settings_error(named("window-size", part.window_size) + " is larger than " +
                             named("fft-size", part.fft_size) + "; raise fft-size or set window-size=0");
    if (part.window_size == 0)
        part.window_size = part.fft_size;
    if (part.hop_size == 0)
        part.hop_size = hop_for(part.window_size, options[opt::overlap]);

    const auto rule = options[opt::framing];
    if (part.edges != padding::none)
        part.rule = rule == frame_rule::librosa ? frame_rule::standard : rule;
    else if ((rule == frame_rule::librosa || rule == frame_rule::hifigan) && part.window_size < part.fft_size)
        part.rule = frame_rule::librosa;
    return part;
}

bool framing_part::is_sized_by(const option_set& options) {
    return options.is_set(opt::fft_size) || options.is_set(opt::window_size) || options.has_preset();
}

band_part band_part::asked_by(const option_set& options, freq_scale scale, transform_kind transform) {
    if (options[opt::iq])
        return asked_of_complex_samples(options);
    for (const auto key : {opt::min_freq, opt::max_freq, opt::center_freq})
        if (options[key] < 0 || (options[key] != 0 && std::string_view(key) == opt::center_freq))
            throw settings_error(named(key.name, options[key]) +
                                 " has a meaning only for complex samples; set iq=true, or leave it out");
    band_part part{.scale = {scale},
                   .count = options[opt::bands],
                   .min_freq = options[opt::min_freq],
                   .max_freq = options[opt::max_freq]};
    if (scale == freq_scale::mel) {
        part.scale.style = options[opt::mel_style];
        part.norm = options[opt::mel_norm];
    }
    if (scale == freq_scale::note || part.is_folded())
        part.scale.tuning = options[opt::tuning];
    const unsigned per_octave = options[opt::bands_per_octave];
    if (scale == freq_scale::octave)
        part.per_octave = per_octave != 0 ? per_octave : 3;
    else if (transform == transform_kind::cqt)
        part.per_octave = per_octave != 0 ? per_octave : 12;
    if (part.is_folded() && part.per_octave % 12 != 0)
        throw settings_error(named("bands-per-octave", per_octave) +
                             " does not divide among the twelve classes of chroma; set 12, 24, 36 or another multiple");
    return part;
}

band_part band_part::every_bin(double rate) const {
    return {.min_freq = centre ? *centre - rate / 2 : 0, .max_freq = centre.value_or(0) + rate / 2, .centre = centre};
}

band_part band_part::resolved(double rate) const {
    if (centre)
        return within_both_sides(*this, rate);
    band_part part = *this;
    if (min_freq == 0)
        part.min_freq = natural_ends(scale, rate).first;
    if (max_freq == 0)
        part.max_freq = natural_ends(scale, rate).second;
    part.max_freq = std::min(part.max_freq, rate / 2.0);

    const bool has_bands = count != 0 || scale.kind != freq_scale::linear;
    const bool has_own_count = scale.kind == freq_scale::note || is_always_banded();
    const bool needs_width = has_bands && !has_own_count;
    if (part.min_freq > part.max_freq || (needs_width && part.max_freq - part.min_freq < 1e-3 * std::min(rate, 1.0)))
        throw settings_error(named("min-freq", part.min_freq) + " is not below " + named("max-freq", part.max_freq) +
                             ", which is at most half the sample rate; lower min-freq");

    if (has_own_count)
        part.count = scale.kind == freq_scale::octave ? count_octave_bands(part, rate) : count_notes(part, rate);
    else if (has_bands && count == 0)
        part.count = 128;
    if (has_own_count && part.count == 0)
        throw settings_error("no band lies between " + named("min-freq", part.min_freq) + " and " +
                             named("max-freq", part.max_freq) + " and under half the sample rate; lower min-freq");
    if (part.count > limits::bands)
        throw settings_error(named("min-freq", part.min_freq) + " gives too many bands; raise it");
    return part;
}

double band_part::quality() const {
    const double ratio = std::exp2(2.0 / per_octave);
    return stretch * (ratio + 1) / (ratio - 1);
}

band_spacing band_part::spacing() const {
    const double low = scale.position_of(min_freq);
    if (scale.kind == freq_scale::octave) {
        const double pitch = 0.3 * std::log2(10.0) / per_octave;
        return {scale.position_of(octave_centre(first_octave_band(*this), per_octave)) - pitch / 2, pitch, pitch / 2};
    }
    if (scale.kind == freq_scale::note || is_folded()) {
        const double pitch = per_octave != 0 ? 12.0 / per_octave : 1;
        return {std::round(low) - (is_folded() ? 1 : pitch) / 2, pitch, pitch / 2};
    }
    // Mel triangles reach to their neighbours' centres; other bands only touch.
    const bool is_mel = scale.kind == freq_scale::mel;
    const double pitch = (scale.position_of(max_freq) - low) / static_cast<double>(count + is_mel);
    return {low, pitch, is_mel ? pitch : pitch / 2};
}

frequency_extent band_part::extent() const {
    const double low = scale.position_of(min_freq);
    const double high = scale.position_of(max_freq);
    // The pitch classes stand in the octave from C4, which is nine semitones under A4.
    if (is_folded())
        return {scale, scale.hz_at(-9.5), scale.hz_at(2.5)};
    if (scale.kind == freq_scale::note || scale.kind == freq_scale::octave)
        return {scale, scale.hz_at(spacing().low_edge(0)), scale.hz_at(spacing().low_edge(count))};
    if (scale.kind != freq_scale::mel)
        return {scale, min_freq, max_freq};
    // The triangles overlap, so each counts up to where it meets its neighbour.
    const double half_pitch = (high - low) / static_cast<double>(count + 1) / 2;
    return {scale, scale.hz_at(low + half_pitch), scale.hz_at(high - half_pitch)};
}

weighting_part weighting_part::of(const option_set& options) {
    return {options[opt::weighting], options[opt::tilt], options[opt::calibration]};
}

double weighting_part::power_gain(double hertz) const {
    const auto curve_at = [&](double hz) {
        double gain = std::pow(1 + std::pow(hz / 12194.217, 2), -2);
        for (const double corner : std::span(weighting_corners).first(curve == weighting_curve::a ? 4 : 2))
            gain /= 1 + std::pow(corner / hz, 2);
        return gain;
    };
    const double shape = curve == weighting_curve::none ? 1 : curve_at(hertz) / curve_at(1000);
    const double slope = tilt != 0 ? tilt * std::log2(hertz / 1000) : 0;
    return std::min(shape * std::pow(10.0, (slope + calibration) / 10), 1e30);
}

scale_part scale_part::of(const option_set& options, bool takes_magnitudes) {
    const auto kind = options[opt::log_kind];
    const double decibels = takes_magnitudes ? 20 : 10;
    const double per_decade = kind == log_kind::db ? decibels : kind == log_kind::ln ? std::numbers::ln10 : 1;
    const scale_part part{.unit = options[opt::unit],
                          .per_decade = options[opt::log_scale] * per_decade,
                          .floor = options[opt::log_floor],
                          .offset = options[opt::log_offset],
                          .adds_floor = options[opt::log_guard] == log_guard::add,
                          .takes_magnitudes = takes_magnitudes};
    if (part.unit == unit::db)
        return part;
    return {.unit = part.unit, .takes_magnitudes = takes_magnitudes && !part.has_phases()};
}

}  // namespace kfft::detail
