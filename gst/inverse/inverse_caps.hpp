// Reads the caps of complex numbers, which may come from anywhere.
#pragma once

#include "gst/common/handles.hpp"

#include <kfft/option_set.hpp>

namespace kfft::gst {

/// How some numbers were made, and what they turn back into.
struct numbers_origin {
    option_set options;
    /// Fixed audio or video caps.
    caps_ptr output;
};

/// Throws kfft::error, naming the field, for caps that are incomplete, contradictory or out of range.
[[nodiscard]] numbers_origin origin_of(const GstCaps* numbers);

/// What origin_of() would give as its output, or null where it would throw.
[[nodiscard]] caps_ptr inverse_output_for(const GstCaps* numbers);

/// All that kfftinverse can make.
[[nodiscard]] caps_ptr inverse_source_caps();

}  // namespace kfft::gst
