#pragma once

#include "audio/samples/sample_intake.hpp"
#include "audio/steps/level_store.hpp"
#include "audio/stft/window_energy.hpp"

#include <optional>
#include <span>
#include <string>

namespace kfft::detail {

/// Samples in, frames of numbers out: the levels of audio_spectra, and then the feature_steps. Frames form packets, and
/// one is final only once its packet is closed. One thread at a time.
class feature_stream {
public:
    /// Makes the steps span all the packets of a stream, so that no frame comes before its end.
    struct whole_clip {
        /// Where the levels wait. Without one they wait in memory, and a clip that outgrows the limit is an error.
        std::string folder;
    };

    explicit feature_stream(const numbers_plan& plan, const std::optional<whole_clip>& clip = {});

    /// Goes on with the stream under another plan and returns true, if that leaves the values as they are or changes
    /// only the backend, log-guard or the amount of smoothing. Otherwise, and if it throws, nothing changes.
    [[nodiscard]] bool adapt(const numbers_plan& plan);

    /// As audio_spectra's.
    [[nodiscard]] std::size_t push(const audio_block& block);
    /// These zeros follow the samples, at the rate of the analysis.
    void finish(std::uint64_t zeros = 0);
    /// Adds as many frames to the packet as are ready and fit, and returns their count.
    [[nodiscard]] std::size_t next(std::span<float> frames);
    /// Takes the frames that next() has added, followed by room for frames of silence. The first `own` are not fill.
    void close(std::span<float> packet, std::size_t added, std::size_t own);
    void reset();
    /// Writes what silence gives, under the clamp of the packet that is being closed.
    void fill_with_silence(std::span<float> frames);

    [[nodiscard]] const audio_spectra& spectra() const { return spectra_; }
    [[nodiscard]] const sample_intake& intake() const { return intake_; }
    [[nodiscard]] checkpoint& progress() { return spectra_.progress(); }
    [[nodiscard]] std::optional<std::string> take_warning();

private:
    [[nodiscard]] std::size_t analyse(const audio_block& block);
    void end_analysis();
    [[nodiscard]] std::size_t next_ready(std::span<float> frames);
    [[nodiscard]] std::size_t next_of_clip(std::span<float> frames);
    /// Puts up to `most` frames in the store's room.
    [[nodiscard]] level_frames next_levels(std::size_t most);
    /// Adds up to `most` frames to the store, and returns their count.
    std::size_t hold(std::size_t most);
    void measure_clip();
    void release(std::span<float> frames);

    audio_spectra spectra_;
    sample_intake intake_;
    cepstral_part part_;
    double clamp_depth_;
    std::size_t frame_size_;
    std::size_t chunk_frames_;
    bool spans_clip_;
    /// The bytes that the store may take.
    double most_held_;
    feature_steps steps_;
    /// Levels wait here if they cannot wait in the packet. Without a clamp, those of cepstra only pass through.
    level_store store_;
    std::optional<window_energy> energy_;
    enum class stage { open, ended, measured } stage_ = stage::open;
    std::optional<std::string> plans_warning_;
    bool has_warned_ = false;
};

}  // namespace kfft::detail
