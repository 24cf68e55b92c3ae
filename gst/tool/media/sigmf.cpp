// SigMF's description of a radio recording, which is JSON.
#include "gst/tool/media/raw_layout.hpp"

#include "gst/tool/files/file_bytes.hpp"
#include "gst/tool/files/tasks.hpp"
#include "gst/tool/files/text.hpp"

#include <kfft/limits.hpp>
#include <kfft/option_info.hpp>

#include <nlohmann/json.hpp>

#include <cmath>

namespace kfft::tool {
namespace {

using nlohmann::json;

json parsed(const std::string& path) {
    constexpr std::uint64_t most_bytes = 256 << 20;
    const file_bytes file(path);
    if (file.size() > most_bytes)
        throw file_error("it is too large to be SigMF's metadata");
    try {
        // Annotations can be most of a file, and none is needed.
        return json::parse(file.text(0, file.size()), [](int depth, json::parse_event_t event, const json& found) {
            return depth != 1 || event != json::parse_event_t::key || found != "annotations";
        });
    } catch (const json::exception& problem) {
        const std::string words = problem.what();
        throw file_error("it is not JSON in UTF-8, as SigMF's metadata must be: " +
                         words.substr(words.find(' ') + 1, 200));
    }
}

/// Null where there is none.
const json& field(const json& object, const char* name) {
    static const json none;
    return object.is_object() && object.contains(name) ? object[name] : none;
}

std::optional<double> number(const json& object, const char* name, double low, double high) {
    const json& value = field(object, name);
    if (value.is_null())
        return std::nullopt;
    if (!value.is_number() || value < low || value > high)
        throw file_error(std::string("its ") + name + " must be a number from " + decimal(low) + " to " +
                         decimal(high) + (value.is_string() ? ", with no quotes" : ""));
    return value.get<double>();
}

std::uint64_t count(const json& object, const char* name) {
    return std::uint64_t(number(object, name, 0, 1e18).value_or(0));
}

/// Such as "ci16_le".
void read_datatype(const json& datatype, raw_layout& layout) {
    for (const std::string type : {"f32", "f64", "i32", "i16", "i8", "u32", "u16", "u8"})
        for (const std::string kind : {"c", "r"})
            for (const std::string order : {"_le", "_be", ""}) {
                if (datatype != std::string(kind).append(type).append(order) || (order.empty() && !type.ends_with('8')))
                    continue;
                layout.format.sample = sample_format_named(type);
                layout.format.sample.big_endian = order == "_be";
                layout.is_iq = kind == "c";
                return;
            }
    throw file_error(datatype.is_string() ? "its core:datatype (" + datatype.get<std::string>().substr(0, 40) +
                                                ") is none of SigMF's, such as cf32_le, ci16_le or cu8"
                                          : "it has no core:datatype under \"global\", as SigMF's metadata must");
}

/// Each capture lasts until the next one starts.
void read_captures(const json& captures, std::uint64_t offset, const request& asked, raw_layout& layout) {
    if (!captures.is_null() && !captures.is_array())
        throw file_error("its \"captures\" must be a list");
    const double rate = layout.format.rate;
    const option_info centre(opt::center_freq);
    for (const json& capture : captures) {
        const std::uint64_t start = count(capture, "core:sample_start");
        // Some writers count from the file's first sample, whatever the offset is.
        const auto first = double(start >= offset ? start - offset : start);
        if (const std::uint64_t header = count(capture, "core:header_bytes"); &capture == &captures.front())
            layout.header = header;
        else if (header != 0)
            throw file_error("its captures have headers between their samples, which kfft cannot pass over");
        const std::optional<double> frequency = number(capture, "core:frequency", centre.lowest(), centre.highest());
        if (!frequency || !layout.is_iq || first >= std::round(asked.range.end.value_or(INFINITY) * rate))
            continue;
        if (layout.centre && layout.centre != frequency && first > std::round(asked.range.start * rate) &&
            !asked.options.is_set(opt::center_freq))
            throw file_error("it is tuned to another frequency at " + decimal(first / rate, 9) +
                             " s; take one part with --start and --end, or give --center-freq for all");
        layout.centre = frequency;
    }
}

}  // namespace

raw_layout sigmf_layout_of(const request& asked, const std::string& input) {
    const json all = parsed(input);
    const json& global = field(all, "global");
    raw_layout layout{.path = samples_beside(input), .trailer = count(global, "core:trailing_bytes"), .kind = "SigMF"};
    read_datatype(field(global, "core:datatype"), layout);
    if (const json& dataset = field(global, "core:dataset"); !dataset.is_null() && dataset != file_name_of(layout.path))
        throw file_error("its core:dataset names another file, and kfft opens only the .sigmf-data of the same name");

    const std::optional<double> rate = asked.raw.rate ? asked.raw.rate : number(global, "core:sample_rate", 1e-6, 4e9);
    if (!rate)
        throw file_error("it has no core:sample_rate; give --rate HZ");
    const auto channels = unsigned(number(global, "core:num_channels", 1, limits::channels).value_or(1));
    if (layout.is_iq && channels > 1)
        throw file_error("it has " + std::to_string(channels) + " channels of IQ, and kfft takes one");
    layout.format = {*rate, layout.is_iq ? 2 : channels, layout.format.sample};
    read_captures(field(all, "captures"), count(global, "core:offset"), asked, layout);
    return layout;
}

}  // namespace kfft::tool
