#include "audio/samples/channel_resampler.hpp"
#include "audio/signals.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace kfft::checks {
namespace {

using enum resampler_style;
using rate_pair = std::pair<unsigned, unsigned>;

constexpr resampler_style styles[] = {soxr, ffmpeg, torchaudio};
constexpr const char* style_names[] = {"soxr", "ffmpeg", "torchaudio"};

/// By its series, since std::cyl_bessel_i would take most of the tests' time.
double i0(double x) {
    double sum = 1;
    for (int k = 26; k > 0; --k)
        sum = 1 + sum * x * x / (4 * k * k);
    return sum;
}

/// One value, straight from the definition, in seconds and hertz.
class exact_resampler {
public:
    exact_resampler(resampler_style style, rate_pair rates) : style_(style), rate_(rates.first), new_(rates.second) {
        const double low = std::min(rate_, new_);
        width_ = style == soxr ? 0.956872 * low : style == ffmpeg ? std::min(0.97 * new_, rate_) : 0.99 * low;
        reach_ = style == soxr     ? 96.83 * rate_ / low
                 : style == ffmpeg ? std::ceil(std::ceil(32 * rate_ / width_) / 2)
                                   : 6 * rate_ / width_;
        if (style == ffmpeg)
            gain_ = 1 / filtered(0, [](long) { return 1.0; });
    }

    [[nodiscard]] double value(const floats& samples, std::size_t index) const {
        const auto length = std::ssize(samples);
        return gain_ * filtered(double(index) * rate_ / new_, [&](long at) {
                   if (style_ != ffmpeg)
                       return at >= 0 && at < length ? samples[at] : 0.0F;
                   at = at >= length ? 2 * length - 1 - at : at;
                   while (length > 1 && (at < 0 || at >= length))
                       at = at < 0 ? -at : 2 * (length - 1) - at;
                   return samples[length > 1 ? at : 0];
               });
    }

private:
    template <class Sample>
    [[nodiscard]] double filtered(double place, Sample sample) const {
        double sum = 0;
        for (long at = std::lround(std::floor(place - reach_)) + 1; double(at) <= place + reach_; ++at) {
            const double u = (double(at) - place) / reach_;
            const double root = std::sqrt(std::max(1 - u * u, 0.0));
            const double shape = style_ == torchaudio ? std::pow(std::cos(std::numbers::pi * u / 2), 2)
                                 : style_ == ffmpeg   ? i0(9 * root)
                                                      : i0(13.04 * root) / top_;
            const double angle = std::numbers::pi * width_ * (double(at) - place) / rate_;
            sum += sample(at) * shape * (angle == 0 ? 1 : std::sin(angle) / angle) * width_ / rate_;
        }
        return sum;
    }

    resampler_style style_;
    double rate_;
    double new_;
    double width_;
    /// In samples.
    double reach_;
    double gain_ = 1;
    double top_ = i0(13.04);
};

floats resampled(const floats& samples, resampler_style style, rate_pair rates, std::size_t longest_piece = 5000,
                 backend_kind kind = backend_kind::automatic) {
    detail::channel_resampler resampler({style, rates.first, rates.second}, detail::cpu::find_instruction_set(kind));
    std::mt19937 random(longest_piece);
    floats all;
    const auto keep = [&](std::span<const float> values) { all.insert(all.end(), values.begin(), values.end()); };
    for (std::size_t done = 0; done < samples.size();) {
        const std::size_t count = std::min(samples.size() - done, random() % longest_piece + 1);
        std::copy_n(&samples[done], count, resampler.extend(count));
        keep(resampler.take());
        done += count;
    }
    keep(resampler.finish());
    return all;
}

/// At both ends and at places between them, against the level of the result.
double worst_error_in_db(const floats& samples, const floats& values, const exact_resampler& exact) {
    double worst = 1e-30;
    double power = 0;
    for (std::size_t index = 0; index < values.size(); ++index) {
        power += values[index] * values[index] / double(values.size());
        if (index < 12 || index + 12 >= values.size() || index % (values.size() / 40 + 1) == 0)
            worst = std::max(worst, std::abs(values[index] - exact.value(samples, index)));
    }
    return 20 * std::log10(worst) - 10 * std::log10(power);
}

constexpr rate_pair pairs[] = {{44100, 16000}, {48000, 16000}, {35467, 16000}, {48000, 22050}, {8000, 16000},
                               {16000, 44101}, {44100, 44099}, {384000, 8000}, {48000, 200},   {100, 25600}};

TEST(Resampler, EachStyleIsWithin90DecibelsOfItsDefinitionEndsIncluded) {
    for (const resampler_style style : styles)
        for (const rate_pair& rates : pairs) {
            const floats samples = noise(rates.first < 1000 ? 1200 : 12345);
            const floats values = resampled(samples, style, rates);
            ASSERT_EQ(values.size(), (samples.size() * rates.second + rates.first - 1) / rates.first);
            EXPECT_LT(worst_error_in_db(samples, values, {style, rates}), -90)
                << style_names[int(style)] << " from " << rates.first << " to " << rates.second;
        }
}

TEST(Resampler, EveryInstructionSetAgrees) {
    const floats samples = noise(9000);
    for (const backend_kind kind :
         {backend_kind::software, backend_kind::avx2, backend_kind::avx512, backend_kind::neon})
        for (const rate_pair& rates : {pairs[0], pairs[2], pairs[3]})
            try {
                const floats values = resampled(samples, ffmpeg, rates, 700, kind);
                EXPECT_LT(worst_error_in_db(samples, values, {ffmpeg, rates}), -90) << name_of(kind);
            } catch (const backend_error&) {
                break;
            }
}

TEST(Resampler, AStreamMayBeShorterThanTheFilter) {
    for (const resampler_style style : styles)
        for (const std::size_t length : {1, 2, 3, 20, 46, 47, 48, 93})
            for (const rate_pair& rates : {pairs[0], pairs[5]}) {
                const floats samples = noise(length, 3);
                EXPECT_LT(worst_error_in_db(samples, resampled(samples, style, rates, 7), {style, rates}), -90)
                    << style_names[int(style)] << ", " << length << " samples at " << rates.first;
            }
}

TEST(Resampler, HowTheSamplesAreCutChangesNoByte) {
    for (const resampler_style style : styles)
        for (const rate_pair& rates : pairs) {
            const floats samples = noise(rates.first < 1000 ? 1000 : 20000);
            const floats whole = resampled(samples, style, rates, 1 << 20);
            for (const std::size_t piece : {2, 100, 3000})
                EXPECT_TRUE(resampled(samples, style, rates, piece) == whole)
                    << style_names[int(style)] << " from " << rates.first << " in pieces of " << piece;
        }
}

TEST(Resampler, StreamsAndClipsEqualTheAnalysisOfTheResampledSound) {
    const floats sound = noise(50001);
    const void* plane = sound.data();
    for (const auto& [preset, style] : {std::pair{"whisper", ffmpeg}, {"nemo", soxr}, {"kaldi-mfcc", torchaudio}}) {
        const option_set options{{"preset", preset}, {"energy", style == torchaudio ? "raw" : "none"}};
        const floats expected = pack(options, resampled(sound, style, pairs[0])).values;
        EXPECT_TRUE(pack(options, sound, {44100}, packing::trimmed, 333).values == expected) << preset;

        audio_clip_analyser clips(options, {44100});
        EXPECT_EQ(clips.layout().rate(), 16000U);
        floats values(clips.layout().frame_count(sound.size()) * clips.layout().frame_size());
        for (int call = 0; call < 2; ++call) {
            ASSERT_TRUE(clips.analyse({{&plane, 1}, 0, sound.size()}, values));
            EXPECT_TRUE(values == expected) << preset;
        }
    }
}

TEST(Resampler, NoPacketWaitsLongerThanTheLatencySays) {
    for (const char* style : style_names) {
        audio_packer packer({{"input-rate", 16000}, {"resampler", style}, {"fft-size", 400}}, {44100});
        floats packet(packer.packet_size());
        double longest = 0;
        for (std::size_t pushed = 0; pushed < 12000;) {
            pushed += packer.push({.length = 1});
            while (packer.next(packet))
                longest = std::max(longest, double(pushed) * 16000 / 44100 -
                                                double(packer.layout().centre_of(packer.first_frame())));
        }
        EXPECT_LE(longest, double(packer.latency())) << style;
        EXPECT_GE(longest, double(packer.latency()) - 3) << style;
    }
}

TEST(Resampler, SamplesAreTakenWhileNoFrameIsDue) {
    audio_packer packer({{"input-rate", 16000}, {"fft-size", 1 << 17}, {"padding", "none"}}, {});
    while (!packer.has_frames())
        ASSERT_NE(packer.push({.length = 10000}), 0U);
}

TEST(Resampler, AMeterKeepsItsLevelAndItsTimes) {
    audio_meter meter({{"input-rate", 8000}, {"interval", 250e6}, {"freq-scale", "octave"}}, {44100});
    std::vector<double> ends;
    const auto collect = [&] {
        while (meter.next()) {
            ends.push_back(double(meter.end()) / meter.rate());
            EXPECT_NEAR(meter.level(), -6.02, 0.05);
            EXPECT_NEAR(meter.peak_frequency(), 1000, 1);
        }
    };
    push_all(meter, cosine(1000, 44100, 0.5, 44100), collect);
    meter.finish();
    collect();
    EXPECT_EQ(ends, (std::vector{0.25, 0.5, 0.75, 1.0}));
}

TEST(Resampler, FfmpegsDownmixWeightsChannelsByTheirPositions) {
    const auto shares = [](const char* style, const audio_format& format) {
        const option_set options{
            {"resampler", style}, {"channel-mode", "downmix"}, {"fft-size", 2},           {"window-size", 1},
            {"hop-size", 1},      {"unit", "magnitude"},       {"normalization", "none"}, {"padding", "none"},
            {"max-freq", 1}};
        floats one_each(std::size_t{format.channels} * format.channels);
        for (std::size_t channel = 0; channel < format.channels; ++channel)
            one_each[channel * (format.channels + 1)] = 1;
        return analyse(options, one_each, format);
    };
    const auto expect_near = [](const floats& found, const floats& expected) {
        ASSERT_EQ(found.size(), expected.size());
        for (std::size_t channel = 0; channel < found.size(); ++channel)
            EXPECT_NEAR(found[channel], expected[channel], 1e-4) << "channel " << channel << " of " << found.size();
    };
    expect_near(shares("ffmpeg", {48000, 6}), {0.2071F, 0.2071F, 0.2929F, 0, 0.1464F, 0.1464F});
    expect_near(shares("ffmpeg", {48000, 4, {}, 0x33}), {0.2929F, 0.2929F, 0.2071F, 0.2071F});
    expect_near(shares("ffmpeg", {48000, 10}), floats(10, 0.1F));
    expect_near(shares("soxr", {48000, 4, {}, 0x33}), floats(4, 0.25F));
}

TEST(Resampler, SamplesThatAreNotFiniteCountAsSilence) {
    floats sound = noise(9000);
    sound[4000] = 0;
    const floats expected = analyse({{"input-rate", 16000}}, sound);
    sound[4000] = NAN;
    EXPECT_TRUE(analyse({{"input-rate", 16000}}, sound) == expected);
    audio_analyser analyser({{"input-rate", 16000}}, {});
    push_all(analyser, sound, [] {});
    EXPECT_TRUE(analyser.take_warning());
}

TEST(Resampler, AnExtremeRatioIsRefused) {
    EXPECT_THROW(audio_layout({{"input-rate", 16}}, {8000}), error);
    EXPECT_THROW(audio_layout({{"input-rate", 16000}}, {16}), error);
}

}  // namespace
}  // namespace kfft::checks
