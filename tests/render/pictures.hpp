// Making signals, painting them, and measuring the pictures.
#pragma once

#include "options/table.hpp"
#include "render/chart/picture.hpp"

#include <kfft/audio_painter.hpp>
#include <kfft/error.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <span>
#include <vector>

namespace kfft::render::checks {

/// A picture with padded rows, filled with a pixel that no painter makes.
struct image {
    static constexpr std::uint32_t unpainted = 0x00010203;
    static constexpr int padding = 3;

    explicit image(const picture_format& format)
        : width(static_cast<int>(format.width)), height(static_cast<int>(format.height)),
          pixels((format.width + padding) * format.height, unpainted) {}

    [[nodiscard]] canvas memory() { return {pixels.data(), static_cast<std::size_t>(width + padding)}; }
    [[nodiscard]] std::uint32_t at(int x, int y) const { return pixels.at(y * (width + padding) + x); }
    /// The green byte, which for colormap=gray is the place on the colour bar.
    [[nodiscard]] int grey(int x, int y) const { return static_cast<int>(at(x, y) >> 8 & 0xff); }
    /// For the range from -120 to 0 dB.
    [[nodiscard]] double level(int x, int y) const { return grey(x, y) * 120.0 / 255 - 120; }

    [[nodiscard]] int brightest_row(int x, int from, int to) const {
        int best = from;
        for (int y = from; y < to; ++y)
            best = grey(x, y) > grey(x, best) ? y : best;
        return best;
    }
    [[nodiscard]] int brightest_row(int x) const { return brightest_row(x, 0, height); }
    [[nodiscard]] double peak_level(int x) const { return level(x, brightest_row(x)); }

    [[nodiscard]] int brightest_column(int y, int from, int to) const {
        int best = from;
        for (int x = from; x < to; ++x)
            best = grey(x, y) > grey(best, y) ? x : best;
        return best;
    }

    /// Every pixel, and none of the padding.
    [[nodiscard]] bool is_fully_painted() const {
        const std::uint32_t* pixel = pixels.data();
        for (int y = 0; y < height; ++y)
            for (int x = 0; x < width + padding; ++x)
                if ((*pixel++ == unpainted) != (x >= width))
                    return false;
        return true;
    }

    friend bool operator==(const image&, const image&) = default;

    int width;
    int height;
    std::vector<std::uint32_t> pixels;
};

/// A painter's setup in typed fields, which tests can write more briefly than options by name.
struct display_setup {
    option_set analysis{};
    picture_settings picture{};
    audio_format input{};
    picture_format output{};
    /// Set last.
    std::vector<option_set::entry> more{};

    [[nodiscard]] option_set options() const {
        option_set options(analysis);
        const auto put = [&](const char* name, long double value) {
            detail::option_access::put(options, detail::option_named(name), value);
        };
        put("view", static_cast<int>(picture.view));
        put("colormap", static_cast<int>(picture.colormap));
        put("span", picture.span);
        put("peak-hold", picture.peak_hold);
        put("fall-time", picture.fall_time);
        options.set("legend", picture.legend).set("reassign", picture.reassign).set("title", picture.title);
        if (picture.min_db_chosen || picture.min_db != picture_settings{}.min_db)
            put("min-db", picture.min_db);
        if (picture.max_db_chosen || picture.max_db != picture_settings{}.max_db)
            put("max-db", picture.max_db);
        for (const option_set::entry& each : more)
            each.number ? options.set(each.name, *each.number) : options.set(each.name, each.text);
        return options;
    }
    [[nodiscard]] picture_spec spec() const {
        return picture_spec(output.width, output.height, output.order).set_opaque(output.is_opaque);
    }
    [[nodiscard]] audio_painter painter() const { return {options(), input, spec()}; }
    void apply_to(audio_painter& painter) const { painter.reconfigure(options(), input, spec()); }
    /// How many samples past a moment have to be pushed before that moment shows.
    [[nodiscard]] std::size_t lookahead() const {
        using namespace std::chrono_literals;
        const auto beyond_picture = audio_painter(options(), input, spec().set_frame_rate(1)).latency() - 1s;
        return static_cast<std::size_t>(std::llround(beyond_picture / 1.0s * input.rate));
    }
};

inline constexpr std::array every_view{"spectrogram", "overview", "bars", "line", "average"};

inline std::vector<float> tone(double hertz, double seconds, unsigned rate = 48000, double amplitude = 0.5) {
    std::vector<float> samples(static_cast<std::size_t>(std::llround(seconds * rate)));
    float* out = samples.data();
    for (std::size_t i = 0, size = samples.size(); i < size; ++i)
        out[i] = static_cast<float>(amplitude * std::sin(2 * std::numbers::pi * hertz * static_cast<double>(i) / rate));
    return samples;
}

inline std::vector<float> noise(std::size_t size, unsigned seed = 1) {
    std::minstd_rand random(seed);
    std::vector<float> samples(size);
    for (float& sample : samples)
        sample = static_cast<float>(random() % 2001) / 2000 - 0.5F;
    return samples;
}

inline void push(audio_painter& painter, std::span<const float> interleaved, std::size_t channels = 1) {
    const void* plane = interleaved.data();
    static_cast<void>(painter.push({.planes = {&plane, 1}, .length = interleaved.size() / channels}));
}

inline void push_silence(audio_painter& painter, std::size_t length) {
    static_cast<void>(painter.push({.length = length}));
}

inline image painted(audio_painter& painter, const picture_format& format) {
    image picture(format);
    painter.paint(picture.memory());
    return picture;
}

/// Grey, with no legend, from -120 to 0 dB.
inline display_setup plain(view_kind view, std::size_t width, std::size_t height, unsigned rate = 48000) {
    return {.picture = {.view = view, .colormap = colormap::gray, .legend = false, .min_db_chosen = true},
            .input = {rate},
            .output = {width, height}};
}

/// The picture of a whole stream.
inline image picture_of(const display_setup& setup, std::span<const float> samples) {
    audio_painter painter = setup.painter();
    push(painter, samples, setup.input.channels);
    painter.finish();
    return painted(painter, setup.output);
}

inline void expect_refusal(const display_setup& setup, const char* cause) {
    std::string text = "accepted";
    try {
        static_cast<void>(setup.painter());
    } catch (const error& failure) {
        text = failure.what();
    }
    EXPECT_NE(text.find(cause), std::string::npos) << "\"" << text << "\" does not name " << cause;
}

}  // namespace kfft::render::checks
