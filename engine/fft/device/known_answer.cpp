#include "fft/device/known_answer.hpp"

#include "fft/roots.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace kfft::detail::gpu {
namespace {

using number = std::complex<double>;

/// Without the library's care for infinities, which costs more than the transform under test.
number times(number a, number b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

[[noreturn]] void report_mismatch(const transform_plan& plan) {
    plan.owner().fail("the driver gave wrong results in a trial of size " + std::to_string(plan.size().cols) + "x" +
                      std::to_string(plan.size().rows) + "; update it or choose another backend");
}

/// A Zadoff–Chu sequence. All its samples and all its bins are equally large, so a fault anywhere shows, and bin k is
/// the conjugate of sample k times their sum.
struct sweep {
    explicit sweep(std::size_t n) : samples(n) {
        const unit_roots roots(2 * n);
        for (std::size_t j = 0; j < n; ++j)
            sum += samples[j] = roots[j * (j + 2 + n % 2)];
    }

    [[nodiscard]] number bin(std::size_t k) const { return times(std::conj(samples[k]), sum); }
    [[nodiscard]] number mirrored_bin(std::size_t k) const { return std::conj(bin(k == 0 ? 0 : samples.size() - k)); }

    std::vector<number> samples;
    number sum;
};

template <class Real>
void check_transform(transform_plan& plan, double tolerance) {
    const shape size = plan.size();
    const sweep down(size.rows);
    const sweep across(size.cols);
    const std::size_t bin_columns = plan.bin_columns();
    const bool real = plan.kind() == transform_kind::real;
    const bool rows_only = plan.kind() == transform_kind::complex_rows;
    std::vector<std::complex<Real>> values(size.rows * bin_columns);
    Real* const reals = reinterpret_cast<Real*>(values.data());

    for (std::size_t y = 0, i = 0; y < size.rows; ++y)
        for (std::size_t x = 0; x < size.cols; ++x, ++i) {
            const number sample = times(down.samples[y], across.samples[x]);
            if (real)
                reals[i] = static_cast<Real>(sample.real());
            else
                values[i] = sample;
        }

    // Written so that a NaN is a mismatch too.
    const auto require_near = [&](number found, number expected, double squared_limit) {
        const number miss = found - expected;
        if (!(miss.real() * miss.real() + miss.imag() * miss.imag() <= squared_limit))
            report_mismatch(plan);
    };
    const double sample_limit = tolerance * tolerance;
    const double bin_limit = sample_limit * static_cast<double>(rows_only ? size.cols : size.size());

    plan.forward(values.data(), values.data());
    for (std::size_t v = 0, i = 0; v < size.rows; ++v) {
        const number direct = rows_only ? down.samples[v] : down.bin(v);
        const number mirrored = down.mirrored_bin(v);
        for (std::size_t u = 0; u < bin_columns; ++u, ++i) {
            const number bin = times(direct, across.bin(u));
            require_near(values[i], real ? (bin + times(mirrored, across.mirrored_bin(u))) * 0.5 : bin, bin_limit);
        }
    }

    plan.inverse(values.data(), values.data());
    for (std::size_t y = 0, i = 0; y < size.rows; ++y)
        for (std::size_t x = 0; x < size.cols; ++x, ++i) {
            const number sample = times(down.samples[y], across.samples[x]);
            require_near(real ? number(reals[i]) : number(values[i]), real ? sample.real() : sample, sample_limit);
        }
}

/// One axis of a frame whose pixels are fully on where both their row and their column are, and else off.
struct stripes {
    struct probe {
        /// In the centred spectrum.
        std::uint32_t position = 0;
        number of_stripes;
        number of_window;
    };

    explicit stripes(std::span<const float> weights) : on(weights.size()) {
        const std::size_t n = weights.size();
        std::minstd_rand random(n);
        for (std::size_t j = 0; j < n; ++j) {
            on[j] = random() % 3 != 0;
            lit_weight += on[j] ? weights[j] : 0;
            weight += weights[j];
            absolute_weight += std::abs(weights[j]);
        }
        const unit_roots roots(n);
        for (const std::size_t position :
             {std::size_t{0}, n / 5, n / 2, std::min(n / 2 + 1, n - 1), 2 * n / 3, n - 1}) {
            probe& added = probes.emplace_back();
            added.position = static_cast<std::uint32_t>(position);
            for (std::size_t j = 0; j < n; ++j) {
                const number term = number(roots[j * (position + n - n / 2)]) * double{weights[j]};
                added.of_stripes += on[j] ? term : 0;
                added.of_window += term;
            }
        }
    }

    std::vector<bool> on;
    double lit_weight = 0;
    double weight = 0;
    double absolute_weight = 0;
    std::vector<probe> probes;
};

void load_stripes(device_frames& frames, const video_format& format, const stripes& down, const stripes& across) {
    std::map<unsigned, std::vector<unsigned char>> plane_for_step;
    video_frame frame;
    for (unsigned c = 0; c < format.component_count; ++c) {
        const unsigned step = format.components[c].step;
        const std::size_t stride = format.width * step;
        auto& plane = plane_for_step[step];
        if (plane.empty()) {
            std::vector<unsigned char> lit_row(stride);
            for (std::size_t i = 0; i < stride; ++i)
                lit_row[i] = across.on[i / step] ? 0xff : 0;
            plane.resize(format.height * stride);
            for (std::size_t y = 0; y < format.height; ++y)
                if (down.on[y])
                    std::ranges::copy(lit_row, &plane[y * stride]);
        }
        frame.components[c] = {plane.data(), stride};
    }
    frames.load(frame, 0);
}

}  // namespace

void check_known_answer(transform_plan& plan) {
    if (plan.bits() == precision::f32)
        check_transform<float>(plan, 1e-4);
    else
        check_transform<double>(plan, 1e-11);
}

void check_known_answer(device_frames& frames, const frame_setup& setup) {
    check_known_answer(frames.transform());

    const video_format& format = setup.format;
    const stripes down(setup.row_weights);
    const stripes across(setup.column_weights);
    double lit = 0;
    for (const luma_component& component : std::span(format.components).first(format.component_count))
        lit += double{component.weight} * (component.mask & ~0U >> (32 - 8 * format.word_bytes) >> component.shift);
    const double weight = down.weight * across.weight;
    const double mean = weight != 0 ? lit * down.lit_weight * across.lit_weight / weight : 0;
    const double offset = setup.remove_mean ? mean : format.black;
    const double limit = 2e-5 * (std::abs(lit) + std::abs(offset)) * down.absolute_weight * across.absolute_weight;

    load_stripes(frames, format, down, across);
    std::vector<float> found(format.width * format.height);
    frames.read_numbers(unit::magnitude, found.data());
    for (const stripes::probe& v : down.probes)
        for (const stripes::probe& u : across.probes) {
            const double expected = std::abs(lit * v.of_stripes * u.of_stripes - offset * v.of_window * u.of_window);
            if (!(std::abs(found[v.position * format.width + u.position] - expected) <= limit + 1e-15))
                report_mismatch(frames.transform());
        }
    frames.forget_power();
}

}  // namespace kfft::detail::gpu
