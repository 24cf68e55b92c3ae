#include "audio/chain.hpp"

#include "audio/steps/unit_scale.hpp"
#include "fft/denormal_guard.hpp"
#include "fft/log.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <utility>

namespace kfft::detail {
namespace {

/// Where plain decibels are the only step, the source's kernel takes it on.
spectrum_form form_for(const chain_parts& parts, const audio_source& source, const step_row& steps) {
    if (parts.scale.has_phases())
        return spectrum_form::complex;
    const bool is_fused = steps.size() == 1 && unit_scale(parts.scale).is_plain_decibels() && source.fuses_decibels();
    return is_fused ? spectrum_form::decibels : spectrum_form::power;
}

std::unique_ptr<audio_source> source_for(const chain_parts& parts, window_stream& windows, checkpoint& progress) {
    std::unique_ptr<audio_source> source = make_source(parts.source, windows, progress);
    // The energy is read from the stream's latest windows, so no frame may be computed ahead.
    if (parts.cepstral.energy == energy_kind::none)
        source = make_batched_source(std::move(source), parts.source_cells(), windows);
    return parts.source.averages ? make_mean_source(std::move(source), parts.source_cells(), windows, progress)
                                 : std::move(source);
}

/// The benchmarks read this, to know which bare FFTs a job needs.
std::string work_text(const chain_parts& parts) {
    std::string lengths;
    for (const std::size_t length : parts.layout.transforms)
        lengths.append(" ").append(std::to_string(length));
    const double each_second =
        parts.source.rate() * parts.source.input.transformed() / static_cast<double>(parts.layout.windows.hop_size);
    return lengths.empty() ? "" : ", FFTs of" + lengths + ", " + std::to_string(each_second) + " times a second";
}

}  // namespace

chain_parts::chain_parts(const option_set& options, const source_parts& chosen_source, const scale_part& chosen_scale)
    : source(chosen_source), layout(with_pitch_classes(layout_of(source), source.bands)), scale(chosen_scale),
      smoothing(scale.has_phases() || source.averages ? 0 : options[opt::smoothing]),
      backend(backend_part::of(options)) {}

double chain_parts::memory(std::size_t frames) const {
    const std::size_t own_frames = smoothing > 0 || scale.unit == unit::phase ? 2 : 0;
    return layout.memory + conversion_memory(source.input) +
           static_cast<double>(levels_size()) * static_cast<double>(frames + own_frames) * sizeof(float);
}

audio_chain::audio_chain(chain_parts parts, const warning_list& warnings)
    : parts_(std::move(parts)),
      windows_(parts_.source.input, parts_.layout.windows, warnings, parts_.layout.has_headroom),
      intake_(parts_.source.input, warnings,
              {[this](const audio_block& block) {
                   const std::size_t taken = windows_.push(block);
                   progress_.pass(taken * parts_.source.input.format.channels);
                   return taken;
               },
               [this] { windows_.finish(); }}),
      source_(source_for(parts_, windows_, progress_)), backend_name_(source_->use_backend(parts_.backend)),
      steps_(steps_for(parts_, windows_, progress_)), form_(form_for(parts_, *source_, steps_.for_frames)) {
    log_line(log_level::info, "audio analysis on " + backend_name_ + ": " + parts_.source.size_text() + ", " +
                                  named("hop-size", parts_.layout.timing.hop_size) + ", " +
                                  std::to_string(parts_.frame_size()) + " values a frame" + work_text(parts_));
}

audio_chain::~audio_chain() = default;

bool audio_chain::can_adapt(const chain_parts& parts) const {
    return parts.source == parts_.source && parts.scale.unit == parts_.scale.unit &&
           (parts.smoothing > 0) == (parts_.smoothing > 0) && parts.cepstral == parts_.cepstral &&
           parts.packet == parts_.packet;
}

void audio_chain::adapt(chain_parts parts) {
    if (parts.backend != parts_.backend)
        backend_name_ = source_->use_backend(parts.backend);
    parts_ = std::move(parts);
    form_ = form_for(parts_, *source_, steps_.for_frames);
}

std::size_t audio_chain::push(const audio_block& block) {
    return progress_.stopped() ? block.length : intake_.push(block);
}

std::size_t audio_chain::next(std::span<float> frames) {
    const std::size_t most = frames.size() / frame_size();
    const denormal_guard guard;
    std::size_t done = 0;
    while (done < most && !progress_.stopped()) {
        const std::size_t count = next_batch(most - done, &frames[done * frame_size()]);
        if (count == 0 && !intake_.feed())
            break;
        done += count;
    }
    return done;
}

std::size_t audio_chain::next_batch(std::size_t most, float* frames) {
    if (form_ == spectrum_form::decibels)
        return source_->next(form_, most, frames);
    step_row& steps = steps_.for_frames;
    const std::size_t count = source_->next(form_, std::min(most, steps.largest_batch()), steps.input_for(frames));
    steps.run(count, frames);
    return count;
}

aligned_floats audio_chain::silence() {
    step_row& steps = steps_.for_frames;
    windows_.reset();
    steps.reset();
    aligned_floats frame(frame_size());
    std::fill_n(steps.input_for(frame.data()), steps.input_size(), 0.0F);
    steps.run(1, frame.data());
    return frame;
}

void audio_chain::reset() {
    intake_.reset();
    windows_.reset();
    source_->reset();
    steps_.for_frames.reset();
    progress_.reset();
}

bool audio_chain::has_independent_frames() const {
    return parts_.source.transform == transform_kind::stft && !parts_.source.reassigned_into &&
           !parts_.source.averages && steps_.for_frames.reach() == step_reach::frame;
}

std::vector<float> response_to_dc(chain_parts parts, std::size_t frame) {
    const std::vector ones(4096, 1.0F);
    const void* const plane = ones.data();
    std::vector<float> response(parts.frame_size());
    // Its few FFTs are no part of the stream's work, of which the log tells.
    parts.layout.transforms.clear();
    audio_chain chain(std::move(parts), {});
    for (std::size_t done = 0; done <= frame; ++done)
        while (chain.next(response) == 0)
            static_cast<void>(chain.push({{&plane, 1}, 0, ones.size()}));
    return response;
}

}  // namespace kfft::detail
