// What the command prints. Any thread may call these.
#pragma once

#include <string>
#include <string_view>

namespace kfft::tool {

/// Call it first. A file or a pipe that took the number of a closed standard stream would get what is printed.
void hold_standard_descriptors();

/// One line on standard error.
void tell(const std::string& text);
/// To standard output, at once. Throws file_error if that fails.
void print(std::string_view text);

/// Shows a bar on standard error if that is a terminal, once the work has lasted long enough to need one.
void show_progress(double fraction, const std::string& label);
/// Wipes the bar for good.
void end_progress();

}  // namespace kfft::tool
