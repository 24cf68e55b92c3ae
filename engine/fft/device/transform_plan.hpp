#pragma once

#include "fft/device/fused_plan.hpp"
#include "fft/device/line_plan.hpp"

#include <kfft/detail/transform.hpp>

#include <optional>

namespace kfft::detail::gpu {

/// Some rows of an array, in a buffer of their own: OpenCL forbids a transfer to a buffer that a kernel is using.
struct stripe {
    std::size_t first_row = 0;
    std::size_t rows = 0;
    std::unique_ptr<buffer> memory;
};

/// All but the last are equally tall.
[[nodiscard]] std::vector<stripe> make_stripes(const plan_context&, std::size_t rows, std::size_t row_bytes,
                                               std::size_t most_stripes);

enum class transform_kind { complex, real };

/// Transforms one shape between samples, held in stripes, and bins, held whole. One thread
/// at a time.
class transform_plan {
public:
    /// A large real shape goes forward through the fused kernels if they can take it.
    transform_plan(const std::shared_ptr<plan_context>& context, precision bits, shape size, transform_kind kind);
    /// For a caller with kernels and work of its own. `kernels` include line_kernels().
    transform_plan(std::shared_ptr<plan_context> context, std::shared_ptr<const kernel_set> kernels,
                   std::shared_ptr<queue> work, shape size, transform_kind kind, bool may_fuse = false);

    // From host memory to host memory, which may be the same. The queue must be idle, and is so again afterwards.
    void forward(const void* samples, void* bins);
    void inverse(const void* bins, void* samples);

    // The parts of those, for samples and bins that stay on the device.
    void enqueue_rows(std::size_t stripe_index, const buffer& bins);
    void enqueue_columns(const buffer& bins);
    /// Leaves `source` as it is, and overwrites bins().
    void enqueue_inverse(const buffer& source);

    [[nodiscard]] device& owner() const { return *context_->owner; }
    [[nodiscard]] precision bits() const { return kernels_->bits; }
    [[nodiscard]] const std::vector<stripe>& stripes() const { return stripes_; }
    [[nodiscard]] const buffer& bins() const { return *bins_; }
    [[nodiscard]] shape size() const { return size_; }
    [[nodiscard]] transform_kind kind() const { return kind_; }
    [[nodiscard]] std::size_t bin_columns() const {
        return kind_ == transform_kind::real ? size_.cols / 2 + 1 : size_.cols;
    }

private:
    struct both_ways {
        line_plan forward;
        line_plan inverse;
    };

    /// `then` is called for each stripe, once its kernels are on their way.
    template <class Then>
    void enqueue_inverse(const buffer& source, Then then);

    std::shared_ptr<plan_context> context_;
    shape size_;
    transform_kind kind_;
    std::shared_ptr<const kernel_set> kernels_;
    std::size_t sample_row_bytes_;
    std::size_t bin_bytes_;
    std::unique_ptr<buffer> bins_;
    std::unique_ptr<fused_real_plan> fused_;
    std::vector<stripe> stripes_;
    std::vector<both_ways> rows_;
    std::optional<both_ways> columns_;
    std::array<std::unique_ptr<buffer>, 2> spares_;
    std::shared_ptr<queue> work_;
};

}  // namespace kfft::detail::gpu
