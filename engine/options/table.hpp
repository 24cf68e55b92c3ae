// The one table of options. Properties, caps, the C++ interface and the manual's reference all come from it.
#pragma once

#include <kfft/option_info.hpp>
#include <kfft/option_set.hpp>

#include <span>
#include <string>
#include <variant>
#include <vector>

namespace kfft::detail {

/// An element takes its options by the group, and the manual has a section for each.
enum class option_group { spectrum, audio, features, video, view, colours, meter, messages, backend };

struct group_row {
    const char* title;
    const char* help;
};

struct option_choice {
    const char* name;
    const char* help;
};

enum option_trait : unsigned {
    /// A user may want to animate it.
    animated = 1U << 0,
    /// The caps of audio numbers have a field for it wherever it is not at its default.
    in_caps = 1U << 1,
    /// A property takes a value outside its range, which negotiation then refuses by name.
    refused_late = 1U << 2,
    /// It shapes complex values, so the inverse reads it from the caps.
    undone = 1U << 3,
};

/// Text, or else a number. A flag is 0 or 1 and a choice its place in the list. It holds 64-bit counts exactly.
struct option_value : std::variant<long double, std::string> {
    using variant::variant;
    option_value() = default;
    /// By assignment, since libstdc++ 12's copy constructor has undefined behaviour if copying the text throws.
    option_value(const option_value& other) : option_value() { *this = other; }
    option_value(option_value&&) = default;
    option_value& operator=(const option_value&) = default;
    option_value& operator=(option_value&&) = default;
};

struct option_row {
    const char* name;
    const char* title;
    option_group group;
    const char* help;
    option_type type;
    option_value initial;
    double low = 0;
    double high = 0;
    /// In the order of the enumeration that stands for them.
    std::vector<option_choice> choices{};
    unsigned traits = 0;
};

[[nodiscard]] std::span<const option_row> option_table();
[[nodiscard]] const group_row& row_of(option_group group);
/// Throws kfft::error, with the nearest spelling, for a name that is unknown.
[[nodiscard]] const option_row& option_named(std::string_view name);

/// Each throws kfft::error, naming the option and what it takes.
[[nodiscard]] option_value parse_option(const option_row& row, std::string_view text);
void check_option(const option_row& row, const option_value& value);
[[nodiscard]] std::string option_text(const option_row& row, const option_value& value);

/// Reads and writes values as they are, for adapters that have types and checks of their own.
struct option_access {
    [[nodiscard]] static const option_value& get(const option_set& options, const option_row& row);
    static void put(option_set& options, const option_row& row, option_value value);
};

}  // namespace kfft::detail
