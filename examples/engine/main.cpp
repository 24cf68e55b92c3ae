// libkfft with no pipeline: a bare transform, the spectrum of a sound, and the spectrum of a picture.
#include <kfft/kfft.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <vector>

namespace {

std::vector<float> sine(std::size_t length, double cycles_per_sample) {
    std::vector<float> samples(length);
    for (std::size_t i = 0; i < length; ++i)
        samples[i] = float(std::sin(2 * std::numbers::pi * cycles_per_sample * double(i)));
    return samples;
}

std::size_t peak_of(const std::vector<float>& levels) {
    return std::max_element(levels.begin(), levels.end()) - levels.begin();
}

void transform() {
    const kfft::engine<std::complex<float>> engine;
    auto plan = engine.make_real_plan(1000);
    std::vector<std::complex<float>> bins(plan.bin_count());
    plan.forward(sine(1000, 0.05), bins);
    std::printf("transform: bin 50 has magnitude %.1f\n", std::abs(bins[50]));
}

void analyse_sound() {
    const kfft::option_set options{{kfft::opt::fft_size, 4800}, {kfft::opt::hop_size, 12000}};
    kfft::audio_analyser analyser(options, {.rate = 48000, .channels = 1});
    std::vector<float> levels(analyser.frame_size());
    const auto print_frames = [&] {
        while (analyser.next(levels))
            std::printf("sound: %.0f Hz at %.1f dB\n", analyser.frequencies()[peak_of(levels)],
                        levels[peak_of(levels)]);
    };

    const std::vector<float> sound = sine(48000, 440.0 / 48000);
    const void* const planes[] = {sound.data()};
    for (std::size_t done = 0; done < sound.size(); print_frames())
        done += analyser.push({.planes = planes, .offset = done, .length = sound.size() - done});
    analyser.finish();
    print_frames();
}

void analyse_picture() {
    constexpr std::size_t width = 320;
    constexpr std::size_t height = 240;
    std::vector<std::uint8_t> stripes;
    for (const float value : sine(width * height, 20.0 / width))
        stripes.push_back(std::uint8_t(128 + 100 * value));

    kfft::video_numbers spectra({{kfft::opt::unit, kfft::unit::power}}, {.width = width, .height = height});
    std::vector<float> levels(width * height);
    kfft::video_frame frame;
    frame.components[0] = {.first = stripes.data(), .stride = width};
    spectra.process(frame, {levels.data()});
    std::printf("picture: %d stripes across\n", std::abs(int(peak_of(levels) % width) - int(width / 2)));
}

}  // namespace

int main() {
    try {
        transform();
        analyse_sound();
        analyse_picture();
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
