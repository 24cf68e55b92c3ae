#include "options/facade.hpp"

#include <kfft/kfft.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <set>

namespace kfft {
namespace {

template <class Work>
std::string refusal_of(Work work) {
    try {
        work();
    } catch (const error& failure) {
        return failure.what();
    }
    return "accepted";
}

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

TEST(Facade, HasTheDefaultsOfTheTable) {
    EXPECT_TRUE(option_set(analysis_settings{}) == option_set());
    EXPECT_TRUE(detail::facade_of({}) == analysis_settings{});
}

TEST(Facade, RefusesNumbersThatNameNoChoice) {
    for (const int number : {-1, 99}) {
        for (const analysis_settings& settings :
             std::vector<analysis_settings>{{.window = window_shape(number)},
                                            {.padding = padding(number)},
                                            {.channel_mode = channel_mode(number)},
                                            {.detrend = detrend(number)},
                                            {.normalization = normalization(number)},
                                            {.unit = unit(number)},
                                            {.freq_scale = freq_scale(number)},
                                            {.backend = backend_kind(number)},
                                            {.mel_style = mel_style(number)},
                                            {.mel_norm = mel_norm(number)},
                                            {.log_kind = log_kind(number)}})
            EXPECT_THROW(audio_analyser(settings, {}), error);
        EXPECT_THROW(audio_analyser({}, {.sample = {sample_encoding(number)}}), error);
        EXPECT_THROW(static_cast<void>(settings_of(preset(number))), error);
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
