#pragma once

#include "audio/sources/source.hpp"
#include "audio/steps/unit_scale.hpp"
#include "common/float_lanes.hpp"
#include "common/smoother.hpp"

namespace kfft::detail {

/// A source, and what follows it from frame to frame.
struct KFFT_EXPORT spectra_parts {
    /// Takes the smoothing and the backend from the options.
    spectra_parts(const option_set& options, const source_parts& chosen_source, const scale_part& chosen_scale);

    source_parts source;
    source_layout layout;
    scale_part scale;
    /// Seconds; 0 for values with phases.
    double smoothing;
    backend_part backend;

    /// The count of floats in a frame.
    [[nodiscard]] std::size_t frame_size() const { return layout.cell_count() * (scale.unit == unit::complex ? 2 : 1); }
    /// The bytes that the analysis takes at most, with room for this many frames.
    [[nodiscard]] double memory(std::size_t frames) const;
};

/// Runs a source, smooths its frames and gives them their unit. The numbers, the meter and the pictures are all built
/// on this. One thread at a time.
class KFFT_EXPORT audio_spectra {
public:
    /// Throws kfft::error for a backend that cannot run.
    explicit audio_spectra(spectra_parts parts);
    ~audio_spectra();
    audio_spectra(const audio_spectra&) = delete;
    audio_spectra& operator=(const audio_spectra&) = delete;

    /// Whether adapt() can take these parts, which is so if they have the same source and unit, and both smooth or
    /// neither does.
    [[nodiscard]] bool can_adapt(const spectra_parts& parts) const;
    /// Goes on with the stream under other parts. If it throws, nothing has changed.
    void adapt(spectra_parts parts);

    /// As audio_source's. Once the work has been stopped, samples are taken and dropped.
    [[nodiscard]] std::size_t push(const audio_block& block);
    void finish() { source_->finish(); }
    /// Writes as many frames as are ready and fit, and returns their count.
    [[nodiscard]] std::size_t next(std::span<float> frames);
    void reset();
    /// Writes the value that silence gives.
    void fill_with_silence(std::span<float> frames) const;

    [[nodiscard]] const spectra_parts& parts() const { return parts_; }
    [[nodiscard]] checkpoint& progress() { return progress_; }
    [[nodiscard]] const std::string& active_backend() const { return backend_name_; }
    [[nodiscard]] std::optional<std::string> take_warning() { return source_->take_warning(); }

private:
    [[nodiscard]] std::size_t next_batch(std::size_t most, float* frames);
    [[nodiscard]] std::size_t next_phases(float* frame);
    [[nodiscard]] double frame_time() const;

    spectra_parts parts_;
    checkpoint progress_;
    std::unique_ptr<audio_source> source_;
    std::string backend_name_;
    smoother smoother_;
    unit_scale scale_;
    aligned_floats complex_frame_;
};

/// Frame number `frame` of a mono analysis whose every sample is 1. It tells what the window, the bands, the weighting
/// and all else make of a DC offset.
[[nodiscard]] KFFT_EXPORT std::vector<float> response_to_dc(spectra_parts parts, std::size_t frame);

}  // namespace kfft::detail
