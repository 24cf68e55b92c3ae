#pragma once

#include <kfft/export.hpp>

namespace kfft {

enum class log_level { warning, info, debug };

/// Gets one line, and the place in kfft's source that wrote it. Any thread may call it, and it must not throw.
using log_callback = void (*)(log_level level, const char* text, const char* file, const char* function, int line);

/// Has kfft tell of its plans, backends and devices. Null, the default, turns that off.
KFFT_EXPORT void set_log_callback(log_callback callback);

}  // namespace kfft
