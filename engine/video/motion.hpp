#pragma once

#include "video/readout.hpp"

namespace kfft::detail::video {

/// 0 where no one shift explains the frame, as across a cut.
struct shift {
    double x = 0;
    double y = 0;
    /// The height of the correlation's peak, as a share of the highest that it could have.
    double confidence = 0;
};

/// How far the content has moved since the frame before, by phase correlation. A part for readouts that make round
/// trips; one thread at a time.
class motion {
public:
    motion(std::size_t width, std::size_t height);

    void prepare(const workplace&);
    void forget() { frames_ = 0; }
    void start(spectrum& frame);
    [[nodiscard]] shift finish(spectrum& frame);

private:
    /// One way to look at the correlation. Lengths are in pixels.
    struct scale {
        float blur;
        double longest_step;
        /// After a step of this length, the next would be about a hundredth of it.
        double last_step;
        double total_weight;
    };
    struct ascent {
        shift top;
        /// The confidence where it began.
        double first_height = 0;
    };

    [[nodiscard]] ascent climb(spectrum& frame, const scale& by, correlation_peak place);
    [[nodiscard]] shift off_the_grid(spectrum& frame, const shift& fine);

    std::vector<float> across_;
    std::vector<float> down_;
    scale fine_;
    scale coarse_;
    /// How many frames the spectrum holds, up to two.
    unsigned frames_ = 0;
    correlation_peak peak_;
    correlation_sums sums_;
};

}  // namespace kfft::detail::video
