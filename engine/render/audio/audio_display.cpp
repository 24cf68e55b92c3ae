#include "render/audio/audio_display.hpp"

#include "audio/samples/sample_intake.hpp"
#include "common/scaled.hpp"
#include "fft/denormal_guard.hpp"
#include "options/limits.hpp"
#include "render/audio/audio_view.hpp"
#include "render/audio/dc_mask.hpp"
#include "render/audio/display_plan.hpp"
#include "render/chart/allocation.hpp"
#include "render/chart/layout.hpp"
#include "render/chart/text.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kfft::render {
namespace {

/// In seconds. Shorter silence goes through the analysis, like any other sound.
constexpr double long_silence = 600;
/// A longer hole is taken for a wild timestamp, which would squeeze all the sound into one column.
constexpr double longest_hole = 86400;

std::vector<std::string> panel_names(const audio_display::setup& wanted, std::size_t panels) {
    if (wanted.channel_names.size() == panels)
        return wanted.channel_names;
    std::vector<std::string> numbers;
    for (std::size_t panel = 1; panel <= panels; ++panel)
        numbers.push_back(std::to_string(panel));
    return numbers;
}

double memory_of(const display_plan& plan, const picture_format& output) {
    return plan.spectra.memory(1) + picture_memory(output, plan.picture.view);
}

audio_scene scene_of(const display_plan& plan, const picture_format& output, const std::vector<std::string>& panels) {
    const picture_settings picture = fitted_to(output, plan.picture);
    const value_range levels = level_range(picture, plan.levels);
    // Not nested in the result: g++ 12 destroys a nested aggregate twice if a later initialiser throws.
    chart outline = outline_of(picture, output, plan.caption);
    outline.panel_names = panels;
    outline.level_unit = plan.level_unit;
    return {.picture = picture,
            .outline = outline,
            .colours = plan.shows_phase() ? colour_scale::for_phase(picture, output.order)
                                          : colour_scale::for_levels(picture, levels, output.order),
            .frequency = plan.frequency,
            .spectra = plan.grid(),
            .step = plan.step(),
            .memory_in_use = memory_of(plan, output)};
}

}  // namespace

struct audio_display::state {
    void configure(const setup& next) {
        detail::require_size(next.output.width, next.output.height, "picture");
        with_named_allocation(next.output, "fft-size (" + next.options.text(opt::fft_size) + ")",
                              [&] { replace_parts(next); });
    }

    void replace_parts(setup next) {
        const unsigned rate = detail::analysed_rate(next.options, next.input);
        rate_range next_rates{rate, rate};
        const bool keeps_earlier = row_of(next.options[opt::view]).keeps_everything && end() > 0;
        if (keeps_earlier)
            next_rates = {std::min(rates.lowest, rate), std::max(rates.highest, rate)};
        auto next_plan = std::make_unique<display_plan>(next.options, next.input, next.output, next_rates);
        detail::require_memory(memory_of(*next_plan, next.output),
                               size_text(next.output) + " with " +
                                   (next_plan->picture.reassign ? "reassign and " : "") +
                                   detail::named("fft-size", next_plan->spectra.source.framing.fft_size));
        const std::size_t channels = next_plan->spectra.layout.channels;
        std::vector<std::string> next_panels = panel_names(next, channels);
        if (keeps_earlier && next_plan->keeps_channels_apart && panels.size() > channels)
            next_panels = panels;
        if (next_plan->shown.count != 0 && row_of(next_plan->picture.view).bands_for == nullptr) {
            // Its bands may follow the panel's pixels, which are known only now. Had some pixels two bands, noise would
            // show stripes.
            const rect panel = layout(scene_of(*next_plan, next.output, next_panels).full_chart()).panels.front();
            const picture_format room{static_cast<std::size_t>(panel.width), panel.height * channels};
            next_plan = std::make_unique<display_plan>(next.options, next.input, room, next_rates);
        }
        audio_scene scene = scene_of(*next_plan, next.output, next_panels);
        if (scene.picture.auto_range)
            scene.dc_response = dc_response(next_plan->spectra);
        auto next_view = make_audio_view(scene);
        std::vector<float> next_spectrum(next_panels.size() * next_plan->spectra.layout.frequencies.size());
        // Last, so that no refusal has to wait for it.
        replace_spectra(next_plan->spectra);

        // The old plan still tells the time, unless there is none and the time is 0.
        next_view->restart(now());
        if (view)
            next_view->adopt(*view);
        view = std::move(next_view);
        plan = std::move(next_plan);
        spectrum = std::move(next_spectrum);
        rates = next_rates;
        panels = std::move(next_panels);
        wanted = std::move(next);
        if (plan->picture.legend && !warning && !std::exchange(looked_for_font, true))
            warning = missing_font_warning();
    }

    void replace_spectra(const detail::spectra_parts& parts) {
        if (spectra && spectra->can_adapt(parts))
            return spectra->adapt(parts);
        auto next = std::make_unique<detail::audio_spectra>(parts);
        auto next_intake = std::make_unique<detail::sample_intake>(
            parts.source.input,
            detail::sample_intake::analysis{[this](const audio_block& block) { return spectra->push(block); },
                                            [this] { spectra->finish(); }});
        if (spectra) {
            finish();
            next->progress() = spectra->progress();
            if (auto pending = analysis_warning())
                warning = std::move(pending);
        }
        spectra = std::move(next);
        intake = std::move(next_intake);
        const detail::input_part& input = parts.source.input;
        lookahead = detail::scaled_up(parts.layout.timing.lookahead + detail::conversion_delay(input),
                                      input.stored.format.rate, input.format.rate);
    }

    [[nodiscard]] std::optional<std::string> analysis_warning() const {
        std::optional<std::string> found = intake->take_warning();
        return found ? found : spectra->take_warning();
    }

    [[nodiscard]] const detail::frame_timing& timing() const { return plan->spectra.layout.timing; }
    [[nodiscard]] double time_of(std::uint64_t sample) const {
        return run_start + (sample > 0 ? static_cast<double>(sample) / wanted.input.rate : 0);
    }
    /// The end of the samples, and the moment up to which they have been analysed.
    [[nodiscard]] double end() const { return time_of(run_length); }
    [[nodiscard]] double now() const { return time_of(run_length - std::min<std::uint64_t>(run_length, lookahead)); }

    void drain() {
        do
            show_spectra();
        while (intake->feed());
    }

    void show_spectra() {
        const std::span<float> own = std::span(spectrum).first(plan->spectra.frame_size());
        const detail::denormal_guard guard;
        while (spectra->next(own) != 0) {
            // Mono sound among wider parts of an overview shows in every panel.
            for (std::size_t at = own.size(); plan->spectra.layout.channels == 1 && at < spectrum.size();
                 at += own.size())
                std::copy(own.begin(), own.end(), &spectrum[at]);
            const auto centre = static_cast<double>(timing().centre_of(run_spectra++));
            view->add({spectrum, run_start + centre / plan->spectra.source.rate(), plan->step()});
        }
    }

    void finish() {
        intake->finish();
        drain();
        if (!spectra->progress().stopped())
            start_run(end());
    }

    void start_run(double time) {
        intake->reset();
        spectra->reset();
        run_start = time;
        run_length = run_spectra = 0;
    }

    setup wanted;
    std::unique_ptr<display_plan> plan;
    std::unique_ptr<detail::audio_spectra> spectra;
    std::unique_ptr<detail::sample_intake> intake;
    /// In samples as they are pushed.
    std::size_t lookahead = 0;
    std::unique_ptr<audio_view> view;
    std::vector<float> spectrum;
    rate_range rates;
    /// Their names. An overview keeps those of the widest part of its stream.
    std::vector<std::string> panels;
    std::optional<std::string> warning;
    bool looked_for_font = false;
    bool told_of_hole = false;
    /// What time 0 is called on the axis.
    double origin = 0;
    double run_start = 0;
    std::uint64_t run_length = 0;
    std::uint64_t run_spectra = 0;
};

audio_display::audio_display(const setup& wanted) : state_(std::make_unique<state>()) {
    state_->configure(wanted);
}

audio_display::audio_display(const setup& wanted, const audio_display& earlier) : state_(std::make_unique<state>()) {
    const state& other = *earlier.state_;
    state_->rates = other.rates;
    state_->panels = other.panels;
    state_->origin = other.origin;
    state_->run_start = other.end();
    state_->looked_for_font = other.looked_for_font;
    state_->configure(wanted);
    state_->view->adopt(*other.view);
}

audio_display::~audio_display() = default;

void audio_display::reconfigure(const setup& wanted) {
    if (wanted != state_->wanted)
        state_->configure(wanted);
}

void audio_display::stop_when(std::function<bool()> is_unwanted) {
    state_->spectra->progress().stop_when(std::move(is_unwanted));
}

bool audio_display::is_stopped() const {
    return state_->spectra->progress().stopped();
}

void audio_display::push(const audio_block& block) {
    for (audio_block rest = block; rest.length > 0;) {
        const std::size_t taken = is_stopped() ? rest.length : state_->intake->push(rest);
        rest.offset += taken;
        rest.length -= taken;
        state_->run_length += taken;
        state_->drain();
    }
}

void audio_display::finish() {
    state_->finish();
}

void audio_display::add_silence(double seconds) {
    state& self = *state_;
    if (seconds > longest_hole) {
        if (!std::exchange(self.told_of_hole, true))
            self.warning = "the timestamps jump by more than a day; the picture shows such a hole as ten minutes";
        seconds = long_silence;
    }
    if (seconds <= long_silence) {
        push({.length = static_cast<std::size_t>(seconds * self.wanted.input.rate)});
        return finish();
    }
    // As many spectra as a history has cells.
    const std::size_t count = 4 * self.wanted.output.width;
    const double step = seconds / static_cast<double>(count);
    std::fill(self.spectrum.begin(), self.spectrum.end(), 0.0F);
    for (std::size_t index = 0; index < count && !is_stopped(); ++index) {
        self.view->add({self.spectrum, self.run_start + (static_cast<double>(index) + 0.5) * step, step});
        self.spectra->progress().pass(self.spectrum.size());
    }
    self.run_start += seconds;
}

void audio_display::reset(double start) {
    state_->start_run(0);
    state_->origin = start;
    state_->view->restart(0);
    if (state_->rates.lowest != state_->rates.highest || state_->panels.size() != state_->plan->spectra.layout.channels)
        state_->configure(state_->wanted);
}

const audio_display::setup& audio_display::current() const {
    return state_->wanted;
}

double audio_display::memory() const {
    return memory_of(*state_->plan, state_->wanted.output) + state_->view->memory();
}

picture_map audio_display::paint(canvas picture) {
    return state_->view->paint(picture, state_->now(), state_->origin);
}

view_kind audio_display::view() const {
    return state_->plan->picture.view;
}

bool audio_display::is_empty() const {
    return state_->end() == 0;
}

double audio_display::reach() const {
    return row_of(view()).keeps_everything ? HUGE_VAL : state_->plan->picture.span;
}

std::size_t audio_display::lookahead() const {
    return state_->lookahead;
}

std::vector<double> audio_display::frequencies() const {
    const display_plan& plan = *state_->plan;
    const detail::source_parts& source = plan.spectra.source;
    if (source.bands.count != 0)
        return plan.spectra.layout.frequencies;
    const double bin_width = source.rate() / static_cast<double>(source.framing.fft_size);
    std::vector<double> centres;
    for (std::size_t bin = 0; bin <= source.framing.fft_size / 2; ++bin)
        if (const double hertz = static_cast<double>(bin) * bin_width;
            hertz >= plan.frequency.low && hertz <= plan.frequency.high * (1 + 1e-12))
            centres.push_back(hertz);
    return centres;
}

std::string audio_display::active_backend() const {
    return state_->spectra->active_backend();
}

std::optional<std::string> audio_display::take_warning() {
    return state_->warning ? std::exchange(state_->warning, std::nullopt) : state_->analysis_warning();
}

}  // namespace kfft::render
