// Every option by name, as the elements' properties have them. The manual's option reference lists them.
#pragma once

#include <kfft/settings.hpp>

#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace kfft {

namespace detail {
struct option_row;
struct option_access;
}  // namespace detail

/// Values for any of the options. An option that is not set takes its preset's value, or else its default, so the order
/// of setting does not matter. Names may have `_` for `-`. Every call throws kfft::error for a name that is unknown.
/// Copies are cheap and independent.
class KFFT_EXPORT option_set {
public:
    struct entry {
        entry(std::string_view option, std::string_view value) : name(option), text(value) {}
        template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
        entry(std::string_view option, Number value) : name(option), number(static_cast<double>(value)) {}

        std::string_view name;
        std::string_view text;
        std::optional<double> number;
    };

    option_set();
    /// As in {{"preset", "whisper"}, {"bands", 128}}.
    option_set(std::initializer_list<entry> entries);
    /// Sets the fields that differ from their defaults. Their ranges are checked where they are used.
    explicit option_set(const analysis_settings& settings);
    option_set(const option_set&);
    option_set& operator=(const option_set&);
    ~option_set();

    /// Takes a number, `true` or `false`, the name of a choice, or any text, as the option's type demands. Both throw
    /// kfft::error for a value that the option cannot have, and then change nothing.
    option_set& set(std::string_view name, std::string_view text);
    option_set& set(std::string_view name, double number);
    option_set& unset(std::string_view name);

    /// Whether the option itself was set, even if to its default.
    [[nodiscard]] bool is_set(std::string_view name) const;
    /// The value in force, in the form that set() takes.
    [[nodiscard]] std::string text(std::string_view name) const;
    /// The value in force of a count or a number; 0 or 1 for a flag, and its place in the list for a choice.
    [[nodiscard]] double number(std::string_view name) const;

    /// Whether the same options are set to the same values.
    [[nodiscard]] bool operator==(const option_set& other) const;

private:
    friend struct detail::option_access;
    struct state;
    std::shared_ptr<const state> state_;
};

enum class option_type { flag, count, number, choice, text };

/// Describes one option, for a program that offers all of them. Its texts last as long as the process.
class KFFT_EXPORT option_info {
public:
    /// Throws kfft::error for a name that is unknown.
    explicit option_info(std::string_view name);
    [[nodiscard]] static std::vector<option_info> all();

    [[nodiscard]] const char* name() const;
    /// A label for a user interface.
    [[nodiscard]] const char* title() const;
    [[nodiscard]] const char* help() const;
    /// The heading under which the manual lists it.
    [[nodiscard]] const char* group() const;
    [[nodiscard]] option_type type() const;
    /// The range of a count or a number, both ends included.
    [[nodiscard]] double lowest() const;
    [[nodiscard]] double highest() const;
    [[nodiscard]] std::vector<const char*> choices() const;

private:
    const detail::option_row* row_;
};

}  // namespace kfft
