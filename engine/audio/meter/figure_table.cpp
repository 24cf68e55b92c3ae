#include "audio/meter/figure_table.hpp"

#include <algorithm>

namespace kfft::detail {

using enum figure_type;

void figure_list::add_curve(figure row, std::vector<float> values) {
    row.type = curve;
    row.curve = curves_.emplace_back(std::move(values));
    rows.push_back(row);
}

// The order is that of the command's columns, so a new row goes last.
void list_figures(const meter_findings& found, std::vector<figure>& figures) {
    figures = {
        {"level", "dB", number, found.level},
        {"peak-frequency", "Hz", number, found.spectrum.peak_hz},
        {"peak-level", "unit", number, found.peak_level},
        {"centroid", "Hz", number, found.spectrum.centroid_hz},
        {"flatness", "", number, found.spectrum.flatness},
        {"rolloff", "Hz", number, found.spectrum.rolloff_hz},
        {"flux", "", number, found.spectrum.flux},
        {"leq", "dB", number, found.leq},
        {"cutoff", "Hz", whole_number, found.cutoff},
    };
}

figure_list list_figures(std::span<const tone_figures> channels) {
    figure_list list;
    const auto add = [&](const char* name, const char* unit, double tone_figures::*value) {
        if (channels.size() == 1)
            return list.rows.push_back({name, unit, number, channels.front().*value});
        std::vector<float> values(channels.size());
        std::ranges::transform(channels, values.begin(), [&](const tone_figures& each) { return float(each.*value); });
        list.add_curve({.name = name, .unit = unit, .channels = channels.size()}, std::move(values));
    };
    std::vector<float> harmonics;
    for (const tone_figures& each : channels)
        harmonics.insert(harmonics.end(), each.harmonics.begin(), each.harmonics.end());
    const bool has_harmonics = channels.size() > 1 || channels.front().has_tone();

    add("tone-frequency", "Hz", &tone_figures::hertz);
    add("tone-level", "dB", &tone_figures::level);
    list.add_curve({.name = "harmonics", .unit = "dB", .value = has_harmonics ? 0 : NAN, .channels = channels.size()},
                   std::move(harmonics));
    add("thd", "dB", &tone_figures::thd);
    add("thd-n", "dB", &tone_figures::thd_n);
    add("snr", "dB", &tone_figures::snr);
    add("sfdr", "dB", &tone_figures::sfdr);
    add("enob", "bits", &tone_figures::enob);
    return list;
}

figure_list list_figures(const found_delay& delay, double rate, transfer_curves curves) {
    figure_list list;
    list.rows = {
        {"delay", "s", number, delay.samples / rate},
        {"delay-confidence", "", number, delay.confidence},
        {"inverted", "", flag, delay.is_inverted ? double(*delay.is_inverted) : NAN},
    };
    list.add_curve({"gain", "dB"}, std::move(curves.gain));
    list.add_curve({"phase", "radians"}, std::move(curves.phase));
    list.add_curve({"coherence", ""}, std::move(curves.coherence));
    return list;
}

}  // namespace kfft::detail
