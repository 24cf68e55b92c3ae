#pragma once

#include <kfft/option_set.hpp>

#include <span>
#include <string_view>

namespace kfft::detail {

enum preset_trait : unsigned {
    /// Its model takes a clip of any length, and not pieces of frames-per-buffer.
    whole_clips = 1U << 0,
    /// Its model takes a row for each band, and not one for each frame.
    bands_first = 1U << 1
};

/// A preset is a list of options.
struct preset_row {
    const char* name;
    const char* help;
    /// Words of the form name=value. `preset=NAME` stands for the words of an earlier row.
    std::string_view options;
    /// A sum of preset_trait values.
    unsigned traits = 0;
};

[[nodiscard]] std::span<const preset_row> presets();
/// Whether the preset of these options has the trait.
[[nodiscard]] bool preset_has(const option_set& options, preset_trait trait);

}  // namespace kfft::detail
