// The loops over video frames and their spectra that each build offers. Plain data only, as in kernel_set.hpp.
#pragma once

#include "kernels/simd/kernel_set.hpp"

#include <cstddef>
#include <cstdint>

namespace kfft::simd {

/// Σ weight × (value - origin), and the same with no weights.
struct row_sums {
    float weighted;
    float plain;
};

/// Neighbouring columns of a video frame's half plane, as whole bundles of this build. Row k of the half plane lies in
/// row order[k] of the bundles.
struct spectrum_tile {
    tile<float> bins;
    const std::uint32_t* order;
    std::size_t first_column;
    /// The interleaved rows that the next tile is made of, for a kernel to fetch while it computes.
    const float* next;
    std::size_t next_stride;
    std::size_t next_columns;
};

/// A level's place in a palette is (level - low) × gain, rounded and clamped to a byte.
struct step_scale {
    float low;
    float gain;
};

/// Rows of floats with DC at (height / 2, width / 2). The stride counts floats.
struct centred_plane {
    float* first;
    std::ptrdiff_t stride;
    std::size_t width;
    std::size_t height;
};

/// The bins that take part in a correlation: `columns` of each row that is listed.
struct correlated_bins {
    const std::uint32_t* source_rows;
    std::size_t rows;
    std::size_t columns;
    const float* row_weights;
    /// With room for a whole last vector.
    const float* column_weights;
    /// Each bin of the frame before, over its magnitude, in the kernel's own order. It has room for whole vectors.
    float* earlier;
    /// Rows of pairs, which lie `stride` floats apart.
    float* cross_power;
    std::size_t stride;
};

/// Up to 16 bytes, picked from the 16 that start at `first`.
struct byte_picks {
    std::uint8_t places[16];
    std::uint32_t first;
    std::uint32_t count;
};

/// 256 pixels, and the same as their low and their high halves.
struct split_palette {
    std::uint32_t pixels[256];
    std::uint16_t halves[2][256];
};

/// Two rows of 32-bit pixels, and where they go as 4:2:0. The lower rows may be the upper ones.
struct row_pair {
    const std::uint32_t* pixels[2];
    std::size_t width;
    std::uint8_t* luma[2];
    /// With a null second row, the first takes both components in turn.
    std::uint8_t* chroma[2];
};

/// A component is (Σ factor × byte + offset) >> 15, over the low three bytes of a pixel, and must fit a byte.
struct component_factors {
    std::int16_t of_byte[3];
    std::int32_t offset;
};

struct frame_kernels {
    row_sums (*sum_bytes)(const std::uint8_t* bytes, const float* weights, std::size_t count, float origin);
    /// value = (byte - origin) × gain.
    void (*read_bytes)(const std::uint8_t* bytes, std::size_t count, float origin, float gain, float* values);

    /// Writes each bin's place in a palette. `steps` is the whole half plane, whose rows have room for whole vectors.
    void (*tile_to_steps)(const spectrum_tile&, step_scale, std::uint8_t* steps, std::size_t stride);
    /// Writes each bin's level, at its own place and at that of its mirror image.
    void (*tile_to_decibels)(const spectrum_tile&, const centred_plane&);
    /// Writes the sum of the powers in rows k and -k as row k, for k up to half the height. Rows have room for whole
    /// vectors.
    void (*tile_to_folded_power)(const spectrum_tile&, float* power, std::size_t stride);
    /// Writes the weighted unit cross-power with the earlier bins, and then replaces those.
    void (*tile_to_cross_power)(const spectrum_tile&, const correlated_bins&);

    /// Writes the picks one after the other. Both arrays need 16 bytes to spare.
    void (*pick_bytes)(const std::uint8_t* from, const byte_picks* picks, std::size_t count, std::uint8_t* to);
    void (*look_up)(const std::uint8_t* steps, std::size_t count, const split_palette&, std::uint32_t* pixels);
    /// On x86, other threads see the copy only after a fence.
    void (*copy_past_cache)(const std::uint32_t* from, std::size_t count, std::uint32_t* to);
    /// Takes the factors of luma and of both chroma components. Chroma is that of the mean of four pixels.
    void (*to_420)(const row_pair&, const component_factors* factors);
};

}  // namespace kfft::simd
