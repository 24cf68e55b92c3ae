#pragma once

#include "audio/sources/source.hpp"
#include "options/feature_parts.hpp"

namespace kfft::detail {

/// All that decides the frames of an audio_chain: a source, and the steps that follow it.
struct KFFT_EXPORT chain_parts {
    /// Takes the smoothing and the backend from the options.
    chain_parts(const option_set& options, const source_parts& chosen_source, const scale_part& chosen_scale);

    source_parts source;
    /// The source's, but for chroma, whose frequencies are those of the pitch classes.
    source_layout layout;
    scale_part scale;
    /// Seconds; 0 for values with phases, and for a mean.
    double smoothing;
    backend_part backend;
    // Only numbers have these.
    cepstral_part cepstral{};
    packet_part packet{};
    /// What a sample of 1 stands for.
    double sample_unit = 1;

    /// The seconds from one frame to the next.
    [[nodiscard]] double frame_time() const { return static_cast<double>(layout.timing.hop_size) / source.rate(); }
    /// The bins or bands in a frame of the source, over all its channels.
    [[nodiscard]] std::size_t source_cells() const {
        return source.bands.is_folded() ? layout.channels * source.bands.count : layout.cell_count();
    }
    /// The floats in a frame of levels, and in one that has been through every step.
    [[nodiscard]] std::size_t levels_size() const {
        return layout.cell_count() * (scale.unit == unit::complex ? 2 : 1);
    }
    [[nodiscard]] std::size_t frame_size() const {
        return cepstral.changes_frames() ? layout.channels * cepstral.size_for(layout.frequencies.size())
                                         : levels_size();
    }
    /// The bytes that the chain takes at most, with room for this many frames of levels.
    [[nodiscard]] double memory(std::size_t frames) const;
};

}  // namespace kfft::detail
