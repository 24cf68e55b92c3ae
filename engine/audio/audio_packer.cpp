#include <kfft/audio_packer.hpp>

#include "audio/numbers_plan.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <utility>

namespace kfft {

using detail::numbers_plan;

struct audio_packer::state {
    state(const audio_layout& planned, packing last_packet)
        : layout(planned), packet(numbers_plan::of(layout).packet), spectra(numbers_plan::of(layout).spectra),
          timing(spectra.parts().layout.timing), frame_size(spectra.parts().frame_size()),
          is_filled(last_packet == packing::filled), is_padded(spectra.parts().source.framing.edges != padding::none),
          marks_every_end(is_padded && spectra.parts().scale.unit == unit::complex) {}

    [[nodiscard]] bool has_further_frame() const { return timing.count(samples) > sent + held; }

    [[nodiscard]] bool is_complete() const {
        if (is_finished && !has_further_frame())
            return held != 0;
        // The inverse needs the last packet marked, so complex values wait until another frame is sure to follow.
        return held == packet.frames && (!marks_every_end || has_further_frame());
    }

    void close(std::span<float> values) {
        value_count = (is_filled ? packet.frames : held) * frame_size;
        if (value_count > held * frame_size)
            spectra.fill_with_silence(values.first(value_count).subspan(held * frame_size));
        detail::clamp_under_peak(values.first(value_count), packet.clamp_depth);
        ends_stream = is_padded && is_finished && !has_further_frame();
        frame_count = std::exchange(held, 0);
        sent += frame_count;
    }

    audio_layout layout;
    detail::packet_part packet;
    detail::audio_spectra spectra;
    detail::frame_timing timing;
    std::size_t frame_size;
    bool is_filled;
    bool is_padded;
    bool marks_every_end;

    // Counted from the start of the stream: samples taken, frames in earlier packets, and frames in the open one.
    std::uint64_t samples = 0;
    std::uint64_t sent = 0;
    std::size_t held = 0;
    bool is_finished = false;

    // Of the latest packet.
    std::size_t value_count = 0;
    std::size_t frame_count = 0;
    bool ends_stream = false;
};

audio_packer::audio_packer(const option_set& options, const audio_format& format, packing last_packet)
    : state_(detail::with_memory("this audio analysis",
                                 [&] { return std::make_unique<state>(audio_layout(options, format), last_packet); })) {
}
audio_packer::audio_packer(audio_packer&&) noexcept = default;
audio_packer& audio_packer::operator=(audio_packer&&) noexcept = default;
audio_packer::~audio_packer() = default;

bool audio_packer::adapt(const option_set& options, const audio_format& format) {
    const audio_layout layout(options, format);
    const numbers_plan& plan = numbers_plan::of(layout);
    if (!state_->spectra.can_adapt(plan.spectra) || plan.spectra.scale != state_->spectra.parts().scale ||
        plan.packet != state_->packet)
        return false;
    state_->spectra.adapt(plan.spectra);
    state_->layout = layout;
    return true;
}

void audio_packer::stop_when(std::function<bool()> is_unwanted) {
    state_->spectra.progress().stop_when(std::move(is_unwanted));
}

std::size_t audio_packer::push(const audio_block& block) {
    const std::size_t taken = state_->spectra.push(block);
    state_->samples += taken;
    return taken;
}

void audio_packer::finish() {
    state_->spectra.finish();
    state_->is_finished = true;
}

bool audio_packer::next(std::span<float> values) {
    state& self = *state_;
    detail::require_room("a packet", packet_size(), values.size());
    self.held += self.spectra.next(values.first(packet_size()).subspan(self.held * self.frame_size));
    if (self.spectra.progress().stopped() || !self.is_complete())
        return false;
    self.close(values);
    return true;
}

bool audio_packer::has_frames() const {
    return state_->held != 0 || state_->has_further_frame();
}

void audio_packer::reset() {
    state_->spectra.reset();
    state_->samples = state_->sent = state_->held = state_->frame_count = 0;
    state_->is_finished = false;
}

std::size_t audio_packer::value_count() const {
    return state_->value_count;
}

std::uint64_t audio_packer::first_frame() const {
    return state_->sent - state_->frame_count;
}

std::size_t audio_packer::frame_count() const {
    return state_->frame_count;
}

bool audio_packer::ends_stream() const {
    return state_->ends_stream;
}

std::uint64_t audio_packer::end_sample() const {
    return state_->ends_stream ? state_->samples : state_->timing.centre_of(state_->sent);
}

const audio_layout& audio_packer::layout() const {
    return state_->layout;
}

std::size_t audio_packer::packet_size() const {
    return state_->packet.frames * state_->frame_size;
}

std::uint64_t audio_packer::latency() const {
    const detail::frame_timing& timing = state_->timing;
    const std::size_t wait =
        std::max(timing.steady_lookahead, state_->marks_every_end ? timing.hop_size + timing.shortest : 0);
    const std::uint64_t to_last_frame = (state_->packet.frames - 1) * std::uint64_t{timing.hop_size};
    return std::max<std::uint64_t>(to_last_frame + wait, timing.lookahead);
}

std::string audio_packer::active_backend() const {
    return state_->spectra.active_backend();
}

std::optional<std::string> audio_packer::take_warning() {
    return state_->spectra.take_warning();
}

}  // namespace kfft
