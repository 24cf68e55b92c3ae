#pragma once

#include "audio/samples/sample_line.hpp"
#include "audio/samples/sinc_filter.hpp"
#include "kernels/simd/float_kernels.hpp"

#include <span>
#include <vector>

namespace kfft::detail {

/// A filter's taps for reading a signal at even steps: value n lies at sample n × step / phases. Immutable.
class polyphase {
public:
    polyphase(const sinc_filter& filter, std::uint64_t step, std::uint64_t phases, const simd::float_kernels* kernels);

    /// The first sample that this value reads.
    [[nodiscard]] std::int64_t first_sample_of(std::uint64_t value) const;
    /// What the line that run() reads must have.
    [[nodiscard]] std::size_t slack() const { return slack_; }

    /// Gives the values from `first` up to `end`, which lie in `room`. A value does not depend on those two.
    [[nodiscard]] std::span<const float> run(sample_line& line, std::uint64_t first, std::uint64_t end,
                                             aligned_floats& room) const;

private:
    /// Returns false if the phases are too many to have taps of their own.
    bool make_groups(const sinc_filter& filter);
    void make_rows(const sinc_filter& filter);

    const simd::float_kernels& kernels_;
    std::uint64_t step_;
    std::uint64_t phases_;
    std::int64_t side_;
    std::size_t slack_ = 0;
    aligned_floats taps_;
    std::vector<std::uint32_t> starts_;
    /// One of these two has no taps.
    simd::phase_groups groups_{};
    simd::phase_rows rows_{};
};

}  // namespace kfft::detail
