#include "video/cpu/cpu_backend.hpp"

#include "fft/cpu/transforms.hpp"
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
/// and then writes only that, which is power or complex bins.
class cpu_spectrum final : public spectrum {
public:
    cpu_spectrum(const cpu::instruction_set& set, const spectrum_setup& setup, unsigned threads)
        : workers_(set, {setup.format.width, setup.format.height}, threads), threads_(threads),
          smoothed_(setup.smoothed) {
        if (setup.column_weights.empty())
            return;
        rows_.emplace(workers_, setup);
        columns_.emplace(set, shape{plane().height, plane().columns}, workers_.count());
        row_bins_ = cpu::aligned_buffer<float>(2 * plane().size());
        if (smoothed_)
            make_room(power_, 1);
    }

    void forward(const source_frame& frame, float keep) override {
        rows_->run(frame, row_bins_.data());
        has_bins_ = false;
        if (smoothed_)
            columns_->run_to_power(row_bins_.data(), power_.data(), has_power_ ? keep : 0);
        has_power_ = smoothed_;
        if (correlator_) {
            std::swap(bins_, earlier_bins_);
            static_cast<void>(bins());
        }
    }

    void restore_power(const float* power) override {
        std::copy_n(power, plane().size(), power_.data());
        has_power_ = true;
    }

    void prepare_numbers(unit wanted) override {
        unit_ = wanted;
        if (wanted == unit::phase || wanted == unit::complex)
            make_room(bins_, 2);
        else
            make_room(power_, 1);
    }

    void present_numbers(rows target) override {
        const size_t row_bytes = 2 * plane().columns * sizeof(float);
        if (unit_ == unit::phase)
            write_phases(workers_, bins(), target);
        else if (unit_ != unit::complex)
            write_levels(workers_, power(), unit_, target);
        else if (target.stride == static_cast<std::ptrdiff_t>(row_bytes))
            columns_->run(row_bins_.data(), target.row<float>(0), direction::forward);
        else
            copy(rows::on_host(bins(), static_cast<std::ptrdiff_t>(row_bytes)), target, row_bytes, plane().height);
    }

    void prepare_colours(const colouring& how) override {
        make_room(how.phase ? bins_ : power_, how.phase ? 2 : 1);
        colourer_ = std::make_unique<colourer>(workers_, how);
    }

    void present_colours(rows target) override {
        if (colourer_->shows_phase())
            colourer_->write_phases(bins(), target);
        else
            colourer_->write_levels(power(), target);
    }

    void prepare_means(const bin_groups& groups) override {
        make_room(power_, 1);
        averager_ = std::make_unique<averager>(plane(), groups);
    }
    void mean_power(float* means) override { averager_->write_means(power(), means); }
    void mean_luma(float* mean) override { *mean = rows_->mean_luma(); }

    void prepare_correlation(const correlation_weights& weights) override {
        make_room(bins_, 2);
        make_room(earlier_bins_, 2);
        correlator_ = std::make_unique<correlator>(workers_, weights);
    }
    void cross_power() override { correlator_->cross_power(bins(), earlier_bins_.data()); }
    void find_peak(correlation_peak* peak) override { *peak = correlator_->find_peak(); }
    void sum_correlation(float x, float y, correlation_sums* sums) override { *sums = correlator_->sum_at(x, y); }

    void prepare_inverse() override {
        const shape size{plane().height, plane().width};
        if (size.rows == 1)
            inverse_ = std::make_unique<cpu::real_line_transform<float>>(workers_.instructions(), size.cols, threads_);
        else
            inverse_ = std::make_unique<cpu::real_plane<float>>(workers_.instructions(), size, threads_);
    }
    void inverse(const float* bins, float* values) override {
        inverse_->inverse(reinterpret_cast<const std::complex<float>*>(bins), values);
    }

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

    const float* bins() {
        if (!std::exchange(has_bins_, true))
            columns_->run(row_bins_.data(), bins_.data(), direction::forward);
        return bins_.data();
    }

    const float* power() {
        if (!std::exchange(has_power_, true))
            columns_->run_to_power(row_bins_.data(), power_.data(), 0);
        return power_.data();
    }

    workers workers_;
    unsigned threads_;
    bool smoothed_;
    std::optional<row_pass> rows_;
    std::optional<cpu::column_fft<float>> columns_;
    /// Half planes: after the rows' transform, after both, and the latter's power. Each exists only if it is needed.
    cpu::aligned_buffer<float> row_bins_;
    cpu::aligned_buffer<float> bins_;
    cpu::aligned_buffer<float> power_;
    /// The bins of the frame before, for correlation.
    cpu::aligned_buffer<float> earlier_bins_;
    bool has_bins_ = false;
    bool has_power_ = false;
    unit unit_ = unit::db;
    std::unique_ptr<colourer> colourer_;
    std::unique_ptr<averager> averager_;
    std::unique_ptr<correlator> correlator_;
    std::unique_ptr<real_transform<float>> inverse_;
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
