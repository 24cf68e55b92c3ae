#pragma once

#include <cstddef>
#include <string_view>

namespace kfft::detail {

/// How many letters must be added, dropped or changed to turn a word into a known name. `_` may stand for `-`.
[[nodiscard]] std::size_t edit_distance(std::string_view given, std::string_view known);

}  // namespace kfft::detail
