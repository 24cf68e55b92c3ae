#pragma once

#include "video/backend.hpp"

#include <vector>

namespace kfft::detail::video {

/// Sends the same frames of noise through a spectrum and through one on the CPU, and tells whether their results differ
/// by no more than rounding explains. Means and the correlation must be prepared in the tried spectrum already.
class comparison {
public:
    /// The kernels read pixels in another way where rows are not aligned.
    enum class stride_kind { aligned, odd };

    comparison(spectrum& tried, const spectrum_setup&, stride_kind);

    /// Also compares the mean luma, if that is measured.
    [[nodiscard]] bool have_same_magnitudes();
    [[nodiscard]] bool have_same_numbers(unit);
    /// With a `page_owner`, they are also put on a page in that backend's memory.
    [[nodiscard]] bool have_same_colours(const colouring&, const backend* page_owner);
    [[nodiscard]] bool have_same_means(const bin_groups&);
    [[nodiscard]] bool have_same_correlation(const correlation_weights&);

private:
    /// Sends the frames, calls `ask` and waits. The later frame is the earlier one, moved by a few pixels.
    void run(spectrum&, float keep, const std::function<void()>& ask);
    [[nodiscard]] std::vector<float> numbers(spectrum&, unit, float keep);
    [[nodiscard]] std::vector<std::uint32_t> colours(spectrum&, const colouring&);
    [[nodiscard]] std::vector<std::uint32_t> colours_from_page(const colouring&, const backend& owner);
    [[nodiscard]] bool are_near(double found, double expected) const;

    spectrum& tried_;
    std::unique_ptr<spectrum> cpu_;
    spectrum_setup setup_;
    std::vector<std::uint64_t> noise_;
    std::array<source_frame, 2> frames_{};
    bool sends_both_;
    double luma_range_ = 0;
    /// How far rounding may move a bin.
    double limit_ = 0;
    /// The CPU's.
    std::vector<float> magnitudes_;
    double usual_magnitude_ = 0;
};

}  // namespace kfft::detail::video
