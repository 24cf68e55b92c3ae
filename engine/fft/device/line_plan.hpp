#pragma once

#include "fft/device/jobs.hpp"
#include "fft/device/line_tables.hpp"

#include <kfft/options.hpp>

#include <array>

namespace kfft::detail::gpu {

/// An array of batches × length × inner values, to be transformed along the middle. Rows have an `inner` of 1 and
/// columns one batch. Only rows can be real; they then have length / 2 + 1 bins.
struct line_set {
    std::size_t batches = 1;
    std::size_t length = 1;
    std::size_t inner = 1;
    bool real = false;
};

/// Where an array lies: its buffer, and its first complex value there.
struct array_place {
    const buffer* memory = nullptr;
    std::size_t start = 0;
};

/// The launches that transform a set of lines one way: a single one if a line fits local memory. Immutable.
class line_plan {
public:
    line_plan(const kernel_set& kernels, line_tables& tables, line_set along, direction way);

    /// The size that each of the two spare buffers must have; 0 for one that is not used.
    [[nodiscard]] std::array<std::size_t, 2> spare_bytes() const;

    /// The source may be the target, unless the lines are real.
    void enqueue(queue& work, array_place source, array_place target,
                 const std::array<std::unique_ptr<buffer>, 2>& spares) const;

private:
    struct launch {
        kernel* code = nullptr;
        launch_shape shape{};
        line_job job{};
        std::shared_ptr<const buffer> factors{};
        std::shared_ptr<const line_recipe> recipe{};
        std::size_t target_bytes = 0;
    };
    class planner;

    std::vector<launch> launches_;
};

}  // namespace kfft::detail::gpu
