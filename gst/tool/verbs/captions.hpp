#pragma once

#include "gst/tool/files/batch.hpp"
#include "gst/tool/files/text.hpp"
#include "gst/tool/media/stream_facts.hpp"

namespace kfft::tool {

/// The job's options, with the file's name as the title and its format in the caption unless the user has set them.
[[nodiscard]] inline option_set captioned_options(const job& work, const stream_facts& facts) {
    std::vector<std::string> parts{facts.codec};
    if (facts.bit_rate)
        parts.push_back(decimal(*facts.bit_rate / 1000, 0) + " kbit/s");
    if (facts.depth)
        parts.push_back(std::to_string(*facts.depth) + " bit");
    option_set options = work.asked.options;
    options.suggest(opt::title, printable(file_name_of(work.file.input)));
    options.suggest(opt::caption_prefix, joined(parts, ", "));
    return options;
}

}  // namespace kfft::tool
