#include "pictures.hpp"

#include "render/video/video_mapping.hpp"

#include <kfft/video_painter.hpp>

#include <cstring>

namespace kfft::render::checks {
namespace {

using grey_frame = std::vector<std::uint8_t>;

/// Amplitude 0.4, which is -13.98 dB in each of its two bins.
grey_frame stripes(std::size_t width, std::size_t height, double cycles_across, double cycles_down = 0) {
    grey_frame frame(width * height);
    for (std::size_t y = 0; y < height; ++y)
        for (std::size_t x = 0; x < width; ++x) {
            const double turns = cycles_across * static_cast<double>(x) / static_cast<double>(width) +
                                 cycles_down * static_cast<double>(y) / static_cast<double>(height);
            frame[y * width + x] =
                static_cast<std::uint8_t>(std::lround(127.5 + 102 * std::cos(2 * std::numbers::pi * turns)));
        }
    return frame;
}

using video_setup = painter_setup<video_painter, video_format>;

video_setup plain_video(std::size_t width, std::size_t height, picture_format output) {
    return {{{"backend", "software"}, {"colormap", "gray"}, {"legend", "false"}, {"min-db", -120}, {"max-db", "0"}},
            {width, height},
            output};
}

image paint_frame(video_painter& painter, const video_setup& setup, const grey_frame& frame, double elapsed = 0) {
    image picture(setup.output);
    painter.paint({{{{frame.data(), setup.input.width}}}}, picture.memory(), elapsed);
    return picture;
}

image frame_picture(const video_setup& setup, const grey_frame& frame) {
    video_painter painter = setup.painter();
    return paint_frame(painter, setup, frame);
}

TEST(VideoMapping, CoversEveryBinAndCentresDc) {
    for (std::size_t bins = 1; bins <= 70; ++bins)
        for (std::size_t pixels = 1; pixels <= 70; ++pixels) {
            const std::vector<detail::video::bin_range> ranges = bins_of_pixels(bins, pixels);
            std::uint32_t covered = 0;
            for (const detail::video::bin_range& range : ranges) {
                ASSERT_TRUE(range.count > 0 && range.first <= covered) << bins << " in " << pixels;
                ASSERT_TRUE(bins > pixels || range.count == 1) << bins << " in " << pixels;
                covered = range.first + range.count;
            }
            ASSERT_EQ(covered, bins) << bins << " in " << pixels;
            const detail::video::bin_range middle = ranges[pixels / 2];
            ASSERT_TRUE(middle.first <= bins / 2 && bins / 2 < middle.first + middle.count) << bins << " in " << pixels;
        }
}

TEST(VideoMapping, UnsetEndsOfTheRangeSuitTheFrameAndGiveWayToSetOnes) {
    const auto range = [](const option_set& options, std::size_t side) {
        return video_colours({}, options, {side, side}, {}).range();
    };
    EXPECT_EQ(range({}, 100).low - range({}, 1000).low, 20);
    EXPECT_EQ(range({{opt::min_db, -120}}, 100).low, -120);
    EXPECT_EQ(range({{opt::max_db, 0}}, 100).high, 0);
    EXPECT_GT(range({{opt::min_db, -5}}, 1000).high, -5);
}

TEST(VideoPlane, FlatFrameHasOnlyDcAtTheCentre) {
    auto setup = plain_video(15, 9, {15, 9});
    setup.options.set("window", "rectangular").set("detrend", "none");
    const image picture = frame_picture(setup, grey_frame(15 * 9, 255));
    for (int y = 0; y < 9; ++y)
        for (int x = 0; x < 15; ++x)
            EXPECT_EQ(picture.grey(x, y), x == 7 && y == 4 ? 255 : 0) << x << ", " << y;
}

TEST(VideoPlane, PeakKeepsItsPlaceAndLevelAtAnySize) {
    const grey_frame frame = stripes(400, 240, 100, 30);
    for (const picture_format size : {picture_format{400, 240}, {356, 216}, {40, 24}, {800, 720}}) {
        const image picture = frame_picture(plain_video(400, 240, size), frame);
        EXPECT_NEAR(picture.level(picture.width * 3 / 4, picture.height * 5 / 8), -13.98, 0.5) << size.width;
        EXPECT_NEAR(picture.level(picture.width / 4, picture.height * 3 / 8), -13.98, 0.5) << size.width;
        EXPECT_LT(picture.level(picture.width / 4, picture.height * 5 / 8), -50) << size.width;
    }
}

TEST(VideoPlane, ReducedNoiseShowsNoGrid) {
    const std::vector<float> values = noise(180 * 2000);
    grey_frame frame(values.size());
    std::transform(values.begin(), values.end(), frame.begin(), [](float value) { return 127 + 200 * value; });
    const image picture = frame_picture(plain_video(180, 2000, {160, 2000}), frame);
    std::vector<double> means(picture.width - 1);
    for (int x = 1; x < picture.width; ++x)
        for (int y = 0; y < picture.height; ++y)
            means[x - 1] += picture.level(x, y) / picture.height;
    const auto [lowest, highest] = std::minmax_element(means.begin(), means.end() - 1);
    EXPECT_LT(*highest - *lowest, 1.5);
}

TEST(VideoPlane, SmoothingOutlastsAResizeButNotAReset) {
    auto setup = plain_video(64, 64, {32, 32});
    setup.options.set("smoothing", 0.1);
    const grey_frame black(64 * 64);
    video_painter painter = setup.painter();
    (void)paint_frame(painter, setup, stripes(64, 64, 16));
    setup.output = {64, 64};
    setup.apply_to(painter);
    EXPECT_NEAR(paint_frame(painter, setup, black, 0.1).level(48, 32), -13.98 - 4.34, 0.5);
    painter.reset();
    EXPECT_EQ(paint_frame(painter, setup, black, 0.1).grey(48, 32), 0);
}

TEST(VideoLines, EachDirectionShowsItsOwnFrequency) {
    auto setup = plain_video(200, 100, {100, 240});
    setup.options.set("view", "line");
    const auto top_of = [](const image& picture, int x, std::uint32_t rgb) {
        int y = 0;
        while (y < picture.height && picture.at(x, y) != pixel_of(rgb, pixel_order::bgra))
            ++y;
        return -0.5 * y;
    };
    // 0.3 cycles per pixel across and 0.1 down. The mean along the other direction takes in Hann's 1.5 bins.
    const image picture = frame_picture(setup, stripes(200, 100, 60, 10));
    EXPECT_NEAR(top_of(picture, 60, 0xf5a623), -13.98 + 10 * std::log10(1.5 / 100), 1);
    EXPECT_NEAR(top_of(picture, 20, 0x56b4e9), -13.98 + 10 * std::log10(1.5 / 200), 1);
    EXPECT_GT(top_of(picture, 64, 0xe8eaf0), -40);
    EXPECT_LT(top_of(picture, 20, 0xf5a623), -60);
    EXPECT_LT(top_of(picture, 40, 0xe8eaf0), -60);
}

TEST(VideoViews, PaintEveryPixelAtAnySize) {
    for (const char* view : {"spectrogram", "line"})
        for (const picture_format in : {picture_format{1, 1}, {2, 97}, {45, 30}})
            for (const picture_format out : {picture_format{1, 1}, {160, 90}, {641, 361}}) {
                auto setup = plain_video(in.width, in.height, out);
                setup.options = {{"view", view}};
                EXPECT_TRUE(frame_picture(setup, stripes(in.width, in.height, 0.3, 0.2)).is_fully_painted());
            }
}

/// Noise about mid-grey, with this many grey levels.
grey_frame grain(std::size_t size, unsigned levels, unsigned seed = 1) {
    std::minstd_rand random(seed);
    grey_frame frame(size);
    for (std::uint8_t& pixel : frame)
        pixel = static_cast<std::uint8_t>(128 - levels / 2 + random() % levels);
    return frame;
}

void add_frame(video_painter& painter, const video_setup& setup, const grey_frame& frame) {
    painter.process({{{{frame.data(), setup.input.width}}}}, {}, 0.04);
}

image whole_picture(video_painter& painter, const video_setup& setup) {
    image picture(setup.output);
    painter.paint_whole_stream(picture.memory());
    return picture;
}

TEST(VideoAverage, OfOneFrameIsThatFramesPicture) {
    for (const auto& [width, height] :
         {std::pair<std::size_t, std::size_t>{32, 24}, {33, 25}, {32, 25}, {33, 24}, {1, 1}})
        for (const picture_format size : {picture_format{width, height}, {13, 50}}) {
            const auto live = plain_video(width, height, size);
            const auto mean = live.with({{"view", "average"}});
            const grey_frame frame = grain(width * height, 200);
            video_painter painter = mean.painter();
            add_frame(painter, mean, frame);
            const image found = whole_picture(painter, mean);
            const image expected = frame_picture(live, frame);
            for (int y = 0; y < found.height; ++y)
                for (int x = 0; x < found.width; ++x)
                    ASSERT_NEAR(found.grey(x, y), expected.grey(x, y), 1)
                        << width << "x" << height << " at " << x << ", " << y;
        }
}

TEST(VideoAverage, IsTheMeanPowerThroughBreaksAndANewFrameSize) {
    auto setup = plain_video(64, 64, {32, 32}).with({{"view", "average"}, {"smoothing", 5}});
    video_painter painter = setup.painter();
    add_frame(painter, setup, stripes(64, 64, 16));
    painter.flush();
    for (int frame = 0; frame < 4; ++frame)
        add_frame(painter, setup, stripes(64, 64, 0, 16));
    setup.input = {32, 32};
    setup.apply_to(painter);
    for (int frame = 0; frame < 5; ++frame)
        add_frame(painter, setup, stripes(32, 32, 0, 8));
    const image picture = whole_picture(painter, setup);
    EXPECT_NEAR(picture.level(24, 16), -13.98 - 10, 0.3);
    EXPECT_NEAR(picture.level(16, 24), -13.98 - 0.46, 0.3);
    EXPECT_NEAR(painter.map().locate(24, 8).value().horizontal.value(), 0.25, 1e-6);
    EXPECT_NEAR(painter.map().locate(24, 8).value().vertical.value(), -0.25, 1e-6);
}

TEST(VideoAutoRange, GlidesAfterTheSignalAndTheColoursStayTrue) {
    const auto fixed = plain_video(64, 48, {64, 48});
    for (const char* view : {"spectrogram", "line"}) {
        auto setup = fixed.with({{"auto-range", true}, {"view", view}});
        setup.options.unset("min-db").unset("max-db");
        video_painter painter = setup.painter();
        paint_frame(painter, setup, grain(64 * 48, 4));
        const double faint = painter.map().max_db().value();
        double top = faint;
        for (unsigned index = 0; index < 30; ++index) {
            // As an animated property does.
            setup.apply_to(painter);
            const grey_frame frame = grain(64 * 48, 250, index + 2);
            const image picture = paint_frame(painter, setup, frame, 0.04);
            const picture_map map = painter.map();
            const double rise = map.max_db().value() - std::exchange(top, map.max_db().value());
            // A line would be cut off, so its range jumps.
            if (std::string_view(view) == "line")
                EXPECT_NEAR(top - faint, 36, 6);
            else
                EXPECT_NEAR(rise, 1, 1);
            const auto same = fixed.with({{"view", view}, {"min-db", map.min_db().value()}, {"max-db", top}});
            ASSERT_TRUE(picture == frame_picture(same, frame)) << view << ", frame " << index;
        }
        EXPECT_NEAR(top - faint, 36, 6) << view;
    }
}

TEST(VideoViews, OfTheWholeStreamKeepTheirHistoryBehindAnother) {
    for (const char* view : {"overview", "average"})
        for (const char* other : {"spectrogram", "line", "overview", "average"}) {
            const auto setup = plain_video(32, 24, {40, 30}).with({{"view", view}});
            video_painter steady = setup.painter();
            video_painter changed = setup.painter();
            for (unsigned index = 0; index < 9; ++index) {
                const grey_frame frame = grain(32 * 24, 4 + 25 * index, index + 1);
                add_frame(steady, setup, frame);
                setup.with({{"view", index / 3 == 1 ? other : view}}).apply_to(changed);
                if (changed.shows_whole_stream())
                    add_frame(changed, setup, frame);
                else
                    paint_frame(changed, setup, frame, 0.04);
            }
            EXPECT_TRUE(whole_picture(changed, setup) == whole_picture(steady, setup)) << view << " and " << other;
        }
}

image taken_picture(const video_setup& setup, const grey_frame& frame) {
    image scratch(setup.output);
    image picture(setup.output);
    const stripe_taker copy = [&](const void* rows, std::size_t stride, std::size_t first_row, std::size_t count) {
        EXPECT_TRUE(first_row % 2 == 0 && (count % 2 == 0 || first_row + count == setup.output.height));
        for (std::size_t y = 0; y < count; ++y)
            std::memcpy(picture.memory().pixels + (first_row + y) * picture.memory().stride,
                        static_cast<const char*>(rows) + y * stride, 4 * setup.output.width);
    };
    setup.painter().process({{{{frame.data(), setup.input.width}}}},
                            {scratch.memory().pixels, 4 * scratch.memory().stride, memory_place::host, &copy});
    return picture;
}

TEST(VideoViews, ATakerGetsThePictureThatACanvasWould) {
    std::mt19937 random(3);
    // The largest goes past the cache, and its frame is large enough for two threads.
    for (const auto& [frame_side, output] :
         {std::pair<std::size_t, picture_format>{8, {5, 1}}, {50, {333, 201}}, {540, {1301, 811}}}) {
        grey_frame frame(frame_side * frame_side);
        std::ranges::generate(frame, std::ref(random));
        for (const option_set::entry& option : {option_set::entry{"legend", "false"},
                                                {"unit", "phase"},
                                                {"view", "line"},
                                                {"auto-range", "true"},
                                                {"smoothing", 1}}) {
            const video_setup setup{
                {{"backend", "software"}, {"n-threads", 2}, option}, {frame_side, frame_side}, output};
            const image picture = frame_picture(setup, frame);
            EXPECT_TRUE(picture.is_fully_painted()) << option.name << " at " << output.width;
            EXPECT_TRUE(taken_picture(setup, frame) == picture) << option.name << " at " << output.width;
        }
    }
}

TEST(VideoViews, RefuseWhatHasNoMeaning) {
    const auto refused = [](const option_set& options, const char* cause) {
        video_setup{options, {8, 8}}.expect_refusal(cause);
    };
    refused({{"view", "bars"}}, "view=bars has no meaning for video");
    refused({{"view", "overview"}, {"unit", "phase"}}, "unit=phase has no meaning for view=overview");
    refused({{"view", "average"}, {"unit", "phase"}}, "unit=phase has no meaning for view=average");
    refused({{"reassign", "true"}}, "reassign");
    refused({{"view", "line"}, {"unit", "phase"}}, "unit=phase");
    video_setup{.input = {8, 8}, .output = {16384, 16384}}.expect_refusal("picture size");
}

}  // namespace
}  // namespace kfft::render::checks
