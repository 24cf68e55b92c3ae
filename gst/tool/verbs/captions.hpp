#pragma once

#include "gst/tool/files/batch.hpp"
#include "gst/tool/files/text.hpp"
#include "gst/tool/media/input.hpp"

namespace kfft::tool {

/// The input's options, with the file's name as the title and its format in the caption unless the user has set them.
[[nodiscard]] inline option_set captioned_options(const job& work, const input& source, bool with_bit_rate = true) {
    const stream_facts facts = source.facts();
    std::vector<std::string> parts{facts.codec};
    if (facts.bit_rate && with_bit_rate)
        parts.push_back(decimal(*facts.bit_rate / 1000, 0) + " kbit/s");
    if (facts.depth)
        parts.push_back(std::to_string(*facts.depth) + " bit");
    option_set options = source.options();
    options.suggest(opt::title, work.file.input == standard_input ? "" : printable(file_name_of(work.file.input)));
    // The results of a measurement need the room.
    if (options[opt::figures] == figure_set::spectrum && options[opt::view] != view_kind::transfer)
        options.suggest(opt::caption_prefix, joined(parts, ", "));
    return options;
}

}  // namespace kfft::tool
