// Audio on a device: how often it goes there, and that what comes back is the CPU's.
#include "device/faulty_driver.hpp"

#include <kfft/kfft.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace kfft {
namespace {

constexpr audio_format stereo{8000, 2};
constexpr std::size_t length = 16000;
/// Weighting, the transform and the power.
constexpr int launches_per_trip = 3;

class AudioBatches : public testing::Test {
protected:
    void SetUp() override {
        kfft_test_set_fault("");
        std::ranges::generate(sound_, [random = std::mt19937(1)]() mutable {
            return std::uniform_real_distribution<float>(-1, 1)(random);
        });
        try {
            static_cast<void>(backend::opencl<std::complex<float>>());
        } catch (const backend_error& reason) {
            GTEST_SKIP() << reason.what();
        }
    }

    static option_set on(const char* backend, option_set options) {
        return options.set("backend", backend).set("fft-size", 128).set("hop-size", 32).suggest(opt::unit, unit::power);
    }

    /// Takes the frames one at a time, as an element does, and calls after_frame() between them.
    template <class Call>
    std::vector<float> frames_of(audio_packer& packer, Call after_frame) const {
        std::vector<float> all;
        std::vector<float> frame(packer.packet_size());
        const auto collect = [&] {
            for (; packer.next(frame); after_frame())
                all.insert(all.end(), frame.begin(), frame.end());
        };
        const void* const planes[] = {sound_.data()};
        for (std::size_t done = 0; done < length; collect())
            done += packer.push({planes, done, length - done});
        packer.finish();
        collect();
        return all;
    }

    void expect_the_cpus(const std::vector<float>& found, const option_set& options, float tolerance) const {
        audio_packer packer(on("software", options), stereo);
        const std::vector<float> expected = frames_of(packer, [] {});
        ASSERT_EQ(found.size(), expected.size());
        for (std::size_t i = 0; i < found.size(); ++i)
            ASSERT_NEAR(found[i], expected[i], tolerance) << "value " << i;
    }

    std::vector<float> sound_ = std::vector<float>(2 * length);
};

TEST_F(AudioBatches, HundredsOfFramesTakeOneTripForEachLengthOfWindow) {
    const std::pair<option_set, int> cases[] = {
        {{}, 1},
        {{{"unit", "complex"}}, 1},
        {{{"iq", true}}, 1},
        {{{"view", "average"}}, 1},
        {{{"freq-scale", "mel"}, {"bands", 9}, {"window-size", 100}, {"detrend", "mean"}, {"pre-emphasis", 0.5}}, 1},
        {{{"transform", "multi"}, {"freq-scale", "log"}, {"max-window", 0.07}, {"bands", 40}}, 3}};
    for (const auto& [options, window_lengths] : cases) {
        audio_packer packer(on("opencl", options), stereo);
        kfft_test_set_fault("");
        const std::vector<float> found = frames_of(packer, [] {});
        // Each window that reaches past the stream's end is a batch of its own.
        const int at_the_end = window_lengths == 1 ? 3 : 12;
        EXPECT_LE(kfft_test_launches(), launches_per_trip * window_lengths * (1 + at_the_end));
        expect_the_cpus(found, options, 1e-6F);
    }
}

TEST_F(AudioBatches, FramesThatWaitSurviveAChangeOfBackend) {
    const option_set levels{{"unit", "db"}, {"channel-mode", "average"}};
    audio_packer packer(on("software", levels), stereo);
    int count = 0;
    const std::vector<float> found = frames_of(packer, [&] {
        if (++count % 70 == 0) {
            EXPECT_TRUE(packer.adapt(on(count % 140 == 0 ? "software" : "opencl", levels), stereo));
        }
    });
    expect_the_cpus(found, levels, 0.01F);
}

TEST_F(AudioBatches, EnergyStaysWithItsOwnFrame) {
    const option_set options{{"energy", "raw"}};
    audio_packer packer(on("opencl", options), stereo);
    expect_the_cpus(frames_of(packer, [] {}), options, 1e-6F);
}

TEST_F(AudioBatches, TheInverseTakesManyFramesInOneTripAndGivesTheSoundBack) {
    const option_set options{{"unit", "complex"}};
    audio_packer packer(on("software", options), stereo);
    const std::vector<float> frames = frames_of(packer, [] {});
    for (const char* backend : {"software", "opencl"}) {
        audio_inverse inverse(on(backend, options), stereo.rate, 2);
        std::vector<float> sound(sound_.size() + 100);
        // The first round also tries the plans.
        for (int round = 0; round < 2; ++round) {
            kfft_test_set_fault("");
            inverse.reset();
            inverse.set_length(length);
            inverse.add(frames);
            EXPECT_EQ(inverse.frame_count(), frames.size() / inverse.frame_size());
            EXPECT_THROW(inverse.add(frames), settings_error);
            inverse.finish();
            std::size_t done = 0;
            while (const std::size_t count = inverse.read(std::span(sound).subspan(2 * done, 90)))
                done += count;
            ASSERT_EQ(done, length);
        }
        // 1002 rows go as 512, 256, 128, 64, 32, 8 and 2.
        EXPECT_LE(kfft_test_launches(), 7);
        for (std::size_t i = 0; i < sound_.size(); ++i)
            ASSERT_NEAR(sound[i], sound_[i], 1e-6) << backend << ", value " << i;
    }
}

TEST_F(AudioBatches, ADriverThatGivesWrongBinsIsRefused) {
    kfft_test_set_fault("wrong-results");
    EXPECT_THROW(audio_packer(on("opencl", {}), stereo), backend_error);
}

}  // namespace
}  // namespace kfft
