#pragma once

#include <kfft/export.hpp>

#include <stdexcept>

namespace kfft {

/// What kfft throws. The text names the cause and, where there is one, the way out.
class KFFT_EXPORT error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
    ~error() override;
};

/// The chosen backend cannot run: no such instruction set, no driver, or a device that failed.
class KFFT_EXPORT backend_error : public error {
public:
    using error::error;
    ~backend_error() override;
};

}  // namespace kfft
