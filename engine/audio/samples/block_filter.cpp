#include "audio/samples/block_filter.hpp"

#include "fft/table_cache.hpp"

#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

namespace kfft::detail {
namespace {

/// How much faster than its highest frequency needs the result is sampled. With less, interpolating it takes too many
/// taps.
constexpr double least_oversampling = 1.3;

bool is_quick_length(std::size_t length) {
    for (const std::size_t factor : {2, 3, 5, 7})
        while (length % factor == 0)
            length /= factor;
    return length == 1;
}

}  // namespace

block_sizes::block_sizes(const sinc_filter& filter, unsigned rate, unsigned new_rate) {
    // So many samples go in for so many that come out.
    std::size_t step = rate / std::gcd(rate, new_rate);
    std::size_t given = new_rate / std::gcd(rate, new_rate);
    const auto side = static_cast<std::size_t>(filter.side());
    reaches_new_rate = is_quick_length(step) && is_quick_length(given) && step <= 4 * side;
    if (!reaches_new_rate) {
        const double ratio = std::exp2(std::ceil(std::log2(least_oversampling * std::min(rate, new_rate) / rate)));
        step = static_cast<std::size_t>(std::max(1.0, 1 / ratio));
        given = static_cast<std::size_t>(std::max(1.0, ratio));
    }
    // A shorter block would spend too much on its margins, and a longer one would add to the latency.
    const std::size_t steps_in_margin = cpu::divide_up(side, step);
    const std::size_t steps = std::bit_ceil(10 * steps_in_margin);
    margin = steps_in_margin * step;
    in = steps * step;
    out = steps * given;
}

/// The factors on the parts of the bins that both transforms have. The filter is symmetric, so they are real.
struct block_filter::response {
    response(const sinc_filter& filter, std::size_t in, std::size_t out) : gains(in + 2) {
        aligned_floats taps(in);
        for (long tap = 0; tap <= filter.side(); ++tap)
            taps[tap] = taps[(in - tap) % in] = static_cast<float>(filter.at(static_cast<double>(tap)));
        cpu::make_real_fft<float>(cpu::find_instruction_set(backend_kind::automatic), in, 1)
            ->to_bins(taps.data(), gains.data());
        gains.resize(std::min(in, out) + 2);
        for (std::size_t part = 0; part < gains.size(); part += 2)
            gains[part + 1] = gains[part] *= static_cast<float>(out) / static_cast<float>(in);
    }

    aligned_floats gains;
};

block_filter::block_filter(const sinc_filter& filter, const block_sizes& sizes, const cpu::instruction_set& set)
    : sizes_(sizes), response_(lasting_table<response>(filter, sizes.in, sizes.out)),
      forward_(cpu::make_real_fft<float>(set, sizes.in, 1)), inverse_(set, sizes.out, 1),
      bins_(std::max(sizes.in, sizes.out) + 2), covered_(sizes.spoilt()) {}

void block_filter::run(sample_line& in, sample_line& out) {
    const std::size_t spoilt = sizes_.spoilt();
    const std::size_t kept = sizes_.out - 2 * spoilt;
    const aligned_floats& gains = response_->gains;
    std::int64_t first = in.first();
    for (; in.end() - first >= static_cast<std::int64_t>(sizes_.in); first += static_cast<std::int64_t>(sizes_.hop())) {
        forward_->to_bins(in.at(first), bins_.data());
        vectorised(
            [&] { std::transform(gains.begin(), gains.end(), bins_.begin(), bins_.begin(), std::multiplies{}); });
        // The block is written in place, and the samples under its spoilt start are put back.
        float* block = out.extend(kept) - spoilt;
        std::copy_n(block, spoilt, covered_.data());
        inverse_.run(bins_.data(), block);
        std::copy_n(covered_.data(), spoilt, block);
    }
    in.drop_before(first);
}

}  // namespace kfft::detail
