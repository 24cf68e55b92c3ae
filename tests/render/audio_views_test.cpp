// Through the public painter: auto-range, the average, the map of a picture, and views that come back.
#include "audio/signals.hpp"
#include "pictures.hpp"

#include <kfft/audio_painter.hpp>

namespace kfft::render::checks {
namespace {

constexpr unsigned rate = 16000;
/// A painter with no frame rate, and its last picture.
struct easel {
    easel(const option_set& options, std::size_t width, std::size_t height, unsigned channel_count = 1)
        : spec(width, height), format{rate, channel_count}, painter(options, format, spec), picture({width, height}) {}

    void push(std::span<const float> sound) {
        const void* plane = sound.data();
        EXPECT_EQ(painter.push({{&plane, 1}, 0, sound.size() / format.channels}), sound.size() / format.channels);
    }
    void change(const option_set& options) { painter.reconfigure(options, format, spec); }
    picture_map paint() {
        painter.paint(picture.memory());
        return painter.map();
    }
    picture_map finish() {
        painter.finish();
        return paint();
    }
    /// The level that a grey stands for.
    [[nodiscard]] double level_of(int x, int y) const {
        return std::lerp(painter.map().min_db().value(), painter.map().max_db().value(), picture.grey(x, y) / 255.0);
    }
    /// The top of the curve in a column of a picture with no legend.
    [[nodiscard]] double curve_level(int x) const {
        int y = 0;
        while (y < picture.height - 1 && picture.grey(x, y) == 0)
            ++y;
        return painter.map().locate(x + 0.5, y + 1).value().level.value();
    }

    picture_spec spec;
    audio_format format;
    audio_painter painter;
    image picture;
};

option_set grey(const char* view) {
    return {{"view", view}, {"colormap", "gray"}, {"legend", false}, {"fft-size", 256}};
}

/// A tone of 1 kHz at this level, over noise.
std::vector<float> recording(double decibels, double seconds) {
    const double amplitude = std::pow(10.0, decibels / 20);
    std::vector<float> sound = tone(1000, seconds, rate, amplitude);
    const std::vector<float> hiss = noise(sound.size());
    for (std::size_t i = 0; i < sound.size(); ++i)
        sound[i] += static_cast<float>(amplitude * 0.01 * hiss[i]);
    return sound;
}

TEST(AutoRange, QuietRecordingLooksLikeALoudOne) {
    for (const char* view : every_view) {
        easel loud(grey(view).set("auto-range", true), 100, 100);
        easel quiet(grey(view).set("auto-range", true), 100, 100);
        loud.push(recording(-12, 6));
        quiet.push(recording(-52, 6));
        EXPECT_NEAR(loud.finish().max_db().value(), -8, 4) << view;
        EXPECT_NEAR(quiet.finish().max_db().value(), -48, 4) << view;
        EXPECT_NEAR(loud.painter.map().min_db().value() - quiet.painter.map().min_db().value(), 40, 5) << view;
    }
}

TEST(AutoRange, IsNotSetByADcOffset) {
    const std::vector<float> clean = recording(-52, 1.5);
    std::vector<float> sound = clean;
    for (float& sample : sound)
        sample += 0.3F;
    const option_set cases[] = {{{"fft-size", 1024}, {"padding", "none"}},
                                {{"window-size", 256}},
                                {{"window-size", 512}, {"fft-size", 8192}, {"max-freq", 1200}},
                                {{"fft-size", 256}, {"min-freq", 70}, {"max-freq", 1200}},
                                {{"fft-size", 512}, {"window", "flattop"}},
                                {{"fft-size", 512}, {"freq-scale", "log"}},
                                {{"freq-scale", "log"}},
                                {{"freq-scale", "mel"}, {"fft-size", 512}, {"bands", 64}}};
    for (const char* view : every_view)
        for (option_set options : cases) {
            options.set("view", view).set("auto-range", true).set("legend", false);
            easel offset(options, 100, 100);
            easel plain(options, 100, 100);
            offset.push(sound);
            plain.push(clean);
            EXPECT_NEAR(offset.finish().max_db().value(), plain.finish().max_db().value(), 5)
                << view << ", " << options.text("freq-scale") << " " << options.text("fft-size");
            EXPECT_NEAR(plain.painter.map().max_db().value(), -50, 5);
        }
}

TEST(AutoRange, FollowsABassThatIsCloseToDc) {
    easel bass(grey("overview").set("auto-range", true), 100, 100);
    bass.push(tone(70, 2, rate, 0.1));
    EXPECT_NEAR(bass.finish().max_db().value(), -20, 5);
}

TEST(AutoRange, GivesTheNoiseUnderACliffAColour) {
    std::vector<float> sound = kfft::checks::pink_noise(1 << 16, 0.35);
    const std::vector<float> loud = tone(1000, 5, rate);
    for (std::size_t i = 0; i < sound.size(); ++i)
        sound[i] = loud[i] + 1e-3F * sound[i];
    easel whole(grey("overview").set("fft-size", 1024).set("auto-range", true), 20, 100);
    whole.push(sound);
    whole.finish();
    EXPECT_LT(whole.level_of(10, 35), -90);
    EXPECT_GT(whole.picture.grey(10, 35), 25);
    EXPECT_EQ(whole.picture.grey(10, 25), 0);
}

TEST(AutoRange, LeavesAnEndThatIsSetAndGivesSilenceTheUsualRange) {
    for (const char* view : every_view) {
        for (const double end : {-130.0, -60.0, -20.0}) {
            easel low(grey(view).set("auto-range", true).set("min-db", end), 60, 60);
            easel high(grey(view).set("auto-range", true).set("max-db", end), 60, 60);
            low.push(recording(-52, 0.5));
            high.push(recording(-52, 0.5));
            EXPECT_EQ(low.finish().min_db(), end) << view;
            EXPECT_NEAR(low.painter.map().max_db().value(), std::max(-48.0, end + 20), 4) << view;
            EXPECT_EQ(high.finish().max_db(), end) << view;
            EXPECT_LE(high.painter.map().min_db().value(), end - 20) << view;
        }
        easel silent(grey(view).set("auto-range", true), 60, 60);
        silent.push(std::vector(4000, 0.0F));
        EXPECT_EQ(silent.finish().max_db(), 0) << view;
    }
}

TEST(AutoRange, MovesCalmlyAndOldColumnsKeepTheirLevel) {
    easel live(grey("spectrogram").set("auto-range", true).set("span", 8), 200, 128);
    live.push(recording(-52, 3));
    picture_map before = live.paint();
    std::vector<double> tops;
    for (int picture = 0; picture < 25 * 24; ++picture) {
        live.push(recording(picture < 75 ? -12 : -52, 0.04));
        const picture_map map = live.paint();
        const double rise = map.max_db().value() - before.max_db().value();
        ASSERT_TRUE(rise >= -1.5 && rise <= 2.5) << rise << " dB at picture " << picture;
        ASSERT_NEAR(map.min_db().value(), before.min_db().value(), 1.5) << picture;
        if (picture < 100) {
            const int x = 160 - picture;
            ASSERT_NEAR(live.level_of(x, live.picture.brightest_row(x)), -52, 0.5) << picture;
        }
        tops.push_back(map.max_db().value());
        before = map;
    }
    EXPECT_EQ(tops[30], -10);
    EXPECT_EQ(tops[75 + 7 * 25], -10) << "the loud part is still on show";
    EXPECT_EQ(tops.back(), -50);
}

TEST(AutoRange, BarsAndLinesAreNotCutOffAfterAFaintStart) {
    for (const char* view : {"bars", "line"}) {
        easel live(grey(view).set("auto-range", true), 200, 128);
        live.push(recording(-90, 0.5));
        EXPECT_LT(live.paint().max_db().value(), -60) << view;
        live.push(recording(-12, 0.2));
        const picture_map map = live.paint();
        EXPECT_GT(map.max_db().value(), -12) << view;
        EXPECT_LE(map.max_db().value() - map.min_db().value(), 90) << view;
    }
}

TEST(AutoRange, DependsOnNeitherPaintingNorBlocksAndMovesNoPanel) {
    std::vector<float> sound = recording(-70, 0.5);
    const std::vector<float> louder = recording(-3, 2);
    sound.insert(sound.end(), louder.begin(), louder.end());
    for (const char* view : {"spectrogram", "bars", "line"}) {
        const option_set options = grey(view).set("auto-range", true).set("legend", true).set("span", 2);
        easel whole(options, 480, 270);
        easel pieces(options, 480, 270);
        const double frequency = pieces.paint().locate(100, 100).value().frequency.value();
        whole.push(sound);
        for (std::size_t done = 0; done < sound.size(); done += 4000) {
            pieces.push(std::span(sound).subspan(done, 4000));
            EXPECT_EQ(pieces.paint().locate(100, 100).value().frequency, frequency) << view;
        }
        whole.paint();
        EXPECT_TRUE(whole.picture == pieces.picture) << view;
    }
}

TEST(Average, IsTheMeanPowerOfTheWholeStream) {
    easel mean(grey("average"), 128, 1200);
    mean.push(tone(1000, 1, rate));
    mean.push(tone(3000, 9, rate, 0.05));
    mean.finish();
    EXPECT_TRUE(mean.painter.shows_whole_stream());
    EXPECT_NEAR(mean.curve_level(16), -6.02 - 10, 0.2);
    EXPECT_NEAR(mean.curve_level(48), -26.02 - 0.46, 0.2);
}

TEST(Average, ReadsNoiseTrueWhereManyBinsShareAColumn) {
    easel mean(
        grey("average").set("fft-size", 1024).set("normalization", "density").set("min-db", -100).set("max-db", 0), 16,
        1000);
    mean.push(noise(60 * rate));
    mean.finish();
    EXPECT_NEAR(mean.curve_level(8), 10 * std::log10(1.0 / 12 / (rate / 2.0)), 0.4);
}

TEST(Average, KeepsBothPartsThroughANewRateAndSize) {
    easel mean(grey("average").set("window", "flattop"), 64, 1200);
    mean.push(tone(7000, 2, rate));
    mean.painter.finish();
    mean.format.rate = 8000;
    mean.change(grey("average").set("window", "flattop"));
    mean.push(tone(1000, 2, 8000));
    mean.spec = {128, 1200};
    mean.picture = image({128, 1200});
    mean.change(grey("average").set("window", "flattop"));
    mean.finish();
    EXPECT_NEAR(mean.curve_level(16), -9.03, 0.3);
    EXPECT_NEAR(mean.curve_level(112), -9.03, 0.3);
}

TEST(Chroma, NoteLightsOnlyItsOwnClass) {
    easel chroma({{"view", "overview"}, {"freq-scale", "chroma"}, {"colormap", "gray"}, {"legend", false}}, 9, 12);
    chroma.push(tone(440, 2, rate, 0.1));
    chroma.finish();
    for (int row = 0; row < 12; ++row)
        EXPECT_NEAR(chroma.level_of(4, row), row == 2 ? -20 : -45, 0.5) << "class " << 11 - row;
}

TEST(ConstantQ, TakesThreeBandsForEachNoteWhereThereIsRoom) {
    const auto count = [](option_set options, std::size_t height, unsigned channels = 1) {
        options.set("transform", "cqt").set("legend", false);
        return easel(options, 300, height, channels).painter.frequencies().size();
    };
    EXPECT_EQ(count({}, 262), 262U);
    EXPECT_EQ(count({}, 261), 88U);
    EXPECT_EQ(count({{"channel-mode", "separate"}}, 400, 2), 88U);
    EXPECT_EQ(count({{"bands-per-octave", 12}}, 720), 88U);
    EXPECT_EQ(count({{"view", "bars"}}, 720), 88U);
}

TEST(ClipOptions, LeaveWhatIsSetAndTheChoiceOfTransform) {
    const picture_spec still(1280, 720);
    const auto chosen = [&](const option_set& options) { return options_for_clip(options, {44100}, still, 2); };
    EXPECT_EQ(chosen({}).text("view"), "overview");
    EXPECT_EQ(chosen({}).number("window-size"), 512);
    EXPECT_EQ(chosen({{"auto-range", false}}).text("auto-range"), "false");
    EXPECT_FALSE(chosen({{"fft-size", 300}}).is_set("window-size"));
    EXPECT_EQ(chosen({{"freq-scale", "note"}}).text("transform"), "multi");
    EXPECT_EQ(chosen({{"freq-scale", "note"}, {"window-size", 512}}).text("transform"), "auto");
    EXPECT_EQ(chosen({{"freq-scale", "log"}, {"reassign", true}}).text("transform"), "auto");
    EXPECT_LT(chosen({{"freq-scale", "log"}}).number("max-window"), 0.25) << "two seconds of speech would be smeared";
    EXPECT_EQ(options_for_clip({{"freq-scale", "log"}}, {44100}, still, 600).number("max-window"), 1);
    EXPECT_FALSE(chosen({{"freq-scale", "note"}}).is_set("max-window"));
    EXPECT_THROW(static_cast<void>(options_for_clip({}, {}, still, NAN)), error);

    const auto moving = picture_spec(still).set_frame_rate(30);
    EXPECT_EQ(options_for_clip({}, {44100}, moving, 2).number("window-size"), 512);
    EXPECT_EQ(options_for_clip({}, {44100}, moving, 600), options_for_clip({}, {44100}, moving, 10));
}

TEST(Map, IsTheSameWithEitherTimeAxis) {
    easel age(grey("spectrogram").set("legend", true), 480, 270);
    easel time(grey("spectrogram").set("legend", true).set("time-axis", "time"), 480, 270);
    const auto point_in = [](easel& view) {
        view.painter.reset(60);
        view.push(noise(3 * rate));
        return view.finish().locate(300, 100).value();
    };
    const picture_point one = point_in(age);
    const picture_point other = point_in(time);
    EXPECT_NEAR(one.time.value(), other.time.value(), 1e-9);
    EXPECT_NEAR(one.age.value(), other.age.value(), 1e-9);
}

TEST(Map, FindsTheTimeFrequencyAndPanelOfABeep) {
    std::vector<float> sound(2 * 4 * rate);
    const std::vector<float> beep = tone(2000, 0.02, rate);
    for (std::size_t i = 0; i < beep.size(); ++i)
        sound[2 * (rate + i) + 1] = beep[i];
    for (const char* view : {"spectrogram", "overview"})
        for (const char* scale : {"linear", "log", "mel", "note"})
            for (const char* theme : {"dark", "light"}) {
                option_set options{{"view", view},
                                   {"freq-scale", scale},
                                   {"theme", theme},
                                   {"colors", "#000,#0f0"},
                                   {"span", 5},
                                   {"fft-size", 256},
                                   {"channel-mode", "separate"}};
                easel stereo(options, 640, 480, 2);
                stereo.painter.reset(100);
                stereo.push(sound);
                const picture_map map = stereo.finish();
                std::optional<picture_point> found;
                int brightest = 0;
                for (int y = 0; y < 480; ++y)
                    for (int x = 0; x < 640; ++x)
                        if (stereo.picture.grey(x, y) > brightest && map.locate(x + 0.5, y + 0.5)) {
                            brightest = stereo.picture.grey(x, y);
                            found = map.locate(x + 0.5, y + 0.5);
                        }
                SCOPED_TRACE(std::string(view) + " " + scale + " " + theme);
                ASSERT_TRUE(found);
                EXPECT_EQ(found->panel, 1U);
                EXPECT_NEAR(found->time.value(), 101.01, 0.012);
                EXPECT_NEAR(found->age.value(), 2.99, 0.02);
                EXPECT_NEAR(found->frequency.value(), 2000, 50);
                EXPECT_FALSE(found->level);
            }
}

TEST(Map, HasNothingOutsideThePanelsOrBeforeAPicture) {
    easel line(grey("line"), 100, 120);
    EXPECT_FALSE(line.painter.map().locate(50, 50));
    const picture_map map = line.paint();
    EXPECT_NEAR(map.locate(25, 30).value().frequency.value(), 2000, 1e-9);
    EXPECT_NEAR(map.locate(25, 30).value().level.value(), -30, 1e-9);
    for (const double outside : {-0.1, 120.0, 1e300, double{NAN}})
        EXPECT_FALSE(map.locate(outside, 30) || map.locate(25, outside)) << outside;
}

TEST(ChangeOfView, AndBackGivesThePictureOfNoChange) {
    const std::vector<float> sound = noise(3 * rate);
    for (const char* view : {"spectrogram", "overview", "average"})
        for (const char* other : every_view) {
            const auto options = [](const char* shown) { return grey(shown).set("span", 2.5); };
            easel steady(options(view), 90, 60);
            easel changed(options(view), 90, 60);
            steady.push(sound);
            for (std::size_t part = 0; part < 3; ++part) {
                changed.change(options(part == 1 ? other : view));
                changed.push(std::span(sound).subspan(part * rate, rate));
                changed.paint();
            }
            steady.finish();
            changed.finish();
            EXPECT_TRUE(changed.picture == steady.picture) << view << " and " << other;
        }
}

TEST(ChangeOfView, HiddenHistoryFollowsHolesAndANewFormat) {
    easel whole(grey("overview"), 100, 128);
    whole.push(tone(1000, 2, rate));
    whole.change(grey("bars"));
    EXPECT_THROW(whole.change(grey("overview").set("colors", "red")), error);
    whole.painter.resume_at(48);
    whole.format = {8000, 2};
    whole.change(grey("bars"));
    whole.push(tone(1000, 4, 8000));
    whole.change(grey("overview"));
    const picture_map map = whole.finish();
    const auto frequency_at = [&](int x) {
        return map.locate(x, whole.picture.brightest_row(x) + 0.5).value().frequency.value();
    };
    EXPECT_NEAR(frequency_at(2), 1000, 63);
    EXPECT_EQ(whole.picture.grey(50, 112), 0);
    EXPECT_NEAR(frequency_at(98), 2000, 63);
}

}  // namespace
}  // namespace kfft::render::checks
