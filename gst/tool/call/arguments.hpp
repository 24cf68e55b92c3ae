#pragma once

#include "gst/tool/call/request.hpp"

#include <variant>

namespace kfft::tool {

/// Takes the words after the program's name. Gives the work to do, or a text to print, such as the help. Throws
/// usage_error.
[[nodiscard]] std::variant<request, std::string> read_arguments(std::vector<std::string> words);

}  // namespace kfft::tool
