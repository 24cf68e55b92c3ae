// What is wrong but can go on, such as samples that are not finite.
#pragma once

#include <kfft/export.hpp>

#include <memory>
#include <optional>
#include <string>

namespace kfft {

/// Copies share one list, so each part of an object writes straight to the list that its user reads. Any thread may
/// use it.
class KFFT_EXPORT warning_list {
public:
    warning_list();
    warning_list(const warning_list&);
    warning_list& operator=(const warning_list&);
    ~warning_list();

    /// Adds a text, unless it is waiting already.
    void add(const std::string& text) const;
    /// Adds a text, unless this function has been given it before.
    void add_once(const std::string& text) const;
    /// As add(), for a text that lasts for ever, with no lock or allocation. Only a few such texts can wait at once.
    void add_literal(const char* text) const noexcept;
    /// Removes the oldest text.
    [[nodiscard]] std::optional<std::string> take() const;

private:
    struct state;
    std::shared_ptr<state> state_;
};

/// The base of each class that can warn.
class KFFT_EXPORT warning_source {
public:
    /// Something that the user should hear of. Call it until it gives nothing.
    [[nodiscard]] std::optional<std::string> take_warning() { return warnings_.take(); }
    [[nodiscard]] const warning_list& warnings() const { return warnings_; }

private:
    warning_list warnings_;
};

}  // namespace kfft
