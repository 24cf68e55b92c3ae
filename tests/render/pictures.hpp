// Making signals, painting them, and measuring the pictures.
#pragma once

#include "support/refusal.hpp"

#include <kfft/audio_painter.hpp>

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

    /// For bars or a line over that range, the level at the top of what is drawn in a column.
    [[nodiscard]] double top_level(int x) const {
        int y = 0;
        while (y < height && grey(x, y) == 0)
            ++y;
        return -120.0 * y / height;
    }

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

/// All that a painter is made from.
template <class Painter, class Format>
struct painter_setup {
    option_set options{};
    Format input{};
    picture_format output{};

    [[nodiscard]] painter_setup with(std::initializer_list<option_set::entry> more) const {
        painter_setup changed = *this;
        for (const option_set::entry& each : more)
            each.number ? changed.options.set(each.name, *each.number) : changed.options.set(each.name, each.text);
        return changed;
    }
    [[nodiscard]] picture_spec spec() const {
        return picture_spec(output.width, output.height, output.order).set_opaque(output.is_opaque);
    }
    [[nodiscard]] Painter painter() const { return {options, input, spec()}; }
    void apply_to(Painter& painter) const { painter.reconfigure(options, input, spec()); }
    void expect_refusal(const char* cause) const {
        kfft::expect_refusal(cause, [this] { static_cast<void>(painter()); });
    }
};
using audio_setup = painter_setup<audio_painter, audio_format>;

/// How many samples past a moment have to be pushed before that moment shows.
inline std::size_t lookahead_of(const audio_setup& setup) {
    using namespace std::chrono_literals;
    const auto beyond_picture =
        audio_painter(setup.options, setup.input, setup.spec().set_frame_rate(1)).latency() - 1s;
    return static_cast<std::size_t>(std::llround(beyond_picture / 1.0s * setup.input.rate));
}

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
inline audio_setup plain(view_kind view, std::size_t width, std::size_t height, unsigned rate = 48000) {
    return {{{opt::view, view}, {opt::colormap, colormap::gray}, {opt::legend, false}, {opt::min_db, -120}},
            {rate},
            {width, height}};
}

/// The picture of a whole stream.
inline image picture_of(const audio_setup& setup, std::span<const float> samples) {
    audio_painter painter = setup.painter();
    push(painter, samples, setup.input.channels);
    painter.finish();
    return painted(painter, setup.output);
}

}  // namespace kfft::render::checks
