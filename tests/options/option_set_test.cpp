#include "support/refusal.hpp"

#include <kfft/kfft.hpp>

#include <cmath>
#include <set>

namespace kfft {
namespace {

TEST(OptionSet, EveryValueSurvivesBeingWrittenAsText) {
    for (const option_info& info : option_info::all()) {
        option_set options;
        std::vector<std::string> texts{options.text(info.name())};
        for (const char* choice : info.choices())
            texts.emplace_back(choice);
        if (info.type() == option_type::count || info.type() == option_type::number)
            for (const double end : {info.lowest(), info.highest()})
                texts.push_back(options.set(info.name(), end).text(info.name()));
        for (const std::string& text : texts)
            EXPECT_EQ(options.set(info.name(), text).text(info.name()), text) << info.name();
    }
}

TEST(OptionSet, RefusesWhatLiesOutsideEachRangeAndChangesNothing) {
    for (const option_info& info : option_info::all()) {
        if (info.type() == option_type::text)
            continue;
        option_set options;
        for (const double value : {std::nextafter(info.lowest(), -HUGE_VAL), 2 * info.highest() + 1, double(NAN)})
            EXPECT_TRUE(refusal_of([&] { options.set(info.name(), value); }).starts_with(info.name())) << info.name();
        for (const char* text : {"", "1,5", "12 ", "nan", "much"})
            EXPECT_TRUE(refusal_of([&] { options.set(info.name(), text); }).starts_with(info.name())) << info.name();
        EXPECT_TRUE(options == option_set()) << info.name();
    }
}

TEST(OptionSet, ErrorsNameTheWayOut) {
    EXPECT_EQ(refusal_of([] {
                  option_set{{"fftsize", 1}};
              }),
              "there is no option \"fftsize\"; the nearest is fft-size");
    EXPECT_EQ(refusal_of([] { option_set{{"mel-norm", "slaney"}}; }), "mel-norm (slaney) must be one of none, area");
    EXPECT_EQ(refusal_of([] { option_set{{"bands", 1.5}}; }), "bands (1.5) must be a whole number");
}

TEST(OptionSet, WhatIsSetWinsOverThePresetInAnyOrder) {
    const option_set first{{"bands", 0}, {"preset", "kaldi"}};
    option_set second{{"preset", "kaldi"}, {"bands", "0"}};
    EXPECT_TRUE(first == second);
    EXPECT_EQ(first.number("bands"), 0);
    EXPECT_EQ(first.number("fft_size"), 512);
    EXPECT_TRUE(first.is_set("bands"));
    EXPECT_FALSE(first.is_set("fft-size"));
    EXPECT_EQ(second.unset("bands").number("bands"), 80);
    EXPECT_EQ(first.number("bands"), 0);
}

TEST(OptionSet, NamesAndTitlesAreDistinct) {
    std::set<std::string> words;
    for (const option_info& info : option_info::all()) {
        EXPECT_TRUE(words.insert(info.name()).second) << info.name();
        EXPECT_TRUE(words.insert(info.title()).second) << info.title();
    }
}

/// An enumeration and its row must list the same choices, so the last of each is enough to compare.
TEST(OptionSet, EachEnumerationEndsWithItsLastChoice) {
    const option_set::entry last[] = {{opt::window, window_shape::povey},
                                      {opt::detrend, detrend::mean},
                                      {opt::normalization, normalization::none},
                                      {opt::unit, unit::complex},
                                      {opt::channel_mode, channel_mode::downmix},
                                      {opt::transform, transform_kind::cqt},
                                      {opt::freq_scale, freq_scale::chroma},
                                      {opt::mel_style, mel_style::kaldi},
                                      {opt::weighting, weighting_curve::c},
                                      {opt::padding, padding::symmetric},
                                      {opt::framing, frame_rule::hifigan},
                                      {opt::resampler, resampler_style::torchaudio},
                                      {opt::pre_emphasis_span, emphasis_span::stream},
                                      {opt::mel_norm, mel_norm::area},
                                      {opt::band_sum, band_sum::magnitude},
                                      {opt::log_kind, log_kind::ln},
                                      {opt::log_guard, log_guard::add},
                                      {opt::energy, energy_kind::windowed},
                                      {opt::cepstral_style, cepstral_style::librosa},
                                      {opt::band_norm, band_norm::mean_std},
                                      {opt::tensor_fill, tensor_fill::constant},
                                      {opt::view, view_kind::transfer},
                                      {opt::figures, figure_set::transfer},
                                      {opt::time_axis, time_labels::time},
                                      {opt::colormap, colormap::gray},
                                      {opt::theme, theme_kind::light},
                                      {opt::backend, backend_kind::cuda}};
    for (const option_set::entry& each : last)
        EXPECT_EQ(each.text, option_info(each.name).choices().back()) << each.name;
}

TEST(OptionSet, AKeyAndANameReachTheSameValue) {
    option_set options{{opt::unit, unit::power}, {opt::fft_size, 512}, {"window", "blackman-harris"}};
    EXPECT_EQ(options.text("unit"), "power");
    EXPECT_EQ(options[opt::window], window_shape::blackman_harris);
    options.suggest(opt::fft_size, 64).suggest(opt::hop_size, 32).set(opt::preset, "nemo");
    EXPECT_EQ(options[opt::fft_size], 512U);
    EXPECT_EQ(options[opt::hop_size], 32U);
    EXPECT_EQ(options[opt::band_norm], band_norm::mean_std);
    EXPECT_EQ(options[opt::preset], "nemo");
}

TEST(OptionSet, RefusesNumbersThatNameNoChoice) {
    for (const int number : {-1, 99}) {
        EXPECT_THROW(option_set().set(opt::window, window_shape(number)), error);
        EXPECT_THROW(option_set({{opt::unit, unit(number)}}), error);
        EXPECT_THROW(audio_analyser({}, {.sample = {sample_encoding(number)}}), error);
    }
}

TEST(AudioLayout, ResolvingAgainChangesNothing) {
    for (const char* scale : option_info("freq-scale").choices()) {
        const audio_layout once({{"freq-scale", scale}}, {});
        const audio_layout twice(once.options(), {});
        EXPECT_TRUE(twice.options() == once.options()) << scale;
    }
    EXPECT_EQ(audio_layout({{"freq-scale", "note"}}, {}).options().number("bands"), 88);
}

}  // namespace
}  // namespace kfft
