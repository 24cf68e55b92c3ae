#include "render/chart/keyboard.hpp"

#include <array>
#include <cmath>

namespace kfft::render {
namespace {

constexpr std::array<bool, 12> is_black{false, true, false, true, false, false, true, false, true, false, true, false};

int class_of(long note) {
    return static_cast<int>((note % 12 + 12) % 12);
}

}  // namespace

int pitch_class_of(const axis& along, double hertz) {
    return class_of(std::lround(along.note_of(hertz)));
}

double semitone_width(const axis& along, int length) {
    return along.shows_notes() ? length / (along.note_of(along.high) - along.note_of(along.low)) : 0;
}

std::vector<key_pixel> keyboard_of(const axis& along, int length) {
    const double width = semitone_width(along, length);
    if (!(width >= 2.5))
        return {};
    const double lowest = along.note_of(along.low);
    std::vector<key_pixel> pixels(length);
    for (int i = 0; i < length; ++i)
        pixels[i].is_black = is_black.at(class_of(std::lround(lowest + (i + 0.5) / width)));
    // White keys meet under the middle of a black one, or where there is none, between their lanes.
    for (long note = std::lround(lowest); note <= std::lround(along.note_of(along.high)); ++note) {
        const int name = class_of(note);
        const double meeting = static_cast<double>(note) - (is_black.at(name) ? 0 : 0.5);
        const double place = (meeting - lowest) * width;
        if ((is_black.at(name) || name == 0 || name == 5) && place >= 1 && place < length - 1) {
            pixels[static_cast<std::size_t>(place)].is_gap = true;
            pixels[static_cast<std::size_t>(place)].starts_octave = name == 0;
        }
    }
    return pixels;
}

}  // namespace kfft::render
