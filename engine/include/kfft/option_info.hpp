#pragma once

#include <kfft/export.hpp>

#include <string_view>
#include <vector>

namespace kfft {

namespace detail {
struct option_row;
}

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
