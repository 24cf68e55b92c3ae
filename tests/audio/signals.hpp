// Making sound, and running all of it through the library's objects.
#pragma once

#include <kfft/kfft.hpp>

#include <cmath>
#include <memory>
#include <numbers>
#include <random>
#include <vector>

namespace kfft::checks {

using floats = std::vector<float>;

inline floats noise(std::size_t size, unsigned seed = 1) {
    std::mt19937 random(seed);
    floats samples(size);
    for (float& sample : samples)
        sample = static_cast<float>(random() % 20001) / 20000 - 0.5F;
    return samples;
}

/// Power falls by 3 dB an octave, exactly, with random phases. `highest` is a cliff in cycles per sample.
inline floats pink_noise(std::size_t size, double highest = 0.5) {
    std::mt19937 random(5);
    auto plan = engine<std::complex<double>>().make_real_plan(size);
    std::vector<std::complex<double>> bins(plan.bin_count());
    for (std::size_t bin = 1; double(bin) < highest * double(size); ++bin)
        bins[bin] = std::polar(0.02 * double(size) / std::sqrt(double(bin)), double(random() % 62832) / 10000);
    std::vector<double> samples(size);
    plan.inverse(bins, samples);
    return {samples.begin(), samples.end()};
}

inline floats cosine(double hertz, std::size_t length, double amplitude = 1, unsigned rate = 48000) {
    floats samples(length);
    for (std::size_t i = 0; i < length; ++i)
        samples[i] = static_cast<float>(amplitude * std::cos(2 * std::numbers::pi * hertz * double(i) / rate));
    return samples;
}

/// Pushes interleaved samples in blocks of at most `piece`, and calls `collect` after each push.
template <class Engine, class Collect>
void push_all(Engine& engine, std::span<const float> sound, Collect collect, std::size_t channels = 1,
              std::size_t piece = SIZE_MAX) {
    const void* plane = sound.data();
    for (std::size_t done = 0, length = sound.size() / channels; done < length; collect())
        done += engine.push({{&plane, 1}, done, std::min(piece, length - done)});
}

/// Every frame of a whole stream, asked for `batch` at a time.
inline floats analyse(const option_set& options, std::span<const float> sound, const audio_format& format = {},
                      std::size_t piece = SIZE_MAX, std::size_t batch = 64) {
    audio_analyser analyser(options, format);
    floats all;
    floats frames(batch * analyser.frame_size());
    const auto collect = [&] {
        while (const std::size_t count = analyser.next_frames(frames))
            all.insert(all.end(), frames.begin(), frames.begin() + std::ptrdiff_t(count * analyser.frame_size()));
    };
    push_all(analyser, sound, collect, format.channels, piece);
    analyser.finish();
    collect();
    return all;
}

struct packed {
    floats values;
    std::size_t packets = 0;
    std::size_t frames = 0;
    std::vector<std::string> warnings;
};

/// Every packet of a whole stream.
inline packed pack(audio_packer& packer, std::span<const float> sound, unsigned channels = 1,
                   std::size_t piece = SIZE_MAX) {
    const auto memory = std::make_unique_for_overwrite<float[]>(packer.packet_size());
    const std::span room(memory.get(), packer.packet_size());
    packed all;
    const auto collect = [&] {
        while (packer.has_frames() && packer.next(room)) {
            all.values.insert(all.values.end(), room.begin(), room.begin() + std::ptrdiff_t(packer.value_count()));
            ++all.packets;
            all.frames += packer.frame_count();
        }
    };
    push_all(packer, sound, collect, channels, piece);
    packer.finish();
    collect();
    while (auto warning = packer.take_warning())
        all.warnings.push_back(*warning);
    return all;
}

inline packed pack(const option_set& options, std::span<const float> sound, const audio_format& format = {16000},
                   packing kind = packing::trimmed, std::size_t piece = SIZE_MAX) {
    audio_packer packer(options, format, kind);
    return pack(packer, sound, format.channels, piece);
}

}  // namespace kfft::checks
