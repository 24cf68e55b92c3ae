#include "render/chart/caption.hpp"

#include "common/windows.hpp"
#include "render/chart/ticks.hpp"

namespace kfft::render {
namespace {

std::string window_text(const analysis_settings& settings) {
    const detail::window_row& window = detail::row_of(settings.window);
    return window.title + (window.takes_beta ? " (β " + number_text(settings.kaiser_beta, 2) + ")" : "");
}

std::string channels_text(unsigned channels, channel_mode mode) {
    if (channels == 1)
        return "mono";
    std::string count = channels == 2 ? "stereo" : std::to_string(channels) + " channels";
    if (mode == channel_mode::separate)
        return count;
    return count + (mode == channel_mode::average ? ", averaged" : ", downmixed");
}

void add_smoothing(std::vector<std::string>& facts, const analysis_settings& settings) {
    if (settings.smoothing > 0 && settings.unit != unit::phase)
        facts.push_back("smoothed over " + number_text(settings.smoothing, 4) + " s");
}

}  // namespace

std::vector<std::string> caption_of(const analysis_settings& resolved, rate_range rates, unsigned channels,
                                    bool reassigned) {
    const std::string from = rates.lowest < rates.highest ? frequency_text(rates.lowest) + " to " : "";
    std::vector facts{from + frequency_text(rates.highest), channels_text(channels, resolved.channel_mode),
                      window_text(resolved) + " " + std::to_string(resolved.window_size)};
    if (resolved.bands != 0)
        facts.push_back(std::to_string(resolved.bands) + (resolved.bands == 1 ? " band" : " bands"));
    if (reassigned)
        facts.emplace_back("reassigned");
    add_smoothing(facts, resolved);
    return facts;
}

std::vector<std::string> caption_of(const analysis_settings& resolved, const video_format& frame) {
    std::vector facts{std::to_string(frame.width) + "×" + std::to_string(frame.height) + " luma",
                      window_text(resolved) + " window"};
    add_smoothing(facts, resolved);
    return facts;
}

std::string level_unit_of(normalization kind) {
    return kind == normalization::amplitude ? "dBFS" : kind == normalization::density ? "dB/Hz" : "dB";
}

}  // namespace kfft::render
