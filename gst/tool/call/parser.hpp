// Sorts a verb's words into flags and inputs. This is all that uses CLI11, which is slow to compile.
#pragma once

#include "gst/tool/call/interface.hpp"

#include <map>

namespace kfft::tool {

struct parsed_words {
    /// By the flag's name. A switch has "true" or "false".
    std::map<std::string, std::string> values;
    /// What is neither a known flag nor its value.
    std::vector<std::string> others;
    /// Empty unless it was asked for.
    std::string help;
};

/// Throws usage_error.
[[nodiscard]] parsed_words parse(const verb_row& row, std::span<const flag_row> flags, std::vector<std::string> words);

}  // namespace kfft::tool
