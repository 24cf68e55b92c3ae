// Does the tasks of a call on several threads.
#pragma once

#include "gst/tool/files/tasks.hpp"

#include <functional>
#include <optional>
#include <string_view>

namespace kfft::tool {

/// What a verb has for its work on one file.
class job {
public:
    job(const request& call, const task& one) : asked(call), file(one) {}
    virtual ~job() = default;

    /// Says how much of the file is done, from 0 to 1. Any thread may call this and warn().
    virtual void report(double /*fraction*/) {}
    void warn(const std::string& text) const;
    /// Passes on all that one of the engine's objects has to tell.
    template <class Engine>
    void tell_of(Engine& engine) const {
        while (const std::optional<std::string> text = engine.take_warning())
            warn(*text);
        tell_backend(engine.active_backend());
    }
    /// Prints in the order of the inputs. The heading goes first, unless it is the one that was printed last.
    virtual void print_rows(const std::string& heading, std::string_view rows);

    const request& asked;
    const task& file;
    /// How many cores the job may keep busy.
    unsigned cores = 1;

private:
    void tell_backend(const std::string& name) const;
};

/// Of those that the process may use.
[[nodiscard]] unsigned core_count();

/// Names each file that fails, with its cause, and gives the exit status.
[[nodiscard]] int run_batch(const request& asked, const std::function<void(job&)>& work);

/// Tells of the exception that is being handled, and gives the exit status that it stands for.
[[nodiscard]] int report_failure(const std::string& subject);

}  // namespace kfft::tool
