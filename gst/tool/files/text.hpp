// Names and numbers as text, the same in every locale.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace kfft::tool {

/// Valid UTF-8, with \xNN for each byte that is not.
[[nodiscard]] std::string as_utf8(std::string_view bytes);
/// The same for control characters too, so that a name cannot break a line or steer a terminal.
[[nodiscard]] std::string printable(std::string_view bytes);
/// Takes a line of JSON, which may hold the control characters from U+007F on as they are, and escapes those too.
[[nodiscard]] std::string printable_json(const std::string& json);
/// A printable path as a quoted CSV field. It starts with "./" where a spreadsheet could take it for a formula or a
/// number.
[[nodiscard]] std::string csv_path(const std::string& path);

/// With the fewest digits that read back as the same value.
void append_number(std::string& text, float value);
void append_number(std::string& text, double value);
/// The same for many, each after a comma. Complex values come in pairs, and are written as in 0.5-2j.
void append_fields(std::string& line, std::span<const float> values, bool are_complex);
/// Seconds or hertz, to six places at most and with no exponent.
[[nodiscard]] std::string decimal(double value, int places = 6);

[[nodiscard]] std::string joined(std::span<const std::string> parts, const char* separator);
[[nodiscard]] std::string file_name_of(const std::string& path);
/// In lower case and without its dot.
[[nodiscard]] std::string extension_of(const std::string& path);

}  // namespace kfft::tool
