#pragma once

#include <cstddef>
#include <string_view>

namespace kfft::detail {

/// How many letters must be added, dropped or changed to turn a word into a known name. `_` may stand for `-`.
[[nodiscard]] std::size_t edit_distance(std::string_view given, std::string_view known);
/// The option for a keyword of librosa or torchaudio whose spelling would lead to another, or else the word itself.
[[nodiscard]] std::string_view in_own_words(std::string_view given);

}  // namespace kfft::detail
