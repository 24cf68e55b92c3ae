#include "gst/tool/files/console.hpp"
#include "gst/tool/files/text.hpp"
#include "gst/tool/verbs/verbs.hpp"

#include <kfft/audio_analyser.hpp>
#include <kfft/devices.hpp>
#include <kfft/error.hpp>
#include <kfft/option_info.hpp>
#include <kfft/video_meter.hpp>
#include <kfft/video_painter.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>

namespace kfft::tool {
namespace {

/// How often the work runs in a second, after one run that is not timed.
template <class Work>
double runs_per_second(Work work) {
    using clock = std::chrono::steady_clock;
    work();
    const clock::time_point start = clock::now();
    std::chrono::duration<double> taken{};
    double runs = 0;
    for (; taken.count() < 0.2; taken = clock::now() - start, ++runs)
        work();
    return runs / taken.count();
}

/// The levels must have their peak at that place and height, and next to nothing a few bins on.
void require_tone(std::span<const float> levels, std::size_t place, double level) {
    const float peak = *std::max_element(levels.begin(), levels.end());
    if (!(std::abs(levels[place] - level) < 0.1 && peak < level + 0.1 && levels[place + 8] < level - 80))
        throw backend_error("a tone of " + decimal(level, 2) + " dB reads " + decimal(levels[place], 2) + " dB");
}

/// Seconds of audio in a second.
double try_audio(const option_set& options) {
    constexpr std::size_t length = 49152;
    std::vector<float> samples(length);
    for (std::size_t index = 0; index < length; ++index)
        samples[index] = float(std::sin(std::numbers::pi * double(index) / 8));
    const void* plane = samples.data();
    const audio_format format;
    audio_analyser analyser(options, format);
    std::vector<float> levels(analyser.frame_size());
    const double runs = runs_per_second([&] {
        for (std::size_t done = 0; done < length;) {
            done += analyser.push({{&plane, 1}, done, length - done});
            while (analyser.next(levels)) {
            }
        }
    });
    require_tone(levels, (levels.size() - 1) / 8, 0);
    return runs * length / format.rate;
}

/// Frames in a second.
double try_video(const option_set& options) {
    constexpr std::size_t width = 1920;
    constexpr std::size_t height = 1080;
    // Stripes with a period of four pixels, which 8 bits hold exactly.
    std::vector<std::uint8_t> pixels(width * height, 128);
    for (std::size_t index = 0; index < pixels.size(); index += 2)
        pixels[index] = index % 4 == 0 ? 255 : 1;
    video_numbers numbers(options, {.width = width, .height = height});
    std::vector<float> levels(pixels.size());
    const double runs = runs_per_second([&] { numbers.process({{{{pixels.data(), width}}}}, {levels.data()}); });
    // A 2D spectrum has both sides, and each holds half of the amplitude.
    require_tone(levels, height / 2 * width + width / 2 + width / 4, 20 * std::log10(127.0 / 255 / 2));
    return runs;
}

/// On a device, a stream that starts has passed a trial against the CPU. The first size takes a GPU's fused kernels,
/// and the second its general ones.
void try_every_readout(const option_set& options) {
    const auto with = [&](const char* name, const auto& value) { return option_set(options).set(name, value); };
    for (const video_format& format : {video_format{640, 360}, video_format{683, 384}}) {
        for (const char* unit : {"db", "power", "phase", "complex"})
            static_cast<void>(video_numbers(with("unit", unit), format));
        static_cast<void>(video_numbers(with("smoothing", 1.0), format));
        for (const option_set& drawn : {options, with("legend", false), with("unit", "phase"), with("view", "line"),
                                        with("view", "overview"), with("view", "average")})
            static_cast<void>(video_painter(drawn, format, {format.width, format.height}));
        static_cast<void>(video_meter(options, format));
    }
}

void print_row(std::string backend, std::string test, std::string audio, std::string video, const std::string& note) {
    const auto padded = [](std::string& text, std::size_t width) {
        return text.append(width - std::min(text.size(), width - 1), ' ');
    };
    print(padded(backend, 10) + padded(test, 11) + padded(audio, 18) + padded(video, 16) + printable(note) + "\n");
}

/// Gives false if it fails its test.
bool try_device(const char* backend, const std::string& device) {
    const option_set options{{opt::backend.name, backend}, {opt::device, device}};
    try {
        const double audio = try_audio(options);
        const double video = try_video(options);
        if (!device.empty())
            try_every_readout(options);
        print_row(backend, "passed", decimal(audio, 0) + " x real time",
                  decimal(video, video < 10 ? 1 : 0) + " frames/s",
                  device.empty() ? option_info(opt::backend).help_of_choice(backend) : device);
        return true;
    } catch (const error& problem) {
        print_row(backend, "FAILED", "", "", (device.empty() ? "" : device + ": ") + problem.what());
        return false;
    }
}

}  // namespace

bool list_devices() {
    print_row("Backend", "Self-test", "48 kHz audio", "1080p video", "Device");
    bool all_pass = true;
    for (const char* backend : option_info(opt::backend).choices()) {
        const backend_kind kind = option_set().set(opt::backend.name, backend)[opt::backend];
        if (kind == backend_kind::automatic)
            continue;
        std::vector<std::string> devices;
        try {
            devices = devices_of(kind);
        } catch (const error& problem) {
            print_row(backend, "absent", "", "", problem.what());
        }
        for (const std::string& device : devices)
            all_pass = try_device(backend, device) && all_pass;
    }
    return all_pass;
}

}  // namespace kfft::tool
