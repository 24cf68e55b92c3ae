#include "video/cpu/cpu_backend.hpp"

#include "fft/cpu/array_fft.hpp"
#include "video/cpu/colourer.hpp"
#include "video/cpu/correlator.hpp"
#include "video/cpu/present.hpp"
#include "video/cpu/row_pass.hpp"

#include <cstring>
#include <optional>
#include <utility>

namespace kfft::detail::video {
namespace {

using std::size_t;

/// Every operation is done when it returns. Only the columns' transform is lazy: it waits until a result is asked for,
/// and then writes only that, with no plane in between where it can.
class cpu_spectrum final : public spectrum {
public:
    cpu_spectrum(const cpu::instruction_set& set, const spectrum_setup& setup, unsigned threads)
        : workers_(set, {setup.format.width, setup.format.height}, threads), threads_(threads),
          smoothed_(setup.smoothed) {
        if (setup.column_weights.empty())
            return;
        rows_.emplace(workers_, setup);
        columns_.emplace(workers_);
        if (smoothed_)
            make_room(power_, 1);
    }

    void forward(const source_frame& frame, float keep) override {
        rows_->run(frame, *columns_);
        has_bins_ = false;
        const float kept = smoothed_ && has_power_ ? keep : 0;
        has_power_ = smoothed_;
        // What goes on to the next frame cannot wait, and the means are then gathered in the same pass.
        has_folded_power_ = correlator_ && averager_ && !smoothed_;
        if (smoothed_ || correlator_)
            columns_->run([&](const simd::spectrum_tile& tile) {
                if (smoothed_)
                    columns_->write_power(tile, kept, power_.data());
                if (has_folded_power_)
                    averager_->take(tile);
                if (correlator_)
                    correlator_->take(tile);
            });
    }

    std::vector<float> smoothed_power() override {
        return {power_.data(), power_.data() + (smoothed_ && has_power_ ? plane().size() : 0)};
    }

    void restore_power(const float* power) override {
        std::copy_n(power, plane().size(), power_.data());
        has_power_ = true;
    }

    void prepare_numbers(unit wanted) override {
        unit_ = wanted;
        if (wanted == unit::phase || wanted == unit::complex)
            make_room(bins_, 2);
        else if (wanted != unit::db)
            make_room(power_, 1);
    }

    void present_numbers(rows target) override {
        const size_t row_bytes = 2 * plane().columns * sizeof(float);
        if (unit_ == unit::phase)
            write_phases(workers_, bins(), target);
        else if (unit_ == unit::db && !has_power_)
            write_decibels(target);
        else if (unit_ != unit::complex)
            write_levels(workers_, power(), unit_, target);
        else if (target.stride > 0)
            write_bins(target.row<float>(0), static_cast<size_t>(target.stride) / sizeof(float));
        else
            copy(rows::on_host(bins(), static_cast<std::ptrdiff_t>(row_bytes)), target, row_bytes, plane().height);
    }

    void prepare_colours(const colouring& how) override {
        if (how.phase)
            make_room(bins_, 2);
        colourer_ = std::make_unique<colourer>(workers_, how);
    }

    void present_colours(rows target) override {
        load_colours();
        colourer_->write(target);
    }

    void present_stripes(const page& around, const std::function<void(const stripe&)>& complete) override {
        load_colours();
        colourer_->write(around, complete);
    }

    void prepare_means(const bin_groups& groups) override {
        averager_ = std::make_unique<averager>(workers_, groups);
        has_folded_power_ = false;
    }

    void mean_power(float* means) override {
        if (has_power_)
            averager_->take(power_.data());
        else if (!std::exchange(has_folded_power_, true))
            columns_->run([&](const simd::spectrum_tile& tile) { averager_->take(tile); });
        averager_->write_means(means);
    }

    void mean_luma(float* mean) override { *mean = rows_->mean_luma(); }

    void prepare_correlation(const correlation_weights& weights) override {
        correlator_ = std::make_unique<correlator>(workers_, weights);
    }
    /// forward() has made it, in passing.
    void cross_power() override {}
    void find_peak(correlation_peak* peak) override { *peak = correlator_->find_peak(); }
    void sum_correlation(float x, float y, correlation_sums* sums, float blur) override {
        *sums = correlator_->sum_at(x, y, blur);
    }

    void prepare_inverse() override {
        inverse_.emplace(workers_.instructions(), cpu::array_kind::to_real,
                         cpu::array_shape{{plane().height, plane().width}}, threads_);
    }
    void inverse(const float* bins, float* values) override { inverse_->run(bins, values, direction::inverse); }

    void copy(rows from, rows to, size_t row_bytes, size_t row_count) override {
        for (size_t y = 0; y < row_count; ++y)
            std::memcpy(to.row<std::byte>(y), from.row<const std::byte>(y), row_bytes);
    }

    fence submit() override { return ++submitted_; }
    void wait(fence) override {}

private:
    [[nodiscard]] const half_plane& plane() const { return workers_.plane(); }

    void make_room(cpu::aligned_buffer<float>& values, size_t per_bin) const {
        if (values.data() == nullptr)
            values = cpu::aligned_buffer<float>(per_bin * plane().size());
    }

    void load_colours() {
        if (colourer_->shows_phase())
            colourer_->take_phases(bins());
        else if (has_power_)
            colourer_->take_levels(power_.data());
        else
            colourer_->take_levels(*columns_);
    }

    void write_bins(float* pairs, size_t stride) {
        columns_->run([&](const simd::spectrum_tile& tile) { columns_->write_bins(tile, pairs, stride); });
    }

    void write_decibels(rows target) {
        const simd::centred_plane levels{target.row<float>(0), target.stride / std::ptrdiff_t{sizeof(float)},
                                         plane().width, plane().height};
        columns_->run([&](const simd::spectrum_tile& tile) { workers_.frames().tile_to_decibels(tile, levels); });
    }

    const float* bins() {
        if (!std::exchange(has_bins_, true))
            write_bins(bins_.data(), 2 * plane().columns);
        return bins_.data();
    }

    const float* power() {
        if (!std::exchange(has_power_, true))
            columns_->run([&](const simd::spectrum_tile& tile) { columns_->write_power(tile, 0, power_.data()); });
        return power_.data();
    }

    workers workers_;
    unsigned threads_;
    bool smoothed_;
    std::optional<row_pass> rows_;
    std::optional<column_pass> columns_;
    /// Half planes of pairs and of power. Each exists only if it is needed.
    cpu::aligned_buffer<float> bins_;
    cpu::aligned_buffer<float> power_;
    bool has_bins_ = false;
    bool has_power_ = false;
    /// Whether the averager has the frame.
    bool has_folded_power_ = false;
    unit unit_ = unit::db;
    std::unique_ptr<colourer> colourer_;
    std::unique_ptr<averager> averager_;
    std::unique_ptr<correlator> correlator_;
    std::optional<cpu::array_fft<float>> inverse_;
    fence submitted_ = 0;
};

class cpu_backend final : public backend {
public:
    cpu_backend(const cpu::instruction_set& set, unsigned threads) : set_(set), threads_(threads) {}

    [[nodiscard]] std::string description() const override { return std::string(name_of(set_.kind)); }
    [[nodiscard]] bool is_device() const override { return false; }
    [[nodiscard]] std::unique_ptr<spectrum> make_spectrum(const spectrum_setup& setup) const override {
        return std::make_unique<cpu_spectrum>(set_, setup, threads_);
    }
    [[nodiscard]] std::unique_ptr<memory_block> allocate(memory_kind, size_t) const override { return nullptr; }

private:
    const cpu::instruction_set& set_;
    unsigned threads_;
};

}  // namespace

std::shared_ptr<const backend> open_cpu_backend(backend_kind kind, unsigned threads) {
    return std::make_shared<cpu_backend>(cpu::find_instruction_set(kind), threads);
}

}  // namespace kfft::detail::video
