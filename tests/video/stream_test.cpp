// The recipe that all backends share: frames in flight, the smoothing and the fallback.
#include "video/late_device.hpp"
#include "video/stream_setup.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace kfft::detail::video {
namespace {

using floats = std::vector<float>;

constexpr std::size_t width = 6;
constexpr std::size_t height = 5;
constexpr std::size_t frame_count = 6;
const video_format grey{width, height};

const std::uint8_t* pixels_of(std::size_t frame) {
    static const auto all = [] {
        std::vector<std::uint8_t> bytes(width * height * frame_count);
        std::generate(bytes.begin(), bytes.end(), std::mt19937(1));
        return bytes;
    }();
    return &all[frame * width * height];
}

stream_setup on(std::shared_ptr<const backend> device, unsigned in_flight, double smoothing = 0) {
    return {.settings = {.smoothing = smoothing, .frames_in_flight = in_flight},
            .format = grey,
            .given_backend = std::move(device)};
}

std::unique_ptr<readout> power() {
    return std::make_unique<numbers_readout>(unit::power, grey);
}

/// Keeps as many frames pending as it may.
floats run(custom_stream& frames, std::size_t first = 0, std::size_t end = frame_count) {
    floats values((end - first) * width * height);
    const std::size_t delay = frames.delay();
    for (std::size_t frame = first; frame < end; ++frame) {
        frames.send_rows({rows::on_host(pixels_of(frame), width)},
                         rows::on_host(&values[(frame - first) * width * height], width * sizeof(float)), 0.1);
        if (frames.pending() > delay)
            frames.receive();
    }
    while (frames.pending() > 0)
        frames.receive();
    return values;
}

floats on_cpu(double smoothing, std::size_t from = 0) {
    custom_stream frames(on(nullptr, 1, smoothing), power());
    (void)run(frames, 0, from);
    return run(frames, from);
}

TEST(FramesInFlight, ChangeNeitherOrderNorSmoothing) {
    for (const unsigned in_flight : {1, 2, 3, 8}) {
        custom_stream frames(on(std::make_shared<late_device>(), in_flight, 0.2), power());
        EXPECT_EQ(frames.delay(), in_flight - 1);
        EXPECT_EQ(run(frames), on_cpu(0.2)) << in_flight;
    }
}

TEST(FramesInFlight, AddNoDelayOnTheCpu) {
    EXPECT_EQ(custom_stream(on(nullptr, 3), power()).delay(), 0U);
}

TEST(FramesInFlight, AreRefusedPastTheLimitAndGoneAfterAFlush) {
    const auto setup = on(std::make_shared<late_device>(), 2, 0.2);
    custom_stream frames(setup, power());
    floats values(width * height);
    const auto send = [&] {
        frames.send_rows({rows::on_host(pixels_of(3), width)}, rows::on_host(values.data(), width * sizeof(float)),
                         0.1);
    };
    EXPECT_THROW(frames.receive(), error);
    send();
    send();
    EXPECT_THROW(send(), error);
    EXPECT_THROW(frames.configure(setup, power()), error);
    frames.flush();
    EXPECT_EQ(run(frames), on_cpu(0.2));
}

TEST(Fallback, LosesNoFrameAndWarnsOnceWhereverTheDeviceIsLost) {
    for (const unsigned in_flight : {1, 3})
        for (int calls = 0; calls <= int{4 * frame_count}; ++calls) {
            custom_stream frames(on(std::make_shared<late_device>(calls), in_flight), power());
            EXPECT_EQ(run(frames), on_cpu(0)) << calls << " calls, " << in_flight << " in flight";
            EXPECT_FALSE(frames.pinned_memory()) << frames.active_backend();
            EXPECT_NE(frames.take_warning().value_or("").find("was lost"), std::string::npos);
            EXPECT_FALSE(frames.take_warning());
        }
}

TEST(Fallback, StartsTheSmoothingAgainFromTheOldestPendingFrame) {
    // One call makes the spectrum, nine send three frames, four more finish the first and send the fourth.
    custom_stream frames(on(std::make_shared<late_device>(14), 3, 0.2), power());
    const floats found = run(frames);
    custom_stream cpu(on(nullptr, 1, 0.2), power());
    EXPECT_EQ(floats(found.begin() + width * height, found.end()), run(cpu, 1));
}

TEST(Fallback, NeverLeavesANamedBackend) {
    auto setup = on(std::make_shared<late_device>(6), 2);
    setup.settings.backend.kind = backend_kind::opencl;
    custom_stream frames(setup, power());
    EXPECT_THROW(run(frames), backend_error);
    EXPECT_EQ(frames.pending(), 0U);
    EXPECT_THROW(run(frames), backend_error);
}

TEST(Smoothing, OutlastsEveryMoveToAnotherSpectrum) {
    const auto device = std::make_shared<late_device>();
    auto threaded = on(nullptr, 1, 0.2);
    threaded.settings.backend.threads = 2;
    for (const auto& before : {on(nullptr, 1, 0.2), on(device, 2, 0.2)})
        for (const auto& after : {threaded, on(device, 3, 0.2)}) {
            custom_stream frames(before, power());
            (void)run(frames, 0, 3);
            frames.configure(on(device, 4, 0.2), power());
            frames.configure(after, power());
            EXPECT_EQ(run(frames, 3), on_cpu(0.2, 3));
        }
}

float dc_of(video_numbers& numbers, std::uint8_t pixel) {
    float value = 0;
    numbers.process({{{{&pixel, 1}}}}, {&value}, 0.1);
    return value;
}

TEST(Smoothing, FallsByItsTimeConstantWhateverElseIsSet) {
    const option_set base{{"detrend", "none"}, {"smoothing", 0.1}, {"unit", "power"}};
    const std::pair<const char*, const char*> idle[] = {{"fft-size", "64"},      {"kaiser-beta", "3"},
                                                        {"n-threads", "2"},      {"frames-in-flight", "3"},
                                                        {"backend", "software"}, {"colormap", "gray"}};
    for (const auto& [name, value] : idle) {
        video_numbers numbers(base, {1, 1});
        (void)dc_of(numbers, 255);
        numbers.reconfigure(option_set(base).set(name, value), {1, 1});
        EXPECT_NEAR(dc_of(numbers, 0), std::exp(-1), 1e-6) << name;
    }
}

TEST(Smoothing, StartsAgainWhenTheValuesChangeButNotWhenOptionsAreRefused) {
    const option_set base{{"detrend", "none"}, {"smoothing", 0.1}, {"unit", "power"}};
    video_numbers numbers(base, {1, 1});
    (void)dc_of(numbers, 255);
    EXPECT_THROW(numbers.reconfigure(base, {0, 1}), error);
    EXPECT_NEAR(dc_of(numbers, 0), std::exp(-1), 1e-6);
    numbers.reconfigure(option_set(base).set("normalization", "none"), {1, 1});
    EXPECT_EQ(dc_of(numbers, 0), 0);
}

}  // namespace
}  // namespace kfft::detail::video
