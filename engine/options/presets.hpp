#pragma once

#include <span>
#include <string_view>

namespace kfft::detail {

/// A preset is only a list of options.
struct preset_row {
    const char* name;
    const char* help;
    /// Words of the form name=value. `preset=NAME` stands for the words of an earlier row.
    std::string_view options;
    /// Whether its model takes a clip of any length, and not pieces of frames-per-buffer.
    bool takes_whole_clips = false;
};

[[nodiscard]] std::span<const preset_row> presets();

}  // namespace kfft::detail
