// Running interleaved floats through a filter, and judging what comes out.
#pragma once

#include "audio/signals.hpp"

#include <algorithm>

namespace kfft::checks {

inline recording recorded(std::span<const float> samples, const audio_format& format = {}) {
    const void* const first[] = {samples.data()};
    return recording(format, {first, 0, samples.size() / format.channels});
}

/// In blocks of at most `piece`, whose lengths vary if there is a seed.
inline floats processed(audio_filter& filter, std::span<const float> sound, std::size_t channels = 1,
                        std::size_t piece = 1 << 30, unsigned seed = 0) {
    std::minstd_rand random(seed);
    floats out(sound.size());
    const void* const first[] = {sound.data()};
    for (std::size_t done = 0, count = 0; done < sound.size() / channels; done += count) {
        count = std::min(seed != 0 ? random() % (piece + 1) : piece, sound.size() / channels - done);
        filter.process({first, done, count}, std::span(out).subspan(done * channels));
    }
    return out;
}

inline floats filtered_clip(audio_filter& filter, std::span<const float> sound, std::size_t channels = 1) {
    floats out(sound.size() + filter.tail() * channels);
    const void* const first[] = {sound.data()};
    filter.filter_clip({first, 0, sound.size() / channels}, out);
    return out;
}

inline floats channel_of(const floats& sound, std::size_t channel, std::size_t channels) {
    floats one;
    for (std::size_t i = channel; i < sound.size(); i += channels)
        one.push_back(sound[i]);
    return one;
}

inline floats paired(const floats& left, const floats& right) {
    floats both;
    for (std::size_t i = 0; i < left.size(); ++i)
        both.insert(both.end(), {left[i], right[i]});
    return both;
}

inline floats mixed(floats first, const floats& second, float first_gain = 1, float second_gain = 1) {
    for (std::size_t i = 0; i < first.size(); ++i)
        first[i] = first_gain * first[i] + second_gain * second[i];
    return first;
}

inline double level_db(std::span<const float> sound) {
    double sum = 1e-60;
    for (const double sample : sound)
        sum += sample * sample;
    return 10 * std::log10(sum / double(sound.size()));
}

inline double error_db(const floats& result, const floats& expected) {
    return result.size() != expected.size() ? INFINITY : level_db(mixed(result, expected, 1, -1)) - level_db(expected);
}

/// The largest third difference, which is tiny for a low tone and shows a jump in its value or in its slope.
inline double roughness(std::span<const float> sound) {
    double worst = 0;
    for (std::size_t i = 3; i < sound.size(); ++i)
        worst = std::max(worst, std::abs(double(sound[i]) - 3.0 * sound[i - 1] + 3.0 * sound[i - 2] - sound[i - 3]));
    return worst;
}

}  // namespace kfft::checks
