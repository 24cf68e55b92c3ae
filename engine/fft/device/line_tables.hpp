// What the kernels look up, computed on the host in long double: a device's sine has no stated accuracy.
#pragma once

#include "fft/device/kernel_set.hpp"
#include "fft/table_cache.hpp"

#include <tuple>

namespace kfft::detail::gpu {

/// In falling order.
[[nodiscard]] std::vector<std::size_t> prime_factors(std::size_t n);

/// The length that the passes run on: n where radices make it up, else that of Bluestein's convolution.
[[nodiscard]] std::size_t working_length(std::size_t n);

/// What a line needs besides its complex transform.
enum class line_extra {
    none,
    /// Afterwards, to get the n + 1 bins of 2n real values.
    untangle,
    /// Before, for the way back.
    tangle,
    /// Before, to make up an odd length's missing bins.
    mirror,
};

/// Has transform_lines do one length.
struct line_recipe {
    unsigned step_count = 0;
    std::unique_ptr<buffer> steps;
    std::unique_ptr<buffer> table;
    std::unique_ptr<buffer> places;
};

/// One device's tables, shared by the plans that need them. Safe between threads.
class line_tables {
public:
    explicit line_tables(device& owner) : owner_(owner) {}

    [[nodiscard]] std::shared_ptr<const line_recipe> recipe(precision, std::size_t n, line_extra);

    /// e^(-2πi·pk/n) at p × radix + k: what follows a Stockham pass over length n.
    [[nodiscard]] std::shared_ptr<const buffer> pass_twiddles(precision, std::size_t n, std::size_t radix);
    [[nodiscard]] std::shared_ptr<const buffer> untangling_twiddles(precision, std::size_t n);
    /// Bluestein's factors: for the input and the results, and for the conjugated spectrum in between.
    [[nodiscard]] std::shared_ptr<const buffer> chirp(precision, std::size_t n);
    [[nodiscard]] std::shared_ptr<const buffer> chirp_spectrum(precision, std::size_t n);

private:
    enum class content { pass_twiddles, untangling_twiddles, chirp, chirp_spectrum };

    device& owner_;
    table_cache<std::tuple<precision, std::size_t, line_extra>, line_recipe> recipes_;
    table_cache<std::tuple<content, precision, std::size_t, std::size_t>, buffer> factors_;
};

}  // namespace kfft::detail::gpu
