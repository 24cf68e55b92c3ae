// The library's packer, meter and inverse, without a pipeline.
#include "signals.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

namespace kfft::checks {
namespace {

TEST(AudioAnalyser, BatchesAndBlocksChangeNoByte) {
    const floats sound = noise(2 * 9000);
    for (const option_set& options :
         {option_set{{"fft-size", 256}}, option_set{{"fft-size", 300}, {"unit", "phase"}, {"padding", "reflect"}},
          option_set{{"fft-size", 64}, {"smoothing", 0.01}, {"channel-mode", "separate"}},
          option_set{{"preset", "kaldi"}}}) {
        const floats one_by_one = analyse(options, sound, {16000, 2}, 37, 1);
        EXPECT_EQ(one_by_one.size(),
                  audio_layout(options, {16000, 2}).frame_count(9000) * audio_layout(options, {16000, 2}).frame_size());
        EXPECT_TRUE(analyse(options, sound, {16000, 2}, SIZE_MAX, 1000) == one_by_one);
    }
}

TEST(AudioAnalyser, RefusesANullPlaneAndLosesNothing) {
    const floats sound = noise(4096);
    for (const char* mode : option_info("channel-mode").choices()) {
        audio_analyser analyser({{"channel-mode", mode}}, {.channels = 2});
        const void* const planes[] = {sound.data(), nullptr};
        EXPECT_THROW(static_cast<void>(analyser.push({planes, 0, 4096})), error);
        EXPECT_THROW(static_cast<void>(analyser.push({{planes + 1, 1}, 0, 2048})), error);
        analyser.finish();
        floats frame(analyser.frame_size());
        EXPECT_FALSE(analyser.next(frame));
    }
}

TEST(AudioPacker, FillsAndClampsTheLastPacket) {
    const option_set options{{"fft-size", 64}, {"frames-per-buffer", 100}, {"peak-clamp", 30}};
    for (const packing kind : {packing::trimmed, packing::filled}) {
        audio_packer packer(options, {}, kind);
        const floats values = pack(packer, cosine(6000, 2000)).values;
        EXPECT_EQ(values.size(), (kind == packing::filled ? 200 : 126) * 33U);
        EXPECT_NEAR(std::ranges::min(values), -30, 0.1);
        EXPECT_TRUE(packer.ends_stream());
        EXPECT_EQ(packer.first_frame(), 100U);
        EXPECT_EQ(packer.frame_count(), 26U);
        EXPECT_EQ(packer.end_sample(), 2000U);
    }
}

TEST(AudioPacker, GoesOnThroughOptionsThatChangeNoValue) {
    const floats sound = noise(20000);
    option_set options{{"unit", "power"}, {"smoothing", 0.05}};
    audio_packer packer(options, {});
    floats packet(packer.packet_size());
    floats all;
    const auto collect = [&] {
        while (packer.next(packet))
            all.insert(all.end(), packet.begin(), packet.end());
    };
    std::size_t done = 0;
    for (const option_set::entry& change : std::vector<option_set::entry>{{"n-threads", "2"},
                                                                          {"kaiser-beta", "3"},
                                                                          {"window-size", "2048"},
                                                                          {"mel-style", "htk"},
                                                                          {"log-scale", "2"},
                                                                          {"max-freq", "90000"},
                                                                          {"channel-mode", "downmix"},
                                                                          {"peak-clamp", "10"}}) {
        EXPECT_TRUE(packer.adapt(options.set(change.name, change.text), {})) << change.name;
        push_all(packer, std::span(sound).subspan(std::exchange(done, done + 2500), 2500), collect);
    }
    EXPECT_FALSE(packer.adapt(option_set(options).set("window", "kaiser"), {}));
    packer.finish();
    collect();
    EXPECT_TRUE(all == analyse({{"unit", "power"}, {"smoothing", 0.05}}, sound));
}

TEST(AudioPacker, StopsWhenAskedAndWorksAgainAfterAReset) {
    audio_packer packer({{"fft-size", 262144}, {"hop-size", 1}, {"bands", 1}, {"frames-per-buffer", 100000}}, {});
    int asked = 0;
    packer.stop_when([&] { return ++asked == 1; });
    EXPECT_TRUE(pack(packer, noise(100000)).values.empty());
    EXPECT_EQ(asked, 1);
    packer.reset();
    EXPECT_EQ(pack(packer, noise(3)).values.size(), 4U);
}

/// The frequency and level of the peak in a reading that lies clear of the stream's ends.
std::pair<double, double> peak_of(const option_set& options, double hertz) {
    audio_meter meter(options, {});
    std::vector<std::pair<double, double>> peaks;
    push_all(meter, cosine(hertz, 20000, 0.5), [&] {
        while (meter.next())
            peaks.emplace_back(meter.peak_frequency(), meter.peak_level());
    });
    return peaks.at(1);
}

TEST(AudioMeter, ReadsNyquistTrulyAndDcAsNoPeak) {
    for (const char* window : option_info("window").choices())
        for (const auto& [size, window_size] : {std::pair{2048, 0}, {1001, 0}, {4096, 1024}})
            for (const double hertz : {0.0, 24000.0}) {
                const auto [found, level] =
                    peak_of({{"window", window}, {"fft-size", size}, {"window-size", window_size}}, hertz);
                EXPECT_EQ(found, hertz) << window << " " << size;
                EXPECT_NEAR(level, hertz == 0 ? -200 : -6.02, 0.01) << window << " " << size << " " << hertz;
            }
}

TEST(AudioMeter, TonesBesideTheEdgesStayApartFromThem) {
    constexpr double bin = 48000.0 / 2048;
    for (const double bins : {1.0, 1.3, 2.0, 2.5})
        for (const double hertz : {bins * bin, 24000 - bins * bin}) {
            const auto [found, level] = peak_of({}, hertz);
            EXPECT_NEAR(found, hertz, 0.1 * bin) << bins;
            EXPECT_NEAR(level, -6.02, 0.3) << bins;
        }
}

TEST(AudioInverse, GivesBackWhatWasAnalysed) {
    const floats sound = noise(2 * 5001);
    const option_set options{{"unit", "complex"}, {"fft-size", 400}, {"input-gain", 3}};
    const floats frames = analyse(options, sound, {8000, 2});
    audio_inverse inverse(options, 8000, 2);
    inverse.set_length(5001);
    floats again(sound.size() + 1000);
    std::size_t done = 0;
    for (std::size_t at = 0; at < frames.size(); at += inverse.frame_size()) {
        inverse.add(std::span(frames).subspan(at, inverse.frame_size()));
        done += inverse.read(std::span(again).subspan(2 * done));
    }
    inverse.finish();
    ASSERT_EQ(done + inverse.read(std::span(again).subspan(2 * done)), 5001U);
    for (std::size_t i = 0; i < sound.size(); ++i)
        ASSERT_NEAR(again[i], sound[i], 2e-6) << i;
}

TEST(AudioInverse, RefusesFramesThatItWouldMisreadOrLose) {
    audio_inverse inverse({{"fft-size", 8}}, 8000, 1);
    EXPECT_THROW(inverse.add(floats(9)), error);
    for (int frame = 0; frame < 3; ++frame)
        inverse.add(floats(10));
    EXPECT_THROW(inverse.add(floats(10)), error);
}

}  // namespace
}  // namespace kfft::checks
