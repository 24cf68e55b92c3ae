// The host's side of kernels/opencl/fused_real.cl: a real 2D transform in two launches, built for its size.
#pragma once

#include "fft/device/plan_context.hpp"

#include <kfft/detail/transform.hpp>

namespace kfft::detail::gpu {

/// A kernel that is written over fused_real.cl, and the -D options that it needs of its own.
struct fused_source {
    std::string text;
    const char* name;
    std::vector<std::string> options{};
};

/// A built fused kernel, with what its launch needs.
struct fused_launch {
    std::unique_ptr<kernel> code;
    launch_shape shape;
    std::unique_ptr<buffer> twiddles;
};

/// Both kernels of one size, and the buffer between them. One thread at a time.
struct fused_kernels {
    /// Null unless both sides are even, have no prime factor above 13, and fit the device's work-groups.
    [[nodiscard]] static std::unique_ptr<fused_kernels> build(const plan_context&, shape size,
                                                              const fused_source& columns, const fused_source& rows);

    fused_launch columns;
    fused_launch rows;
    std::unique_ptr<buffer> middle;
};

/// The bare forward transform of f32 samples. One thread at a time.
class fused_real_plan {
public:
    /// Null where fused_kernels::build gives null. The context must outlive the plan.
    [[nodiscard]] static std::unique_ptr<fused_real_plan> make(const plan_context&, shape size);
    fused_real_plan(std::unique_ptr<fused_kernels> kernels, shape size) : kernels_(std::move(kernels)), size_(size) {}

    /// From rows × cols samples to rows × (cols / 2 + 1) bins, neither with gaps.
    void enqueue(queue& work, const buffer& samples, const buffer& bins);

private:
    std::unique_ptr<fused_kernels> kernels_;
    shape size_;
};

}  // namespace kfft::detail::gpu
