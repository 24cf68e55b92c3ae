// The look of a picture: colours, themes, transparency, the caption, and the keyboard.
#include "pictures.hpp"

#include "render/audio/display_plan.hpp"
#include "render/chart/layout.hpp"
#include "render/chart/text.hpp"

namespace kfft::render::checks {
namespace {

constexpr std::uint32_t white = 0xffffffff;
palette palette_for(const option_set& options) {
    return colour_scale::for_levels(options, {-120, 0}, {}).colours();
}

audio_setup with(const option_set& options, picture_format output = {640, 360}) {
    return {options, {16000}, output};
}

TEST(Colors, RunEvenlyThroughTheirStops) {
    const palette colours = palette_for({{"colors", "#001122, #F80,#ffffff,#000"}});
    EXPECT_EQ(colours[0], 0xff001122U);
    EXPECT_EQ(colours[17], 0xff33291bU);
    EXPECT_EQ(colours[85], 0xffff8800U);
    EXPECT_EQ(colours[170], white);
    EXPECT_EQ(colours[255], 0xff000000U);
    for (const std::uint32_t pixel : palette_for({{"colors", "#123456"}}))
        EXPECT_EQ(pixel, 0xff123456U);
}

TEST(Colors, ThatCannotBeReadAreRefusedByName) {
    for (const char* text :
         {"red", "#12345", "#001122,", ",", "#gggggg", "#-12345", "001122", "#0011223", " ", "#\xff\xfe\xfd"})
        with({{"colors", text}}).expect_refusal("colors has");
}

TEST(LightTheme, GrayRunsFromWhiteToBlack) {
    const palette colours = palette_for({{"colormap", "gray"}, {"theme", "light"}});
    for (std::uint32_t i = 0; i < 256; ++i)
        EXPECT_EQ(colours[i], white - i * 0x010101);
}

TEST(Transparent, BarsAreSolidAndAllElseIsClear) {
    const image picture = picture_of(
        with({{"view", "bars"}, {"legend", false}, {"transparent", true}, {"colors", "#f80"}, {"peak-hold", 0}}),
        noise(8000));
    std::size_t solid = 0;
    std::size_t clear = 0;
    for (const std::uint32_t pixel : picture.pixels) {
        solid += pixel == 0xffff8800;
        clear += pixel != image::unpainted && opacity_of(pixel) == 0;
    }
    EXPECT_EQ(solid + clear, 640U * 360);
    EXPECT_GT(std::min(solid, clear), 640U * 360 / 5);
}

TEST(Transparent, SoftEdgesKeepTheirOwnColour) {
    const image picture = picture_of(
        with({{"view", "line"}, {"legend", false}, {"transparent", true}, {"colors", "#f80"}, {"peak-hold", 0}}),
        noise(8000));
    std::size_t soft = 0;
    for (const std::uint32_t pixel : picture.pixels)
        if (const unsigned opacity = opacity_of(pixel); opacity > 0) {
            ASSERT_EQ(pixel & 0xffffff, 0xff8800U) << "at an opacity of " << opacity;
            soft += opacity < 100;
        }
    EXPECT_GT(soft, 100U);
}

TEST(Transparent, SpectrogramFadesOutTowardItsQuietEnd) {
    const palette colours = palette_for({{"transparent", true}});
    EXPECT_EQ(opacity_of(colours.front()), 0U);
    EXPECT_EQ(colours[128], palette_for({})[128]);
    EXPECT_TRUE(
        std::is_sorted(colours.begin(), colours.end(), [](auto a, auto b) { return opacity_of(a) < opacity_of(b); }));
    for (const char* unit : {"db", "phase"}) {
        const image silence = picture_of(with({{"transparent", true}, {"unit", unit}}), std::vector(8000, 0.0F));
        EXPECT_EQ(opacity_of(silence.at(0, 0)) + opacity_of(silence.at(560, 180)), 0U) << unit;
    }
}

TEST(Transparent, ChangesNothingInAFormatWithoutAlpha) {
    const picture_format opaque{.width = 320, .height = 180, .is_opaque = true};
    for (const char* view : every_view)
        EXPECT_TRUE(picture_of(with({{"view", view}, {"transparent", true}}, opaque), noise(8000)) ==
                    picture_of(with({{"view", view}}, opaque), noise(8000)))
            << view;
}

TEST(EveryLook, PaintsEveryPixelAtAnySize) {
    std::minstd_rand random(5);
    const std::vector<float> samples = noise(6 * 600);
    for (int trial = 0; trial < 120; ++trial) {
        const auto flag = [&] { return random() % 2 == 0; };
        const std::size_t most = trial % 3 == 0 ? 900 : 300;
        auto setup = with({{"view", every_view.at(trial % 5)},
                           {"theme", flag() ? "light" : "dark"},
                           {"transparent", flag()},
                           {"auto-range", flag()},
                           {"caption", flag()},
                           {"freq-scale", std::array{"note", "log", "octave", "chroma"}.at(random() % 4)},
                           {"transform", "stft"},
                           {"min-freq", flag() ? 20 : 2000},
                           {"fft-size", 256},
                           {"channel-mode", flag() ? "separate" : "average"}},
                          {1 + random() % most, 1 + random() % most});
        setup.input.channels = flag() ? 2 : 6;
        EXPECT_TRUE(picture_of(setup, samples).is_fully_painted()) << "trial " << trial;
    }
}

class Page : public ::testing::Test {
protected:
    void SetUp() override {
        if (draw_text("0", {}).width == 0)
            GTEST_SKIP() << "built without the legend, or no font is installed";
    }

    /// The rows in which two pictures differ, as [first, end).
    static std::pair<int, int> differing_rows(const image& one, const image& other) {
        std::pair rows{one.height, 0};
        for (int y = 0; y < one.height; ++y)
            for (int x = 0; x < one.width; ++x)
                if (one.at(x, y) != other.at(x, y))
                    rows = {std::min(rows.first, y), y + 1};
        return rows;
    }
};

TEST_F(Page, LightThemeIsWhiteWithAxisTitlesAndTypeForPrint) {
    for (const char* view : every_view)
        EXPECT_EQ(picture_of(with({{"view", view}, {"theme", "light"}}), noise(800)).at(0, 0), white) << view;

    chart shown{.format = {2100, 1200}, .x = {quantity::seconds, 0, 10}, .y = {quantity::hertz, 0, 24000}};
    shown.colour_bar = colour_scale::for_levels({}, {-120, 0}, {});
    shown.level_unit = "dBFS";
    shown.theme = theme_kind::light;
    const layout places(shown);
    EXPECT_NEAR(places.em * 72.0 / 300, 8, 0.25) << "points at 300 dpi";
    EXPECT_EQ(places.x_title, "Time (s)");
    EXPECT_EQ(places.y_title, "Frequency (kHz)");
    EXPECT_EQ(places.bar_title, "Level (dBFS)");
    EXPECT_EQ(places.y_ticks.back().label, "24");
    EXPECT_EQ(places.x_ticks.back().label, "10");
}

TEST_F(Page, CaptionCanBeLeftOutOrAddedToAlone) {
    const auto paint = [](const char* name, const char* value) {
        return picture_of(with({{"view", "overview"}, {"title", "Noise"}, {name, value}}), noise(8000));
    };
    const image usual = paint("caption", "true");
    const std::string long_text(300, 'x');
    for (const image& other :
         {paint("caption", "false"), paint("caption-prefix", "FLAC"), paint("caption-prefix", long_text.c_str())}) {
        const auto [first, end] = differing_rows(usual, other);
        EXPECT_LT(first, end);
        EXPECT_LT(end, 30) << "only the header changes";
    }
    EXPECT_FALSE(paint("caption", "false") == paint("caption-prefix", long_text.c_str()));
}

TEST_F(Page, EachSemitoneLiesBesideItsKey) {
    // From C5 to B5.
    const std::string keys = "wbwbwwbwbwbw";
    for (std::size_t note = 0; note < keys.size(); ++note) {
        auto setup =
            with({{"view", "overview"}, {"freq-scale", "note"}, {"colormap", "gray"}, {"fft-size", 8000}}, {800, 600});
        audio_painter display = setup.painter();
        push(display, tone(440 * std::exp2(static_cast<double>(note + 3) / 12), 1, 16000));
        display.finish();
        const image picture = painted(display, setup.output);
        const picture_map map = display.map();
        int left = 0;
        while (!map.locate(left, 300))
            ++left;
        const int row = picture.brightest_row(400, 60, 540);
        EXPECT_EQ(picture.grey(left - 4, row) < 100 ? 'b' : 'w', keys[note]) << "semitone " << note;
    }
}

std::string labels_of(const std::vector<tick>& ticks) {
    std::string all;
    for (const tick& mark : ticks)
        all += mark.label.empty() ? "" : mark.label + " ";
    return all;
}

display_plan plan_for(const option_set& options) {
    return {options, {48000}, {}, {48000, 48000}};
}

TEST_F(Page, OctaveBandsHaveTheirNominalLabels) {
    const auto labels = [](unsigned per_octave, std::size_t width, double highest = 0) {
        const axis bands =
            plan_for({{"freq-scale", "octave"}, {"bands-per-octave", per_octave}, {"max-freq", highest}}).frequency;
        return labels_of(
            layout(chart{.format = {width, width * 9 / 16}, .x = bands, .y = {quantity::decibels, -90, 0}}).x_ticks);
    };
    EXPECT_EQ(labels(3, 1280), "20 25 31.5 40 50 63 80 100 125 160 200 250 315 400 500 630 800 1k 1.25k 1.6k 2k 2.5k "
                               "3.15k 4k 5k 6.3k 8k 10k 12.5k 16k 20k ");
    const std::string octaves = "31.5 63 125 250 500 1k 2k 4k 8k 16k ";
    EXPECT_EQ(labels(1, 1280), octaves);
    EXPECT_EQ(labels(3, 640), octaves);
    EXPECT_EQ(labels(24, 800), octaves);
    EXPECT_EQ(labels(6, 1280, 60), "21.1 23.7 26.6 29.9 33.5 37.6 42.2 47.3 53 60 ");
}

TEST_F(Page, MultiHasOneBandForEachRowInsideTheLegend) {
    const auto setup = with({{"view", "overview"}, {"transform", "multi"}, {"freq-scale", "log"}});
    audio_painter display = setup.painter();
    const image picture = painted(display, setup.output);
    const picture_map map = display.map();
    std::size_t rows = 0;
    for (int y = 0; y < picture.height; ++y)
        rows += map.locate(300, y).has_value();
    EXPECT_EQ(display.frequencies().size(), rows);
}

TEST_F(Page, ChromaNamesItsPitchClasses) {
    const layout places(chart{.x = {quantity::seconds, 0, 10}, .y = plan_for({{"freq-scale", "chroma"}}).frequency});
    EXPECT_EQ(labels_of(places.y_ticks), "C C♯ D D♯ E F F♯ G G♯ A A♯ B ");
    EXPECT_FALSE(places.y_keys.empty());
}

TEST(LevelUnit, IsFullScaleOnlyWithoutAGain) {
    EXPECT_EQ(plan_for({}).level_unit, "dBFS");
    EXPECT_EQ(plan_for({{"input-gain", 316}}).level_unit, "dB");
}

TEST(LevelUnit, IsThatOfTheSignalIfItHasOne) {
    EXPECT_EQ(plan_for({{"signal-unit", "µV"}}).level_unit, "dB re 1 µV");
    EXPECT_EQ(plan_for({{"signal-unit", "20 µPa"}}).level_unit, "dB re 20 µPa");
    EXPECT_EQ(plan_for({{"signal-unit", "g"}, {"normalization", "density"}}).level_unit, "dB re 1 g/√Hz");
}

TEST_F(Page, KeyboardNamesEveryNoteOrOnlyTheOctaves) {
    const auto names = [](double low, double high) {
        const layout places(
            chart{.x = {quantity::seconds, 0, 10}, .y = {quantity::hertz, low, high, freq_scale::note}});
        return labels_of(places.y_ticks);
    };
    EXPECT_EQ(names(26.7, 4309), "C1 C2 C3 C4 C5 C6 C7 C8 ");
    EXPECT_EQ(names(254, 340), "C4 C♯4 D4 D♯4 E4 ");
}

}  // namespace
}  // namespace kfft::render::checks
