// The table of this build's loops over video frames.
#pragma once

#include "kernels/simd/frame_bins.hpp"
#include "kernels/simd/frame_pixels.hpp"

namespace kfft::simd::KFFT_TARGET {

inline constexpr frame_kernels frames{.sum_bytes = sum_bytes,
                                      .read_bytes = read_bytes,
                                      .tile_to_steps = tile_to_steps,
                                      .tile_to_decibels = tile_to_decibels,
                                      .tile_to_folded_power = tile_to_folded_power,
                                      .tile_to_cross_power = tile_to_cross_power,
                                      .pick_bytes = pick_bytes,
                                      .look_up = look_up,
                                      .copy_past_cache = copy_past_cache,
                                      .to_420 = to_420};

}  // namespace kfft::simd::KFFT_TARGET
