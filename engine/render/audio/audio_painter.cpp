#include "render/audio/audio_painter.hpp"

#include "fft/denormal_guard.hpp"
#include "options/resolve.hpp"
#include "render/audio/audio_plan.hpp"
#include "render/audio/audio_view.hpp"
#include "render/audio/spectrum_source.hpp"
#include "render/chart/allocation.hpp"
#include "render/chart/caption.hpp"

#include <algorithm>
#include <utility>

namespace kfft::render {
namespace {

std::vector<std::string> panel_names(const audio_painter::setup& wanted, std::size_t panels) {
    if (wanted.channel_names.size() == panels)
        return wanted.channel_names;
    std::vector<std::string> numbers;
    for (std::size_t panel = 1; panel <= panels; ++panel)
        numbers.push_back(std::to_string(panel));
    return numbers;
}

double memory_of(const audio_plan& plan) {
    return plan.reassign ? reassignment_memory(plan.analysis, plan.input)
                         : detail::working_memory(plan.analysis, plan.input);
}

std::unique_ptr<spectrum_source> make_source(const audio_plan& plan, const detail::checkpoint& checkpoint) {
    if (plan.shows_phase())
        return make_phase_source(plan.analysis, plan.input, plan.least_power);
    if (!plan.reassign)
        return make_plain_source(plan.analysis, plan.input);
    return make_reassigned_source(plan.analysis, plan.input, plan.source_extent, checkpoint);
}

audio_scene scene_of(const audio_painter::setup& wanted, const audio_plan& plan, rate_range rates,
                     const std::vector<std::string>& panels) {
    const picture_settings& picture = wanted.picture;
    const value_range levels = level_range(picture, plan.levels);
    // Not nested in the result: g++ 12 destroys a nested aggregate twice if a later initialiser throws.
    const chart frame{.format = wanted.output,
                      .with_legend = picture.legend,
                      .title = picture.title,
                      .caption = caption_of(plan.analysis, rates, plan.input.channels, plan.reassign),
                      .panel_names = panels,
                      .level_unit = level_unit_of(plan.analysis.normalization)};
    return {.picture = picture,
            .frame = frame,
            .colours = plan.shows_phase() ? colour_scale::for_phase(wanted.output.order)
                                          : colour_scale::for_levels(picture.colormap, levels, wanted.output.order),
            .frequency = plan.frequency,
            .spectra = plan.spectra.grid,
            .step = static_cast<double>(plan.spectra.step) / plan.input.rate,
            .memory_in_use = memory_of(plan) + picture_memory(wanted.output, picture.view)};
}

}  // namespace

struct audio_painter::state {
    void configure(const setup& next) {
        detail::require_size(next.output.width, next.output.height, "picture");
        with_named_allocation(next.output, "fft-size (" + std::to_string(next.analysis.fft_size) + ")",
                              [&] { replace_parts(next); });
    }

    void replace_parts(setup next) {
        rate_range next_rates{next.input.rate, next.input.rate};
        const bool keeps_earlier = row_of(next.picture.view).keeps_everything && end() > 0;
        if (keeps_earlier)
            next_rates = {std::min(rates.lowest, next.input.rate), std::max(rates.highest, next.input.rate)};
        auto next_plan = std::make_unique<audio_plan>(next, next_rates.highest);
        detail::require_memory(memory_of(*next_plan) + picture_memory(next.output, next.picture.view),
                               size_text(next.output) + " with " + (next_plan->reassign ? "reassign and " : "") +
                                   "fft-size (" + std::to_string(next.analysis.fft_size) + ")");
        const spectrum_shape& about = next_plan->spectra;
        std::vector<std::string> next_panels = panel_names(next, about.panels);
        if (keeps_earlier && next_plan->analysis.channel_mode == channel_mode::separate && panels.size() > about.panels)
            next_panels = panels;
        const audio_scene scene = scene_of(next, *next_plan, next_rates, next_panels);
        auto next_view = make_audio_view(scene);
        std::vector<float> next_spectrum(next_panels.size() * about.grid.size);
        // Last, so that no refusal has to wait for it.
        auto next_source =
            plan && plan->has_same_source(*next_plan) ? nullptr : make_source(*next_plan, next.checkpoint);

        if (next_source && source) {
            finish();
            if (auto pending = source->take_warning())
                warning = std::move(pending);
        }
        next_view->restart(now());
        if (view)
            next_view->adopt(*view);
        if (next_source)
            source = std::move(next_source);
        view = std::move(next_view);
        plan = std::move(next_plan);
        spectrum = std::move(next_spectrum);
        rates = next_rates;
        panels = std::move(next_panels);
        wanted = std::move(next);
    }

    [[nodiscard]] double time_of(std::uint64_t sample) const {
        return run_start + (sample > 0 ? static_cast<double>(sample) / plan->input.rate : 0);
    }
    /// The end of the samples, and the moment up to which they have been analysed.
    [[nodiscard]] double end() const { return time_of(run_length); }
    [[nodiscard]] double now() const {
        return time_of(run_length > 0 ? run_length - std::min<std::uint64_t>(run_length, plan->spectra.lookahead) : 0);
    }

    void drain() {
        const spectrum_shape& about = plan->spectra;
        const double duration = static_cast<double>(about.step) / plan->input.rate;
        const std::span<float> own = std::span(spectrum).first(about.panels * about.grid.size);
        const detail::denormal_guard guard;
        while (source->next(own)) {
            // Mono sound among wider parts of an overview shows in every panel.
            for (std::size_t at = own.size(); about.panels == 1 && at < spectrum.size(); at += own.size())
                std::copy(own.begin(), own.end(), &spectrum[at]);
            view->add({spectrum, time_of(about.first_centre + run_spectra++ * about.step), duration});
            wanted.checkpoint.pass(plan->analysis.fft_size * plan->input.channels);
        }
    }

    void finish() {
        source->finish();
        drain();
        start_run(end());
    }

    void start_run(double time) {
        source->reset();
        run_start = time;
        run_length = run_spectra = 0;
    }

    setup wanted;
    std::unique_ptr<audio_plan> plan;
    std::unique_ptr<spectrum_source> source;
    std::unique_ptr<audio_view> view;
    std::vector<float> spectrum;
    rate_range rates;
    /// Their names. An overview keeps those of the widest part of its stream.
    std::vector<std::string> panels;
    std::optional<std::string> warning;
    /// What time 0 is called on the axis.
    double origin = 0;
    double run_start = 0;
    std::uint64_t run_length = 0;
    std::uint64_t run_spectra = 0;
};

audio_painter::audio_painter(const setup& wanted) : state_(std::make_unique<state>()) {
    state_->configure(wanted);
}

audio_painter::~audio_painter() = default;

void audio_painter::reconfigure(const setup& wanted) {
    state_->configure(wanted);
}

void audio_painter::push(const audio_block& block) {
    for (audio_block rest = block; rest.length > 0;) {
        const std::size_t taken = state_->source->push(rest);
        rest.offset += taken;
        rest.length -= taken;
        state_->run_length += taken;
        state_->drain();
        state_->wanted.checkpoint.pass(taken * state_->plan->input.channels);
    }
}

void audio_painter::finish() {
    state_->finish();
}

void audio_painter::reset(double start) {
    state_->start_run(0);
    state_->origin = start;
    state_->view->restart(0);
    if (state_->rates.lowest != state_->rates.highest || state_->panels.size() != state_->plan->spectra.panels)
        state_->configure(state_->wanted);
}

void audio_painter::paint(canvas picture) {
    state_->view->paint(picture, state_->now(), state_->origin);
}

std::size_t audio_painter::lookahead() const {
    return state_->plan->spectra.lookahead;
}

std::vector<double> audio_painter::frequencies() const {
    const frequency_grid& grid = state_->plan->spectra.grid;
    const axis& shown = state_->plan->frequency;
    const analysis_settings& analysis = state_->plan->analysis;
    const double bin_width = state_->plan->input.rate / static_cast<double>(analysis.fft_size);
    std::vector<double> centres;
    if (analysis.bands != 0) {
        for (std::size_t band = 0; band < grid.size; ++band)
            centres.push_back(grid.extent.value_at((static_cast<double>(band) + 0.5) / static_cast<double>(grid.size)));
        return centres;
    }
    for (std::size_t bin = 0; bin <= analysis.fft_size / 2; ++bin)
        if (const double hertz = static_cast<double>(bin) * bin_width;
            hertz >= shown.low && hertz <= shown.high * (1 + 1e-12))
            centres.push_back(hertz);
    return centres;
}

std::string audio_painter::active_backend() const {
    return state_->source->active_backend();
}

std::optional<std::string> audio_painter::take_warning() {
    return state_->warning ? std::exchange(state_->warning, std::nullopt) : state_->source->take_warning();
}

}  // namespace kfft::render
