#pragma once

#include <kfft/export.hpp>

#include <stdexcept>
#include <string>

namespace kfft {

/// As a default argument, the place of the call. Clang 14 has no std::source_location.
struct source_place {
    explicit source_place(const char* in_file = __builtin_FILE(), const char* in_function = __builtin_FUNCTION(),
                          int at_line = __builtin_LINE())
        : file(in_file), function(in_function), line(at_line) {}

    const char* file;
    const char* function;
    int line;
};

enum class error_kind {
    /// Options or arguments that cannot work.
    settings,
    /// Samples, frames, buffers or caps that are not what they claim to be.
    data,
    /// Memory that is within the limit, but cannot be had.
    memory,
    /// The chosen backend cannot run: no such instruction set, no driver, or a device that failed.
    backend
};

/// What kfft throws. The text names the cause and, where there is one, the way out.
class KFFT_EXPORT error : public std::runtime_error {
public:
    explicit error(const std::string& text, error_kind kind = error_kind::settings, source_place place = source_place())
        : runtime_error(text), kind_(kind), place_(place) {}
    ~error() override;

    [[nodiscard]] error_kind kind() const { return kind_; }
    /// Where it was thrown.
    [[nodiscard]] source_place place() const { return place_; }

private:
    error_kind kind_;
    source_place place_;
};

/// With these, one kind can be caught by itself.
template <error_kind Kind>
struct KFFT_EXPORT error_of_kind : error {
    explicit error_of_kind(const std::string& text, source_place place = source_place()) : error(text, Kind, place) {}
};
using settings_error = error_of_kind<error_kind::settings>;
using data_error = error_of_kind<error_kind::data>;
using memory_error = error_of_kind<error_kind::memory>;
using backend_error = error_of_kind<error_kind::backend>;

}  // namespace kfft
