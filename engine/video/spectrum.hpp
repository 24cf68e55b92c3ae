// The small operations that every video backend offers. The recipes in this folder are written once, over them.
#pragma once

#include "video/stripes.hpp"

#include <kfft/option_keys.hpp>

#include <functional>
#include <span>
#include <vector>

namespace kfft::detail::video {

class backend;

/// The transform's input is (luma - mean) × row_weights[y] × column_weights[x]. Spans are copied, here and below.
struct spectrum_setup {
    video_format format;
    /// One per column, with the normalization already in them. Empty if forward() is never called.
    std::span<const float> column_weights{};
    /// One per row.
    std::span<const float> row_weights{};
    /// Whether `mean` is the window-weighted mean or 0. A flat frame then gives exactly 0 in every bin.
    bool remove_mean = true;
    /// Whether power is carried from frame to frame.
    bool smoothed = false;
    /// Whether mean_luma() is used.
    bool measures_luma = false;
    /// The most fences that are ever outstanding. Uploads, kernels and readbacks of that many frames may overlap.
    unsigned frames_in_flight = 1;
};

/// The bins of the centred spectrum, along one axis, that a pixel covers. Never empty.
struct bin_range {
    std::uint32_t first = 0;
    std::uint32_t count = 1;

    friend bool operator==(const bin_range&, const bin_range&) = default;
};

/// How to colour the centred spectrum. A pixel takes the highest level among its bins, or the phase of its middle
/// one (first + count / 2), and shows palette[clamp(round((value - low) / (high - low) × 255), 0, 255)].
struct colouring {
    std::span<const bin_range> columns;
    std::span<const bin_range> rows;
    /// Phase in radians instead of the level in dB.
    bool phase = false;
    float low = -120;
    float high = 0;
    /// 256 pixels, copied to the picture as they are.
    std::span<const std::uint32_t> palette;
};

/// A picture with a place for the colours that starts at (left, top).
struct page {
    /// On the device. A backend on the host has no use for them.
    rows pixels;
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t left = 0;
    std::size_t top = 0;
};

/// Sorts the bins of the whole spectrum three ways: by their distance from DC across (width / 2 + 1 groups), by their
/// distance down (height / 2 + 1 groups), and into rings.
struct bin_groups {
    /// The ring of each bin, at [down × (width / 2 + 1) + across]. It never falls as either distance grows.
    std::span<const std::uint16_t> rings;
    /// What each group's sum is divided by, for the groups across, down and the rings in turn. Never 0.
    std::span<const double> divisors;
};

/// A bin's weight in the cross-power spectrum is across[its distance from DC across] × down[its distance down].
/// A backend may skip the bins beyond the last weights that are not 0.
struct correlation_weights {
    std::span<const float> across;
    std::span<const float> down;
};

/// The highest point of a correlation, to within half a pixel, with |x| ≤ width / 2 and |y| ≤ height / 2.
struct correlation_peak {
    float x = 0;
    float y = 0;
};

/// Sums over the whole spectrum of z = C(u, v) × e^(2πi(ux + vy)), where C is the cross-power and u and v are in cycles
/// per pixel. They give the correlation at (x, y) with its gradient and curvature, which is one Newton step's worth.
struct correlation_sums {
    float real = 0;
    float u_imaginary = 0;
    float v_imaginary = 0;
    float uu_real = 0;
    float uv_real = 0;
    float vv_real = 0;
};

/// Counts the calls of submit(), from 1.
using fence = std::uint64_t;

/// The spectrum of one video frame at a time, in the backend's own memory.
///
/// Operations take effect in the order of the calls, but at any time up to the wait() for the next submit(), so a
/// backend may fuse and overlap them. Until then it may read their sources and write their targets. Any number of
/// operations and fences may follow one forward(). Targets are aligned to 4 bytes, and plain pointers are host memory.
///
/// Each prepare call builds what its operations need, so that those never compile or allocate. It replaces the last
/// call of its kind, comes only while no fence is outstanding, and keeps the smoothed power.
///
/// What cannot run throws backend_error, as does an operation that a backend does not override. By then no source or
/// target is in use any more, and all that is left to do is to destroy the spectrum. Destruction also waits for the
/// work that has started. One thread at a time, but not always the same one.
class spectrum {
public:
    virtual ~spectrum() = default;

    /// Transforms a frame. If smoothed, power becomes keep × earlier + (1 - keep) × new, whether or not anything is
    /// presented; a `keep` of 0 ignores what was there. The mean of n frames takes (n - 1) / n.
    virtual void forward(const source_frame& frame, float keep) = 0;
    /// The power of a smoothed spectrum: the unshifted half plane, height × (width / 2 + 1) values, or none before the
    /// first frame. It comes only while no fence is outstanding, and needs no submit().
    [[nodiscard]] virtual std::vector<float> smoothed_power();
    /// Sets it.
    virtual void restore_power(const float* power);

    virtual void prepare_numbers(unit wanted);
    /// Writes height rows of width floats with DC at (height / 2, width / 2), or for `complex` the unshifted half
    /// plane, with width / 2 + 1 pairs in a row. Phase and complex values are never smoothed. A phase that comes out
    /// as -π is given as +π, in colours too, and an empty bin has a phase of 0.
    virtual void present_numbers(rows target);

    virtual void prepare_colours(const colouring& how) = 0;
    /// Writes rows.size() rows of columns.size() pixels, and nothing between the rows.
    virtual void present_colours(rows target) = 0;
    /// Writes the whole page to a target on the device, with the colours in their place.
    virtual void present_page(const page& around, rows target);
    /// On the host only. Puts the colours in their place in each stripe of the page, and calls complete(), which may be
    /// on several threads at once. Stripes are as a stripe_taker needs them.
    virtual void present_stripes(const page& around, const std::function<void(const stripe&)>& complete);

    virtual void prepare_means(const bin_groups& groups);
    /// Writes each group's sum of power over its divisor.
    virtual void mean_power(float* means);
    /// The plain mean of the frame's luma, with no window.
    virtual void mean_luma(float* mean);

    /// From now on, forward() keeps the bins of the frame before.
    virtual void prepare_correlation(const correlation_weights& weights);
    /// C = weight × P / |P|, where P is this frame's bin times the conjugate of the one before, or 0 where P is 0.
    /// Two frames must have gone forward.
    virtual void cross_power();
    /// Searches the inverse transform of C. The peak lies where the content has moved to.
    virtual void find_peak(correlation_peak* peak);
    /// `blur` smooths the correlation with a Gaussian of that many pixels: C becomes C × e^(-2π² blur² (u² + v²)).
    virtual void sum_correlation(float x, float y, correlation_sums* sums, float blur = 0);

    virtual void prepare_inverse();
    /// Transforms height rows of width / 2 + 1 pairs back to height rows of width floats, divided by their count. Both
    /// are in host memory with no gaps. The loaded frame is lost.
    virtual void inverse(const float* bins, float* values);

    /// Follows a readout's prepare calls. A device that is not to be trusted throws here if it does what they have
    /// prepared wrongly. The loaded frame is lost, but not the smoothed power.
    virtual void try_prepared(const backend& /*owner*/, bool /*has_device_targets*/) {}

    /// Copies between any two kinds of memory that the backend has. Strides are positive.
    virtual void copy(rows from, rows to, std::size_t row_bytes, std::size_t row_count);

    /// Starts all that was asked for, without waiting for it.
    [[nodiscard]] virtual fence submit() = 0;
    /// Sleeps until the work before the fence is done. Fences are waited for in order, each once.
    virtual void wait(fence) = 0;
};

}  // namespace kfft::detail::video
