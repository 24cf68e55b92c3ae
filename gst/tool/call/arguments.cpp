#include "gst/tool/call/arguments.hpp"

#include "gst/tool/call/parser.hpp"
#include "gst/tool/files/file_bytes.hpp"
#include "gst/tool/files/text.hpp"

#include <kfft/error.hpp>
#include <kfft/limits.hpp>

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace kfft::tool {
namespace {

std::string general_help() {
    std::string help = "Draws and measures the spectra of audio and video, and filters sound.\n\n";
    for (const verb_row& row : verbs()) {
        std::string call = std::string("  kfft ") + row.name + " " + row.arguments;
        call.resize(32, ' ');
        help += call + row.help + "\n";
    }
    return help + "\nAn input is a file, a folder, or - for standard input.\n`kfft draw --help`, and so on, lists the "
                  "usual flags.\n";
}

const verb_row& verb_named(const std::string& name) {
    std::vector<std::string_view> names;
    for (const verb_row& row : verbs()) {
        if (name == row.name)
            return row;
        names.emplace_back(row.name);
    }
    const spelling near = nearest_spelling(name, names);
    throw usage_error("there is no command \"" + name + "\"; " +
                      (near.distance <= 2 ? "the nearest is " + std::string(near.name) + ", and " : "") +
                      "the choices are " + joined(std::vector<std::string>(names.begin(), names.end()), ", "));
}

const flag_row* find_flag(std::span<const flag_row> flags, const std::string& name) {
    const auto found =
        std::find_if(flags.begin(), flags.end(), [&](const flag_row& flag) { return flag.name == name; });
    return found == flags.end() ? nullptr : &*found;
}

[[noreturn]] void refuse_flag(const verb_row& row, std::span<const flag_row> flags, const std::string& word) {
    const std::string given = word.substr(0, word.find('='));
    const std::string name = given.substr(given.starts_with("--") ? 2 : 0);
    const std::string start = std::string(row.name) + " has no flag " + given;
    for (const option_info& option : option_info::all())
        if (name == option.name() || (option.type() == option_type::flag && name == std::string("no-") + option.name()))
            throw usage_error(start + ", which applies to " + in_words(option.jobs()));
    for (const verb_row& other : verbs())
        if (find_flag(flags_of(other), name) != nullptr)
            throw usage_error(start + "; kfft " + other.name + " has");
    std::vector<std::string_view> names{"help", "help-all"};
    for (const flag_row& flag : flags)
        names.emplace_back(flag.name);
    throw usage_error(start + "; the nearest is --" + std::string(nearest_spelling(name, names).name));
}

/// Takes out the inputs that a parser would mistake for flags, and gives each flag the form that it expects.
std::vector<std::string> take_inputs(std::vector<std::string>& words, std::span<const flag_row> flags) {
    std::vector<std::string> inputs;
    std::vector<std::string> rest;
    for (auto at = words.begin(); at != words.end(); ++at) {
        std::string word = *at;
        if (word == "--") {
            inputs.insert(inputs.end(), at + 1, words.end());
            break;
        }
        const std::size_t name_end = std::min(word.find('='), word.size());
        if (word.starts_with("--"))
            std::replace(word.begin(), word.begin() + std::ptrdiff_t(name_end), '_', '-');
        const flag_row* flag = word == "-o"             ? find_flag(flags, "output")
                               : word.starts_with("--") ? find_flag(flags, word.substr(2, name_end - 2))
                                                        : nullptr;
        const bool has_next = name_end == word.size() && at + 1 != words.end();
        if (flag == nullptr &&
            (!word.starts_with('-') || word == standard_input || (word.size() > 2 && access(at->c_str(), F_OK) == 0)))
            inputs.push_back(*at);
        else if (flag != nullptr && !flag->value.empty() && has_next)
            rest.insert(rest.end(), {word, *++at});
        else if (flag != nullptr && !flag->value.empty() && name_end + 1 == word.size())
            rest.insert(rest.end(), {word.substr(0, name_end), ""});
        else if (flag != nullptr && has_next && (at[1] == "true" || at[1] == "false"))
            rest.push_back(word + "=" + *++at);
        else
            rest.push_back(word);
    }
    words = std::move(rest);
    return inputs;
}

template <class Number>
bool read_all(std::string_view text, Number& value) {
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
    return problem == std::errc{} && end == text.data() + text.size();
}

double read_time(const std::string& name, const std::string& text) {
    constexpr double longest = 365 * 86400.0;
    const std::string complaint = "--" + name + " (" + text + ") must be a time of up to a year, such as 20.5 or 1:30";
    double seconds = 0;
    for (std::size_t first = 0, parts = 1; first <= text.size(); ++parts) {
        const std::size_t end = std::min(text.find(':', first), text.size());
        double part = 0;
        if (parts > 3 || !read_all(std::string_view(text).substr(first, end - first), part) ||
            !(part >= 0 && seconds * 60 + part <= longest))
            throw usage_error(complaint);
        seconds = seconds * 60 + part;
        first = end + 1;
    }
    return seconds;
}

picture_size read_size(std::string_view text) {
    picture_size size;
    const std::size_t cross = text.find('x');
    if (cross == std::string::npos || !read_all(text.substr(0, cross), size.width) ||
        !read_all(text.substr(cross + 1), size.height) || std::min(size.width, size.height) == 0 ||
        std::max(size.width, size.height) > limits::side)
        throw usage_error("--size (" + std::string(text) + ") must be a width and a height from 1 to " +
                          std::to_string(limits::side) + ", such as 1920x1080");
    return size;
}

template <class Number>
Number read_within(const std::string& name, const std::string& text, Number low, Number high, const char* example) {
    Number value{};
    if (!read_all(text, value) || !(value >= low && value <= high))
        throw usage_error("--" + name + " (" + text + ") must be a number from " + decimal(low) + " to " +
                          decimal(high) + ", such as " + example);
    return value;
}

void apply_own(request& asked, const flag_row& flag, const std::string& text) {
    const std::string& name = flag.name;
    const auto choices = flag.value.empty() ? std::vector<std::string>{"true", "false"} : flag.choices;
    if (!choices.empty() && std::count(choices.begin(), choices.end(), text) == 0)
        throw usage_error("--" + name + " (" + text + ") must be one of " + joined(choices, ", "));
    if (text.empty())
        throw usage_error("--" + name + " needs a value");

    if (name == "output")
        asked.output = text;
    else if (name == "force")
        asked.force = text == "true";
    else if (name == "verbose")
        asked.is_verbose = text == "true";
    else if (name == "start")
        asked.range.start = read_time(name, text);
    else if (name == "end")
        asked.range.end = read_time(name, text);
    else if (name == "noise-start")
        asked.noise_range = {read_time(name, text), asked.noise_range.value_or(time_range{}).end};
    else if (name == "noise-end")
        asked.noise_range = {asked.noise_range.value_or(time_range{}).start, read_time(name, text)};
    else if (name == "media")
        asked.media = text == "audio" ? medium::audio : medium::video;
    else if (name == "raw")
        asked.raw.format = text;
    else if (name == "rate")
        asked.raw.rate = read_within(name, text, 1e-6, 4e9, "48000 or 2.4e6");
    else if (name == "channels")
        asked.raw.channels = read_within<unsigned>(name, text, 1, limits::channels, "2");
    else if (name == "reference")
        asked.reference = text;
    else if (name == "size")
        asked.size = read_size(text);
    else if (name == "format")
        asked.format = text;
    else if (name == "every")
        asked.every = read_time(name, text);
    else if (name == "frames")
        asked.each_frame = text == "true";
    else if (name == "background")
        asked.background = text;
    else if (name == "jobs" && !read_all(text, asked.jobs))
        throw usage_error("--jobs (" + text + ") must be a whole number; 0 is all cores");
}

/// Both flags are of sound, and a reference is there to be compared with.
void follow_flags_of_sound(request& asked) {
    if (asked.reference.empty() && asked.raw.format.empty())
        return;
    asked.media_flag = asked.reference.empty() ? "--raw" : "--reference";
    if (asked.media == medium::video)
        throw usage_error(asked.media_flag + " applies to sound, and cannot go with --media video");
    if (asked.action != verb::filter)
        asked.media = medium::audio;
    if (!asked.reference.empty() && asked.action != verb::numbers && !asked.options.is_set(opt::view))
        asked.options.suggest(opt::figures, figure_set::transfer);
}

/// An option that applies to only one medium chooses it. Throws kfft::error for one that then does not apply.
void fit_options_to_medium(const verb_row& row, request& asked) {
    for (const option_info& option : option_info::all(row.jobs)) {
        const job_set jobs = option.jobs(asked.options) & row.jobs;
        const bool suits_sound = overlap(jobs, job_set::audio);
        if (!asked.media && asked.options.is_set(option.name()) && suits_sound != overlap(jobs, job_set::video)) {
            asked.media = suits_sound ? medium::audio : medium::video;
            asked.media_flag = std::string("--") + option.name();
            if (jobs != (option.jobs() & row.jobs))
                asked.media_flag += " " + asked.options.text(option.name());
        }
    }
    const job_set of_medium = asked.media == medium::audio ? job_set::audio : job_set::video;
    require_applicable(asked.options, asked.media ? row.jobs & of_medium : row.jobs);
}

void check_filters(const request& asked) {
    const bool has_noise = asked.noise_range || !asked.options[opt::noise].empty();
    if (!has_noise && asked.options[opt::response].empty())
        throw usage_error("there is nothing to filter with; give --response FILE, --noise FILE, or --noise-start TIME "
                          "and --noise-end TIME");
    if (!has_noise && asked.options.is_set(opt::reduction))
        throw usage_error("--reduction needs a noise; give --noise FILE, or --noise-start TIME and --noise-end TIME");
    if (asked.noise_range && asked.noise_range->end.value_or(INFINITY) <= asked.noise_range->start)
        throw usage_error("--noise-end must be later than --noise-start; both count from the start of the file");
}

void check_figures_show(const request& asked) {
    const figure_set figures = asked.options[opt::figures];
    const view_kind view = figures == figure_set::tone ? view_kind::average : view_kind::transfer;
    const bool has_other_view = asked.options.is_set(opt::view) && asked.options[opt::view] != view;
    if (figures == figure_set::tone && (has_other_view || asked.action != verb::draw))
        throw usage_error("--figures tone shows only in kfft draw with --view average");
    if (figures == figure_set::transfer && has_other_view)
        throw usage_error("--figures transfer shows only with --view transfer");
}

void check(const verb_row& row, const request& asked) {
    const std::string call = std::string("; the call is kfft ") + row.name + " " + row.arguments;
    const std::size_t most = row.action == verb::devices ? 0 : row.action == verb::live ? 1 : SIZE_MAX;
    if (asked.inputs.size() > most)
        throw usage_error("there are too many inputs" + call);
    if (asked.inputs.empty() && most > 1)
        throw usage_error("there is no input" + call);
    if (asked.output.empty() &&
        (row.action == verb::numbers || row.action == verb::filter || row.action == verb::video))
        throw usage_error("there is no output" + call);
    if (asked.range.end && *asked.range.end <= asked.range.start)
        throw usage_error("--end must be later than --start; both count from the start of the file");
    if (asked.every && asked.each_frame)
        throw usage_error("--every cannot go with --frames");
    if (asked.every && *asked.every < 1e-6)
        throw usage_error("--every must be at least a microsecond");
    if (std::ranges::count(asked.inputs, standard_input) > 1)
        throw usage_error("standard input can be read only once");
    for (const std::string& path :
         {asked.reference, asked.background, asked.options[opt::noise], asked.options[opt::response]})
        if (path == standard_input)
            throw usage_error("only an input can be standard input; name a file in place of -");
    if (asked.inputs.empty() && (!asked.reference.empty() || !asked.raw.format.empty()))
        throw usage_error(asked.media_flag + " needs a file, or - for standard input");
    if (row.action == verb::filter)
        check_filters(asked);
    if (overlap(row.jobs, job_set::audio_pictures))
        check_figures_show(asked);
}

}  // namespace

std::variant<request, std::string> read_arguments(std::vector<std::string> words) {
    if (words.empty())
        throw usage_error("there is no command; try kfft draw FILE, or kfft --help");
    const std::string first = words.front();
    if (first == "--help" || first == "-h" || first == "help")
        return general_help();
    if (first == "--version")
        return "kfft " KFFT_VERSION "\n";
    if (first == "--man-page")
        return man_page();
    if (first == "--bash-completion")
        return bash_completion();

    const verb_row& row = verb_named(first);
    const std::vector<flag_row> flags = flags_of(row);
    words.erase(words.begin());
    request asked;
    asked.action = row.action;
    asked.inputs = take_inputs(words, flags);
    const parsed_words parsed = parse(row, flags, std::move(words));
    if (!parsed.help.empty())
        return parsed.help;
    if (!parsed.others.empty())
        refuse_flag(row, flags, parsed.others.front());
    try {
        for (const auto& [name, text] : parsed.values) {
            const flag_row& flag = *find_flag(flags, name);
            if (flag.is_engine_option)
                asked.options.set(name, text);
            else
                apply_own(asked, flag, text);
        }
        follow_flags_of_sound(asked);
        fit_options_to_medium(row, asked);
    } catch (const error& problem) {
        throw usage_error(problem.what());
    }
    if (asked.options.is_set(opt::interval) && !asked.every && !asked.each_frame) {
        if (asked.options[opt::interval] < 1000)
            throw usage_error("--interval counts nanoseconds, and must be at least 1000");
        asked.every = asked.options[opt::interval] / 1e9;
    }
    check(row, asked);
    if (row.action == verb::filter)
        asked.media = medium::audio;
    return asked;
}

}  // namespace kfft::tool
