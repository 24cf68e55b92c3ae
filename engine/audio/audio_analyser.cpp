#include <kfft/audio_analyser.hpp>

#include "audio/chain.hpp"
#include "audio/numbers_plan.hpp"
#include "options/limits.hpp"

#include <kfft/error.hpp>

#include <algorithm>

namespace kfft {

using detail::numbers_plan;

namespace {

const detail::chain_parts& frame_by_frame(const detail::chain_parts& parts) {
    if (parts.packet.norm != band_norm::none)
        throw settings_error("band-norm spans many frames, but an audio_analyser gives each by itself; use an "
                             "audio_packer, or set band-norm=none");
    if (parts.packet.clamp_depth != 0 && parts.cepstral.changes_frames())
        throw settings_error("peak-clamp spans many frames and comes before the cepstra and the energy, but an "
                             "audio_analyser gives each frame by itself; use an audio_packer, or set peak-clamp=0");
    return parts;
}

}  // namespace

struct audio_analyser::state {
    state(const audio_layout& planned, const warning_list& warnings)
        : layout(planned), chain(frame_by_frame(numbers_plan::of(layout).chain), warnings) {
        numbers_plan::of(layout).warn(warnings);
    }

    audio_layout layout;
    detail::audio_chain chain;
};

audio_analyser::audio_analyser(const option_set& options, const audio_format& format)
    : audio_analyser(audio_layout(options, format)) {}
audio_analyser::audio_analyser(const audio_layout& layout)
    : state_(detail::with_memory("this audio analysis", [&] { return std::make_unique<state>(layout, warnings()); })) {}
audio_analyser::audio_analyser(audio_analyser&&) noexcept = default;
audio_analyser& audio_analyser::operator=(audio_analyser&&) noexcept = default;
audio_analyser::~audio_analyser() = default;

std::size_t audio_analyser::push(const audio_block& block) {
    return state_->chain.push(block);
}

void audio_analyser::finish() {
    state_->chain.finish();
}

bool audio_analyser::next(std::span<float> frame) {
    return next_frames(frame.first(std::min(frame.size(), frame_size()))) != 0;
}

std::size_t audio_analyser::next_frames(std::span<float> frames) {
    detail::require_room("a frame", frame_size(), frames.size());
    return state_->chain.next(frames);
}

void audio_analyser::reset() {
    state_->chain.reset();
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
    const detail::chain_parts& parts = state_->chain.parts();
    return parts.layout.timing.lookahead + detail::conversion_delay(parts.source.input);
}

std::string audio_analyser::active_backend() const {
    return state_->chain.active_backend();
}

}  // namespace kfft
