// The caps that describe numbers: application/x-kfft-spectrum and NNStreamer's other/tensors.
#pragma once

#include "gst/common/tensor_shape.hpp"

#include <kfft/audio_layout.hpp>

#include <gst/video/video.h>

namespace kfft::gst {

inline constexpr const char* numbers_media_type = "application/x-kfft-spectrum";
inline constexpr const char* tensors_media_type = "other/tensors";

/// Any numbers of the version that this code writes.
[[nodiscard]] caps_ptr any_numbers_caps();
[[nodiscard]] caps_ptr any_tensors_caps();

/// What these options make of fixed audio or video caps. Both throw kfft::error where the analysis would.
[[nodiscard]] caps_ptr numbers_caps_for(const GstCaps* input, const option_set& options);
[[nodiscard]] caps_ptr tensors_caps_for(const GstCaps* input, const option_set& options);

/// The sizes of a buffer of numbers, in the order in which it is made.
[[nodiscard]] tensor_sizes tensor_sizes_of(const audio_layout& layout);
[[nodiscard]] tensor_sizes tensor_sizes_of(const GstVideoInfo& info, const option_set& options);

[[nodiscard]] inline bool has_media_type(const GstCaps* fixed, const char* name) {
    return gst_structure_has_name(gst_caps_get_structure(fixed, 0), name);
}

}  // namespace kfft::gst
