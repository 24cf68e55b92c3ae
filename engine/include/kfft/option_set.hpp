// Every option, by the name that the elements' properties have or by its typed key.
#pragma once

#include <kfft/option_keys.hpp>

#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace kfft {

namespace detail {
struct option_access;
}

/// Values for any of the options. An option that is not set takes its preset's value, or else its default, so the order
/// of setting does not matter. Names may have `_` for `-`. Every call throws kfft::error for a name that is unknown.
/// Copies are cheap and independent.
class KFFT_EXPORT option_set {
public:
    struct entry {
        entry(std::string_view option, std::string_view value) : name(option), text(value) {}
        template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
        entry(std::string_view option, Number value) : name(option), number(static_cast<double>(value)) {}
        template <class Choice, class = std::enable_if_t<std::is_enum_v<Choice>>>
        entry(option_key<Choice> key, Choice value) : name(key), text(choice_name(key, static_cast<int>(value))) {}

        std::string_view name;
        std::string_view text;
        std::optional<double> number;
    };

    option_set();
    /// As in {{"preset", "whisper"}, {"bands", 128}}, or {{opt::unit, unit::power}}.
    option_set(std::initializer_list<entry> entries);
    option_set(const option_set&);
    option_set& operator=(const option_set&);
    ~option_set();

    /// Takes a number, `true` or `false`, the name of a choice, or any text, as the option's type demands. Both throw
    /// kfft::error for a value that the option cannot have, and then change nothing.
    option_set& set(std::string_view name, std::string_view text);
    option_set& set(std::string_view name, double number);
    /// As in set(opt::window, window_shape::blackman).
    template <class Type, class Value>
    option_set& set(option_key<Type> key, const Value& value) {
        if constexpr (std::is_enum_v<Type>) {
            static_assert(std::is_same_v<Type, Value>, "a choice takes a value of its own enumeration");
            return set(key.name, choice_name(key, static_cast<int>(value)));
        } else if constexpr (std::is_arithmetic_v<Type>) {
            return set(key.name, static_cast<double>(value));
        } else {
            return set(key.name, std::string_view(value));
        }
    }
    /// Sets an option unless it is set.
    template <class Type, class Value>
    option_set& suggest(option_key<Type> key, const Value& value) {
        return is_set(key) ? *this : set(key, value);
    }
    option_set& unset(std::string_view name);

    /// The value in force, as in options[opt::fft_size].
    template <class Type>
    [[nodiscard]] Type operator[](option_key<Type> key) const {
        if constexpr (std::is_same_v<Type, std::string>)
            return text(key);
        else if constexpr (std::is_enum_v<Type>)
            return static_cast<Type>(static_cast<int>(checked_number(key)));
        else
            return static_cast<Type>(checked_number(key));
    }
    [[nodiscard]] bool has_preset() const { return number(opt::preset) != 0; }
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
    [[nodiscard]] static const char* choice_name(std::string_view option, int place);
    /// A property may have taken a value that is out of range, which this refuses.
    [[nodiscard]] double checked_number(std::string_view name) const;

    struct state;
    std::shared_ptr<const state> state_;
};

}  // namespace kfft
