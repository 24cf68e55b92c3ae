#include "common/frequency_scale.hpp"

#include <cmath>

namespace kfft::detail {
namespace {

// Slaney's mel scale is linear up to a knee, and then takes 27 mels for each factor of 6.4.
constexpr double knee_hz = 1000;
constexpr double knee_mel = 15;
double log_step_per_mel() {
    return std::log(6.4) / 27;
}

// HTK's factor of 1127 cancels wherever the scale is used, but keeps positions in mels.
constexpr double htk_corner_hz = 700;
constexpr double htk_factor = 1127;

}  // namespace

double frequency_scale::position_of(double hz) const {
    switch (kind) {
    case freq_scale::octave:
    case freq_scale::log: return std::log2(hz);
    case freq_scale::chroma:
    case freq_scale::note: return 12 * (std::log2(hz) - std::log2(tuning));
    case freq_scale::mel:
        if (style != mel_style::slaney)
            return htk_factor * std::log1p(hz / htk_corner_hz);
        return hz < knee_hz ? hz * knee_mel / knee_hz : knee_mel + std::log(hz / knee_hz) / log_step_per_mel();
    case freq_scale::linear: break;
    }
    return hz;
}

double frequency_scale::knee() const {
    if (kind == freq_scale::linear)
        return INFINITY;
    return kind == freq_scale::mel && style == mel_style::slaney ? knee_hz : 0;
}

double frequency_scale::corner() const {
    return kind == freq_scale::mel && style != mel_style::slaney ? htk_corner_hz : 0;
}

double frequency_scale::hz_at(double position) const {
    switch (kind) {
    case freq_scale::octave:
    case freq_scale::log: return std::exp2(position);
    case freq_scale::chroma:
    case freq_scale::note: return tuning * std::exp2(position / 12);
    case freq_scale::mel:
        if (style != mel_style::slaney)
            return htk_corner_hz * std::expm1(position / htk_factor);
        return position < knee_mel ? position * knee_hz / knee_mel
                                   : knee_hz * std::exp((position - knee_mel) * log_step_per_mel());
    case freq_scale::linear: break;
    }
    return position;
}

}  // namespace kfft::detail
