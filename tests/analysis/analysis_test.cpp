// What the element's tests cannot reach: the framer's corners, the C++ interface and a failing device.
#include "audio/window_stream.hpp"
#include "options/resolve.hpp"
#include "video/frame_analyser.hpp"

#include <kfft/audio_analyser.hpp>
#include <kfft/error.hpp>
#include <kfft/video_analyser.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <random>

namespace kfft::detail {
namespace {

using floats = std::vector<float>;

/// The transform inputs of a whole stream, straight from the definition.
std::vector<floats> frames_by_definition(const floats& sound, const analysis_settings& settings) {
    const auto length = long(sound.size());
    const auto size = long(settings.fft_size);
    const auto window = long(settings.window_size);
    const auto hop = long(settings.hop_size);
    const long left = (size - window) / 2;
    const bool padded = settings.padding != padding::none;
    const auto at = [&](long i) {
        if (settings.padding == padding::reflect)
            i = i < 0 ? -i : i >= length ? 2 * (length - 1) - i : i;
        return i >= 0 && i < length ? sound[i] : 0.0F;
    };
    std::vector<floats> frames;
    for (long start = 0; start + (padded ? size % 2 : window) <= length; start += hop) {
        floats& frame = frames.emplace_back(size);
        for (long i = 0; i < window; ++i)
            frame[left + i] = at(start + i + (padded ? left - size / 2 : 0));
    }
    if (settings.drop_last_frame && !frames.empty())
        frames.pop_back();
    return frames;
}

TEST(WindowStream, EqualsTheDefinitionHoweverTheStreamIsCut) {
    std::mt19937 random(7);
    const auto up_to = [&](std::size_t most) { return 1 + random() % most; };
    for (int trial = 0; trial < 1500; ++trial) {
        const bool is_long = trial % 10 == 0;
        analysis_settings settings{.fft_size = 1 + up_to(is_long ? 6000 : 12), .padding = padding(trial % 3)};
        settings.window_size = up_to(2) == 1 ? settings.fft_size : up_to(settings.fft_size);
        settings.hop_size = is_long ? 300 + up_to(9000) : up_to(15);
        settings.drop_last_frame = up_to(4) == 1;
        floats sound(up_to(is_long ? 20000 : 30));
        std::iota(sound.begin(), sound.end(), 1.0F);

        window_stream stream(resolve(settings, audio_format{}), {});
        std::vector<floats> frames;
        const auto collect = [&] {
            while (stream.next()) {
                const float* frame = stream.samples(0);
                frames.emplace_back(frame, frame + settings.fft_size);
            }
        };
        const void* plane = sound.data();
        for (std::size_t done = 0; done < sound.size(); collect()) {
            const std::size_t taken = stream.push({{&plane, 1}, done, up_to(sound.size() - done)});
            ASSERT_NE(taken, 0U) << "trial " << trial;
            done += taken;
        }
        stream.finish();
        collect();
        ASSERT_TRUE(frames == frames_by_definition(sound, settings)) << "trial " << trial;
        ASSERT_EQ(stream.layout().count(sound.size()), frames.size()) << "trial " << trial;
    }
}

TEST(AudioAnalyser, TakesOnlyPartOfAHugeBlock) {
    audio_analyser analyser({.hop_size = 1}, {});
    EXPECT_LT(analyser.push({.length = 1'000'000'000}), 10000U);
}

TEST(AudioAnalyser, LeavesTheFloatingPointModeAsItWas) {
    audio_analyser analyser({}, {});
    floats frame(analyser.frame_size());
    ASSERT_EQ(analyser.push({.length = 1024}), 1024U);
    ASSERT_TRUE(analyser.next(frame));
    volatile float smallest = std::numeric_limits<float>::min();
    EXPECT_GT(smallest / 4, 0);
}

TEST(AudioAnalyser, LoudestInputStaysFinite) {
    const floats sound(4096, 1e6F);
    const void* plane = sound.data();
    audio_analyser analyser({.normalization = normalization::none, .input_gain = 65536}, {});
    floats frame(analyser.frame_size());
    ASSERT_GT(analyser.push({{&plane, 1}, 0, sound.size()}), 0U);
    ASSERT_TRUE(analyser.next(frame));
    EXPECT_GT(frame[0], 250);
    EXPECT_TRUE(std::isfinite(std::accumulate(frame.begin(), frame.end(), 0.0)));
    EXPECT_FALSE(analyser.take_warning());
}

TEST(AudioAnalyser, RefusesWhatCannotWork) {
    for (const analysis_settings& settings :
         std::vector<analysis_settings>{{.fft_size = 1},
                                        {.fft_size = 4194305},
                                        {.kaiser_beta = NAN},
                                        {.min_freq = -1},
                                        {.frames_per_buffer = 0},
                                        {.fft_size = 2, .window = window_shape::povey},
                                        {.freq_scale = freq_scale::log, .max_freq = 10}})
        EXPECT_THROW(audio_analyser(settings, {}), error);
    EXPECT_THROW(audio_analyser({}, {.rate = 0}), error);
    EXPECT_THROW(audio_analyser({}, {.sample = {.bytes = 3}}), error);

    audio_analyser analyser({}, {});
    floats too_short(10);
    EXPECT_THROW(static_cast<void>(analyser.next(too_short)), error);
    analyser.finish();
    EXPECT_THROW(static_cast<void>(analyser.push({.length = 1})), error);
}

TEST(Resolve, ChangesNothingTheSecondTime) {
    for (const auto scale : {freq_scale::linear, freq_scale::log, freq_scale::mel, freq_scale::note}) {
        const analysis_settings once = resolve({.freq_scale = scale}, audio_format{});
        EXPECT_TRUE(resolve(once, audio_format{}) == once);
    }
    EXPECT_EQ(resolve({.freq_scale = freq_scale::note}, audio_format{}).bands, 88U);
}

/// Works on the CPU, and is lost at its n-th call.
class failing_device final : public provider {
public:
    explicit failing_device(int calls) : calls_left_(calls) {}

    [[nodiscard]] std::string description() const override { return "failing"; }
    [[nodiscard]] std::unique_ptr<frame_transform> make_frame_transform(const frame_setup& setup) const override {
        count_call();
        return std::make_unique<transform>(*this,
                                           open_provider(backend_kind::automatic, {})->make_frame_transform(setup));
    }
    [[nodiscard]] std::unique_ptr<complex_transform<float>> make_complex_float(shape) const override { return {}; }
    [[nodiscard]] std::unique_ptr<complex_transform<double>> make_complex_double(shape) const override { return {}; }
    [[nodiscard]] std::unique_ptr<real_transform<float>> make_real_float(shape) const override { return {}; }
    [[nodiscard]] std::unique_ptr<real_transform<double>> make_real_double(shape) const override { return {}; }

private:
    struct transform final : frame_transform {
        transform(const failing_device& owner, std::unique_ptr<frame_transform> real)
            : device(owner), cpu(std::move(real)) {}
        void load(const video_frame& frame, float keep) override {
            device.count_call();
            cpu->load(frame, keep);
        }
        void read_numbers(unit wanted, float* values) override {
            device.count_call();
            cpu->read_numbers(wanted, values);
        }
        void read_picture(const colouring&, std::uint32_t*, std::size_t) override { device.count_call(); }

        const failing_device& device;
        std::unique_ptr<frame_transform> cpu;
    };

    void count_call() const {
        if (calls_left_-- <= 0)
            throw backend_error("the device was lost");
    }

    mutable int calls_left_;
};

floats two_frames(frame_analyser& analyser) {
    floats values(2 * 12);
    const std::uint8_t pixels[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9};
    for (std::size_t frame = 0; frame < 2; ++frame) {
        analyser.load({{{{pixels + frame, 4}}}}, 0.1);
        analyser.read_numbers(unit::power, &values[frame * 12]);
    }
    return values;
}

TEST(FrameAnalyser, AutoLeavesALostDeviceWithOneWarningAndNoLostFrame) {
    const video_format format{4, 3};
    const failing_device healthy(100);
    frame_analyser plain({}, format, &healthy);
    const floats expected = two_frames(plain);
    for (int calls = 0; calls < 5; ++calls) {
        const failing_device device(calls);
        frame_analyser analyser({}, format, &device);
        EXPECT_EQ(two_frames(analyser), expected) << calls;
        EXPECT_NE(analyser.active_backend(), "failing");
        EXPECT_NE(analyser.take_warning().value_or("").find("was lost"), std::string::npos);
        EXPECT_FALSE(analyser.take_warning());
    }
}

TEST(FrameAnalyser, NamedBackendNeverFallsBack) {
    const failing_device device(2);
    frame_analyser analyser({.backend = backend_kind::opencl}, {4, 3}, &device);
    EXPECT_THROW(two_frames(analyser), backend_error);
}

TEST(FrameAnalyser, SmoothingFallsByItsTimeConstant) {
    frame_analyser analyser({.detrend = detrend::none, .smoothing = 0.1, .backend = backend_kind::software}, {1, 1});
    float power = 0;
    for (const std::uint8_t pixel : {255, 0}) {
        analyser.load({{{{&pixel, 1}}}}, 0.1);
        analyser.read_numbers(unit::power, &power);
    }
    EXPECT_NEAR(power, std::exp(-1), 1e-6);
}

TEST(VideoAnalyser, RefusesWhatItCannotReadAndStillWorks) {
    const analysis_settings settings{.detrend = detrend::none, .unit = unit::power, .backend = backend_kind::software};
    EXPECT_THROW(video_analyser(settings, {0, 2}), error);
    EXPECT_THROW(video_analyser(settings, {.width = 2, .height = 2, .word_bytes = 3}), error);
    EXPECT_THROW(video_analyser(settings, {.width = 2, .height = 2, .word_bytes = 2}), error);
    EXPECT_THROW(video_analyser(settings, {.width = 2, .height = 2, .component_count = 4}), error);

    video_analyser analyser(settings, {2, 2});
    const std::uint8_t white[] = {255, 255, 255, 255};
    const video_frame frame{{{{white, 2}}}};
    floats power(analyser.frame_size());
    EXPECT_THROW(analyser.analyse({}, power), error);
    EXPECT_THROW(analyser.analyse({{{{white, 1}}}}, power), error);
    EXPECT_THROW(analyser.analyse(frame, std::span(power).first(3)), error);
    EXPECT_THROW(analyser.analyse(frame, power, -1), error);
    analyser.analyse(frame, power);
    EXPECT_NEAR(power.at(3), 1, 1e-6);
}

}  // namespace
}  // namespace kfft::detail
