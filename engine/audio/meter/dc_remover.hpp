#pragma once

#include "audio/meter/meter_parts.hpp"

namespace kfft::detail {

/// Takes an offset of the samples, and all that it leaks into other bins, out of a mean spectrum. Removing each
/// window's mean instead would also take the bass that has only a cycle or two in it. One thread at a time.
class dc_remover {
public:
    explicit dc_remover(const averaged_parts& bins);

    /// `power` is the mean of every bin over `length` samples, and `squared_mean` is the square of their own mean.
    void apply(std::span<float> power, double squared_mean, double length);
    /// How many bins from DC on lie in its main lobe.
    [[nodiscard]] std::size_t lobe_size() const;

private:
    void take_out(std::span<float> power, double offset, double relation) const;

    /// The power that an offset of 1 gives, up to the last bin where it gives any.
    std::vector<float> shape_;
    std::vector<float> untouched_;
    double window_size_;
    /// The bin that makes one cycle in a window, or 0 if the window is too short to tell frequencies apart.
    std::size_t first_cycle_;
};

}  // namespace kfft::detail
