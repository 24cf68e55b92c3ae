#include <kfft/error.hpp>

namespace kfft {

// Defined here so that the library holds the one copy of the type's identity.
error::~error() = default;

}  // namespace kfft
