// Frames in many pixel formats, with their exact spectra.
#pragma once

#include "device/device_fixture.hpp"

#include <bit>
#include <cstring>
#include <random>

namespace kfft::detail::video {

inline rows upside_down(rows upright, std::size_t count) {
    upright = upright.from(count - 1);
    upright.stride = -upright.stride;
    return upright;
}

struct storage {
    const char* name;
    video_format format;
    /// Of each component: its plane, and its word's place in a pixel.
    std::array<std::pair<unsigned, unsigned>, 3> places{};
};

inline video_format colour(unsigned word_bytes, unsigned step, std::array<unsigned, 3> shifts, std::uint32_t mask) {
    video_format format{.word_bytes = word_bytes, .component_count = 3};
    const std::array<float, 3> shares{0.2126F, 0.7152F, 0.0722F};
    for (unsigned c = 0; c < 3; ++c)
        format.components[c] = {step, shifts[c], mask, shares[c] / static_cast<float>(mask)};
    return format;
}

inline const std::vector<storage>& storages() {
    static const std::vector<storage> all{
        {"GRAY8", {}},
        {"UYVY", {.components = {{{2, 0, 0xff, 1.0F / 219}}}, .black = 16.0F / 219}, {{{0, 1}}}},
        {"P010_BE",
         {.word_bytes = 2, .big_endian = true, .components = {{{2, 6, 0x3ff, 1.0F / 876}}}, .black = 64.0F / 876}},
        {"xBGR", colour(1, 4, {}, 0xff), {{{0, 3}, {0, 2}, {0, 1}}}},
        {"GBR_12LE", colour(2, 2, {}, 0xfff), {{{2, 0}, {0, 0}, {1, 0}}}},
        {"BGR10A2_LE", colour(4, 4, {20, 10, 0}, 0x3ff)},
        {"RGB", colour(1, 3, {}, 0xff), {{{0, 0}, {0, 1}, {0, 2}}}},
        {"GRAY16_LE", {.word_bytes = 2, .components = {{{2, 0, 0xffff, 1.0F / 65535}}}}},
        {"GRAY32_LE", {.word_bytes = 4, .components = {{{4, 0, 0xffffffff, 0x1p-32F}}}}},
        {"GRAYF32", {.word_bytes = 4, .components = {{{4, 0, 0, 0.5F}}}, .has_floats = true}},
        {"RGBF32",
         {.word_bytes = 4,
          .component_count = 3,
          .components = {{{12, 0, 0, 0.2126F}, {12, 0, 0, 0.7152F}, {12, 0, 0, 0.0722F}}},
          .has_floats = true},
         {{{0, 0}, {0, 4}, {0, 8}}}},
    };
    return all;
}

/// Noise at an odd address, with nothing after the last pixel. With an odd seed the rows have odd padding, and with
/// one that 3 divides they are stored from the bottom up.
struct stored_frame {
    stored_frame(const storage& kind, shape frame_size, unsigned seed) : format(kind.format), size(frame_size) {
        format.width = size.cols;
        format.height = size.rows;
        std::mt19937 random(seed);
        const std::size_t row_bytes = size.cols * format.components[0].step;
        const std::size_t stride = row_bytes + seed % 2 * 5;
        for (auto& plane : planes) {
            plane.resize(1 + (size.rows - 1) * stride + row_bytes);
            std::generate(plane.begin(), plane.end(), std::ref(random));
            for (std::size_t x = 0; format.has_floats && x < size.rows * row_bytes; x += sizeof(float)) {
                const float value = std::uniform_real_distribution<float>(-1, 2)(random);
                std::memcpy(&plane[1 + x / row_bytes * stride + x % row_bytes], &value, sizeof value);
            }
        }
        for (unsigned c = 0; c < format.component_count; ++c) {
            frame[c] = rows::on_host(&planes[kind.places[c].first][1 + kind.places[c].second], stride);
            if (seed % 3 == 0)
                frame[c] = upside_down(frame[c], size.rows);
        }
        for (std::size_t x = 0; x < size.cols; ++x)
            column_weights.push_back(static_cast<float>(1 + x % 5) / static_cast<float>(size.size()));
        for (std::size_t y = 0; y < size.rows; ++y)
            row_weights.push_back(1 / static_cast<float>(1 + y % 3));
    }

    [[nodiscard]] spectrum_setup setup(bool remove_mean, bool smoothed = false) const {
        return {format, column_weights, row_weights, remove_mean, smoothed};
    }

    [[nodiscard]] long double luma(std::size_t x, std::size_t y) const {
        long double sum = -format.black;
        for (unsigned c = 0; c < format.component_count; ++c) {
            const luma_component& part = format.components[c];
            const auto* bytes = frame[c].row<const unsigned char>(y) + x * part.step;
            std::uint32_t word = 0;
            for (unsigned i = 0; i < format.word_bytes; ++i)
                word = word << 8 | bytes[format.big_endian ? i : format.word_bytes - 1 - i];
            const long double value = word >> part.shift & part.mask;
            sum += (format.has_floats ? std::bit_cast<float>(word) : value) * part.weight;
        }
        return sum;
    }

    [[nodiscard]] gpu::exact_values exact_samples(bool remove_mean) const {
        const auto weight = [&](std::size_t i) {
            return 1.0L * column_weights[i % size.cols] * row_weights[i / size.cols];
        };
        long double sum = 0;
        long double total_weight = 0;
        for (std::size_t i = 0; i < size.size(); ++i) {
            sum += weight(i) * luma(i % size.cols, i / size.cols);
            total_weight += weight(i);
        }
        gpu::exact_values samples;
        for (std::size_t i = 0; i < size.size(); ++i)
            samples.emplace_back(weight(i) *
                                 (luma(i % size.cols, i / size.cols) - (remove_mean ? sum / total_weight : 0)));
        return samples;
    }

    [[nodiscard]] gpu::exact_values exact_spectrum(bool remove_mean) const {
        return test::dft_2d(exact_samples(remove_mean), size.rows);
    }

    [[nodiscard]] gpu::exact_values centred_spectrum() const {
        const gpu::exact_values bins = exact_spectrum(false);
        gpu::exact_values centred(bins.size());
        for (std::size_t i = 0; i < bins.size(); ++i)
            centred[(i / size.cols + size.rows / 2) % size.rows * size.cols +
                    (i % size.cols + size.cols / 2) % size.cols] = bins[i];
        return centred;
    }

    video_format format;
    shape size;
    std::array<std::vector<unsigned char>, 3> planes;
    source_frame frame;
    std::vector<float> column_weights;
    std::vector<float> row_weights;
};

inline void finish(spectrum& frames) {
    frames.wait(frames.submit());
}

template <class Value>
rows rows_of(std::vector<Value>& values, std::size_t row_count) {
    return rows::on_host(values.data(), values.size() / row_count * sizeof(Value));
}

inline std::vector<float> numbers(spectrum& frames, unit wanted, shape size) {
    std::vector<float> values(size.size());
    finish(frames);
    frames.prepare_numbers(wanted);
    frames.present_numbers(rows_of(values, size.rows));
    finish(frames);
    return values;
}

inline std::vector<std::complex<float>> bins_of(spectrum& frames, shape size) {
    std::vector<std::complex<float>> bins(size.half_size());
    finish(frames);
    frames.prepare_numbers(unit::complex);
    frames.present_numbers(rows_of(bins, size.rows));
    finish(frames);
    return bins;
}

inline std::vector<bin_range> ranges(std::size_t bins, std::size_t pixels) {
    std::vector<bin_range> all;
    for (std::size_t i = 0; i < pixels; ++i) {
        const auto first = static_cast<std::uint32_t>(i * bins / pixels);
        all.push_back({first, std::max(1U, static_cast<std::uint32_t>((i + 1) * bins / pixels) - first)});
    }
    return all;
}

/// The fused kernels take the second. Tests share these, since each further size costs a build.
inline constexpr std::array<shape, 2> odd_and_even{{{9, 20}, {12, 36}}};

}  // namespace kfft::detail::video
