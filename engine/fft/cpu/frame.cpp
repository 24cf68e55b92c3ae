#include "fft/cpu/frame.hpp"

#include "fft/cpu/transforms.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace kfft::detail::cpu {
namespace {

using std::size_t;

/// Rows are converted, windowed and transformed while they are in the cache. The columns wait until a result is
/// asked for, and then write only that: power, or complex bins.
class cpu_frame_transform final : public frame_transform {
public:
    cpu_frame_transform(const instruction_set& set, const frame_setup& setup, unsigned threads)
        : floats_(set.builds.front()->floats), format_(setup.format), width_(format_.width), height_(format_.height),
          half_width_(width_ / 2 + 1), remove_mean_(setup.remove_mean), smoothed_(setup.smoothed),
          column_weights_(width_), row_weights_(setup.row_weights.begin(), setup.row_weights.end()),
          total_weight_(std::accumulate(setup.column_weights.begin(), setup.column_weights.end(), 0.0) *
                        std::accumulate(row_weights_.begin(), row_weights_.end(), 0.0)),
          row_sums_(height_), rows_(make_row_workers<real_line<float>>(set, {height_, width_}, sizeof(float), threads)),
          columns_(set, {height_, half_width_}, rows_.size()), line_stride_(skewed<float>(width_ + 1)),
          lines_(2 * line_stride_ * rows_.size()), row_bins_(2 * height_ * half_width_),
          bins_(2 * height_ * half_width_), power_(height_ * half_width_) {
        std::copy(setup.column_weights.begin(), setup.column_weights.end(), column_weights_.data());
    }

    void load(const video_frame& frame, float keep) override {
        const float origin = remove_mean_ ? weighted_mean(frame) : format_.black;
        parallel_for(height_, rows_.size(), [&](size_t y, unsigned worker) {
            prefetch(&row_bins_[2 * y * half_width_], 2 * half_width_);
            float* luma = line(worker, 0);
            read_luma(frame, y, width_, luma);
            floats_.shift_and_scale(luma, width_, origin, row_weights_[y]);
            rows_[worker].forward(luma, column_weights_.data(), 1, simd::bin_form::complex,
                                  &row_bins_[2 * y * half_width_]);
        });
        has_bins_ = false;
        if (smoothed_)
            columns_.run_to_power(row_bins_.data(), power_.data(), has_power_ ? keep : 0);
        has_power_ = smoothed_;
    }

    void read_numbers(unit wanted, float* values) override {
        if (wanted == unit::complex)
            return columns_.run(row_bins_.data(), values, direction::forward);
        prepare(wanted == unit::phase);
        // Row y of the half plane is the right half of one centred row and, mirrored, the left half of another.
        parallel_for(height_, rows_.size(), [&](size_t y, unsigned worker) {
            float* half = line(worker, 0);
            convert_row(wanted, y, half);
            write_right(half, values + (height_ / 2 + y) % height_ * width_);
            if (wanted == unit::phase)
                std::transform(half, half + half_width_, half, std::negate<>{});
            write_left(half, values + (height_ / 2 + height_ - y) % height_ * width_);
        });
    }

    void read_picture(const colouring& how, std::uint32_t* pixels, size_t stride) override {
        prepare(how.phase);
        const float steps_per_unit = 255 / (how.high - how.low);
        parallel_for(how.rows.size(), rows_.size(), [&](size_t y, unsigned worker) {
            float* centred = line(worker, 1);
            if (how.phase)
                centre_phases(how.rows[y].first + how.rows[y].count / 2, line(worker, 0), centred);
            else
                centre_highest_levels(how.rows[y], line(worker, 0), centred);
            auto* steps = reinterpret_cast<std::uint8_t*>(line(worker, 0));
            floats_.quantise(centred, width_, how.low, steps_per_unit, steps);
            colour_row(how, steps, pixels + y * stride);
        });
    }

private:
    [[nodiscard]] float* line(unsigned worker, size_t which) const {
        return &lines_[(2 * size_t{worker} + which) * line_stride_];
    }

    static void colour_row(const colouring& how, const std::uint8_t* steps, std::uint32_t* out) {
        const std::uint32_t* palette = how.palette.data();
        if (how.phase) {
            for (const bin_range bins : how.columns)
                *out++ = palette[steps[bins.first + bins.count / 2]];
            return;
        }
        for (const bin_range bins : how.columns) {
            // Taking both ends at once leaves no branch to mispredict where pixels have one or two bins.
            const size_t last = bins.first + bins.count - 1;
            unsigned step = std::max<unsigned>(steps[bins.first], steps[last]);
            for (size_t bin = bins.first + 1; bin < last; ++bin)
                step = std::max<unsigned>(step, steps[bin]);
            *out++ = palette[step];
        }
    }

    /// Without the black level, which the caller subtracts.
    void read_luma(const video_frame& frame, size_t y, size_t count, float* luma) const {
        for (unsigned c = 0; c < format_.component_count; ++c) {
            const luma_component& part = format_.components[c];
            const auto* row = static_cast<const unsigned char*>(frame.components[c].first);
            floats_.read_luma({row + y * frame.components[c].stride, count, format_.word_bytes, format_.big_endian,
                               part.step, part.shift, part.mask, part.weight},
                              c > 0, luma);
        }
    }

    /// Measured from one pixel's value, so that a flat frame's mean is exactly that value.
    float weighted_mean(const video_frame& frame) {
        read_luma(frame, height_ / 2, width_, line(0, 0));
        const float origin = line(0, 0)[width_ / 2];
        parallel_for(height_, rows_.size(), [&](size_t y, unsigned worker) {
            read_luma(frame, y, width_, line(worker, 0));
            row_sums_[y] = floats_.weighted_sum(line(worker, 0), column_weights_.data(), width_, origin);
        });
        const double sum = std::inner_product(row_sums_.begin(), row_sums_.end(), row_weights_.begin(), 0.0);
        return total_weight_ != 0 ? static_cast<float>(origin + sum / total_weight_) : origin;
    }

    void prepare(bool complex_bins) {
        if (complex_bins && !std::exchange(has_bins_, true))
            columns_.run(row_bins_.data(), bins_.data(), direction::forward);
        if (!complex_bins && !std::exchange(has_power_, true))
            columns_.run_to_power(row_bins_.data(), power_.data(), 0);
    }

    /// Row y of the half plane in a real-valued unit.
    void convert_row(unit wanted, size_t y, float* out) const {
        const float* power = &power_[y * half_width_];
        const float* bins = &bins_[2 * y * half_width_];
        switch (wanted) {
        case unit::db: return floats_.decibels(power, half_width_, out);
        case unit::magnitude:
            std::transform(power, power + half_width_, out, [](float value) { return std::sqrt(value); });
            return;
        case unit::phase:
            // Adding 0 turns -0 into 0, so that an empty bin has a phase of 0.
            for (size_t x = 0; x < half_width_; ++x)
                out[x] = std::atan2(bins[2 * x + 1] + 0.0F, bins[2 * x] + 0.0F);
            return;
        default: std::copy_n(power, half_width_, out);
        }
    }

    void write_right(const float* half, float* centred) const {
        std::copy_n(half, width_ - width_ / 2, centred + width_ / 2);
    }
    void write_left(const float* half, float* centred) const {
        std::reverse_copy(half + 1, half + half_width_, centred);
    }

    /// The rows of the half plane that make up the right and the left of a centred row.
    [[nodiscard]] size_t right_source(size_t row) const { return (row + height_ - height_ / 2) % height_; }
    [[nodiscard]] size_t left_source(size_t row) const { return (height_ / 2 + height_ - row) % height_; }

    void centre_phases(size_t row, float* half, float* centred) const {
        convert_row(unit::phase, right_source(row), half);
        write_right(half, centred);
        convert_row(unit::phase, left_source(row), half);
        std::transform(half, half + half_width_, half, std::negate<>{});
        write_left(half, centred);
    }

    void centre_highest_levels(bin_range rows, float* half, float* centred) const {
        const auto highest = [&](auto source) {
            const float* result = &power_[(this->*source)(rows.first) * half_width_];
            for (size_t row = rows.first + 1; row < rows.first + rows.count; ++row) {
                std::transform(result, result + half_width_, &power_[(this->*source)(row)*half_width_], half,
                               [](float a, float b) { return std::max(a, b); });
                result = half;
            }
            return result;
        };
        write_right(highest(&cpu_frame_transform::right_source), centred);
        write_left(highest(&cpu_frame_transform::left_source), centred);
        floats_.decibels(centred, width_, centred);
    }

    const simd::float_kernels& floats_;
    video_format format_;
    size_t width_;
    size_t height_;
    size_t half_width_;
    bool remove_mean_;
    bool smoothed_;
    aligned_buffer<float> column_weights_;
    std::vector<float> row_weights_;
    double total_weight_;
    std::vector<double> row_sums_;
    std::vector<real_line<float>> rows_;
    column_fft<float> columns_;
    size_t line_stride_;
    /// Two lines of scratch for each worker.
    aligned_buffer<float> lines_;
    /// Half planes: after the rows' transform, after both, and the latter's power.
    aligned_buffer<float> row_bins_;
    aligned_buffer<float> bins_;
    aligned_buffer<float> power_;
    bool has_bins_ = false;
    bool has_power_ = false;
};

}  // namespace

std::unique_ptr<frame_transform> make_frame_transform(const instruction_set& set, const frame_setup& setup,
                                                      unsigned threads) {
    return std::make_unique<cpu_frame_transform>(set, setup, threads);
}

}  // namespace kfft::detail::cpu
