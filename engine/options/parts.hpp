// Options resolve into small typed parts. Each consumer holds and compares only its own, and a part holds only what
// changes its result, so an option without effect never looks like a change.
#pragma once

#include "common/windows.hpp"

#include <kfft/option_set.hpp>

#include <string>

namespace kfft::detail {

/// The name that a value of a choice has in properties and caps.
template <class Choice>
[[nodiscard]] std::string choice_name(option_key<Choice> key, Choice value) {
    return std::string(option_set::entry(key, value).text);
}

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
