// This is all that uses nlohmann-json, which is slow to compile.
#include "audio/meter/cliff_finder.hpp"
#include "gst/tool/files/output_file.hpp"
#include "gst/tool/media/frame_reader.hpp"
#include "gst/tool/media/sound_reader.hpp"
#include "gst/tool/verbs/columns.hpp"
#include "gst/tool/verbs/verbs.hpp"

#include <kfft/audio_meter.hpp>
#include <kfft/option_info.hpp>
#include <kfft/video_meter.hpp>

#include <glib.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace kfft::tool {
namespace {

using json = nlohmann::ordered_json;

/// To six digits, which is all that a float has.
double rounded(double value) {
    std::array<char, G_ASCII_DTOSTR_BUF_SIZE> digits{};
    return g_ascii_strtod(g_ascii_formatd(digits.data(), digits.size(), "%.6g", value), nullptr);
}

template <class Values>
json list_of(const Values& values) {
    json list = json::array();
    for (const double value : values)
        list.push_back(rounded(value));
    return list;
}

template <class Value>
json or_null(const std::optional<Value>& value) {
    return value ? json(std::llround(*value)) : json();
}

/// Sends a file's measurements to its output, or to standard output.
class result_writer {
public:
    explicit result_writer(job& work) : work_(work) {
        if (!work.file.output.empty())
            file_.emplace(work.file.output, work.asked.force);
    }

    [[nodiscard]] bool wants_rows() const { return work_.asked.every || work_.asked.each_frame; }

    void start_rows(const std::string& fields) {
        // Rows of several files need telling apart only where they are printed together.
        const bool names_file = !file_ && work_.file.is_one_of_many;
        heading_ = (names_file ? "file,time" : "time") + fields + "\n";
        row_start_ = names_file ? csv_path(work_.file.input) + "," : "";
        if (file_)
            file_->write(heading_);
    }

    void add_row(double time, std::span<const double> figures, std::span<const float> bands = {}) {
        std::string row = row_start_ + decimal(time);
        for (const double figure : figures)
            append_number(row += ',', rounded(figure));
        for (const float band : bands)
            append_number(row += ',', band);
        write(row);
    }

    void add_summary(const media_file& source, const json& fields) {
        const stream_facts facts = source.facts();
        json all{{"file", as_utf8(work_.file.input)},
                 {"media", source.kind() == medium::audio ? "audio" : "video"},
                 {"format", as_utf8(facts.codec)},
                 {"bit_rate", or_null(facts.bit_rate)},
                 {"depth", or_null(facts.depth)}};
        all.update(fields);
        write(printable_json(all.dump()));
    }

    void commit() {
        if (file_)
            file_->commit();
    }

private:
    void write(const std::string& line) {
        if (file_)
            file_->write(line + '\n');
        else
            work_.print_rows(heading_, line + '\n');
    }

    job& work_;
    std::optional<output_file> file_;
    std::string heading_;
    std::string row_start_;
};

constexpr std::array sound_figures{"level", "peak_frequency", "peak_level", "centroid", "flatness", "rolloff"};

std::array<double, sound_figures.size()> figures_of(const audio_meter& meter) {
    return {meter.level(),    meter.peak_frequency(), meter.peak_level(),
            meter.centroid(), meter.flatness(),       meter.rolloff()};
}

option_set meter_options(const request& asked, const audio_format& format) {
    option_set options = asked.options;
    if (!options.has_preset() && !options.is_set(opt::bands))
        options.suggest(opt::freq_scale, freq_scale::octave);
    double seconds = asked.every.value_or(option_info(opt::interval).highest() / 1e9);
    if (asked.each_frame) {
        const audio_layout layout(options, format);
        seconds = double(layout.centre_of(1) - layout.centre_of(0)) / layout.rate();
    }
    return options.set(opt::interval, std::round(seconds * 1e9));
}

json sound_summary(const audio_meter& meter, const audio_format& format, std::optional<double> cutoff) {
    json fields{{"rate", format.rate}, {"channels", format.channels}, {"duration", double(meter.end()) / meter.rate()}};
    for (std::size_t index = 0; index < sound_figures.size(); ++index)
        fields[sound_figures[index]] = rounded(figures_of(meter)[index]);
    fields["cutoff"] = or_null(cutoff);
    fields["frequencies"] = list_of(meter.frequencies());
    const std::size_t bands = meter.frequencies().size();
    json channels = json::array();
    for (std::size_t channel = 0; channel < meter.channels(); ++channel)
        channels.push_back(list_of(meter.levels().subspan(channel * bands, bands)));
    fields["bands"] = meter.channels() == 1 ? channels[0] : channels;
    return fields;
}

void measure_sound(job& work, media_file& source, result_writer& results) {
    sound_reader reader(work, source);
    const audio_format format = reader.format();
    audio_meter meter(meter_options(work.asked, format), format, meter_timing::centred);
    std::optional<detail::cliff_finder> cliffs;
    if (results.wants_rows()) {
        std::string fields = meter.channels() > 1 ? ",channel" : "";
        for (const char* name : sound_figures)
            fields.append(",").append(name);
        results.start_rows(fields + frequency_fields(meter.frequencies()));
    } else {
        cliffs.emplace(format);
    }

    const auto take_readings = [&] {
        const std::size_t bands = meter.frequencies().size();
        while (meter.next())
            for (std::size_t channel = 0; results.wants_rows() && channel < meter.channels(); ++channel) {
                std::vector<double> figures(meter.channels() > 1 ? 1 : 0, double(channel));
                for (const double figure : figures_of(meter))
                    figures.push_back(figure);
                results.add_row(reader.start() + double(meter.start()) / meter.rate(), figures,
                                meter.levels().subspan(channel * bands, bands));
            }
    };
    reader.read([&](const audio_block& block) {
        push_all(meter, block, take_readings);
        if (cliffs)
            cliffs->push(block);
    });
    meter.finish();
    take_readings();
    work.tell_of(meter);
    if (cliffs)
        results.add_summary(source, sound_summary(meter, format, cliffs->cutoff()));
}

constexpr std::array frame_figures{"brightness", "sharpness", "shift_x", "shift_y", "shift_confidence"};

/// The video meter's figures over some frames: the sum of the shifts, and the mean of the rest. A flat frame has no
/// sharpness, and one with nothing to compare has no confidence, so those stay out of the means.
class figure_sums {
public:
    void add(const video_meter& meter) {
        const std::array one{meter.brightness(), meter.sharpness() - flat, meter.shift_x(), meter.shift_y(),
                             meter.shift_confidence()};
        std::transform(sums_.begin(), sums_.end(), one.begin(), sums_.begin(), std::plus{});
        ++frames_;
        detailed_ += meter.sharpness() > flat ? 1 : 0;
        compared_ += meter.shift_confidence() > 0 ? 1 : 0;
    }

    [[nodiscard]] std::uint64_t frames() const { return frames_; }
    [[nodiscard]] std::array<double, frame_figures.size()> figures() const {
        return {sums_[0] / double(frames_), flat + sums_[1] / std::max(detailed_, 1.0), sums_[2], sums_[3],
                sums_[4] / std::max(compared_, 1.0)};
    }

private:
    static constexpr double flat = -200;

    std::array<double, frame_figures.size()> sums_{};
    std::uint64_t frames_ = 0;
    double detailed_ = 0;
    double compared_ = 0;
};

void measure_frames(job& work, media_file& source, result_writer& results) {
    const request& asked = work.asked;
    frame_reader reader(work, source);
    video_meter meter(asked.options, reader.format());
    if (results.wants_rows())
        results.start_rows("," + joined(std::vector<std::string>(frame_figures.begin(), frame_figures.end()), ","));

    figure_sums sums;
    double row_time = 0;
    double since_first = 0;
    double duration = 0;
    const auto end_row = [&] {
        if (const figure_sums row = std::exchange(sums, {}); row.frames() != 0)
            results.add_row(row_time, row.figures());
    };
    reader.read([&](const timed_frame& frame) {
        if (frame.has_new_format)
            meter.reconfigure(asked.options, frame.format);
        meter.measure(frame.luma, frame.elapsed);
        const double since_start = std::max(frame.time - asked.range.start, 0.0) + 1e-7;
        const double time =
            asked.every ? asked.range.start + std::floor(since_start / *asked.every) * *asked.every : frame.time;
        if (asked.each_frame || (asked.every && time != row_time))
            end_row();
        row_time = time;
        since_first = sums.frames() == 0 ? 0 : since_first + frame.elapsed;
        duration = since_first + frame.duration;
        sums.add(meter);
    });
    work.tell_of(meter);
    if (results.wants_rows())
        return end_row();

    const auto [frames, seconds] = source.facts().frame_rate;
    json fields{{"width", reader.format().width},
                {"height", reader.format().height},
                {"frame_rate", frames > 0 ? json(double(frames) / seconds) : json()},
                {"frames", sums.frames()},
                {"duration", std::round(duration * 1e6) / 1e6}};
    for (std::size_t index = 0; index < frame_figures.size(); ++index)
        fields[frame_figures[index]] = rounded(sums.figures()[index]);
    results.add_summary(source, fields);
}

}  // namespace

void measure(job& work) {
    const std::unique_ptr<media_file> source = media_file::open(work);
    result_writer results(work);
    (source->kind() == medium::audio ? measure_sound : measure_frames)(work, *source, results);
    results.commit();
}

}  // namespace kfft::tool
