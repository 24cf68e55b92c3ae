#include "pictures.hpp"

#include "render/chart/layout.hpp"
#include "render/chart/text.hpp"

#include <thread>

namespace kfft::render::checks {
namespace {

std::string labels_of(const axis& along, int length, double spacing) {
    std::string labels;
    for (const tick& mark : ticks_of(along, length, spacing))
        if (!mark.label.empty())
            labels.append(labels.empty() ? "" : ", ").append(mark.label);
    return labels;
}

TEST(Ticks, AreRoundAndCarryTheirUnit) {
    EXPECT_EQ(labels_of({quantity::hertz, 0, 22050}, 300, 40), "0 Hz, 5 kHz, 10 kHz, 15 kHz, 20 kHz");
    EXPECT_EQ(labels_of({quantity::hertz, 995, 1006}, 100, 40), "995 Hz, 1 kHz, 1.005 kHz");
    EXPECT_EQ(labels_of({quantity::hertz, 20, 24000, freq_scale::log}, 150, 40), "100 Hz, 1 kHz, 10 kHz");
    EXPECT_EQ(labels_of({quantity::hertz, 100, 1100, freq_scale::note}, 150, 40), "C3, C4, C5, C6");
    EXPECT_EQ(labels_of({quantity::hertz, 405, 500, freq_scale::note, {}, 415}, 400, 40), "A4, A♯4, B4, C5");
    EXPECT_EQ(labels_of({quantity::hertz, 430, 530, freq_scale::note}, 400, 40), "A4, A♯4, B4, C5");
    EXPECT_EQ(labels_of({quantity::seconds, -10, 0}, 100, 40), "−10 s, −5 s, 0 s");
    EXPECT_EQ(labels_of({quantity::seconds, 0, 0.0021}, 100, 40), "0 ms, 1 ms, 2 ms");
    EXPECT_EQ(labels_of({quantity::seconds, 0, 130}, 200, 40), "0:00, 0:30, 1:00, 1:30, 2:00");
    EXPECT_EQ(labels_of({quantity::seconds, 0, 36000}, 100, 40), "0:00:00, 6:00:00");
    EXPECT_EQ(labels_of({quantity::seconds, 119.4, 120.6}, 100, 40), "1:59.5, 2:00, 2:00.5");
    EXPECT_EQ(labels_of({quantity::decibels, -120, 0}, 100, 40), "−100 dB, −50 dB, 0 dB");
    EXPECT_EQ(labels_of({quantity::radians, -std::numbers::pi, std::numbers::pi}, 100, 40), "−180°, 0°, 180°");
}

TEST(Ticks, LabelsNeverCrowd) {
    std::minstd_rand random(3);
    for (int trial = 0; trial < 400; ++trial) {
        const double low = std::pow(10.0, static_cast<double>(random() % 500) / 100 - 1);
        const double high = low * (1 + std::pow(10.0, static_cast<double>(random() % 700) / 100 - 3));
        const axis along{quantity::hertz, low, high, static_cast<freq_scale>(trial % 4)};
        const int length = 60 + static_cast<int>(random() % 2000);
        double previous = -HUGE_VAL;
        for (const tick& mark : ticks_of(along, length, 30)) {
            if (mark.label.empty())
                continue;
            const double place = along.position_of(mark.value) * length;
            EXPECT_GE(place - previous, 29.9) << low << " to " << high << ", scale " << trial % 4;
            EXPECT_NEAR(place, length / 2.0, length / 2.0 + 0.01);
            previous = place;
        }
    }
}

class Legend : public ::testing::Test {
protected:
    void SetUp() override {
        if (draw_text("0", {}).width == 0)
            GTEST_SKIP() << "built without the legend, or no font is installed";
    }

    static audio_setup overview(std::size_t width, std::size_t height, unsigned rate = 48000) {
        return plain(view_kind::overview, width, height, rate).with({{opt::legend, true}});
    }

    /// The grey panel or bar that holds a pixel. Nothing else in a legend is grey.
    static rect grey_area_at(const image& picture, int x, int y) {
        const auto is_grey = [&](int i, int j) { return (picture.at(i, j) & 0xff) == (picture.at(i, j) >> 16 & 0xff); };
        rect area{x, y};
        while (is_grey(area.x - 1, y))
            --area.x;
        while (is_grey(x, area.y - 1))
            --area.y;
        while (is_grey(area.right(), y))
            ++area.width;
        while (is_grey(x, area.bottom()))
            ++area.height;
        return area;
    }

    static rect panel_of(const image& picture) { return grey_area_at(picture, picture.width / 2, picture.height / 2); }
    static bool is_ink(const image& picture, int x, int y) { return picture.at(x, y) != picture.at(0, 0); }
};

TEST_F(Legend, ToneAtOneKilohertzLiesOnItsTickOnEveryScale) {
    for (const freq_scale scale : {freq_scale::linear, freq_scale::log, freq_scale::mel}) {
        auto setup = overview(1280, 720, 16000).with({{opt::fft_size, 16000}, {opt::freq_scale, scale}});
        const image picture = picture_of(setup, tone(1000, 3, 16000));
        const rect panel = panel_of(picture);
        const int row = picture.brightest_row(640, panel.y, panel.bottom());
        EXPECT_TRUE(is_ink(picture, panel.x - 5, row))
            << "no long tick in row " << row << ", scale " << static_cast<int>(scale);
        EXPECT_FALSE(is_ink(picture, panel.x - 5, row - 1) || is_ink(picture, panel.x - 5, row + 1));
    }
}

TEST_F(Legend, ClickAfterAMinuteLiesWithinOneHopOfItsTick) {
    const auto setup = overview(3840, 240, 22050);
    std::vector<float> samples(63 * 22050);
    samples[60 * 22050] = 1;
    const image picture = picture_of(setup, samples);
    const rect panel = panel_of(picture);
    const int click = picture.brightest_column(120, panel.x, panel.right());
    const int tick = panel.x + panel.width * 60 / 63;
    EXPECT_TRUE(is_ink(picture, tick, panel.bottom() + 4));
    EXPECT_FALSE(is_ink(picture, tick + 1, panel.bottom() + 4));
    EXPECT_LE(std::abs(click - tick) * 63.0 / panel.width, 512.0 / 22050);
}

TEST_F(Legend, TonesColourIsItsLevelOnTheBar) {
    const image picture = picture_of(overview(1280, 720), tone(3000, 1, 48000, 0.01));
    const rect panel = panel_of(picture);
    const rect bar = grey_area_at(picture, panel.right() + 20, 360);
    const int row = bar.y + bar.height * 40 / 120;
    EXPECT_NEAR(picture.grey(bar.x, row), picture.grey(640, picture.brightest_row(640, panel.y, panel.bottom())), 1);
    EXPECT_TRUE(is_ink(picture, bar.right() + 4, row) || is_ink(picture, bar.right() + 4, row - 1));
}

TEST_F(Legend, DropsPartsAsRoomRunsOutAndLeavesMostOfThePictureToTheData) {
    chart shown{.title = "Title", .x = {quantity::seconds, 0, 10}, .y = {quantity::hertz, 0, 24000}};
    shown.colour_bar = colour_scale::for_levels({{opt::colormap, colormap::gray}}, {-120, 0}, {});
    for (const std::size_t height : {36, 90, 180, 360, 720, 2160}) {
        shown.format = {height * 16 / 9, height};
        const layout places(shown);
        const rect panel = places.panels.front();
        EXPECT_EQ(places.has_margins, height >= 90);
        EXPECT_EQ(!places.x_ticks.empty() && !places.y_ticks.empty() && places.header.height > 0, height >= 90);
        EXPECT_EQ(places.colour_bar.width > 0, height >= 180);
        EXPECT_GT(panel.width * panel.height,
                  (height >= 720 ? 0.75 : 0.4) * static_cast<double>(shown.format.width * height))
            << height;
    }
}

TEST_F(Legend, PlaneIsSquareAndLeavesRoomForItsColourBar) {
    chart shown{.x = {quantity::cycles_per_pixel, -0.5, 0.5}, .y = {quantity::cycles_per_pixel, 0.5, -0.5}};
    shown.colour_bar = colour_scale::for_levels({}, {-120, 0}, {});
    for (const theme_kind theme : {theme_kind::dark, theme_kind::light})
        for (const picture_format format : {picture_format{1280, 720}, {720, 1280}, {500, 500}, {2000, 200}}) {
            shown.theme = theme;
            shown.format = format;
            const layout places(shown);
            const rect panel = places.panels.front();
            EXPECT_EQ(panel.width, panel.height);
            EXPECT_GT(2U * panel.width, std::min(format.width, format.height));
            EXPECT_EQ(places.colour_bar, (rect{panel.right() + places.em, panel.y, places.em, panel.height}));
        }
}

TEST_F(Legend, ScrollingLabelsKeepToTheirMoment) {
    auto setup = overview(1280, 720, 8000).with({{"view", "spectrogram"}, {"time-axis", "time"}});
    audio_painter painter = setup.painter();
    painter.reset(60.3);
    std::vector<float> samples(8000);
    samples[5600] = 1;
    push(painter, samples);
    for (int round = 0; round < 2; ++round) {
        push_silence(painter, 11111);
        const image picture = painted(painter, setup.output);
        const rect panel = panel_of(picture);
        const int click = picture.brightest_column(360, panel.x, panel.right());
        int marks = 0;
        for (int x = click - 8; x <= click + 8; ++x)
            marks += is_ink(picture, x, panel.bottom() + 4) ? 1 : 0;
        EXPECT_EQ(marks, 1) << "the click lies at 61 s";
    }
}

TEST_F(Legend, TitleIsPlainTextInAnyScript) {
    const auto width_of = [](const std::string& text) { return draw_text(text, {.max_width = 500}).width; };
    EXPECT_GT(width_of("<b>x</b>"), 4 * width_of("x"));
    EXPECT_GT(width_of("&amp;"), 3 * width_of("&"));
    for (const char* text : {"Спектр", "طيف", "スペクトル", "<unclosed %s %n", "\xff\xfe broken"})
        EXPECT_GT(width_of(text), 10) << text;
    EXPECT_LT(draw_text("two\nlines", {}).height, 2 * draw_text("one", {}).height);
    EXPECT_NEAR(width_of(std::string(1000000, 'w')), 490, 10);

    auto setup = overview(640, 360);
    const image untitled = picture_of(setup, {});
    setup.options.set(opt::title, "Спектр");
    EXPECT_FALSE(picture_of(setup, {}) == untitled);
}

TEST_F(Legend, TimeAxisStartsWhereTheStreamDoes) {
    const auto setup = overview(1280, 720);
    audio_painter painter = setup.painter();
    painter.reset(100.3);
    push_silence(painter, 480000);
    painter.finish();
    const image picture = painted(painter, setup.output);
    const rect panel = panel_of(picture);
    EXPECT_FALSE(is_ink(picture, panel.x, panel.bottom() + 4));
    EXPECT_TRUE(is_ink(picture, panel.x + panel.width * 7 / 100, panel.bottom() + 4));
}

TEST_F(Legend, SixteenThreadsDrawTheSamePicture) {
    auto setup = overview(480, 270);
    setup.options.set(opt::title, "Один · two");
    const std::vector<float> samples = noise(4000);
    std::vector<image> pictures(16, image(setup.output));
    std::vector<std::thread> threads;
    threads.reserve(pictures.size());
    for (image& picture : pictures)
        threads.emplace_back([&] { picture = picture_of(setup, samples); });
    for (std::thread& thread : threads)
        thread.join();
    for (const image& picture : pictures)
        EXPECT_TRUE(picture == picture_of(setup, samples));
}

}  // namespace
}  // namespace kfft::render::checks
