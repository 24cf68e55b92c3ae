#include <kfft/audio_analyser.hpp>

#include "audio/feature_stream.hpp"
#include "options/limits.hpp"

#include <kfft/error.hpp>

#include <algorithm>

namespace kfft {

using detail::numbers_plan;

namespace {

const numbers_plan& frame_by_frame(const numbers_plan& plan) {
    if (plan.packet.norm != band_norm::none)
        throw settings_error("band-norm spans many frames, but an audio_analyser gives each by itself; use an "
                             "audio_packer, or set band-norm=none");
    if (plan.packet.clamp_depth != 0 && plan.cepstral.changes_frames())
        throw settings_error("peak-clamp spans many frames and comes before the cepstra and the energy, but an "
                             "audio_analyser gives each frame by itself; use an audio_packer, or set peak-clamp=0");
    return plan;
}

}  // namespace

struct audio_analyser::state {
    explicit state(const audio_layout& planned) : layout(planned), features(frame_by_frame(numbers_plan::of(layout))) {}

    audio_layout layout;
    detail::feature_stream features;
};

audio_analyser::audio_analyser(const option_set& options, const audio_format& format)
    : audio_analyser(audio_layout(options, format)) {}
audio_analyser::audio_analyser(const audio_layout& layout)
    : state_(detail::with_memory("this audio analysis", [&] { return std::make_unique<state>(layout); })) {}
audio_analyser::audio_analyser(audio_analyser&&) noexcept = default;
audio_analyser& audio_analyser::operator=(audio_analyser&&) noexcept = default;
audio_analyser::~audio_analyser() = default;

std::size_t audio_analyser::push(const audio_block& block) {
    return state_->features.push(block);
}

void audio_analyser::finish() {
    state_->features.finish();
}

bool audio_analyser::next(std::span<float> frame) {
    return next_frames(frame.first(std::min(frame.size(), frame_size()))) != 0;
}

std::size_t audio_analyser::next_frames(std::span<float> frames) {
    detail::require_room("a frame", frame_size(), frames.size());
    return state_->features.next(frames);
}

void audio_analyser::reset() {
    state_->features.reset();
}

const audio_layout& audio_analyser::layout() const {
    return state_->layout;
}

std::size_t audio_analyser::channels() const {
    return state_->layout.channels();
}

std::span<const double> audio_analyser::frequencies() const {
    return state_->layout.frequencies();
}

std::size_t audio_analyser::frame_size() const {
    return state_->layout.frame_size();
}

std::size_t audio_analyser::first_centre() const {
    return state_->layout.centre_of(0);
}

std::size_t audio_analyser::lookahead() const {
    const detail::spectra_parts& parts = state_->features.spectra().parts();
    return parts.layout.timing.lookahead + detail::conversion_delay(parts.source.input);
}

std::string audio_analyser::active_backend() const {
    return state_->features.spectra().active_backend();
}

std::optional<std::string> audio_analyser::take_warning() {
    return state_->features.take_warning();
}

}  // namespace kfft
