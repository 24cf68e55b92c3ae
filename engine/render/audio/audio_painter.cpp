// Which displays hear a stream, and the pace of their pictures.
#include <kfft/audio_painter.hpp>

#include "common/scaled.hpp"
#include "fft/log.hpp"
#include "render/audio/audio_display.hpp"
#include "render/chart/allocation.hpp"
#include "render/chart/text.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <cmath>
#include <list>
#include <utility>

namespace kfft {
namespace {

using detail::scaled;
using detail::scaled_by_rates;
using render::audio_display;
using render::picture_facts;

constexpr std::uint64_t second = 1'000'000'000;
/// In seconds. A longer hole is taken for a wild timestamp, which would squeeze all the sound into one column.
constexpr double longest_hole = 86400;

/// The seconds of silence after which nothing earlier is on show.
double reach_of(const audio_display& display) {
    return display.plan().view.keeps_everything ? HUGE_VAL : display.current().options[opt::span];
}

}  // namespace

/// Times are nanoseconds since the start of the run.
struct audio_painter::state {
    void show(const audio_display::setup& wanted, const warning_list& warnings);
    void keep_hidden_ones_in_step();

    [[nodiscard]] audio_display& shown() { return displays.front(); }
    [[nodiscard]] const audio_display& shown() const { return displays.front(); }
    [[nodiscard]] bool is_stopped() const { return shown().chain().progress().stopped(); }
    [[nodiscard]] bool is_paced() const {
        return pictures.rate_numerator != 0 && !shown().plan().view.keeps_everything;
    }
    [[nodiscard]] std::uint64_t duration_of(std::uint64_t count) const { return scaled_by_rates(count, second, rate); }
    [[nodiscard]] std::uint64_t start_of(std::uint64_t picture) const {
        return origin + scaled(picture, second * pictures.rate_denominator, pictures.rate_numerator);
    }
    /// How many samples the run has when its next picture is complete.
    [[nodiscard]] std::uint64_t due() const {
        return scaled_by_rates(start_of(index + 1), rate, second, true) + shown().lookahead();
    }

    void begin_run() {
        samples = origin = index = 0;
        is_finished = false;
    }

    /// The one on show comes first. Earlier views that have a history follow, the one hidden longest last. They go on
    /// hearing the stream, each through its own analysis, so a view comes back as if it had never been away.
    std::list<audio_display> displays;
    std::function<bool()> is_unwanted;
    picture_map last_map;
    picture_facts pictures;
    double rate = 1;
    bool looked_for_font = false;

    std::uint64_t samples = 0;
    /// When the present frame rate began, and the next picture since then.
    std::uint64_t origin = 0;
    std::uint64_t index = 0;
    bool is_finished = false;
    /// Of the picture that next() gave.
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    /// The time on the axis at which the run started, or once it is finished, ended.
    double axis_time = 0;
    /// What the displays' time 0 is called on the axis.
    double axis_origin = 0;
};

void audio_painter::state::show(const audio_display::setup& wanted, const warning_list& warnings) {
    if (displays.empty()) {
        displays.emplace_front(wanted, warnings);
        return;
    }
    const auto view = wanted.options[opt::view];
    const auto found =
        std::ranges::find(displays, view, [](const audio_display& each) { return each.plan().view.kind; });
    const bool is_worth_keeping = shown().plan().view.has_history() && shown().end() != 0;
    if (found == displays.end() && is_worth_keeping) {
        displays.emplace_front(wanted, shown()).chain().progress().stop_when(is_unwanted);
    } else if (found == displays.end() || found == displays.begin()) {
        shown().configure(wanted);
    } else {
        found->configure(wanted);
        if (!is_worth_keeping)
            displays.pop_front();
        displays.splice(displays.begin(), displays, found);
    }
}

/// Lets them follow the input's format, and drops those that cannot, or that pass the memory limit.
void audio_painter::state::keep_hidden_ones_in_step() {
    double memory = shown().memory();
    for (auto hidden = std::next(displays.begin()); hidden != displays.end();) {
        audio_display::setup wanted = hidden->current();
        wanted.input = shown().current().input;
        wanted.channel_names = shown().current().channel_names;
        try {
            hidden->configure(wanted);
            detail::require_memory(memory + hidden->memory(), "keeping it beside the view on show");
            memory += hidden++->memory();
        } catch (const error& refusal) {
            detail::log_line(log_level::info, "dropping the history of view=" +
                                                  render::name_of(hidden->plan().view.kind) + ": " + refusal.what());
            hidden = displays.erase(hidden);
        }
    }
}

audio_painter::audio_painter(const option_set& options, const audio_format& format, const picture_spec& pictures)
    : state_(std::make_unique<state>()) {
    reconfigure(options, format, pictures);
}

audio_painter::audio_painter(audio_painter&&) noexcept = default;
audio_painter& audio_painter::operator=(audio_painter&&) noexcept = default;
audio_painter::~audio_painter() = default;

void audio_painter::reconfigure(const option_set& options, const audio_format& format, const picture_spec& pictures) {
    state& self = *state_;
    const picture_facts& wanted = picture_facts::of(pictures);
    const bool was_paced = self.is_paced();
    self.show({options, format, wanted.channel_names, wanted.format}, warnings());
    self.keep_hidden_ones_in_step();
    if (options[opt::legend] && !std::exchange(self.looked_for_font, true))
        if (const auto text = render::missing_font_warning())
            warnings().add(*text);
    if (!was_paced || wanted.rate_numerator != self.pictures.rate_numerator ||
        wanted.rate_denominator != self.pictures.rate_denominator) {
        self.origin = was_paced ? self.start_of(self.index) : self.duration_of(self.samples);
        self.index = 0;
    }
    self.pictures = wanted;
    self.samples = scaled_by_rates(self.samples, format.rate, self.rate);
    self.rate = format.rate;
    if (self.is_finished && !was_paced)
        self.begin_run();
}

void audio_painter::stop_when(std::function<bool()> is_unwanted) {
    state_->is_unwanted = std::move(is_unwanted);
    for (audio_display& each : state_->displays)
        each.chain().progress().stop_when(state_->is_unwanted);
}

std::size_t audio_painter::push(const audio_block& block) {
    state& self = *state_;
    if (self.is_finished)
        self.begin_run();
    audio_block part = block;
    if (self.is_paced() && !self.is_stopped())
        part.length = std::min<std::uint64_t>(block.length, std::max(self.due(), self.samples) - self.samples);
    for (audio_display& each : self.displays)
        each.feed(part);
    self.samples += part.length;
    return part.length;
}

void audio_painter::end_channel(unsigned channel) {
    for (audio_display& each : state_->displays)
        each.view().end_channel(channel, each.chain().progress());
}

void audio_painter::finish() {
    if (std::exchange(state_->is_finished, true))
        return;
    for (audio_display& each : state_->displays)
        each.end_run();
    state_->axis_time += static_cast<double>(state_->duration_of(state_->samples)) / second;
}

void audio_painter::resume_at(double seconds) {
    state& self = *state_;
    finish();
    double hole = render::checked_time(seconds) - self.axis_time;
    if (is_empty() || std::ranges::all_of(
                          self.displays, [hole](double reach) { return hole > reach; }, reach_of))
        return reset(seconds);
    if (hole > longest_hole) {
        warnings().add_once("the timestamps jump by more than a day; the picture shows such a hole as ten minutes");
        hole = render::long_silence;
    }
    if (hole > 0.001)
        for (audio_display& each : self.displays)
            each.add_silence(hole);
    self.axis_time = seconds;
    self.begin_run();
}

void audio_painter::reset(double seconds) {
    state_->axis_time = state_->axis_origin = render::checked_time(seconds);
    for (audio_display& each : state_->displays)
        each.restart();
    state_->begin_run();
}

bool audio_painter::next() {
    state& self = *state_;
    if (!self.is_paced() || self.is_stopped())
        return false;
    const std::uint64_t length = self.duration_of(self.samples);
    if (self.is_finished ? self.start_of(self.index) >= length : self.samples < self.due())
        return false;
    self.start = self.start_of(self.index++);
    self.end = std::min(self.start_of(self.index), length);
    return true;
}

std::chrono::nanoseconds audio_painter::start() const {
    return std::chrono::nanoseconds(state_->start);
}

std::chrono::nanoseconds audio_painter::end() const {
    return std::chrono::nanoseconds(state_->end);
}

void audio_painter::paint(canvas picture) {
    state& self = *state_;
    render::check_canvas(picture, self.pictures.format);
    self.last_map = self.shown().view().paint(picture, self.shown().now(), self.axis_origin);
}

picture_map audio_painter::map() const {
    return state_->last_map;
}

bool audio_painter::is_empty() const {
    return state_->shown().end() == 0;
}

bool audio_painter::shows_whole_stream() const {
    return state_->shown().plan().view.keeps_everything;
}

bool audio_painter::is_paced() const {
    return state_->is_paced();
}

std::chrono::nanoseconds audio_painter::latency() const {
    const state& self = *state_;
    return std::chrono::nanoseconds(
        self.is_paced() ? self.start_of(1) - self.start_of(0) + self.duration_of(self.shown().lookahead()) : 0);
}

std::vector<double> audio_painter::frequencies() const {
    const render::display_plan& plan = state_->shown().plan();
    const detail::source_parts& source = plan.chain.source;
    if (source.bands.count != 0)
        return plan.chain.layout.frequencies;
    std::vector<double> centres = plan.chain.layout.frequencies;
    std::erase_if(centres, [&, slack = 1e-6 * source.bins().step()](double hertz) {
        return hertz < plan.frequency.low || hertz > plan.frequency.high + slack;
    });
    return centres;
}

std::string audio_painter::active_backend() const {
    return state_->shown().chain().active_backend();
}

}  // namespace kfft
