#include "audio/spectra.hpp"

#include "audio/samples/sample_intake.hpp"
#include "fft/denormal_guard.hpp"
#include "fft/log.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kfft::detail {

spectra_parts::spectra_parts(const option_set& options, const source_parts& chosen_source,
                             const scale_part& chosen_scale)
    : source(chosen_source), layout(layout_of(source)), scale(chosen_scale), smoothing(options[opt::smoothing]),
      backend(backend_part::of(options)) {
    if (scale.has_phases())
        smoothing = 0;
}

double spectra_parts::memory(std::size_t frames) const {
    const std::size_t own_frames = smoothing > 0 || scale.unit == unit::phase ? 2 : 0;
    return layout.memory + conversion_memory(source.input) +
           static_cast<double>(frame_size()) * static_cast<double>(frames + own_frames) * sizeof(float);
}

audio_spectra::audio_spectra(spectra_parts parts)
    : parts_(std::move(parts)), source_(make_source(parts_.source, progress_)),
      backend_name_(source_->use_backend(parts_.backend)),
      smoother_(parts_.frame_size(), frame_time(), parts_.smoothing), scale_(parts_.scale),
      complex_frame_(parts_.scale.unit == unit::phase ? 2 * parts_.frame_size() : 0) {
    log_line(log_level::info, "audio analysis on " + backend_name_ + ": " + parts_.source.size_text() + ", " +
                                  named("hop-size", parts_.layout.timing.hop_size) + ", " +
                                  std::to_string(parts_.frame_size()) + " values a frame");
}

audio_spectra::~audio_spectra() = default;

double audio_spectra::frame_time() const {
    return static_cast<double>(parts_.layout.timing.hop_size) / parts_.source.rate();
}

bool audio_spectra::can_adapt(const spectra_parts& parts) const {
    return parts.source == parts_.source && parts.scale.unit == parts_.scale.unit &&
           (parts.smoothing > 0) == (parts_.smoothing > 0);
}

void audio_spectra::adapt(spectra_parts parts) {
    if (parts.backend != parts_.backend)
        backend_name_ = source_->use_backend(parts.backend);
    parts_ = std::move(parts);
    smoother_.set_time_constant(frame_time(), parts_.smoothing);
    scale_ = unit_scale(parts_.scale);
}

std::size_t audio_spectra::push(const audio_block& block) {
    if (progress_.stopped())
        return block.length;
    const std::size_t taken = source_->push(block);
    progress_.pass(taken * parts_.source.input.format.channels);
    return taken;
}

std::size_t audio_spectra::next(std::span<float> frames) {
    const std::size_t size = parts_.frame_size();
    const std::size_t most = frames.size() / size;
    const denormal_guard guard;
    std::size_t done = 0;
    while (done < most && !progress_.stopped()) {
        const std::size_t count = next_batch(most - done, &frames[done * size]);
        if (count == 0)
            break;
        done += count;
    }
    return done;
}

std::size_t audio_spectra::next_batch(std::size_t most, float* frames) {
    if (parts_.scale.unit == unit::phase)
        return next_phases(frames);
    if (parts_.scale.unit == unit::complex)
        return source_->next(source_form::complex, most, frames);
    if (scale_.is_plain_decibels() && parts_.smoothing == 0 && source_->fuses_decibels())
        return source_->next(source_form::decibels, most, frames);

    const std::size_t count = source_->next(source_form::power, most, frames);
    const std::span<float> values(frames, count * parts_.frame_size());
    smoother_.apply(values);
    scale_.from_power(values);
    return count;
}

std::size_t audio_spectra::next_phases(float* frame) {
    if (source_->next(source_form::complex, 1, complex_frame_.data()) == 0)
        return 0;
    const auto& gate = parts_.scale.gate;
    for (std::size_t bin = 0; 2 * bin < complex_frame_.size(); ++bin) {
        // Adding 0 turns -0 into 0, so that silence has a phase of 0.
        const float real = complex_frame_[2 * bin] + 0.0F;
        const float imaginary = complex_frame_[2 * bin + 1] + 0.0F;
        if (!gate)
            frame[bin] = std::atan2(imaginary, real);
        else if (real * real + imaginary * imaginary > gate->least_power)
            frame[bin] = std::atan2(imaginary, real) + gate->offset;
        else
            frame[bin] = 0;
    }
    return 1;
}

void audio_spectra::reset() {
    source_->reset();
    smoother_.reset();
    progress_.reset();
}

void audio_spectra::fill_with_silence(std::span<float> frames) const {
    std::fill(frames.begin(), frames.end(), 0.0F);
    scale_.from_power(frames);
}

std::vector<float> response_to_dc(spectra_parts parts, std::size_t frame) {
    const std::vector ones(4096, 1.0F);
    const void* const plane = ones.data();
    std::vector<float> response(parts.frame_size());
    audio_spectra analysis(std::move(parts));
    for (std::size_t done = 0; done <= frame; ++done)
        while (analysis.next(response) == 0)
            static_cast<void>(analysis.push({{&plane, 1}, 0, ones.size()}));
    return response;
}

}  // namespace kfft::detail
