#include "audio/samples/polyphase.hpp"

#include "common/scaled.hpp"
#include "fft/cpu/aligned_buffer.hpp"

#include <cmath>
#include <numeric>

namespace kfft::detail {
namespace {

using cpu::divide_up;

/// A table of more floats would leave the second cache.
constexpr std::uint64_t most_taps = 1 << 17;
/// Between this many rows for each zero of the sinc, a straight line is right to -110 dB.
constexpr double rows_per_zero = 512;

}  // namespace

polyphase::polyphase(const sinc_filter& filter, std::uint64_t step, std::uint64_t phases,
                     const simd::float_kernels* kernels)
    : kernels_(*kernels), step_(step / std::gcd(step, phases)), phases_(phases / std::gcd(step, phases)),
      side_(filter.side()) {
    if (!make_groups(filter))
        make_rows(filter);
}

bool polyphase::make_groups(const sinc_filter& filter) {
    const std::size_t lanes = kernels_.lanes;
    // The phases repeat within a period until few lanes of its last group are idle.
    std::uint64_t period = phases_;
    while (16 * (divide_up(period, lanes) * lanes - period) > period)
        period += phases_;
    const std::size_t group_count = divide_up(period, lanes);
    const std::size_t span = 2 * side_ + divide_up((lanes - 1) * step_, phases_);
    if (group_count * lanes * span > most_taps)
        return false;

    taps_.resize(group_count * lanes * span);
    for (std::uint64_t value = 0; value < period; ++value) {
        const std::uint64_t start = value * step_ / phases_;
        if (value % lanes == 0)
            starts_.push_back(static_cast<std::uint32_t>(start));
        const double offset = static_cast<double>(value * step_ % phases_) / static_cast<double>(phases_);
        float* tap = &taps_[(value / lanes * span + start - starts_.back()) * lanes + value % lanes];
        for (std::int64_t sample = 1 - side_; sample <= side_; ++sample)
            tap[(sample + side_ - 1) * static_cast<std::int64_t>(lanes)] =
                static_cast<float>(filter.at(static_cast<double>(sample) - offset));
    }
    groups_ = {taps_.data(), starts_.data(), group_count, span, period / phases_ * step_, period};
    // The kernel counts from the start of a period, which may have left the line.
    slack_ = groups_.period_in + span;
    return true;
}

void polyphase::make_rows(const sinc_filter& filter) {
    const auto row_count = static_cast<std::size_t>(std::ceil(rows_per_zero * filter.width));
    const std::size_t width = divide_up(2 * side_, kernels_.lanes) * kernels_.lanes;
    taps_.resize((row_count + 1) * width);
    for (std::size_t row = 0; row <= row_count; ++row) {
        const double offset = static_cast<double>(row) / static_cast<double>(row_count);
        for (std::int64_t sample = 1 - side_; sample <= side_; ++sample)
            taps_[row * width + sample + side_ - 1] =
                static_cast<float>(filter.at(static_cast<double>(sample) - offset));
    }
    rows_ = {taps_.data(), row_count, width, step_, phases_};
    slack_ = kernels_.lanes;
}

std::int64_t polyphase::first_sample_of(std::uint64_t value) const {
    return static_cast<std::int64_t>(scaled(value, step_, phases_)) + 1 - side_;
}

std::span<const float> polyphase::run(sample_line& line, std::uint64_t first, std::uint64_t end,
                                      aligned_floats& room) const {
    const std::size_t count = end - first;
    const std::size_t lanes = kernels_.lanes;
    room.resize(std::max(room.size(), groups_.period_out + count + lanes));
    if (rows_.taps != nullptr) {
        // Both products may wrap round, but their difference does not.
        const std::uint64_t phase = first * step_ - scaled(first, step_, phases_) * phases_;
        kernels_.filter_between_rows(rows_, line.at(first_sample_of(first)), phase, count, room.data());
        return {room.data(), count};
    }
    const std::size_t lead = first % groups_.period_out;
    const std::size_t last = lead + count - 1;
    const std::size_t last_group = last / groups_.period_out * groups_.group_count + last % groups_.period_out / lanes;
    kernels_.filter_groups(groups_, line.at(first_sample_of(first - lead)), lead / lanes, last_group + 1 - lead / lanes,
                           room.data());
    return {room.data() + lead, count};
}

}  // namespace kfft::detail
