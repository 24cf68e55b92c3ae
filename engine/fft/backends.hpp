// To add a backend: name it in backend_kind, write its provider, and give it a row in backends.cpp.
#pragma once

#include <kfft/options.hpp>

#include <memory>
#include <span>

namespace kfft::detail {

class provider;

struct backend_row {
    backend_kind kind;
    const char* name;
    const char* help;
    std::shared_ptr<const provider> (*open)(backend_kind, const engine_options&);
    /// Whether it has memory of its own, and a driver that can fail.
    bool is_device = false;
};

[[nodiscard]] std::span<const backend_row> backends();
/// Throws kfft::error for a value that names no backend.
[[nodiscard]] const backend_row& row_of(backend_kind);

}  // namespace kfft::detail
