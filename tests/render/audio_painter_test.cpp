// The public painter: the pace of its pictures, and holes in its time axis.
#include "pictures.hpp"

#include <kfft/audio_painter.hpp>

namespace kfft::render::checks {
namespace {

using namespace std::chrono_literals;

option_set grey_view(const char* view) {
    return {{"view", view}, {"colormap", "gray"}, {"legend", false}};
}

/// Returns the start and the end of each picture that falls due.
std::vector<std::pair<std::int64_t, std::int64_t>> play(audio_painter& painter, const std::vector<float>& sound) {
    std::vector<std::pair<std::int64_t, std::int64_t>> times;
    const auto collect = [&] {
        while (painter.next())
            times.emplace_back(painter.start().count(), painter.end().count());
    };
    const void* plane = sound.data();
    for (std::size_t done = 0; done < sound.size(); collect())
        done += painter.push({{&plane, 1}, done, sound.size() - done});
    painter.finish();
    collect();
    return times;
}

TEST(AudioPainter, PicturesTileEachRunAtTheFrameRate) {
    audio_painter painter(grey_view("bars"), {}, picture_spec(32, 16).set_frame_rate(30000, 1001));
    EXPECT_EQ(painter.latency(), 33366666ns + 21333333ns);
    for (int run = 0; run < 2; ++run) {
        const auto times = play(painter, tone(1000, 1));
        ASSERT_EQ(times.size(), 30U);
        for (std::int64_t index = 0; index < 30; ++index) {
            EXPECT_EQ(times[index].first, index * 100100000 / 3);
            EXPECT_EQ(times[index].second, index == 29 ? 1000000000 : times[index + 1].first);
        }
    }
}

TEST(AudioPainter, HoleOfAnyLengthKeepsTheAxisTrue) {
    for (const char* view : {"spectrogram", "overview"})
        for (const double end : {500.0, 2000.0, 80000.0}) {
            audio_painter painter(grey_view(view).set("span", end).set("fft-size", 16), {.rate = 8}, {100, 9});
            static_cast<void>(play(painter, tone(2, end / 10, 8)));
            painter.resume_at(end * 0.85);
            static_cast<void>(play(painter, tone(2, end * 0.15, 8)));
            image picture({100, 9});
            painter.paint(picture.memory());
            for (int x = 1; x < 99; ++x)
                if (std::abs(x - 9) > 1 && std::abs(x - 84) > 1) {
                    EXPECT_EQ(picture.grey(x, 4) > 200, x < 10 || x > 85) << view << " " << end << " s, column " << x;
                }
        }
}

TEST(AudioPainter, WildTimestampIsShortenedWithAWarning) {
    audio_painter painter(grey_view("overview").set("fft-size", 16), {.rate = 8}, {100, 9});
    static_cast<void>(play(painter, tone(2, 600, 8)));
    painter.resume_at(1e9);
    image picture({100, 9});
    painter.paint(picture.memory());
    EXPECT_GT(picture.grey(48, 4), 200);
    EXPECT_EQ(picture.grey(52, 4), 0);
    EXPECT_NE(painter.take_warning().value_or("").find("more than a day"), std::string::npos);
}

TEST(AudioPainter, RefusesACanvasThatIsTooSmall) {
    audio_painter painter({}, {}, {100, 9});
    image picture({90, 9});
    EXPECT_THROW(painter.paint(picture.memory()), error);
    EXPECT_THROW(painter.paint({}), error);
}

}  // namespace
}  // namespace kfft::render::checks
