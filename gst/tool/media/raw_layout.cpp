#include "gst/tool/media/raw_layout.hpp"

#include "gst/tool/files/tasks.hpp"
#include "gst/tool/files/text.hpp"

#include <map>

namespace kfft::tool {

sample_format sample_format_named(const std::string& name) {
    const auto depth = unsigned(std::stoi(name.substr(1)));
    return {name[0] == 'f'   ? sample_encoding::floating_point
            : name[0] == 'u' ? sample_encoding::unsigned_integer
                             : sample_encoding::signed_integer,
            depth / 8, depth};
}

std::optional<raw_layout> raw_layout_of(const request& asked, const std::string& input) {
    static const std::map<std::string, std::string> iq_files{
        {"cu8", "u8"}, {"cs8", "s8"}, {"cs16", "s16"}, {"cf32", "f32"}};
    const raw_flags& flags = asked.raw;
    const std::string extension = extension_of(input);
    if (extension == "sigmf-meta")
        return sigmf_layout_of(asked, input);
    const auto iq_file = iq_files.find(extension);
    const bool is_iq = iq_file != iq_files.end();
    if (!is_iq && !is_read_raw(asked, input)) {
        if (extension == "sigmf-data" || extension == "sigmf")
            throw file_error(extension == "sigmf"
                                 ? "it is a SigMF archive; unpack it with tar, and name its .sigmf-meta"
                                 : "it holds only samples; name the .sigmf-meta beside it");
        return std::nullopt;
    }
    if (!flags.rate)
        throw usage_error("its samples have no header to give their rate; give --rate HZ");
    const unsigned channels = flags.channels.value_or(is_iq || asked.options[opt::iq] ? 2 : 1);
    return raw_layout{.path = input,
                      .format = {*flags.rate, channels,
                                 sample_format_named(is_read_raw(asked, input) ? flags.format : iq_file->second)},
                      .is_iq = is_iq};
}

}  // namespace kfft::tool
