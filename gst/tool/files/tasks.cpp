#include "gst/tool/files/tasks.hpp"

#include "gst/tool/call/interface.hpp"
#include "gst/tool/files/file_bytes.hpp"
#include "gst/tool/files/marks.hpp"
#include "gst/tool/files/text.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

namespace kfft::tool {
namespace {

namespace fs = std::filesystem;

// A folder also holds notes and playlists. Going by the name, not the content, lets a damaged file be reported.
constexpr std::string_view sound_extensions =
    " aac ac3 aif aifc aiff amr ape au caf dff dsf dts eac3 flac m4a m4b mka mp2 mp3"
    " mpc oga ogg opus rf64 snd sph spx tak tta voc w64 wav wave weba wma wv ";
constexpr std::string_view clip_extensions =
    " 3gp asf avi flv m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv ts vob webm wmv y4m ";
constexpr std::string_view still_extensions = " bmp gif jp2 jpeg jpg pbm pgm png pnm ppm tif tiff webp ";
constexpr std::string_view radio_extensions = " cf32 cs16 cs8 cu8 sigmf-meta ";

bool is_wanted(const fs::path& file, const request& asked) {
    const std::string word = " " + extension_of(file) + " ";
    const auto is_in = [&](std::string_view list) { return list.find(word) != std::string_view::npos; };
    if (is_read_raw(asked, file))
        return is_named_raw(file);
    if (is_in(radio_extensions))
        return asked.media != medium::video && asked.action != verb::filter;
    return is_in(clip_extensions) || (asked.media != medium::video && is_in(sound_extensions)) ||
           (asked.media != medium::audio && asked.action != verb::video && is_in(still_extensions));
}

using file_identity = std::pair<dev_t, ino_t>;

std::optional<file_identity> identity_of(const fs::path& path) {
    struct stat found {};
    if ((path == standard_input ? fstat(STDIN_FILENO, &found) : stat(path.c_str(), &found)) != 0)
        return std::nullopt;
    return file_identity{found.st_dev, found.st_ino};
}

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return path != standard_input && fs::is_directory(path, ignored);
}

/// The same place with no way through a folder that does not exist yet. Until that is created, `new/../a.png` would
/// not be known for `a.png`.
fs::path without_detours(const fs::path& path) {
    fs::path direct;
    for (const fs::path& step : path) {
        std::error_code ignored;
        const bool is_absent = !direct.empty() && !fs::exists(fs::symlink_status(direct, ignored));
        if (!is_absent || (step != "." && step != ".."))
            direct /= step;
        else if (step == "..")
            direct = direct.parent_path();
    }
    const bool names_folder =
        !path.empty() && (!path.has_filename() || path.filename() == "." || path.filename() == "..");
    return !names_folder ? direct : direct.empty() ? "./" : direct / "";
}

/// The extension of the outputs. `named` is the output if that is one file.
std::string format_of(const request& asked, const std::string& named) {
    if (asked.action == verb::measure)
        return asked.every || asked.each_frame ? "csv" : "json";
    const std::vector<std::string>& formats = verbs()[std::size_t(asked.action)].formats;
    if (named.empty())
        return asked.format.empty() ? formats.front() : asked.format;
    std::string extension = extension_of(named);
    if (std::count(formats.begin(), formats.end(), extension) == 0)
        throw usage_error("the output " + named + " must end in ." + joined(formats, " or .") +
                          ", or in / for a folder");
    if (!asked.format.empty() && asked.format != extension)
        throw usage_error("--format " + asked.format + " does not fit the output " + named);
    return extension;
}

class planner {
public:
    /// `format` is the extension of the outputs.
    planner(const request& asked, fs::path output, std::string format)
        : asked_(asked), output_(std::move(output)), format_(std::move(format)) {}

    /// `place` is the output, but for its extension.
    void add_file(const fs::path& file, const fs::path& place) {
        if (file == standard_input)
            return tasks_.push_back({file, place});
        std::error_code problem;
        const bool is_plain = fs::is_regular_file(file, problem);
        const std::uintmax_t bytes = is_plain ? fs::file_size(file, problem) : 0;
        const std::string obstacle =
            problem    ? problem.message()
            : is_plain ? ""
                       : "it is neither a plain file nor a folder; for a pipe, name - and send it to standard input";
        tasks_.push_back({file, place, problem ? 0 : bytes, obstacle});
    }

    void add_folder(const fs::path& folder, const fs::path& place) {
        const std::size_t before = tasks_.size();
        output_folder_ = identity_of(output_.empty() ? place : output_);
        is_in_place_ = identity_of(folder) == output_folder_;
        walked_.clear();
        walk(folder, place, false);
        input_folders_.merge(walked_);
        if (tasks_.size() == before)
            tasks_.push_back(
                {.input = folder, .obstacle = "the folder holds no file with the extension of such media"});
    }

    /// Replaces each extension, or adds to it where two would otherwise clash.
    void name_outputs() {
        const auto usual = [&](const task& one) {
            return fs::path(one.output).replace_extension(format_for(one)).string();
        };
        std::map<std::string, int> uses;
        for (const task& one : tasks_)
            ++uses[usual(one)];
        const std::set<file_identity> inputs = input_identities();
        for (task& one : tasks_) {
            const auto existing = identity_of(usual(one));
            const bool clashes = uses[usual(one)] > 1 || (existing && inputs.contains(*existing));
            one.output = clashes ? one.output + "." + format_for(one) : usual(one);
        }
    }

    [[nodiscard]] std::vector<task> finish(bool has_many, bool writes_files) {
        const std::set<file_identity> inputs = input_identities();
        std::map<std::string, std::string> writers;
        for (task& one : tasks_) {
            one.is_one_of_many = has_many;
            if (!writes_files)
                one.output.clear();
            if (!writes_files || !one.obstacle.empty())
                continue;
            if (const auto existing = identity_of(one.output); existing && inputs.contains(*existing))
                one.obstacle = one.output + " is an input, and is never replaced; choose another output";
            else if (existing && is_users_own(one.output))
                one.obstacle = one.output + " lies in an input folder and is not marked as kfft's, so even --force "
                                            "does not replace it; move it away, or choose another output";
            else if (const auto [first, is_new] = writers.emplace(one.output, one.input); !is_new)
                one.obstacle =
                    one.output + " is already the output of " + first->second + "; name their folders instead";
        }
        return std::move(tasks_);
    }

private:
    /// Unless a format is asked for, filtered FLAC stays FLAC.
    [[nodiscard]] std::string format_for(const task& one) const {
        const bool keeps_flac = asked_.action == verb::filter && asked_.format.empty();
        return keeps_flac && extension_of(one.input) == "flac" ? "flac" : format_;
    }

    /// Whether a file that a walk finds may be an earlier output, and so is no input.
    [[nodiscard]] bool is_output(const fs::path& file, bool holds_outputs) const {
        const std::string extension = extension_of(file);
        // Filtered sound is there to be drawn, measured or filtered again.
        if (is_written_sound(extension))
            return asked_.action == verb::filter && (holds_outputs || (is_in_place_ && is_marked(file)));
        return (holds_outputs && file.extension() == "." + format_) || (is_marked_format(extension) && is_marked(file));
    }

    /// Whether this is a picture, a sound or a clip in an input folder, such as an album's cover, that we have not
    /// made.
    [[nodiscard]] bool is_users_own(const fs::path& file) const {
        if (!is_marked_format(format_))
            return false;
        std::error_code ignored;
        fs::path folder = fs::canonical(fs::absolute(file, ignored).parent_path(), ignored);
        while (!input_folders_.contains(identity_of(folder)) && folder != folder.parent_path())
            folder = folder.parent_path();
        return input_folders_.contains(identity_of(folder)) && !is_marked(file);
    }

    void walk(const fs::path& folder, const fs::path& place, bool holds_outputs) {
        // Links can lead in a circle.
        if (!walked_.insert(identity_of(folder)).second)
            return;
        std::error_code problem;
        std::set<fs::path> names;
        for (fs::directory_iterator at(folder, problem), end; !problem && at != end; at.increment(problem))
            if (const fs::path name = at->path().filename(); !name.native().starts_with('.'))
                names.insert(name);
        if (problem)
            tasks_.push_back({.input = folder, .obstacle = problem.message()});
        for (const fs::path& name : names) {
            if (is_folder(folder / name))
                walk(folder / name, place / name, holds_outputs || identity_of(folder / name) == output_folder_);
            else if (is_wanted(name, asked_) && !is_output(folder / name, holds_outputs))
                add_file(folder / name, place / name);
        }
    }

    [[nodiscard]] std::set<file_identity> input_identities() const {
        std::set<file_identity> all;
        for (const std::string& path : {asked_.background, asked_.reference, samples_beside(asked_.reference),
                                        asked_.options[opt::response], asked_.options[opt::noise]})
            if (const auto identity = identity_of(path))
                all.insert(*identity);
        for (const task& one : tasks_)
            for (const std::string& path : {one.input, samples_beside(one.input)})
                if (const auto identity = identity_of(path))
                    all.insert(*identity);
        return all;
    }

    const request& asked_;
    fs::path output_;
    std::string format_;
    std::vector<task> tasks_;
    std::optional<file_identity> output_folder_;
    /// Whether the folder that is being walked is the output folder.
    bool is_in_place_ = false;
    std::set<std::optional<file_identity>> walked_;
    std::set<std::optional<file_identity>> input_folders_;
};

fs::path name_of_folder(const fs::path& folder) {
    std::error_code ignored;
    const fs::path whole = fs::absolute(folder / "", ignored).lexically_normal();
    return whole.parent_path().filename();
}

}  // namespace

bool is_named_raw(const std::string& path) {
    return extension_of(path) == "raw" || extension_of(path) == "pcm";
}

bool is_read_raw(const request& asked, const std::string& input) {
    const bool is_meant_for_another = is_named_raw(asked.reference) || is_named_raw(asked.options[opt::noise]);
    return !asked.raw.format.empty() && (!is_meant_for_another || is_named_raw(input) || input == standard_input);
}

std::string samples_beside(const std::string& input) {
    return extension_of(input) == "sigmf-meta" ? fs::path(input).replace_extension("sigmf-data").string() : input;
}

std::vector<task> plan_tasks(const request& asked) {
    const auto folders = std::count_if(asked.inputs.begin(), asked.inputs.end(), is_folder);
    const bool has_many = asked.inputs.size() > 1 || folders != 0;
    const fs::path output = without_detours(asked.output == standard_input ? "./-" : asked.output);
    const bool names_one_file = !has_many && output.has_filename() && !is_folder(output);
    const std::string format = format_of(asked, names_one_file ? asked.output : "");
    if (has_many && identity_of(output) && !is_folder(output))
        throw usage_error("with a folder or several inputs, -o names a folder, and " + asked.output + " is a file");

    planner plan(asked, output, format);
    for (const fs::path input : asked.inputs) {
        if (!is_folder(input))
            plan.add_file(input,
                          names_one_file ? output : output / (input == standard_input ? "stdin" : input.filename()));
        else if (output.empty())
            plan.add_folder(input, name_of_folder(input) += "-spectra");
        else
            plan.add_folder(input, folders > 1 ? output / name_of_folder(input) : output);
    }
    if (!names_one_file)
        plan.name_outputs();
    return plan.finish(has_many, asked.action != verb::measure || !output.empty());
}

}  // namespace kfft::tool
