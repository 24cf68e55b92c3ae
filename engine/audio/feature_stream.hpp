#pragma once

#include "audio/cepstrum.hpp"
#include "audio/numbers_plan.hpp"
#include "audio/samples/sample_intake.hpp"
#include "audio/window_energy.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace kfft::detail {

/// Samples in, frames of numbers out: the levels of audio_spectra, clamped under their peak and turned into cepstra.
/// Frames form packets, and one is final only once its packet is closed. One thread at a time.
class feature_stream {
public:
    explicit feature_stream(const numbers_plan& plan);

    /// Goes on with the stream under another plan and returns true, if that leaves the values as they are or changes
    /// only the backend, log-guard or the amount of smoothing. Otherwise, and if it throws, nothing changes.
    [[nodiscard]] bool adapt(const numbers_plan& plan);

    /// As audio_spectra's.
    [[nodiscard]] std::size_t push(const audio_block& block);
    /// These zeros follow the samples, at the rate of the analysis.
    void finish(std::uint64_t zeros = 0);
    /// Adds as many frames to the packet as are ready and fit, and returns their count.
    [[nodiscard]] std::size_t next(std::span<float> frames);
    /// Takes the frames that next() has added, followed by room for frames of silence.
    void close(std::span<float> packet, std::size_t added);
    void reset();
    /// Writes what silence gives before any clamp.
    void fill_with_silence(std::span<float> frames);

    [[nodiscard]] const audio_spectra& spectra() const { return spectra_; }
    [[nodiscard]] const sample_intake& intake() const { return intake_; }
    [[nodiscard]] checkpoint& progress() { return spectra_.progress(); }
    [[nodiscard]] std::optional<std::string> take_warning();

private:
    /// Some frames before the cepstrum.
    struct chunk {
        aligned_floats levels;
        /// One for each channel of each frame, of the `count` that there are.
        std::vector<float> energies;
        std::size_t count = 0;
    };

    [[nodiscard]] std::size_t analyse(const audio_block& block);
    void end_analysis();
    [[nodiscard]] std::size_t next_ready(std::span<float> frames);
    [[nodiscard]] chunk make_chunk(std::size_t frames) const;
    [[nodiscard]] chunk silent_frame() const;
    [[nodiscard]] chunk& open_chunk();
    float* write(const chunk& from, float* out);
    void fill_with(const chunk& frame, std::span<float> frames);

    audio_spectra spectra_;
    sample_intake intake_;
    cepstral_part part_;
    double clamp_depth_;
    std::size_t channels_;
    std::size_t bands_;
    std::size_t frame_size_;
    std::size_t chunk_frames_;
    std::optional<cepstrum> cepstrum_;
    std::optional<window_energy> energy_;
    /// A clamp needs all the packet's levels first, so with one, these grow with the packet. Otherwise there is one.
    std::vector<chunk> chunks_;
    std::optional<std::string> plans_warning_;
    bool has_warned_ = false;
};

}  // namespace kfft::detail
