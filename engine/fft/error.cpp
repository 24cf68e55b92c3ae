#include <kfft/error.hpp>

namespace kfft {

// Defined here so that the library holds the one copy of each type's identity.
error::~error() = default;
backend_error::~backend_error() = default;

}  // namespace kfft
