// The piano keyboard along an axis of notes. Every semitone has a lane of the same width, level with its data.
#pragma once

#include "render/chart/axis.hpp"

#include <vector>

namespace kfft::render {

/// What one pixel along the axis shows.
struct key_pixel {
    /// Whether it lies in the lane of a black key.
    bool is_black = false;
    /// Whether two white keys meet here, and whether the higher of them is a C.
    bool is_gap = false;
    bool starts_octave = false;
};

/// The pixels that a semitone takes on an axis of this length; 0 if it is no axis of notes.
[[nodiscard]] double semitone_width(const axis&, int length);
/// From the axis's low end on. Empty if it is no axis of notes, or if the keys would be too narrow to count.
[[nodiscard]] std::vector<key_pixel> keyboard_of(const axis&, int length);
/// From 0 for C to 11 for B, of the nearest note.
[[nodiscard]] int pitch_class_of(const axis&, double hertz);

}  // namespace kfft::render
