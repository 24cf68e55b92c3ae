// The pace of an audio_display's pictures.
#include <kfft/audio_painter.hpp>

#include "common/scaled.hpp"
#include "render/audio/display_stack.hpp"
#include "render/chart/views.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace kfft {
namespace {

using detail::scaled;
using render::picture_facts;

constexpr std::uint64_t second = 1'000'000'000;

render::audio_display::setup setup_of(const option_set& options, const audio_format& format,
                                      const picture_facts& pictures) {
    return {options, format, pictures.channel_names, pictures.format};
}

double checked_time(double seconds) {
    if (!std::isfinite(seconds))
        throw settings_error("a time on the axis must be a finite number of seconds");
    return seconds;
}

}  // namespace

/// Times are nanoseconds since the start of the run.
struct audio_painter::state {
    state(const option_set& options, const audio_format& format, const picture_facts& wanted)
        : displays(setup_of(options, format, wanted)), pictures(wanted), rate(format.rate) {}

    [[nodiscard]] bool shows_whole_stream() const { return render::row_of(displays.shown().view()).keeps_everything; }
    [[nodiscard]] bool is_paced() const { return pictures.rate_numerator != 0 && !shows_whole_stream(); }
    [[nodiscard]] std::uint64_t duration_of(std::uint64_t count) const { return scaled(count, second, rate); }
    [[nodiscard]] std::uint64_t start_of(std::uint64_t picture) const {
        return origin + scaled(picture, second * pictures.rate_denominator, pictures.rate_numerator);
    }
    /// How many samples the run has when its next picture is complete.
    [[nodiscard]] std::uint64_t due() const {
        return detail::scaled_up(start_of(index + 1), rate, second) + displays.shown().lookahead();
    }

    void begin_run() {
        samples = origin = index = 0;
        is_finished = false;
    }

    render::display_stack displays;
    picture_map last_map;
    picture_facts pictures;
    unsigned rate;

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
};

audio_painter::audio_painter(const option_set& options, const audio_format& format, const picture_spec& pictures)
    : state_(std::make_unique<state>(options, format, picture_facts::of(pictures))) {}
audio_painter::audio_painter(audio_painter&&) noexcept = default;
audio_painter& audio_painter::operator=(audio_painter&&) noexcept = default;
audio_painter::~audio_painter() = default;

void audio_painter::reconfigure(const option_set& options, const audio_format& format, const picture_spec& pictures) {
    state& self = *state_;
    const picture_facts& wanted = picture_facts::of(pictures);
    const bool was_paced = self.is_paced();
    self.displays.reconfigure(setup_of(options, format, wanted));
    if (!was_paced || wanted.rate_numerator != self.pictures.rate_numerator ||
        wanted.rate_denominator != self.pictures.rate_denominator) {
        self.origin = was_paced ? self.start_of(self.index) : self.duration_of(self.samples);
        self.index = 0;
    }
    self.pictures = wanted;
    self.samples = scaled(self.samples, format.rate, self.rate);
    self.rate = format.rate;
    if (self.is_finished && !was_paced)
        self.begin_run();
}

void audio_painter::stop_when(std::function<bool()> is_unwanted) {
    state_->displays.stop_when(std::move(is_unwanted));
}

std::size_t audio_painter::push(const audio_block& block) {
    state& self = *state_;
    if (self.is_finished)
        self.begin_run();
    audio_block part = block;
    if (self.is_paced() && !self.displays.shown().is_stopped())
        part.length = std::min<std::uint64_t>(block.length, std::max(self.due(), self.samples) - self.samples);
    self.displays.push(part);
    self.samples += part.length;
    return part.length;
}

void audio_painter::finish() {
    if (std::exchange(state_->is_finished, true))
        return;
    state_->displays.finish();
    state_->axis_time += static_cast<double>(state_->duration_of(state_->samples)) / second;
}

void audio_painter::resume_at(double seconds) {
    finish();
    const double hole = checked_time(seconds) - state_->axis_time;
    if (state_->displays.shown().is_empty() || hole > state_->displays.reach())
        return reset(seconds);
    if (hole > 0.001)
        state_->displays.add_silence(hole);
    state_->axis_time = seconds;
    state_->begin_run();
}

void audio_painter::reset(double seconds) {
    state_->displays.reset(checked_time(seconds));
    state_->axis_time = seconds;
    state_->begin_run();
}

bool audio_painter::next() {
    state& self = *state_;
    if (!self.is_paced() || self.displays.shown().is_stopped())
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
    if (picture.pixels == nullptr || picture.stride < state_->pictures.format.width)
        throw settings_error("the canvas has no pixels, or a stride that is shorter than a row");
    state_->last_map = state_->displays.shown().paint(picture);
}

picture_map audio_painter::map() const {
    return state_->last_map;
}

bool audio_painter::is_empty() const {
    return state_->displays.shown().is_empty();
}

bool audio_painter::shows_whole_stream() const {
    return state_->shows_whole_stream();
}

bool audio_painter::is_paced() const {
    return state_->is_paced();
}

std::chrono::nanoseconds audio_painter::latency() const {
    const state& self = *state_;
    return std::chrono::nanoseconds(self.is_paced() ? self.start_of(1) - self.start_of(0) +
                                                          self.duration_of(self.displays.shown().lookahead())
                                                    : 0);
}

std::vector<double> audio_painter::frequencies() const {
    return state_->displays.shown().frequencies();
}

std::string audio_painter::active_backend() const {
    return state_->displays.shown().active_backend();
}

std::optional<std::string> audio_painter::take_warning() {
    return state_->displays.shown().take_warning();
}

}  // namespace kfft
