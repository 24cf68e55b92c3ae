// The one table of options. Properties, caps, the C++ interface and the manual's reference all come from it.
#pragma once

#include <kfft/option_info.hpp>

#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace kfft::detail {

struct job_row {
    job_set job;
    /// In C and Python.
    const char* name;
    /// In a sentence.
    const char* words;
};

struct option_choice {
    const char* name;
    const char* help;
    /// It applies to those of the option's jobs that are among these.
    job_set jobs = job_set::all;
};

/// option_info says what each means.
enum option_trait : unsigned { animated = 1U << 0, in_caps = 1U << 1, refused_late = 1U << 2 };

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
    const char* group;
    job_set jobs;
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
[[nodiscard]] std::span<const job_row> job_table();
/// Throws kfft::error, with the nearest spelling, for a name that is unknown.
[[nodiscard]] const option_row& option_named(std::string_view name);

/// Each throws kfft::error, naming the option and what it takes.
[[nodiscard]] option_value parse_option(const option_row& row, std::string_view text);
void check_option(const option_row& row, const option_value& value);
[[nodiscard]] std::string option_text(const option_row& row, const option_value& value);

using value_map = std::map<const option_row*, option_value>;

/// Reads and writes values as they are, with no check.
struct option_access {
    [[nodiscard]] static const option_value& get(const option_set& options, const option_row& row);
    /// Those that are set, in the order of the table.
    [[nodiscard]] static const value_map& own_values(const option_set& options);
    static void put(option_set& options, const option_row& row, option_value value);
};

}  // namespace kfft::detail
