// What the Python package's tests cannot reach through kfft.h: misuse, other formats, and the meter.
#include "handles.hpp"

#include <kfft/option_info.hpp>
#include <kfft/option_set.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr kfft_audio_format mono{48000, 1, KFFT_F32, 0};

std::vector<float> sine(std::size_t length) {
    std::vector<float> samples(length);
    for (std::size_t i = 0; i < length; ++i)
        samples[i] = float(std::sin(2 * std::acos(-1.0) * 3000 * double(i) / 48000));
    return samples;
}

TEST(C, EveryOptionIsListedAndTakesItsOwnDefault) {
    EXPECT_EQ(kfft_api_version(), unsigned{KFFT_API_VERSION});
    const auto options = options_of({});
    const auto all = kfft::option_info::all();
    for (std::size_t index = 0; index < all.size(); ++index) {
        const char* name = kfft_option_name(index);
        ASSERT_STREQ(name, all[index].name());
        EXPECT_STREQ(kfft_option_help(name), all[index].help());
        EXPECT_EQ(kfft_option_choice(name, all[index].choices().size()), nullptr);
        char text[64];
        ASSERT_EQ(kfft_options_get(nullptr, name, text, sizeof text), KFFT_OK);
        EXPECT_EQ(kfft_options_set(options.get(), name, text), KFFT_OK) << name;
    }
    EXPECT_EQ(kfft_option_name(all.size()), nullptr);
}

TEST(C, AnUnsetOptionTakesItsPresetsValue) {
    char text[4];
    const auto options = options_of({{"preset", "whisper"}, {"fft_size", "1024"}});
    EXPECT_EQ(kfft_options_get(options.get(), "fft-size", text, sizeof text), KFFT_ERROR_SETTINGS);
    ASSERT_EQ(kfft_options_set(options.get(), "fft-size", nullptr), KFFT_OK);
    ASSERT_EQ(kfft_options_get(options.get(), "fft-size", text, sizeof text), KFFT_OK);
    EXPECT_STREQ(text, "400");
}

TEST(C, SoundIsConvertedToTheInputRate) {
    const auto options = options_of({{"input-rate", "16000"}, {"fft-size", "256"}});
    const auto analyser = make<kfft_clip_analyser>(kfft_clip_analyser_new, options.get(), mono);
    const kfft_layout* layout = kfft_clip_analyser_layout(analyser.get());
    EXPECT_EQ(kfft_layout_rate(layout), 16000U);
    ASSERT_EQ(kfft_layout_frame_count(layout, 48000), 251U);
    constexpr std::size_t bins = 129;
    std::vector<float> levels(251 * bins);
    ASSERT_EQ(kfft_clip_analyser_run(analyser.get(), sine(48000).data(), 48000, levels.data(), levels.size()), KFFT_OK);
    EXPECT_EQ(kfft_layout_frequencies(layout)[48], 3000);
    EXPECT_NEAR(levels[100 * bins + 48], 0, 0.001);
}

TEST(C, ARateMayBeAFraction) {
    const auto analyser = make<kfft_analyser>(kfft_analyser_new, nullptr, kfft_audio_format{173.61, 1, KFFT_F32, 0});
    const kfft_layout* layout = kfft_analyser_layout(analyser.get());
    EXPECT_EQ(kfft_layout_rate(layout), 173.61);
    EXPECT_DOUBLE_EQ(kfft_layout_frequencies(layout)[1024], 86.805);
    kfft_analyser* none = nullptr;
    for (const double rate : {0.0, -1.0, std::nan(""), HUGE_VAL})
        EXPECT_EQ(kfft_analyser_new(nullptr, {rate, 1, KFFT_F32, 0}, &none), KFFT_ERROR_SETTINGS) << rate;
}

TEST(C, AResampledToneKeepsItsTime) {
    const auto resampler = make<kfft_resampler>(kfft_resampler_new, nullptr, mono, 12345.5);
    const std::vector<float> samples = sine(48000);
    std::vector<float> slow(kfft_resampler_length(resampler.get(), samples.size()));
    ASSERT_EQ(slow.size(), 12346U);
    EXPECT_EQ(kfft_resampler_run(resampler.get(), samples.data(), 48000, slow.data(), 12345), KFFT_ERROR_SETTINGS);
    ASSERT_EQ(kfft_resampler_run(resampler.get(), samples.data(), 48000, slow.data(), 12346), KFFT_OK);
    for (std::size_t i = 1000; i < 11000; ++i)
        ASSERT_NEAR(slow[i], std::sin(2 * std::acos(-1.0) * 3000 * double(i) / 12345.5), 1e-4) << i;
}

TEST(C, EachClipOfABatchIsAsItIsAloneAndZerosFollowIt) {
    const auto options = options_of({{"preset", "kaldi"}});
    const auto batch = make<kfft_batch_analyser>(kfft_batch_analyser_new, options.get(), mono);
    const auto alone = make<kfft_clip_analyser>(kfft_clip_analyser_new, options.get(), mono);
    const std::vector<float> samples = sine(9000);
    const void* const clips[] = {&samples[3], samples.data(), samples.data()};
    const std::size_t lengths[] = {4000, 9000, 0};
    const std::size_t frames = kfft_batch_analyser_frames(batch.get(), 9000);
    std::vector<float> values(3 * frames * 80, 1);
    const auto run = [&](std::size_t each, std::size_t room) {
        return kfft_batch_analyser_run(batch.get(), clips, lengths, 3, each, values.data(), room);
    };
    EXPECT_EQ(run(frames - 1, values.size()), KFFT_ERROR_SETTINGS);
    EXPECT_EQ(run(frames, values.size() - 1), KFFT_ERROR_SETTINGS);
    EXPECT_EQ(run(SIZE_MAX / 2 + 1, values.size()), KFFT_ERROR_SETTINGS);
    ASSERT_EQ(run(frames, values.size()), KFFT_OK);
    std::vector<float> expected(values.size());
    for (std::size_t clip = 0; clip < 2; ++clip)
        ASSERT_EQ(
            kfft_clip_analyser_run(alone.get(), clips[clip], lengths[clip], &expected[clip * frames * 80], frames * 80),
            KFFT_OK);
    EXPECT_EQ(values, expected);
}

TEST(C, TheAverageOfAStreamIsOneFrameAtItsEnd) {
    const auto options = options_of({{"view", "average"}});
    const auto analyser = make<kfft_analyser>(kfft_analyser_new, options.get(), mono);
    const std::vector<float> samples = sine(20000);
    std::vector<float> levels(2 * 1025);
    for (int stream = 0; stream < 2; ++stream) {
        ASSERT_EQ(kfft_analyser_push(analyser.get(), samples.data(), samples.size()), KFFT_OK);
        EXPECT_EQ(kfft_analyser_ready(analyser.get()), 0U);
        ASSERT_EQ(kfft_analyser_finish(analyser.get()), KFFT_OK);
        ASSERT_EQ(kfft_analyser_read(analyser.get(), levels.data(), 2), 1U);
        EXPECT_NEAR(levels[128], 0, 0.01);
        EXPECT_LT(levels[400], -110);
        ASSERT_EQ(kfft_reset(analyser.get()), KFFT_OK);
    }
}

TEST(C, AFailureGivesAStatusAMessageAndNoHandle) {
    auto analyser = make<kfft_analyser>(kfft_analyser_new, nullptr, mono);
    kfft_analyser* other = analyser.get();
    EXPECT_EQ(kfft_analyser_new(options_of({{"window-size", "4096"}}).get(), mono, &other), KFFT_ERROR_SETTINGS);
    EXPECT_EQ(other, nullptr);
    EXPECT_TRUE(says("raise fft-size"));
    std::thread([] { EXPECT_EQ(kfft_option_help("no-such"), nullptr); }).join();
    EXPECT_TRUE(says("raise fft-size")) << "each thread has its own message";

#ifdef __aarch64__
    const char* foreign = "avx2";
#else
    const char* foreign = "neon";
#endif
    EXPECT_EQ(kfft_analyser_new(options_of({{"backend", foreign}}).get(), mono, &other), KFFT_ERROR_BACKEND);
    EXPECT_EQ(kfft_analyser_new(nullptr, {48000, 1, 99, 0}, &other), KFFT_ERROR_SETTINGS);

    const void* const planes[] = {nullptr, nullptr};
    analyser = make<kfft_analyser>(kfft_analyser_new, nullptr, kfft_audio_format{48000, 2, KFFT_F32, 1});
    EXPECT_EQ(kfft_analyser_push(analyser.get(), planes, 10), KFFT_ERROR_DATA);
}

TEST(C, NullsWrongHandlesAndTooLittleRoomAreErrors) {
    const auto clip = make<kfft_clip_analyser>(kfft_clip_analyser_new, nullptr, mono);
    const std::vector<float> samples(1000);
    std::vector<float> values(1025);
    EXPECT_EQ(kfft_clip_analyser_run(clip.get(), samples.data(), 1000, values.data(), 1025), KFFT_ERROR_SETTINGS);
    EXPECT_EQ(kfft_clip_analyser_run(clip.get(), nullptr, 10, values.data(), 1025), KFFT_ERROR_SETTINGS);
    EXPECT_EQ(kfft_clip_analyser_run(clip.get(), samples.data(), 10, nullptr, 1025), KFFT_ERROR_SETTINGS);
    EXPECT_EQ(kfft_clip_analyser_run(clip.get(), nullptr, 0, nullptr, 0), KFFT_OK);
    EXPECT_EQ(kfft_meter_finish(reinterpret_cast<kfft_meter*>(clip.get())), KFFT_ERROR_SETTINGS);
    EXPECT_TRUE(says("another type"));
    EXPECT_EQ(kfft_options_new(nullptr), KFFT_ERROR_SETTINGS);
    EXPECT_EQ(kfft_painter_finish(nullptr), KFFT_ERROR_SETTINGS);
    EXPECT_EQ(kfft_layout_bins(kfft_analyser_layout(nullptr)), 0U);
    EXPECT_EQ(kfft_take_warning(nullptr), nullptr);
    kfft_free(nullptr);

    const kfft_video_format frame{8, 8, KFFT_GRAY, 1, 0, 0};
    const auto video = make<kfft_video_analyser>(kfft_video_analyser_new, nullptr, frame);
    EXPECT_EQ(kfft_video_analyser_run(video.get(), samples.data(), 7, 0, values.data(), 64), KFFT_ERROR_SETTINGS);
    EXPECT_EQ(kfft_video_analyser_run(video.get(), samples.data(), 8, 0, values.data(), 63), KFFT_ERROR_SETTINGS);
    const auto painter = make<kfft_painter>(kfft_painter_new, nullptr, mono, kfft_picture_format{8, 8, KFFT_RGBA});
    for (const std::size_t stride : {28, 34})
        EXPECT_EQ(kfft_painter_paint(painter.get(), values.data(), stride), KFFT_ERROR_SETTINGS);
}

TEST(C, StoppedWorkIsAnErrorUntilAReset) {
    const auto analyser = make<kfft_analyser>(kfft_analyser_new, options_of({{"hop-size", "1"}}).get(), mono);
    int calls = 0;
    const auto count = [](void* user) { return ++*static_cast<int*>(user); };
    ASSERT_EQ(kfft_stop_when(analyser.get(), count, &calls), KFFT_OK);
    const std::vector<float> samples(100'000);
    EXPECT_EQ(kfft_analyser_push(analyser.get(), samples.data(), samples.size()), KFFT_ERROR_STOPPED);
    EXPECT_EQ(kfft_analyser_push(analyser.get(), samples.data(), 1), KFFT_ERROR_STOPPED);
    EXPECT_EQ(calls, 1);
    ASSERT_EQ(kfft_reset(analyser.get()), KFFT_OK);
    EXPECT_EQ(kfft_analyser_push(analyser.get(), samples.data(), 1024), KFFT_OK);
    EXPECT_EQ(kfft_analyser_ready(analyser.get()), 1U);
}

TEST(C, TheMeterKeepsEveryReadingUntilItIsRead) {
    const auto meter = make<kfft_meter>(kfft_meter_new, nullptr, mono);
    const std::vector<float> samples = sine(48000);
    double value = 0;
    ASSERT_EQ(kfft_meter_push(meter.get(), samples.data(), samples.size()), KFFT_OK);
    ASSERT_EQ(kfft_meter_finish(meter.get()), KFFT_OK);
    EXPECT_EQ(kfft_meter_figure(meter.get(), "start", &value), KFFT_ERROR_SETTINGS);
    for (int reading = 0; reading < 10; ++reading) {
        ASSERT_EQ(kfft_meter_next(meter.get()), 1);
        ASSERT_EQ(kfft_meter_figure(meter.get(), "start", &value), KFFT_OK);
        EXPECT_DOUBLE_EQ(value, reading / 10.0);
        ASSERT_EQ(kfft_meter_figure(meter.get(), "peak-frequency", &value), KFFT_OK);
        EXPECT_NEAR(value, 3000, 1);
        for (const char* name : {"level", "leq"}) {
            ASSERT_EQ(kfft_meter_figure(meter.get(), name, &value), KFFT_OK);
            EXPECT_NEAR(value, 0, 0.7) << name;
        }
        EXPECT_NEAR(kfft_meter_levels(meter.get())[128], 0, 0.7);
    }
    EXPECT_EQ(kfft_meter_next(meter.get()), 0);
    EXPECT_EQ(kfft_meter_channels(meter.get()) * kfft_meter_bins(meter.get()), 1025U);
    EXPECT_EQ(kfft_meter_frequencies(meter.get())[128], 3000);
    EXPECT_EQ(kfft_meter_figure(meter.get(), "loudness", &value), KFFT_ERROR_SETTINGS);
    EXPECT_TRUE(says("centroid, flatness"));
}

TEST(C, ACentredMeterHasCleanEnds) {
    const auto options = options_of({{"freq-scale", "octave"}});
    const auto meter = make<kfft_meter>(kfft_meter_new_centred, options.get(), mono);
    const std::vector<float> samples = sine(4800);
    ASSERT_EQ(kfft_meter_push(meter.get(), samples.data(), samples.size()), KFFT_OK);
    ASSERT_EQ(kfft_meter_finish(meter.get()), KFFT_OK);
    ASSERT_EQ(kfft_meter_next(meter.get()), 1);
    EXPECT_NEAR(kfft_meter_levels(meter.get())[22], 0, 0.01);
    EXPECT_LT(kfft_meter_levels(meter.get())[25], -100);
}

TEST(C, TheVideoMeterFollowsAShift) {
    std::minstd_rand random(1);
    std::vector<unsigned char> scene(100 * 100);
    std::generate(scene.begin(), scene.end(), [&] { return random() % 256; });
    const auto meter =
        make<kfft_video_meter>(kfft_video_meter_new, nullptr, kfft_video_format{64, 48, KFFT_GRAY, 1, 0, 0});
    for (const std::size_t corner : {203, 0})
        ASSERT_EQ(kfft_video_meter_run(meter.get(), &scene[corner], 100, 0.04), KFFT_OK);
    for (const auto& [name, expected] : {std::pair{"shift-x", 3.0}, {"shift-y", 2.0}, {"brightness", 0.5}}) {
        double value = 0;
        ASSERT_EQ(kfft_video_meter_figure(meter.get(), name, &value), KFFT_OK);
        EXPECT_NEAR(value, expected, 0.05) << name;
    }
    const float* values = nullptr;
    std::size_t count = 0;
    ASSERT_EQ(kfft_video_meter_curve(meter.get(), "horizontal", &values, &count), KFFT_OK);
    EXPECT_EQ(count, 33U);
    EXPECT_LT(values[32], 0);
}

TEST(C, PackedSamplesOfThreeBytesHaveTheirFullScale) {
    std::vector<unsigned char> bytes;
    for (const float sample : sine(8192))
        for (const int shift : {0, 8, 16})
            bytes.push_back(static_cast<unsigned char>(std::lround(sample * 8388607) >> shift));
    const auto analyser = make<kfft_analyser>(kfft_analyser_new, nullptr, kfft_audio_format{48000, 1, KFFT_S24, 0});
    ASSERT_EQ(kfft_analyser_push(analyser.get(), bytes.data(), 8192), KFFT_OK);
    std::vector<float> frames(5 * 1025);
    ASSERT_EQ(kfft_analyser_read(analyser.get(), frames.data(), 5), 5U);
    EXPECT_NEAR(frames[4 * 1025 + 128], 0, 1e-3);
}

TEST(C, PixelOrdersAndRangesGiveTheirLuma) {
    const auto options = options_of({{"detrend", "none"}, {"unit", "magnitude"}});
    const auto luma_of = [&](kfft_video_format format, const std::vector<unsigned char>& pixel) {
        std::vector<unsigned char> frame;
        for (int i = 0; i < 64; ++i)
            frame.insert(frame.end(), pixel.begin(), pixel.end());
        std::vector<float> values(64);
        const auto analyser = make<kfft_video_analyser>(kfft_video_analyser_new, options.get(), format);
        const auto row = std::ptrdiff_t(8 * pixel.size());
        EXPECT_EQ(kfft_video_analyser_run(analyser.get(), &frame[7 * row], -row, 0, values.data(), 64), KFFT_OK);
        return values[4 * 8 + 4];
    };
    EXPECT_NEAR(luma_of({8, 8, KFFT_RGB, 1, 0, 0}, {255, 0, 0}), 0.2126, 1e-5);
    EXPECT_NEAR(luma_of({8, 8, KFFT_BGR, 1, 0, 0}, {255, 0, 0}), 0.0722, 1e-5);
    EXPECT_NEAR(luma_of({8, 8, KFFT_BGRA, 1, 0, 0}, {0, 0, 255, 9}), 0.2126, 1e-5);
    EXPECT_NEAR(luma_of({8, 8, KFFT_GRAY, 1, 16, 235}, {89}), 1.0 / 3, 1e-5);
}

TEST(C, APictureKeepsToItsStrideAndItsOrder) {
    const std::vector<float> samples = sine(48000);
    const auto painted = [&](int type) {
        const auto options = options_of({{"view", "overview"}, {"legend", "false"}});
        const auto painter =
            make<kfft_painter>(kfft_painter_new, options.get(), mono, kfft_picture_format{32, 16, type});
        std::vector<unsigned char> bytes(16 * 132, 7);
        EXPECT_EQ(kfft_painter_push(painter.get(), samples.data(), samples.size()), KFFT_OK);
        EXPECT_EQ(kfft_painter_paint(painter.get(), bytes.data(), 132), KFFT_OK);
        return bytes;
    };
    const std::vector<unsigned char> rgba = painted(KFFT_RGBA);
    std::vector<unsigned char> bgra = painted(KFFT_BGRA);
    EXPECT_NE(rgba, bgra);
    for (std::size_t i = 0; i < bgra.size(); i += 4) {
        std::swap(bgra[i], bgra[i + 2]);
        EXPECT_EQ(rgba[i + 3], i % 132 == 128 ? 7 : 255);
    }
    EXPECT_EQ(rgba, bgra);
}

}  // namespace
