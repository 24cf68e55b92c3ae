// The CPU's side of the type-erased plans: lines, and planes and batches as rows and then any columns.
#pragma once

#include "fft/cpu/column_fft.hpp"
#include "fft/cpu/parallel.hpp"
#include "fft/cpu/real_line.hpp"
#include "fft/window_transform.hpp"

#include <optional>

namespace kfft::detail::cpu {

/// One Line for each thread that a plane of that size can keep busy.
template <class Line>
[[nodiscard]] std::vector<Line> make_row_workers(const instruction_set& set, shape size, std::size_t element_bytes,
                                                 unsigned threads) {
    std::vector<Line> rows;
    for (unsigned count = useful_threads(threads, element_bytes * size.size()); count > 0; --count)
        rows.emplace_back(set, size.cols, 1);
    return rows;
}

template <class Real>
class complex_line final : public complex_transform<Real> {
public:
    complex_line(const instruction_set& set, std::size_t n, unsigned threads)
        : kernels_(widest_kernels<Real>(set)), n_(n) {
        if constexpr (std::is_same_v<Real, float>)
            if (const auto* kernel = find_short_kernel(set, &simd::line_kernels::short_complex, n))
                unrolled_ = kernel->run;
        if (unrolled_ == nullptr)
            line_ = make_line_fft<Real>(set, n, true, threads);
    }

    void run(std::complex<Real>* data, direction way) override {
        auto* parts = reinterpret_cast<Real*>(data);
        if (unrolled_ != nullptr)
            unrolled_(parts, parts);
        else
            line_->forward(parts, nullptr, {parts, nullptr});
        if (way == direction::inverse)
            kernels_.reverse(parts, n_);
    }

private:
    const simd::kernel_set<Real>& kernels_;
    std::size_t n_;
    /// One of these two is null.
    void (*unrolled_)(const Real*, Real*) = nullptr;
    std::unique_ptr<line_fft<Real>> line_;
};

template <class Real>
class complex_plane final : public complex_transform<Real> {
public:
    complex_plane(const instruction_set& set, shape size, unsigned threads)
        : shape_(size), rows_(make_row_workers<complex_line<Real>>(set, size, 2 * sizeof(Real), threads)) {
        if (size.rows > 1)
            columns_.emplace(set, shape{size.rows, size.cols}, rows_.size());
    }

    void run(std::complex<Real>* data, direction way) override {
        parallel_for(shape_.all_rows(), rows_.size(), [&](std::size_t row, unsigned worker) {
            if (row + 1 < shape_.all_rows())
                prefetch(data + (row + 1) * shape_.cols, shape_.cols);
            rows_[worker].run(data + row * shape_.cols, way);
        });
        for (std::size_t row = 0; columns_ && row < shape_.all_rows(); row += shape_.rows) {
            auto* plane = reinterpret_cast<Real*>(data + row * shape_.cols);
            columns_->run(plane, plane, way);
        }
    }

private:
    shape shape_;
    std::vector<complex_line<Real>> rows_;
    std::optional<column_fft<Real>> columns_;
};

template <class Real>
class real_line_transform final : public real_transform<Real> {
public:
    real_line_transform(const instruction_set& set, std::size_t n, unsigned threads) : line_(set, n, threads) {}

    void forward(const Real* samples, std::complex<Real>* bins) override {
        line_.forward(samples, reinterpret_cast<Real*>(bins));
    }
    void inverse(const std::complex<Real>* bins, Real* samples) override {
        line_.inverse(reinterpret_cast<const Real*>(bins), samples);
    }

private:
    real_line<Real> line_;
};

template <class Real>
class real_plane final : public real_transform<Real> {
public:
    real_plane(const instruction_set& set, shape size, unsigned threads)
        : shape_(size), bin_stride_(2 * (size.cols / 2 + 1)),
          rows_(make_row_workers<real_line<Real>>(set, size, sizeof(Real), threads)),
          inverse_scratch_(size.rows > 1 ? 2 * size.half_size() : 0) {
        if (size.rows > 1)
            columns_.emplace(set, shape{size.rows, size.cols / 2 + 1}, rows_.size());
    }

    void forward(const Real* samples, std::complex<Real>* bins) override {
        auto* out = reinterpret_cast<Real*>(bins);
        parallel_for(shape_.all_rows(), rows_.size(), [&](std::size_t row, unsigned worker) {
            if (row + 1 < shape_.all_rows()) {
                prefetch(samples + (row + 1) * shape_.cols, shape_.cols);
                prefetch(out + (row + 1) * bin_stride_, bin_stride_);
            }
            rows_[worker].forward(samples + row * shape_.cols, out + row * bin_stride_);
        });
        for (std::size_t row = 0; columns_ && row < shape_.all_rows(); row += shape_.rows)
            columns_->run(out + row * bin_stride_, out + row * bin_stride_, direction::forward);
    }

    void inverse(const std::complex<Real>* bins, Real* samples) override {
        const auto* in = reinterpret_cast<const Real*>(bins);
        for (std::size_t row = 0; columns_ && row < shape_.all_rows(); row += shape_.rows)
            columns_->run(in + row * bin_stride_, inverse_scratch_.data() + row * bin_stride_, direction::inverse);
        const Real* lines = columns_ ? inverse_scratch_.data() : in;
        parallel_for(shape_.all_rows(), rows_.size(), [&](std::size_t row, unsigned worker) {
            rows_[worker].inverse(lines + row * bin_stride_, samples + row * shape_.cols);
        });
    }

private:
    shape shape_;
    std::size_t bin_stride_;
    std::vector<real_line<Real>> rows_;
    std::optional<column_fft<Real>> columns_;
    aligned_buffer<Real> inverse_scratch_;
};

/// The window is fused into the first pass, and power into the last.
class fused_window_transform final : public window_transform {
public:
    fused_window_transform(const instruction_set& set, const window_setup& setup, unsigned threads)
        : line_(make_real_fft<float>(set, setup.weights.size(), threads)), floats_(set.floats),
          weights_(setup.weights.size()), edge_gain_(setup.edge_gain), bin_count_(setup.weights.size() / 2 + 1) {
        std::copy(setup.weights.begin(), setup.weights.end(), weights_.data());
    }

    void to_complex(const float* samples, float* bins) override {
        line_->forward(samples, weights_.data(), edge_gain_, simd::bin_form::complex, bins);
    }
    void to_power(const float* samples, float* bins) override {
        line_->forward(samples, weights_.data(), edge_gain_, simd::bin_form::power, bins);
    }
    void to_decibels(const float* samples, float* bins) override {
        to_power(samples, bins);
        floats_.decibels(bins, bin_count_, bins);
    }

    /// The logarithm runs over several windows at once, so it wastes no lanes and waits for no transform to end.
    void many_to_decibels(const window_batch& windows, std::size_t channels, float* bins) override {
        constexpr std::size_t cached_bins = 2048;
        const std::size_t at_once = divide_up(cached_bins, channels * bin_count_);
        for (std::size_t index = 0; index < windows.count;) {
            float* const first = bins;
            for (const std::size_t end = std::min(index + at_once, windows.count); index < end; ++index)
                for (std::size_t channel = 0; channel < channels; ++channel, bins += bin_count_)
                    to_power(windows.at(index, channel), bins);
            floats_.decibels(first, static_cast<std::size_t>(bins - first), first);
        }
    }

private:
    std::unique_ptr<real_fft<float>> line_;
    const simd::float_kernels& floats_;
    aligned_buffer<float> weights_;
    float edge_gain_;
    std::size_t bin_count_;
};

}  // namespace kfft::detail::cpu
