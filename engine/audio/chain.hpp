#pragma once

#include "audio/samples/sample_intake.hpp"
#include "audio/steps/step.hpp"
#include "audio/stft/window_stream.hpp"

namespace kfft::detail {

/// Stored samples in, frames out. It resamples, cuts windows, runs a source, and then runs the steps up to the first
/// that spans a packet; a held_packet runs the rest. Numbers, meters and pictures are all built on this. One thread at
/// a time.
class KFFT_EXPORT audio_chain {
public:
    /// Throws kfft::error for a backend that cannot run.
    audio_chain(chain_parts parts, const warning_list& warnings);
    ~audio_chain();
    audio_chain(const audio_chain&) = delete;
    audio_chain& operator=(const audio_chain&) = delete;

    /// Whether adapt() can take these parts, which is so if they have the same source and steps.
    [[nodiscard]] bool can_adapt(const chain_parts& parts) const;
    /// Goes on with the stream under other parts. If it throws, nothing has changed.
    void adapt(chain_parts parts);

    /// Takes as much of the block as there is room for and returns that length. There is room once next() gives 0. Once
    /// the work has been stopped, samples are taken and dropped.
    [[nodiscard]] std::size_t push(const audio_block& block);
    /// Ends the stream with this many zeros, at the rate of the analysis, and then its padding.
    void finish(std::uint64_t zeros = 0) { intake_.finish(zeros); }
    /// Writes as many frames as are ready and fit, and returns their count.
    [[nodiscard]] std::size_t next(std::span<float> frames);
    /// After the stream's last frame, gives the frame of silence.
    [[nodiscard]] aligned_floats silence();
    void reset();

    /// The floats in each of those frames.
    [[nodiscard]] std::size_t frame_size() const { return steps_.for_frames.output_size(); }
    [[nodiscard]] step_row& remaining_steps() { return steps_.for_packets; }
    /// Whether a frame depends only on its own window, so that a clip can be shared among threads.
    [[nodiscard]] bool has_independent_frames() const;
    [[nodiscard]] const chain_parts& parts() const { return parts_; }
    [[nodiscard]] const sample_intake& intake() const { return intake_; }
    [[nodiscard]] checkpoint& progress() { return progress_; }
    [[nodiscard]] const std::string& active_backend() const { return backend_name_; }

private:
    [[nodiscard]] std::size_t next_batch(std::size_t most, float* frames);

    chain_parts parts_;
    checkpoint progress_;
    window_stream windows_;
    sample_intake intake_;
    std::unique_ptr<audio_source> source_;
    std::string backend_name_;
    chain_steps steps_;
    spectrum_form form_;
};

/// Frame number `frame` of a mono analysis whose every sample is 1. It tells what the window, the bands, the weighting
/// and all else make of a DC offset.
[[nodiscard]] KFFT_EXPORT std::vector<float> response_to_dc(chain_parts parts, std::size_t frame);

}  // namespace kfft::detail
