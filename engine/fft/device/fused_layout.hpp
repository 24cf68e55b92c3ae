#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace kfft::detail::gpu {

/// How a work-group transforms lines of one length in its registers. kernels/opencl/fused_lines.cl explains the terms.
struct fused_layout {
    std::size_t length = 0;
    /// In the order of the passes.
    std::vector<unsigned> radices;
    std::size_t items = 1;
    std::size_t lines = 1;
    unsigned parts = 1;

    [[nodiscard]] std::size_t group_size() const { return items * lines; }
    [[nodiscard]] std::size_t values() const;
    [[nodiscard]] std::size_t local_bytes() const;
    [[nodiscard]] std::vector<std::string> build_options() const;
    [[nodiscard]] std::string description() const;
};

struct group_limits {
    std::size_t items = 1;
    std::size_t local_bytes = 0;
};

/// The layout that should be fastest within the limits. `side_by_side` is the count of lines that are neighbours in
/// memory, as columns are, and 1 for rows. None if the length has a prime factor above 13 or a line does not fit.
[[nodiscard]] std::optional<fused_layout> choose_layout(std::size_t length, std::size_t side_by_side, group_limits);

}  // namespace kfft::detail::gpu
