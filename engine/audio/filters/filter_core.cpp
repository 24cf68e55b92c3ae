#include "audio/filters/filter_core.hpp"

#include "fft/denormal_guard.hpp"
#include "options/audio_parts.hpp"
#include "options/limits.hpp"

#include <utility>

namespace kfft::detail {
namespace {

void interleave(const float* left, const float* right, std::size_t count, float* __restrict out) {
    for (std::size_t i = 0; i < count; ++i) {
        out[2 * i] = left[i];
        out[2 * i + 1] = right[i];
    }
}

}  // namespace

filter_core::filter_core(const audio_format& format, const warning_list& warnings)
    : rate(format.rate), channels(input_part::of(option_set(), format, true).format.channels),
      set_(cpu::find_instruction_set(backend_kind::automatic)), warnings_(warnings), converter_(format),
      in_(channels, filter_piece), wet_(channels, filter_piece), dry_(channels, filter_piece), mix_(rate, 1),
      gain_(rate, 1) {}

void filter_core::adapt(const option_set& options) {
    const double gain = options[opt::input_gain];
    wanted_mix_ = options[opt::mix];
    wanted_gain_ = gain;
}

void filter_core::warn_if_silent(const recording& sound, const char* text) const {
    for (unsigned channel = 0; channel < sound.channels(); ++channel)
        if (std::ranges::any_of(sound.channel(channel), [](float sample) { return sample != 0; }))
            return;
    warnings_.add(text);
}

std::size_t filter_core::push(const audio_block& block, std::span<float> samples) {
    if (!has_started_)
        early_ = latency();
    const std::size_t skipped = std::min(early_, block.length);
    run(block, samples, skipped);
    early_ -= skipped;
    return block.length - skipped;
}

std::size_t filter_core::finish(std::span<float> samples) {
    if (!has_started_)
        return 0;
    if (!unfinished_)
        unfinished_ = latency() + tail();
    if (*unfinished_ > early_)
        require_room("a sample", channels, samples.size());
    const std::size_t length = std::min(*unfinished_, early_ + samples.size() / channels);
    *unfinished_ -= length;
    return push({{}, 0, length}, samples);
}

void filter_core::reset() {
    if (std::exchange(has_started_, false))
        forget();
    early_ = 0;
    unfinished_.reset();
}

void filter_core::run(audio_block block, std::span<float> samples, std::size_t skipped) {
    require_room("the filtered block", (block.length - skipped) * channels, samples.size());
    const denormal_guard guard;
    const auto move = has_started_ ? &glide::aim_at : &glide::jump_to;
    (mix_.*move)(wanted_mix_);
    (gain_.*move)(wanted_gain_);
    float* out = samples.data();
    for (const std::size_t end = block.offset + block.length; block.offset != end; block.offset += block.length) {
        block.length = std::min(end - block.offset, filter_piece);
        read(block);
        const bool has_dry = mix_.is_moving() || mix_.value() != 1;
        filter({in_, block.length, block.planes.empty(), wet_, has_dry ? &dry_ : nullptr});
        has_started_ = true;
        mix(block.length, has_dry);

        const std::size_t first = std::min(skipped, block.length);
        const std::size_t count = block.length - first;
        skipped -= first;
        if (channels == 1)
            std::copy_n(wet_[0] + first, count, out);
        else if (channels == 2)
            vectorised([&] { interleave(wet_[0] + first, wet_[1] + first, count, out); });
        else
            set_.floats.transpose_floats(wet_[0] + first, wet_.stride(), channels, count, out, channels);
        out += count * channels;
    }
}

void filter_core::read(const audio_block& block) {
    for (unsigned channel = 0; channel < channels; ++channel)
        if (!converter_.convert(block, channel, in_[channel]) && !std::exchange(has_warned_, true))
            warnings_.add_literal(wild_samples_warning);
}

void filter_core::mix(std::size_t length, bool has_dry) {
    const auto gains_of = [&](glide& gain, float* gains) {
        if (gain.is_moving())
            gain.fill({gains, length});
        else
            std::fill_n(gains, length, gain.value());
        return gains;
    };
    const float* shares = has_dry ? gains_of(mix_, gains_[0]) : nullptr;
    // Both filters scale with their input, so the gain can come last, where a change is heard at once.
    const float* gains = gain_.is_moving() || gain_.value() != 1 ? gains_of(gain_, gains_[1]) : nullptr;
    for (unsigned channel = 0; channel < channels; ++channel) {
        float* wet = wet_[channel];
        // This form is exact at both ends, and wherever the filter changes nothing.
        if (shares != nullptr)
            vectorised([=, dry = dry_[channel]] {
                for (std::size_t i = 0; i < length; ++i) {
                    const float blend = dry[i] + shares[i] * (wet[i] - dry[i]);
                    wet[i] = shares[i] == 1 ? wet[i] : blend;
                }
            });
        if (gains != nullptr)
            scale_by(wet, gains, length, wet);
    }
}

}  // namespace kfft::detail
