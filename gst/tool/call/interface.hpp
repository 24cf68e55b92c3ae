// The command's verbs and flags, each once. The parser, the help, the man page and the completion are made from these.
#pragma once

#include "gst/tool/call/request.hpp"

#include <kfft/option_info.hpp>

#include <span>
#include <string>
#include <vector>

namespace kfft::tool {

struct verb_row {
    verb action;
    const char* name;
    const char* arguments;
    const char* help;
    /// The extensions of what it writes, the usual one first.
    std::vector<std::string> formats{};
    job_set jobs = job_set::none;
    /// The flags that most people need, which are all that --help shows.
    std::vector<std::string> usual_flags{};
    /// For the help: where its defaults are not the engine's.
    option_set defaults{};
};

struct flag_row {
    std::string name;
    /// What stands for its value in the help. A switch has none.
    std::string value;
    std::string help;
    std::string group;
    std::vector<std::string> choices{};
    bool is_engine_option = false;
};

[[nodiscard]] std::span<const verb_row> verbs();
/// The command's own flags for that verb, and then the engine's options that apply to its jobs.
[[nodiscard]] std::vector<flag_row> flags_of(const verb_row& row);

[[nodiscard]] std::string man_page();
[[nodiscard]] std::string bash_completion();

}  // namespace kfft::tool
