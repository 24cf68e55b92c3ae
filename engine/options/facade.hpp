// analysis_settings is compiled into users' programs, so it never grows. It is only a view of some of the options.
#pragma once

#include <kfft/option_set.hpp>

namespace kfft::detail {

/// The values in force of those options that the struct has a field for.
[[nodiscard]] analysis_settings facade_of(const option_set& options);

}  // namespace kfft::detail
