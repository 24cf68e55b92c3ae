#pragma once

#include <kfft/export.hpp>

#include <string>
#include <string_view>

namespace kfft {

/// Forward multiplies by e^(-2πi·jk/n). The inverse uses the opposite sign and divides by the element count.
enum class direction { forward, inverse };

enum class backend_kind { automatic, software, avx2, avx512, neon, opencl, cuda };

/// The name that the `backend` property uses: "auto", "software", "avx2" and so on.
[[nodiscard]] KFFT_EXPORT std::string_view name_of(backend_kind kind);

struct engine_options {
    /// CPU threads for frames and very long transforms; 0 is all cores. Results do not depend on it.
    unsigned threads = 1;
    /// Part of an OpenCL or CUDA device's name, in any case. Empty prefers a GPU.
    std::string device{};
};

}  // namespace kfft
