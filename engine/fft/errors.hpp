// What kfft's own code throws. Users catch these as kfft::error and kfft::backend_error, which can never grow.
#pragma once

#include <kfft/error.hpp>

#include <string>

namespace kfft::detail {

/// As a default argument, the place of the call. Clang 14 has no std::source_location.
struct source_place {
    explicit source_place(const char* in_file = __builtin_FILE(), const char* in_function = __builtin_FUNCTION(),
                          int at_line = __builtin_LINE())
        : file(in_file), function(in_function), line(at_line) {}

    const char* file;
    const char* function;
    int line;
};

enum class fault { settings, data, memory, backend };

/// What is at fault and where that was found. Get it from a kfft::error with dynamic_cast.
struct KFFT_EXPORT error_origin {
    fault kind;
    source_place place;
};

template <class Base, fault Kind>
struct placed_error final : Base, error_origin {
    explicit placed_error(const std::string& text, source_place where = source_place())
        : Base(text), error_origin{Kind, where} {}
};

/// Options or arguments that cannot work.
using settings_error = placed_error<error, fault::settings>;
/// Samples, frames, buffers or caps that are not what they claim to be.
using data_error = placed_error<error, fault::data>;
/// Memory that is within the limit, but cannot be had.
using memory_error = placed_error<error, fault::memory>;
using backend_failure = placed_error<backend_error, fault::backend>;

}  // namespace kfft::detail
