#pragma once

#include "fft/device/axis_plan.hpp"

#include <kfft/detail/transform.hpp>

#include <optional>

namespace kfft::detail::gpu {

/// What the plans of one provider share. Safe between threads.
struct plan_context {
    plan_context(std::shared_ptr<device> opened, tuning wanted) : owner(std::move(opened)), tuned(wanted) {}

    std::shared_ptr<device> owner;
    tuning tuned;
    line_tables tables{*owner};
};

/// Some rows of an array, in a buffer of their own: OpenCL forbids a transfer to a buffer that a kernel is using.
struct band {
    std::size_t first_row = 0;
    std::size_t rows = 0;
    std::unique_ptr<buffer> memory;
};

/// All but the last are equally tall.
[[nodiscard]] std::vector<band> make_bands(const plan_context&, std::size_t rows, std::size_t row_bytes);

/// Transforms one shape between samples, held in bands, and bins, held whole. One thread at a time.
class plane_plan {
public:
    plane_plan(std::shared_ptr<plan_context> context, precision bits, shape size, bool real);

    // From host memory to host memory, which may be the same.
    void forward(const void* samples, void* bins);
    void inverse(const void* bins, void* samples);

    // The parts of forward(), for samples that a kernel writes.
    void enqueue_rows(std::size_t band_index);
    void enqueue_columns();
    void read_bins(void* bins);

    [[nodiscard]] device& owner() const { return *context_->owner; }
    [[nodiscard]] const kernel_set& kernels() const { return kernels_; }
    [[nodiscard]] queue& work() const { return *work_; }
    [[nodiscard]] const std::vector<band>& bands() const { return bands_; }
    [[nodiscard]] const buffer& bins() const { return *bins_; }
    [[nodiscard]] shape size() const { return size_; }
    [[nodiscard]] bool real() const { return real_; }
    [[nodiscard]] std::size_t bin_columns() const { return real_ ? size_.cols / 2 + 1 : size_.cols; }

private:
    struct both_ways {
        axis_plan forward;
        axis_plan inverse;
    };

    [[nodiscard]] array_place bins_of(const band& rows) const { return {bins_.get(), rows.first_row * bin_columns()}; }

    std::shared_ptr<plan_context> context_;
    shape size_;
    bool real_;
    kernel_set kernels_;
    std::size_t sample_row_bytes_;
    std::size_t bin_bytes_;
    std::unique_ptr<buffer> bins_;
    std::vector<band> bands_;
    std::vector<both_ways> rows_;
    std::optional<both_ways> columns_;
    std::array<std::unique_ptr<buffer>, 2> spares_;
    std::unique_ptr<queue> work_;
};

}  // namespace kfft::detail::gpu
