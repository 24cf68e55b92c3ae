#include "gst/tool/files/output_file.hpp"
#include "gst/tool/media/frame_reader.hpp"
#include "gst/tool/media/input.hpp"
#include "gst/tool/verbs/columns.hpp"
#include "gst/tool/verbs/verbs.hpp"

#include <kfft/audio_layout.hpp>
#include <kfft/audio_meter.hpp>
#include <kfft/video_meter.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace kfft::tool {
namespace {

using json = nlohmann::ordered_json;

/// To six digits, which is all that a float has. A radio's frequency and a long delay need more.
double rounded(double value, std::string_view unit = "") {
    const double places = unit == "Hz" ? 3 : unit == "s" ? 9 : -HUGE_VAL;
    const int digits = std::isnormal(value) ? int(std::clamp(std::log10(std::abs(value)) + 1 + places, 6.0, 17.0)) : 6;
    std::array<char, 32> text{};
    const char* end = std::to_chars(text.begin(), text.end(), value, std::chars_format::general, digits).ptr;
    std::from_chars(text.data(), end, value);
    return value;
}

/// JSON writes NaN as null.
template <class Values>
json list_of(const Values& values, std::string_view unit = "") {
    json list = json::array();
    for (const double value : values)
        list.push_back(rounded(value, unit));
    return list;
}

/// With a list for each channel, if there are several.
json lists_of(std::span<const float> values, std::size_t channels) {
    json lists = json::array();
    for (std::size_t channel = 0; channel < channels; ++channel)
        lists.push_back(list_of(values.subspan(channel * values.size() / channels, values.size() / channels)));
    return channels == 1 ? lists[0] : lists;
}

template <class Value>
json or_null(const std::optional<Value>& value) {
    return value ? json(std::llround(*value)) : json();
}

/// A figure's name in JSON and CSV.
std::string key_of(const figure& row) {
    std::string key = row.name;
    std::ranges::replace(key, '-', '_');
    return key;
}

json value_of(const figure& row) {
    if (std::isnan(row.value))
        return {};
    switch (row.type) {
    case figure_type::curve:
        return row.curve.size() == row.channels ? list_of(row.curve, row.unit) : lists_of(row.curve, row.channels);
    case figure_type::whole_number: return std::llround(row.value);
    case figure_type::flag: return row.value != 0;
    case figure_type::number: break;
    }
    return rounded(row.value, row.unit);
}

void add_figures(json& fields, std::span<const figure> figures) {
    for (const figure& row : figures)
        fields[key_of(row)] = value_of(row);
}

/// The CSV heading's fields, each after a comma. A curve of sound has one for each harmonic or frequency, and those of
/// video, which come with no frequencies, have none.
std::string figure_fields(std::span<const figure> figures, std::span<const double> frequencies = {}) {
    std::string text;
    for (const figure& row : figures) {
        if (row.type != figure_type::curve || (row.channels > 1 && row.curve.size() == row.channels))
            text.append(",").append(key_of(row));
        else if (key_of(row) == "harmonics")
            for (std::size_t order = 2; order < 2 + row.curve.size() / row.channels; ++order)
                text.append(",harmonic_").append(std::to_string(order));
        else
            for (const double hertz : frequencies)
                text.append(",").append(key_of(row)).append("_").append(decimal(hertz));
    }
    return text;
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

    /// `start` is the fields before the figures. One that cannot be had is "nan", so that every field is a number.
    void add_row(const std::string& start, std::span<const figure> figures, std::span<const float> bands = {},
                 std::size_t channel = 0) {
        std::string row = row_start_ + start;
        for (const figure& each : figures) {
            const std::size_t size = bands.empty() ? 0 : each.curve.size() / each.channels;
            if (each.type == figure_type::number)
                append_number(row += ',', rounded(each.value, each.unit));
            else if (each.type != figure_type::curve)
                row.append(",").append(decimal(each.value));
            for (const float value : each.curve.subspan(channel % each.channels * size, size))
                append_number(row += ',', value);
        }
        for (const float band : bands)
            append_number(row += ',', band);
        write(row);
    }

    void add_summary(const input& source, const json& fields) {
        const stream_facts facts = source.facts();
        json all{{"file", as_utf8(work_.file.input)},
                 {"media", source.is_sound() ? "audio" : "video"},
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

option_set meter_options(const request& asked, const input& source) {
    option_set options = options_for_measuring(source.options());
    std::optional<double> seconds = asked.every;
    if (asked.each_frame) {
        const audio_layout layout(options, source.sound().format());
        seconds = double(layout.centre_of(1) - layout.centre_of(0)) / layout.rate();
    }
    return seconds ? options.set(opt::interval, std::round(*seconds * 1e9)) : options;
}

json sound_summary(const audio_meter& meter, const audio_format& format) {
    json fields{
        {"rate", format.rate == std::round(format.rate) ? json(std::llround(format.rate)) : json(format.rate.hertz)},
        {"channels", format.channels},
        {"duration", double(meter.end()) / meter.rate()}};
    add_figures(fields, meter.figures());
    fields["frequencies"] = list_of(meter.frequencies(), "Hz");
    fields["bands"] = lists_of(meter.levels(), meter.channels());
    return fields;
}

void measure_sound(job& work, const input& source, result_writer& results) {
    sound_stream& reader = source.sound();
    const audio_format format = reader.format();
    audio_meter meter(meter_options(work.asked, source), format, meter_timing::centred);
    const bool names_channel = meter.channels() > 1;
    if (results.wants_rows())
        results.start_rows((names_channel ? ",channel" : "") + figure_fields(meter.figures(), meter.frequencies()) +
                           frequency_fields(meter.frequencies()));

    const auto take_readings = [&] {
        const std::size_t bands = meter.frequencies().size();
        while (meter.next())
            for (std::size_t channel = 0; results.wants_rows() && channel < meter.channels(); ++channel)
                results.add_row(decimal(reader.start() + double(meter.start()) / meter.rate()) +
                                    (names_channel ? ',' + std::to_string(channel) : ""),
                                meter.figures(), meter.levels().subspan(channel * bands, bands), channel);
    };
    reader.on_channel_end = [&](unsigned channel) { meter.end_channel(channel); };
    reader.read([&](const audio_block& block) { push_all(meter, block, take_readings); });
    meter.finish();
    take_readings();
    work.tell_of(meter);
    if (results.wants_rows())
        return;
    if (const option_set& options = source.options();
        options[opt::figures] == figure_set::transfer && std::isnan(meter.value("delay")))
        work.warn("no delay was found within " + options.text(opt::max_delay) +
                  " s; if the recordings lie further apart, raise --max-delay");
    results.add_summary(source, sound_summary(meter, format));
}

void measure_frames(job& work, const input& source, result_writer& results) {
    const request& asked = work.asked;
    frame_reader reader(work, *source.file());
    video_meter meter(asked.options, reader.format());
    if (results.wants_rows())
        results.start_rows(figure_fields(meter.figures()));

    figure_totals sums;
    double row_time = 0;
    double since_first = 0;
    double duration = 0;
    const auto end_row = [&] {
        if (const figure_totals row = std::exchange(sums, {}); row.frames() != 0)
            results.add_row(decimal(row_time), row.figures());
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
        sums.add(meter.figures());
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
    add_figures(fields, sums.figures());
    results.add_summary(source, fields);
}

}  // namespace

void measure(job& work) {
    const input source(work);
    result_writer results(work);
    (source.is_sound() ? measure_sound : measure_frames)(work, source, results);
    results.commit();
}

}  // namespace kfft::tool
