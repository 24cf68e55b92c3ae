#include "gst/tool/call/interface.hpp"

#include <kfft/audio_painter.hpp>
#include <kfft/picture.hpp>

#include <algorithm>
#include <utility>

namespace kfft::tool {
namespace {

/// The options for which a verb that draws has no fixed default.
option_set suited_to_the_file(const verb_row& row) {
    if (!overlap(row.jobs, job_set::audio_pictures))
        return {};
    return options_for_clip({}, {}, picture_spec(1280, 720).set_frame_rate(row.action == verb::draw ? 0 : 30), 1);
}

flag_row flag_for(const option_info& option, const verb_row& taker, const option_set& suited) {
    flag_row row{option.name(), "", option.help(), option.group(), {}, true};
    const option_type type = option.type();
    const bool moves = taker.action == verb::video || taker.action == verb::live;
    for (const char* choice : option.choices(taker.jobs))
        if (!moves || !shows_whole_stream(option_set().set(row.name, choice)))
            row.choices.emplace_back(choice);
    if (type != option_type::flag)
        row.value = type == option_type::choice ? "NAME" : type == option_type::text ? "TEXT" : "N";
    if (row.name == opt::response.name || row.name == opt::noise.name)
        row.value = "FILE";
    if (suited.is_set(row.name))
        row.help += " The default suits the file.";
    else if (const std::string initial = taker.defaults.text(row.name); !initial.empty())
        row.help += " The default is " + initial + ".";
    return row;
}

}  // namespace

std::span<const verb_row> verbs() {
    using enum job_set;
    constexpr job_set charts = audio_pictures | video_pictures;
    static const std::vector<verb_row> rows{
        {verb::draw,
         "draw",
         "INPUT... [-o OUT]",
         "Draws a PNG of each file.",
         {"png"},
         charts,
         {"output", "force", "start", "end", "media", "size", "freq-scale", "max-freq", "view", "title", "min-db",
          "colormap"}},
        {verb::numbers,
         "numbers",
         "INPUT... -o OUT",
         "Writes each file's spectra as .npy or .csv.",
         {"npy", "csv"},
         audio_numbers | video_numbers,
         {"output", "force", "start", "end", "media", "unit", "fft-size", "hop-size", "channel-mode", "freq-scale",
          "bands", "preset"}},
        {verb::measure,
         "measure",
         "INPUT...",
         "Prints a JSON line for each file, or CSV over time.",
         {},
         audio_meter | video_meter,
         {"output", "start", "end", "media", "every", "frames", "figures", "reference", "channel-mode", "freq-scale",
          "weighting", "calibration"},
         {{opt::freq_scale, freq_scale::octave}}},
        {verb::filter,
         "filter",
         "INPUT... -o OUT",
         "Takes out noise or applies a response, and writes .wav or .flac.",
         {"wav", "flac"},
         convolution | denoising,
         {"output", "force", "start", "end", "format", "noise", "noise-start", "noise-end", "reduction", "response",
          "mix", "input-gain"}},
        {verb::video,
         "video",
         "INPUT... -o OUT",
         "Writes an .mp4 or .webm of a live view, with the sound.",
         {"mp4", "webm"},
         charts | video_streaming,
         {"output", "force", "start", "end", "media", "size", "background", "freq-scale", "view", "legend", "title",
          "colormap"},
         {{opt::time_axis, time_labels::time}}},
        {verb::live,
         "live",
         "[FILE]",
         "Opens a window on a file as it plays, or on the microphone.",
         {},
         charts | video_streaming,
         {"start", "end", "media", "size", "background", "fft-size", "freq-scale", "max-freq", "view", "span", "min-db",
          "colormap"},
         {{opt::time_axis, time_labels::time}}},
        {verb::devices, "devices", "", "Lists the backends and devices, each with its self-test and its speed."},
    };
    return rows;
}

std::vector<flag_row> flags_of(const verb_row& row) {
    using enum verb;
    if (row.action == devices)
        return {};
    std::vector<flag_row> flags;
    const auto add = [&](std::initializer_list<verb> takers, const char* name, const char* value, const char* help,
                         std::vector<std::string> choices = {}) {
        if (takers.size() == 0 || std::count(takers.begin(), takers.end(), row.action) != 0)
            flags.push_back({name, value, help, "Files", std::move(choices)});
    };
    add({draw, numbers, measure, filter, video}, "output", "OUT",
        "The file to write. With a folder or several inputs, it names a folder, which is created.");
    add({draw, numbers, measure, filter, video}, "force", "",
        "Replaces outputs that exist, but never an input, nor a picture, sound or clip of your own in an input "
        "folder.");
    add({}, "start", "TIME", "Where to start, in seconds or as [H:]M:S.");
    add({}, "end", "TIME", "Where to end, counted from the start of the file.");
    add({draw, numbers, measure, video, live}, "media", "NAME",
        "What to analyse. Where a file has both, the default is audio.", {"audio", "video"});
    add({}, "raw", "NAME", "Reads samples with no header, little-endian, of this type.",
        {"u8", "s8", "s16", "s32", "f32", "f64"});
    add({}, "rate", "HZ", "The rate of samples with no header.");
    add({}, "channels", "N", "How many channels those have. The default is 1, or 2 for IQ.");
    add({draw, numbers, measure, video, live}, "reference", "FILE",
        "Compares the input, as channel 2, with this file as channel 1. Each is mixed to mono.");
    add({draw, video, live}, "size", "WxH", "The size of the picture in pixels. The default is 1280x720.");
    add({draw, numbers, measure, filter, video}, "jobs", "N",
        "How many files to work on at once. The default is all cores.");
    add({numbers, filter, video}, "format", "NAME", "The kind of the files that go into an output folder.",
        row.formats);
    add({measure}, "every", "TIME", "Gives CSV, with a row for each stretch of this length.");
    add({measure}, "frames", "", "Gives CSV, with a row for each video frame or each hop of audio.");
    add({filter}, "noise-start", "TIME", "Where the noise is alone, in each input or else in the file of --noise.");
    add({filter}, "noise-end", "TIME", "Where that stretch ends. Half a second or more works best.");
    add({video, live}, "background", "IMAGE", "A picture to lay the view over. It is scaled and cropped to fill it.");
    add({draw, numbers, measure}, "verbose", "", "Names the backend that did each file.");
    const option_set suited = suited_to_the_file(row);
    for (const option_info& option : option_info::all(row.jobs))
        flags.push_back(flag_for(option, row, suited));
    return flags;
}

}  // namespace kfft::tool
