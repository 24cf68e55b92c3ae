#include "gst/tool/files/text.hpp"

#include <glib.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace kfft::tool {
namespace {

std::string escaped(std::string_view bytes, bool keeps_controls) {
    std::string text;
    while (!bytes.empty()) {
        const gunichar letter = g_utf8_get_char_validated(bytes.data(), gssize(bytes.size()));
        const bool is_kept = g_unichar_validate(letter) && (keeps_controls || !g_unichar_iscntrl(letter));
        const std::size_t length = is_kept ? g_unichar_to_utf8(letter, nullptr) : 1;
        char code[5];
        g_snprintf(code, sizeof code, "\\x%02x", guchar(bytes.front()));
        text += is_kept ? bytes.substr(0, length) : code;
        bytes.remove_prefix(length);
    }
    return text;
}

template <class Number>
void append_shortest(std::string& text, Number value) {
    std::array<char, 32> digits{};
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
}

}  // namespace

std::string as_utf8(std::string_view bytes) {
    return escaped(bytes, true);
}

std::string printable(std::string_view bytes) {
    return escaped(bytes, false);
}

std::string printable_json(const std::string& json) {
    std::string text;
    for (const char* at = json.c_str(); *at != 0; at = g_utf8_next_char(at)) {
        char code[7];
        g_snprintf(code, sizeof code, "\\u%04x", g_utf8_get_char(at) & 0xffff);
        text += g_unichar_iscntrl(g_utf8_get_char(at)) ? std::string(code) : std::string(at, g_utf8_next_char(at) - at);
    }
    return text;
}

std::string csv_path(const std::string& path) {
    const bool is_safe = g_ascii_isalpha(path[0]) || path[0] == '/' || path[0] == '.' || guchar(path[0]) > 127;
    std::string field = is_safe ? "\"" : "\"./";
    for (const char letter : printable(path))
        field.append(letter == '"' ? 2 : 1, letter);
    return field + '"';
}

void append_number(std::string& text, float value) {
    append_shortest(text, value);
}

void append_number(std::string& text, double value) {
    append_shortest(text, value);
}

void append_fields(std::string& line, std::span<const float> values, bool are_complex) {
    constexpr std::size_t longest_field = 18;
    const std::size_t start = line.size();
    line.resize(start + longest_field * values.size());
    char* end = &line[start];
    for (std::size_t index = 0; index < values.size(); ++index) {
        const bool is_imaginary = are_complex && index % 2 == 1;
        if (!is_imaginary || !std::signbit(values[index]))
            *end++ = is_imaginary ? '+' : ',';
        end = std::to_chars(end, end + longest_field - 2, values[index]).ptr;
        if (is_imaginary)
            *end++ = 'j';
    }
    line.resize(static_cast<std::size_t>(end - line.data()));
}

std::string decimal(double value, int places) {
    std::array<char, 400> digits{};
    std::string text(digits.data(),
                     std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, places).ptr);
    if (text.find('.') != std::string::npos)
        text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.'))
        text.pop_back();
    return text;
}

std::string joined(std::span<const std::string> parts, const char* separator) {
    std::string text;
    for (const std::string& part : parts)
        text.append(&part == &parts.front() ? "" : separator).append(part);
    return text;
}

std::string file_name_of(const std::string& path) {
    return path.substr(path.rfind('/') + 1);
}

std::string extension_of(const std::string& path) {
    const std::string name = file_name_of(path);
    const std::size_t dot = name.rfind('.');
    std::string extension = dot == std::string::npos ? "" : name.substr(dot + 1);
    std::transform(extension.begin(), extension.end(), extension.begin(), g_ascii_tolower);
    return extension;
}

}  // namespace kfft::tool
