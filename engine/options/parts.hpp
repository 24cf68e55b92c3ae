// Options resolve into small typed parts. Each consumer holds and compares only its own, and a part holds only what
// changes its result, so an option without effect never looks like a change.
#pragma once

#include "common/windows.hpp"

#include <kfft/option_set.hpp>

#include <string>
#include <type_traits>

namespace kfft::detail {

/// Throws kfft::error for a value outside the option's range.
[[nodiscard]] KFFT_EXPORT double checked_number(const option_set& options, std::string_view name);

/// The value in force of a flag, count, number or choice. Throws as checked_number() does.
template <class Type>
[[nodiscard]] Type option(const option_set& options, std::string_view name) {
    if constexpr (std::is_enum_v<Type>)
        return static_cast<Type>(static_cast<int>(checked_number(options, name)));
    else
        return static_cast<Type>(checked_number(options, name));
}

/// Sets an option that the user has left alone.
template <class Value>
void suggest(option_set& options, const char* name, const Value& value) {
    if (!options.is_set(name))
        options.set(name, value);
}

/// The name that a value of a choice has in properties and caps.
[[nodiscard]] KFFT_EXPORT const char* choice_name(std::string_view option, int value);

struct KFFT_EXPORT window_part {
    window_shape shape = window_shape::hann;
    /// 0 unless the shape takes one.
    double kaiser_beta = 0;
    window_variant variant{};

    [[nodiscard]] static window_part of(const option_set& options);
    /// With the variants that only audio has.
    [[nodiscard]] static window_part of_audio(const option_set& options);
    [[nodiscard]] window_function weights(std::size_t size) const { return {shape, size, kaiser_beta, variant}; }
    friend bool operator==(const window_part&, const window_part&) = default;
};

struct KFFT_EXPORT backend_part {
    backend_kind kind = backend_kind::automatic;
    std::string device{};
    unsigned threads = 1;

    [[nodiscard]] static backend_part of(const option_set& options);
    [[nodiscard]] engine_options engine() const { return {threads, device}; }
    friend bool operator==(const backend_part&, const backend_part&) = default;
};

}  // namespace kfft::detail
