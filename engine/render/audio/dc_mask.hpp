// Recorders often have a DC offset, and neither it nor its leakage must set the automatic range.
#pragma once

#include "audio/chain.hpp"
#include "render/audio/audio_view.hpp"

namespace kfft::render {

/// The power that a full-scale offset gives each of a channel's bins or bands, against that of a full-scale sine. Empty
/// where no offset shows.
[[nodiscard]] std::vector<float> dc_response(detail::chain_parts parts);

/// Finds the cells of a spectrum in which an offset is half of the power or more. Immutable.
class dc_mask {
public:
    dc_mask(const audio_scene& scene, const frequency_grid& shown);

    /// Sets their powers to 0, in each panel.
    void apply(std::span<float> powers) const;

private:
    std::size_t size_;
    /// A cell that an offset lights strongly, and by how much.
    struct gauge {
        std::size_t cell;
        float response;
    };
    std::vector<gauge> gauges_;
    /// For the lowest cells, the most that an offset of 1 can give them.
    std::vector<float> limits_;
};

}  // namespace kfft::render
