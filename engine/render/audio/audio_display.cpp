#include "render/audio/audio_display.hpp"

#include "common/scaled.hpp"
#include "fft/denormal_guard.hpp"
#include "options/limits.hpp"
#include "render/audio/dc_mask.hpp"
#include "render/chart/allocation.hpp"
#include "render/chart/layout.hpp"

#include <algorithm>
#include <utility>

namespace kfft::render {
namespace {

std::vector<std::string> panel_names(const audio_display::setup& wanted, std::size_t panels) {
    if (wanted.channel_names.size() == panels)
        return wanted.channel_names;
    std::vector<std::string> numbers;
    for (std::size_t panel = 1; panel <= panels; ++panel)
        numbers.push_back(std::to_string(panel));
    return numbers;
}

double memory_of(const display_plan& plan, const picture_format& output) {
    return plan.chain.memory(1) + picture_memory(output, plan.view.kind);
}

audio_scene scene_of(const display_plan& plan, const audio_display::setup& wanted,
                     const std::vector<std::string>& panels) {
    // Not nested in the result: g++ 12 destroys a nested aggregate twice if a later initialiser throws.
    chart outline = outline_of(wanted.options, wanted.output, plan.caption);
    outline.panel_names = panels;
    outline.level_unit = plan.level_unit;
    return {.options = wanted.options,
            .outline = outline,
            .facts = plan.caption,
            .input = wanted.input,
            .source = plan.chain.source,
            .longest_window = plan.chain.layout.longest_window,
            .colours = plan.shows_phase() ? colour_scale::for_phase(wanted.options, wanted.output)
                                          : colour_scale::for_levels(wanted.options, plan.levels, wanted.output),
            .frequency = plan.frequency,
            .spectra = plan.grid(),
            .step = plan.chain.frame_time(),
            .memory_in_use = memory_of(plan, wanted.output)};
}

}  // namespace

audio_display::audio_display(const setup& wanted, const audio_display& earlier)
    : warnings_(earlier.warnings_), rates_(earlier.rates_), panels_(earlier.panels_), run_start_(earlier.end()) {
    rebuild(wanted);
    view_->adopt(*earlier.view_);
}

void audio_display::configure(const setup& next) {
    if (next != wanted_)
        rebuild(next);
}

void audio_display::rebuild(const setup& next) {
    require_size(next.output.width, next.output.height, "picture");
    with_named_allocation(next.output, "fft-size (" + next.options.text(opt::fft_size) + ")",
                          [&] { replace_parts(next); });
}

void audio_display::replace_parts(setup next) {
    const double rate = detail::analysed_rate(next.options, next.input);
    rate_range next_rates{rate, rate};
    const bool keeps_earlier = row_of(next.options[opt::view]).keeps_everything && end() > 0;
    if (keeps_earlier)
        next_rates = {std::min(rates_.lowest, rate), std::max(rates_.highest, rate)};
    auto next_plan = std::make_unique<display_plan>(next.options, next.input, next.output, next_rates);
    detail::require_memory(memory_of(*next_plan, next.output),
                           size_text(next.output) + " with " + (next.options[opt::reassign] ? "reassign and " : "") +
                               detail::named("fft-size", next_plan->chain.source.framing.fft_size));
    const std::size_t channels = next_plan->chain.layout.channels;
    std::vector<std::string> next_panels = panel_names(next, channels);
    if (keeps_earlier && next_plan->keeps_channels_apart && panels_.size() > channels)
        next_panels = panels_;
    if (next_plan->shown.bands.count != 0 && next_plan->view.bands_for == nullptr) {
        // Its bands may follow the panel's pixels, which are known only now. Had some pixels two bands, noise would
        // show stripes.
        const rect panel = layout(scene_of(*next_plan, next, next_panels).full_chart()).panels.front();
        const picture_format room{static_cast<std::size_t>(panel.width), panel.height * channels};
        next_plan = std::make_unique<display_plan>(next.options, next.input, room, next_rates);
    }
    audio_scene scene = scene_of(*next_plan, next, next_panels);
    if (next.options[opt::auto_range])
        scene.dc_response = dc_response(next_plan->chain);
    auto next_view = make_audio_view(scene);
    std::vector<float> next_spectrum(next_panels.size() * next_plan->chain.layout.frequencies.size());
    // Last, so that no refusal has to wait for it.
    replace_chain(next_plan->chain, plan_ && plan_->view.has_own_analysis != next_plan->view.has_own_analysis);

    // The old plan still tells the time, unless there is none and the time is 0.
    next_view->restart(now());
    if (view_)
        next_view->adopt(*view_);
    view_ = std::move(next_view);
    plan_ = std::move(next_plan);
    const detail::input_part& input = plan_->chain.source.input;
    const std::size_t wait = plan_->view.has_own_analysis ? 0 : plan_->chain.layout.timing.lookahead;
    lookahead_ = detail::scaled_by_rates(wait + detail::conversion_delay(input), input.stored.format.rate,
                                         input.format.rate, true);
    spectrum_ = std::move(next_spectrum);
    rates_ = next_rates;
    panels_ = std::move(next_panels);
    wanted_ = std::move(next);
}

void audio_display::replace_chain(const detail::chain_parts& parts, bool starts_afresh) {
    if (chain_ && chain_->can_adapt(parts) && !starts_afresh)
        return chain_->adapt(parts);
    auto next = std::make_unique<detail::audio_chain>(parts, warnings_);
    if (chain_) {
        end_run();
        next->progress() = chain_->progress();
    }
    chain_ = std::move(next);
}

void audio_display::show_spectra() {
    const std::span<float> own = std::span(spectrum_).first(plan_->chain.frame_size());
    const detail::denormal_guard guard;
    while (chain_->next(own) != 0) {
        // Mono sound among wider parts of an overview shows in every panel.
        for (std::size_t at = own.size(); plan_->chain.layout.channels == 1 && at < spectrum_.size(); at += own.size())
            std::copy(own.begin(), own.end(), &spectrum_[at]);
        const auto centre = static_cast<double>(plan_->chain.layout.timing.centre_of(run_spectra_++));
        view_->add({spectrum_, run_start_ + centre / plan_->chain.source.rate(), plan_->chain.frame_time()});
    }
}

void audio_display::end_run() {
    chain_->finish();
    show_spectra();
    view_->end_run(chain_->progress());
    if (chain_->progress().stopped())
        return;
    if (run_start_ == 0 && run_length_ != 0 && run_spectra_ == 0 && !plan_->view.has_own_analysis)
        warnings_.add_once("the sound is too short for one window, so the picture is empty; lower fft-size, or set "
                           "padding=zeros");
    start_run(end());
}

void audio_display::start_run(double time) {
    chain_->reset();
    run_start_ = time;
    run_length_ = run_spectra_ = 0;
}

void audio_display::feed(const audio_block& block) {
    view_->hear(block, chain_->progress());
    if (plan_->view.has_own_analysis) {
        run_length_ += block.length;
        return;
    }
    for (audio_block rest = block; rest.length > 0;) {
        const std::size_t taken = chain_->push(rest);
        rest.offset += taken;
        rest.length -= taken;
        run_length_ += taken;
        show_spectra();
    }
}

void audio_display::add_silence(double seconds) {
    if (seconds <= long_silence) {
        feed({.length = static_cast<std::size_t>(seconds * wanted_.input.rate)});
        return end_run();
    }
    // As many spectra as a history has cells.
    const std::size_t count = 4 * wanted_.output.width;
    const double step = seconds / static_cast<double>(count);
    std::fill(spectrum_.begin(), spectrum_.end(), 0.0F);
    for (std::size_t index = 0; index < count && !chain_->progress().stopped(); ++index) {
        view_->add({spectrum_, run_start_ + (static_cast<double>(index) + 0.5) * step, step});
        chain_->progress().pass(spectrum_.size());
    }
    run_start_ += seconds;
}

void audio_display::restart() {
    start_run(0);
    view_->restart(0);
    if (rates_.lowest != rates_.highest || panels_.size() != plan_->chain.layout.channels)
        rebuild(wanted_);
}

double audio_display::memory() const {
    return memory_of(*plan_, wanted_.output) + view_->memory();
}

}  // namespace kfft::render
