#pragma once

#include <string>
#include <string_view>

namespace emulation {

/// What the stand-in for NVRTC gives as machine code is this line and then the source, with its definitions.
constexpr std::string_view image_mark = "// A module for the CUDA emulator.\n";

/// Builds CUDA source with the host's compiler, unless it has been built before, and returns the handle of dlopen().
[[nodiscard]] void* load_as_host_code(const std::string& source);

}  // namespace emulation
