#pragma once

#include "audio/sources/source.hpp"

namespace kfft::detail {

/// The length of each band's window under source_kind::multi, in samples.
[[nodiscard]] std::vector<std::size_t> multi_window_sizes(const source_parts& parts);

}  // namespace kfft::detail
