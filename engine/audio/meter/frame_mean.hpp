#pragma once

#include "audio/meter/end_balance.hpp"
#include "common/smoother.hpp"

namespace kfft::detail {

/// The mean power of a source's frames over one interval after another. A frame stands for the hop around its centre.
/// One thread at a time.
class frame_mean {
public:
    /// It borrows the sound.
    frame_mean(const averaged_parts& parts, padded_sound& sound, const warning_list& warnings);

    /// Both as audio_chain's.
    [[nodiscard]] bool can_adapt(const averaged_parts& parts) const;
    void adapt(const averaged_parts& parts);

    /// Adds frames for an interval that ends at this sample, or with the stream. Returns whether it has them all.
    [[nodiscard]] bool gather(std::int64_t until);
    /// Writes a part of the mean frame, for an interval of this length.
    void read(std::size_t first, std::span<float> out, double length) const;
    /// Starts the next interval.
    void clear();
    void reset();

    /// The first sample that it may still look at.
    [[nodiscard]] std::int64_t first_needed() const;
    [[nodiscard]] audio_chain& chain() { return chain_; }

private:
    /// What lagging windows have of one band.
    struct tail {
        /// The energy of the readings so far, and of the frames after the stream's end.
        double given = 0;
        double held = 0;
        /// The power in the loudest of those frames.
        float highest = 0;
    };

    [[nodiscard]] std::int64_t centre_of(std::int64_t frame) const;
    /// Where the hop of the frame before this one ends.
    [[nodiscard]] std::int64_t start_of(std::int64_t frame) const;
    [[nodiscard]] bool next_frame();
    /// Calls add(count) with frame_ for each run of samples up to this one, and returns whether it got there.
    template <class Add>
    [[nodiscard]] bool walk_to(std::int64_t until, Add add);

    averaged_parts parts_;
    padded_sound& sound_;
    audio_chain chain_;
    end_balance balance_;
    smoother smoother_;
    /// The frames that came together, the latest of them that is in use, and those after it.
    aligned_floats batch_;
    std::span<float> frame_;
    std::span<float> waiting_;
    /// Of power times samples, and of samples.
    std::vector<double> sums_;
    double weight_ = 0;
    /// Empty unless the windows lag.
    std::vector<tail> tails_;
    /// The next sample for the source, the next frame from it, and the next sample to be averaged.
    std::int64_t fed_ = 0;
    std::int64_t frames_ = 0;
    std::int64_t done_ = 0;
};

}  // namespace kfft::detail
