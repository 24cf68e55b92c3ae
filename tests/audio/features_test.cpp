// The conventions of models' front ends, against their definitions.
#include "signals.hpp"

#include "audio/held_packet.hpp"
#include "audio/numbers_plan.hpp"
#include "audio/steps/band_sums.hpp"
#include "audio/stft/window_stream.hpp"
#include "options/limits.hpp"
#include "support/refusal.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

namespace kfft::checks {
namespace {

floats as_clip(const option_set& options, const floats& sound, const audio_format& format = {16000}) {
    audio_clip_analyser analyser(options, format);
    const std::size_t length = sound.size() / format.channels;
    floats values(analyser.layout().frame_count(length) * analyser.layout().frame_size());
    const void* plane = sound.data();
    EXPECT_TRUE(analyser.analyse({{&plane, 1}, 0, length}, values));
    return values;
}

struct framing_case {
    std::string rule;
    std::string padding;
    long fft_size;
    long window_size;
    long hop_size;

    /// Where the first window starts, and how many there are, as each tool has it.
    [[nodiscard]] std::pair<long, long> start_and_count(long length) const {
        const auto fitting = [&](long room, long size) { return room < size ? 0 : (room - size) / hop_size + 1; };
        const long offset = (fft_size - window_size) / 2;
        if (padding == "none")
            return rule == "kaldi" ? std::pair{0L, fitting(length, window_size)}
                                   : std::pair{offset, fitting(length, fft_size)};
        if (rule == "kaldi")
            return {hop_size / 2 - window_size / 2, (length + hop_size / 2) / hop_size};
        const long added = rule == "hifigan" ? (fft_size - hop_size) >> 1 : fft_size / 2;
        return {offset - added, fitting(length + 2 * added, fft_size)};
    }

    /// Sample i is i + 1.
    [[nodiscard]] float sample_at(long i, long length) const {
        if (padding == "symmetric")
            while (i < 0 || i >= length)
                i = i < 0 ? -i - 1 : 2 * length - 1 - i;
        else if (padding == "reflect" && (i < 0 || i >= length))
            i = i < 0 ? -i : 2 * length - 2 - i;
        return i >= 0 && i < length ? static_cast<float>(i + 1) : 0;
    }
};

TEST(Framing, EqualsEachToolsRuleHoweverTheStreamIsCut) {
    std::mt19937 random(3);
    const auto up_to = [&](long most) { return static_cast<long>(1 + random() % most); };
    for (int trial = 0; trial < 2400; ++trial) {
        const bool is_long = trial % 25 == 0;
        framing_case each{option_info("framing").choices()[1 + trial % 3], option_info("padding").choices()[trial % 4],
                          1 + up_to(is_long ? 6000 : 12), 0, is_long ? 300 + up_to(9000) : up_to(15)};
        each.window_size = up_to(each.fft_size);
        const auto part = detail::framing_part::of({{"framing", each.rule},
                                                    {"padding", each.padding},
                                                    {"fft-size", each.fft_size},
                                                    {"window-size", each.window_size},
                                                    {"hop-size", each.hop_size}});
        const long length = up_to(is_long ? 20000 : 30);
        floats sound(length);
        std::iota(sound.begin(), sound.end(), 1.0F);

        detail::window_stream stream({}, part, {});
        floats found;
        const auto collect = [&] {
            for (detail::window_batch batch; (batch = stream.take(up_to(5))).count != 0;)
                for (std::size_t index = 0; index < batch.count; ++index)
                    found.insert(found.end(), batch.at(index, 0), batch.at(index, 0) + each.window_size);
        };
        push_all(stream, sound, collect, 1, up_to(length));
        stream.finish();
        collect();

        const auto [start, count] = each.start_and_count(length);
        floats expected;
        for (long frame = 0; frame < count; ++frame)
            for (long i = 0; i < each.window_size; ++i)
                expected.push_back(each.sample_at(start + frame * each.hop_size + i, length));
        ASSERT_TRUE(found == expected) << "trial " << trial;
        ASSERT_EQ(stream.layout().count(length), static_cast<std::uint64_t>(count)) << "trial " << trial;
    }
}

TEST(BandSums, EqualPlainSumsForBandsOfAnyWidthInAnyCountOfRows) {
    std::mt19937 random(5);
    for (unsigned trial = 0; trial < 300; ++trial) {
        const std::size_t bins = 2 + random() % 300;
        const std::size_t widest = std::min<std::size_t>(bins, 1 + trial % 40);
        std::vector<detail::band> bands(1 + random() % 70);
        for (std::size_t index = 0; index < bands.size(); ++index) {
            bands[index].weights.resize(random() % (widest + 1));
            std::generate(bands[index].weights.begin(), bands[index].weights.end(), [&] { return 1 + random() % 9; });
            bands[index].first_bin = (bins - bands[index].weights.size()) * (index + 1) / bands.size();
        }
        const detail::band_sums sums(bands, bins);
        const std::size_t count = 1 + trial % 9;
        // Small whole numbers add up exactly in any order.
        floats rows(count * sums.row_size());
        std::generate(rows.begin(), rows.end(), [&] { return random() % 100; });
        floats expected;
        for (std::size_t row = 0; row < count; ++row)
            for (const detail::band& each : bands)
                expected.push_back(
                    static_cast<float>(std::inner_product(each.weights.begin(), each.weights.end(),
                                                          rows.data() + row * sums.row_size() + each.first_bin, 0.0)));
        floats found(expected.size());
        sums.apply(rows.data(), count, found.data());
        ASSERT_TRUE(found == expected) << "trial " << trial;
    }
}

TEST(ModelFeatures, ABandWithNoBinStaysAtTheFloorBesideTheHighestBin) {
    const floats levels = analyse({{"preset", "kaldi"},
                                   {"input-rate", 0},
                                   {"fft-size", 20},
                                   {"window-size", 0},
                                   {"bands", 47},
                                   {"min-freq", 0},
                                   {"unit", "power"}},
                                  noise(20), {8000});
    EXPECT_EQ(levels.at(46), 0);
}

TEST(ModelFeatures, BlocksThreadsAndWholeClipsChangeNoByte) {
    const floats sound = noise(2 * 200001);
    for (option_set options : {option_set{{"preset", "nemo"}}, option_set{{"preset", "mfcc"}},
                               option_set{{"preset", "sherpa"}}, option_set{{"preset", "hifigan"}, {"input-rate", 0}},
                               option_set{{"preset", "kaldi-mfcc"}, {"energy", "raw"}, {"channel-mode", "separate"}},
                               option_set{{"preset", "mfcc"},
                                          {"energy", "windowed"},
                                          {"channel-mode", "average"},
                                          {"band-norm", "mean"},
                                          {"window-size", 1001},
                                          {"padding", "none"}}}) {
        SCOPED_TRACE(options.text("preset"));
        options.set("frames-per-buffer", 2000).set("n-threads", 2);
        const floats whole = pack(options, sound, {16000, 2}).values;
        EXPECT_TRUE(pack(options, sound, {16000, 2}, packing::trimmed, 13).values == whole);
        EXPECT_TRUE(as_clip(options, sound, {16000, 2}) == whole);
    }
}

TEST(ModelFeatures, PreEmphasisOverTheStreamEqualsFilteringFirst) {
    const floats sound = noise(9000);
    floats filtered = sound;
    for (std::size_t i = 1; i < sound.size(); ++i)
        filtered[i] -= 0.5F * sound[i - 1];
    const option_set plain{{"fft-size", 64}, {"padding", "reflect"}};
    EXPECT_TRUE(analyse(option_set(plain).set("pre-emphasis", 0.5).set("pre-emphasis-span", "stream"), sound, {}, 7) ==
                analyse(plain, filtered));
}

TEST(ModelFeatures, OneChannelEqualsThatChannelAlone) {
    const floats sound = noise(3 * 2000);
    floats second;
    for (std::size_t i = 1; i < sound.size(); i += 3)
        second.push_back(sound[i]);
    for (const char* mode : option_info("channel-mode").choices())
        EXPECT_TRUE(analyse({{"input-channel", 2}, {"channel-mode", mode}}, sound, {48000, 3}) == analyse({}, second));
}

TEST(ModelFeatures, AWhisperTensorIsThatOfTheSamplesPaddedWithZeros) {
    const option_set options{{"preset", "whisper"}, {"frames-per-buffer", 10}};
    for (const std::size_t length : {1, 8, 160, 1399, 1401, 1599, 1600, 1601, 1640, 3200, 3333}) {
        floats sound = noise(length);
        const packed tensors = pack(options, sound, {16000}, packing::filled);
        EXPECT_EQ(tensors.frames, length / 160);
        sound.resize((length + 1599) / 1600 * 1600);
        EXPECT_TRUE(tensors.values == pack(options, sound).values) << length;
    }
    EXPECT_EQ(pack(options, {}, {16000}, packing::filled).packets, 0U);
}

TEST(ModelFeatures, AStreamWithNoFrameStillGivesOneConstantTensor) {
    const packed tensors = pack({{"preset", "ast"}}, noise(8), {16000}, packing::filled);
    EXPECT_TRUE(tensors.values == floats(1024 * 128, 0.4670323625F));
    EXPECT_EQ(pack({{"preset", "ast"}}, noise(8)).packets, 0U);
}

TEST(ModelFeatures, NoKindOfFillEntersTheStatistics) {
    const floats sound = noise(16000);
    option_set options{{"preset", "nemo"}, {"frames-per-buffer", 150}, {"padding", "none"}};
    const floats plain = pack(options, sound).values;
    for (const char* fill : option_info("tensor-fill").choices()) {
        const floats tensor = pack(options.set("tensor-fill", fill), sound, {16000}, packing::filled).values;
        ASSERT_EQ(tensor.size(), 150U * 80);
        EXPECT_TRUE(std::equal(plain.begin(), plain.end(), tensor.begin())) << fill;
        EXPECT_EQ(tensor.back() == 0, options.text("tensor-fill") == "constant");
    }
}

TEST(ModelFeatures, SilenceFillsATensorOfCepstraAsSilentSamplesWould) {
    for (const char* preset : {"mfcc", "kaldi-mfcc"}) {
        option_set options{{"preset", preset}, {"frames-per-buffer", 100}, {"energy", "raw"}};
        floats sound = noise(4000);
        sound.resize(8000);
        const floats silent = pack(options, sound, {16000}, packing::filled).values;
        EXPECT_TRUE(silent == pack(options.set("tensor-fill", "samples"), sound, {16000}, packing::filled).values);
    }
}

TEST(ModelFeatures, NemoAndMfccHoldTwentyMinutes) {
    for (const auto& [preset, rate] : {std::pair{"nemo", 16000U}, {"mfcc", 16000U}, {"mfcc", 192000U}}) {
        const audio_layout layout({{"preset", preset}}, {rate});
        EXPECT_GE(layout.options().number("frames-per-buffer"), layout.frame_count(std::uint64_t{1200} * rate));
    }
}

floats quiet_then_loud(std::size_t quiet) {
    floats sound = noise(quiet + 500);
    std::transform(sound.begin(), sound.end() - 500, sound.begin(), [](float sample) { return sample * 1e-5F; });
    return sound;
}

TEST(ModelFeatures, NemoAndMfccSpanAllTheirPacketsUnlessTheirSizeIsSet) {
    const option_set tiny{{"fft-size", 4}, {"window-size", 0}, {"hop-size", 1}, {"bands", 2}, {"cepstra", 1}};
    for (const char* preset : {"nemo", "mfcc"}) {
        option_set options = option_set(tiny).set("preset", preset).set("input-gain", 1000);
        const double frames = options.number("frames-per-buffer");
        const floats sound = quiet_then_loud(static_cast<std::size_t>(frames) + 100);
        const packed whole = pack(options, sound);
        EXPECT_EQ(whole.packets, 2U);
        EXPECT_TRUE(whole.warnings.empty());
        EXPECT_TRUE(whole.values == as_clip(options, sound));
        EXPECT_NE(pack(options.set("frames-per-buffer", frames), sound).values[9], whole.values[9]);
    }
}

TEST(ModelFeatures, AClipThatOutgrowsTheLimitOfMemoryIsAnError) {
    detail::numbers_plan plan({{"preset", "nemo"}}, {16000});
    // This leaves room for ten seconds.
    plan.chain.layout.memory = limits::memory - 1000 * 80 * sizeof(float);
    detail::audio_chain chain(plan.chain, {});
    detail::held_packet clip(chain, SIZE_MAX);
    const auto push = [&](std::size_t length) {
        push_all(chain, floats(length), [&] { clip.gather(SIZE_MAX, SIZE_MAX); });
    };
    push(160000);
    EXPECT_THROW(push(1600), error);
    chain.reset();
    clip.reset();
    push(160000);
}

TEST(ModelFeatures, BandNormSpansTheClipWhereNothingGivesASize) {
    const option_set options{{"preset", "kaldi"}, {"band-norm", "mean"}};
    const floats sound = noise(4000);
    EXPECT_TRUE(pack(options, sound).values == as_clip(options, sound));
}

TEST(ModelFeatures, TheTensorOfAWholeClipIsFilledAsAnyOther) {
    const floats sound = quiet_then_loud(2000);
    for (const char* fill : option_info("tensor-fill").choices()) {
        option_set options{{"preset", "nemo"}, {"fft-size", 4},    {"window-size", 0},   {"hop-size", 2},
                           {"bands", 2},       {"peak-clamp", 10}, {"tensor-fill", fill}};
        const floats whole = pack(options, sound, {16000}, packing::filled).values;
        EXPECT_TRUE(whole == pack(options.set("frames-per-buffer", 131072), sound, {16000}, packing::filled).values);
    }
}

TEST(ModelFeatures, ALongClipWaitsInAFileAndChangesNoByte) {
    const option_set options{
        {"fft-size", 512}, {"hop-size", 1}, {"peak-clamp", 60}, {"energy", "raw"}, {"band-norm", "mean"}};
    const floats sound = quiet_then_loud(24000);
    const auto through = [&](audio_packer& packer) {
        floats values = pack(packer, sound).values;
        packer.reset();
        return values;
    };
    const floats expected = as_clip(options, sound);
    audio_packer packer = audio_packer::for_long_clip(options, {16000}, testing::TempDir());
    EXPECT_TRUE(through(packer) == expected);
    EXPECT_TRUE(through(packer) == expected);
    packer = audio_packer::for_long_clip(options, {16000}, testing::TempDir() + "/absent");
    EXPECT_THROW(through(packer), error);
}

TEST(ModelFeatures, EachSeparateChannelEqualsItsOwnMonoResult) {
    constexpr unsigned channels = 8;
    floats sound = noise(channels * 3000);
    for (std::size_t i = 0; i < sound.size(); ++i)
        sound[i] *= std::pow(0.2F, float(i % channels)) * (i < sound.size() / 2 ? 1e-4F : 1);
    for (option_set options : {option_set{{"preset", "whisper"}}, option_set{{"preset", "mfcc"}},
                               option_set{{"preset", "mfcc"}, {"frames-per-buffer", 50}}}) {
        const floats all = pack(options.set("channel-mode", "separate"), sound, {16000, channels}).values;
        EXPECT_TRUE(all == as_clip(options, sound, {16000, channels}));
        const std::size_t row = audio_layout(options, {16000}).frame_size();
        for (unsigned channel = 0; channel < channels; ++channel) {
            const floats alone = pack(options.set("input-channel", channel + 1), sound, {16000, channels}).values;
            ASSERT_EQ(alone.size() * channels, all.size());
            for (std::size_t i = 0; i < alone.size(); ++i)
                ASSERT_EQ(alone[i], all[(i / row * channels + channel) * row + i % row]) << "channel " << channel;
        }
    }
}

TEST(ModelFeatures, AFrameAloneOrSilenceNormalizesToZero) {
    EXPECT_TRUE(pack({{"preset", "nemo"}}, noise(160)).values == floats(80));
    EXPECT_TRUE(pack({{"preset", "nemo"}}, floats(1600)).values == floats(800));
}

TEST(ModelFeatures, UnitsOfMagnitudesAgreeWithThoseOfPower) {
    const floats sound = noise(500);
    for (const char* unit : {"db", "magnitude", "power"}) {
        const option_set options{{"fft-size", 64}, {"unit", unit}, {"peak-clamp", 20}, {"frames-per-buffer", 50}};
        const floats of_power = pack(options, sound).values;
        const floats of_magnitudes = pack(option_set(options).set("band-sum", "magnitude"), sound).values;
        ASSERT_EQ(of_power.size(), of_magnitudes.size());
        for (std::size_t i = 0; i < of_power.size(); ++i)
            ASSERT_NEAR(of_magnitudes[i], of_power[i], 1e-5 * std::abs(of_power[i])) << unit;
    }
}

TEST(ModelFeatures, WhatCannotWorkIsRefusedByName) {
    for (const auto& each : std::vector<std::pair<option_set, std::string>>{
             {{{"input-channel", 2}}, "input-channel (2)"},
             {{{"preset", "kaldi-mfcc"}, {"cepstra", 24}}, "lower cepstra"},
             {{{"freq-scale", "mel"}, {"band-sum", "magnitude"}}, "normalization=none"},
             {{{"fft-size", 131072}, {"cepstra", 65536}}, "cepstra (65536)"},
             {{{"preset", "nemo"}}, "audio_packer"},
             {{{"preset", "mfcc"}}, "audio_packer"}})
        expect_refusal(each.second, [&] { const audio_analyser analyser(each.first, {16000}); });
    EXPECT_NO_THROW(audio_analyser({{"preset", "kaldi-mfcc"}}, {16000}));
    EXPECT_THROW(audio_inverse({{"framing", "hifigan"}}, 16000, 1), error);
}

}  // namespace
}  // namespace kfft::checks
