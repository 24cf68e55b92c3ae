// The `kfft` command. It never calls setlocale, so numbers are read and written alike everywhere.
#include "gst/tool/call/arguments.hpp"
#include "gst/tool/files/console.hpp"
#include "gst/tool/files/output_file.hpp"
#include "gst/tool/verbs/verbs.hpp"

#include <gst/gst.h>

namespace kfft::tool {
namespace {

int run(const request& asked) {
    if (asked.action == verb::devices)
        return list_devices() ? 0 : 1;
    clean_up_on_signals();
    if (asked.action == verb::filter)
        return filter_files(asked);
    if (asked.action == verb::video || asked.action == verb::live)
        gst_init(nullptr, nullptr);
    if (asked.action == verb::live) {
        const task file{asked.inputs.empty() ? "" : asked.inputs.front()};
        job work(asked, file);
        work.cores = core_count();
        try {
            show_live(work);
            return 0;
        } catch (...) {
            return report_failure(file.input);
        }
    }
    return run_batch(asked, asked.action == verb::draw      ? draw
                            : asked.action == verb::numbers ? write_numbers
                            : asked.action == verb::measure ? measure
                                                            : write_video);
}

}  // namespace
}  // namespace kfft::tool

int main(int count, char** words) {
    using namespace kfft::tool;
    hold_standard_descriptors();
    try {
        const auto call = read_arguments({words + 1, words + count});
        if (const auto* asked = std::get_if<request>(&call))
            return run(*asked);
        print(std::get<std::string>(call));
        return 0;
    } catch (...) {
        return report_failure("");
    }
}
