#pragma once

#include "gst/tool/call/request.hpp"

#include <cstdint>

namespace kfft::tool {

/// One input file and where its result goes.
struct task {
    std::string input;
    /// Empty for standard output.
    std::string output{};
    std::uintmax_t bytes = 0;
    /// Why it cannot be done, if that is already plain.
    std::string obstacle{};
    /// Whether the call names a folder or several inputs.
    bool is_one_of_many = false;
};

/// Whether a name ends as that of bare samples usually does.
[[nodiscard]] bool is_named_raw(const std::string& path);
/// Whether --raw describes this input. Beside a reference or a noise of such a name, it describes only others like it.
[[nodiscard]] bool is_read_raw(const request& asked, const std::string& input);
/// The .sigmf-data of a .sigmf-meta. Any other input holds its own samples.
[[nodiscard]] std::string samples_beside(const std::string& input);

/// Walks the folders, and names the outputs so that none is an input or another's output. Throws usage_error.
[[nodiscard]] std::vector<task> plan_tasks(const request& asked);

}  // namespace kfft::tool
