#include <kfft/audio_packer.hpp>

#include "audio/held_packet.hpp"
#include "audio/numbers_plan.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <utility>

namespace kfft {

using detail::numbers_plan;

namespace {

/// The floats in a packet of a clip, which stay in the second cache on their way out.
constexpr std::size_t clip_packet_size = 32768;

}  // namespace

struct audio_packer::state {
    state(const audio_layout& planned, packing last_packet, const std::optional<std::string>& folder,
          const warning_list& warnings)
        : layout(planned), chain(plan().chain, warnings), packet(plan().chain.packet),
          spans_clip(packet.spans_clip || (folder && packet.spans_frames())),
          waiting(chain, spans_clip ? SIZE_MAX : packet.frames, folder.value_or("")),
          timing(plan().chain.layout.timing), frame_size(layout.frame_size()),
          is_filled(last_packet == packing::filled), is_padded(plan().chain.source.framing.edges != padding::none),
          marks_every_end(is_padded && plan().chain.scale.unit == unit::complex) {
        plan().warn(warnings);
    }

    [[nodiscard]] const numbers_plan& plan() const { return numbers_plan::of(layout); }

    /// Since the start of the stream, at the rate of the analysis.
    [[nodiscard]] std::uint64_t samples() const { return chain.intake().length(); }
    [[nodiscard]] bool has_further_frame() const { return timing.count(samples() + appended) > sent + held; }
    /// From the open packet on, the frames after this many are those of appended zeros.
    [[nodiscard]] std::uint64_t own_frames() const {
        return appended == 0 ? SIZE_MAX : std::max(timing.count(samples()), sent) - sent;
    }

    void gather(std::span<float> values) {
        if (!spans_clip && waiting.works_in_place())
            waiting.lend(values);
        if (!spans_clip || sent == 0)
            waiting.gather(spans_clip ? SIZE_MAX : packet.frames, own_frames());
        held = spans_clip && !is_finished ? 0 : std::min(waiting.size(), packet.frames);
    }

    /// A model that takes a fixed count of frames gets them even for a stream that is too short to have one.
    [[nodiscard]] bool owes_empty_packet() const {
        return is_finished && is_filled && plan().fill == tensor_fill::constant && samples() != 0 && !has_sent;
    }

    [[nodiscard]] bool is_complete() const {
        if (is_finished && !has_further_frame())
            return held != 0 || owes_empty_packet();
        // The inverse needs the last packet marked, so complex values wait until another frame is sure to follow.
        return held == packet.frames && (!marks_every_end || has_further_frame());
    }

    /// The fewest zeros after which the stream ends exactly with a packet.
    [[nodiscard]] std::uint64_t zeros_to_fill(std::uint64_t length) const {
        const std::uint64_t period = packet.frames * std::uint64_t{timing.hop_size};
        const std::uint64_t first_end = timing.length_for(packet.frames);
        return length <= first_end ? first_end - length : (period - (length - first_end) % period) % period;
    }

    void finish() {
        if (std::exchange(is_finished, true))
            return;
        if (const std::uint64_t length = chain.intake().final_length();
            is_filled && plan().fill == tensor_fill::samples && length != 0)
            appended = zeros_to_fill(length);
        chain.finish(appended);
    }

    void close(std::span<float> values) {
        frame_count = std::min<std::uint64_t>(held, own_frames());
        value_count = (is_filled ? packet.frames : held) * frame_size;
        waiting.write(values.first(held * frame_size));
        const std::span<float> fill = values.first(value_count).subspan(held * frame_size);
        if (plan().fill == tensor_fill::constant)
            std::ranges::fill(fill, static_cast<float>(plan().chain.scale.offset));
        else
            waiting.write_silence(fill);
        if (!spans_clip)
            waiting.reset();

        ends_stream = (is_padded || plan().chain.source.averages) && is_finished && !has_further_frame();
        first_frame = sent;
        sent += std::exchange(held, 0);
        has_sent = true;
    }

    audio_layout layout;
    detail::audio_chain chain;
    detail::packet_part packet;
    /// Whether the steps span all packets, so that none comes before the stream ends.
    bool spans_clip;
    detail::held_packet waiting;
    detail::frame_timing timing;
    std::size_t frame_size;
    bool is_filled;
    bool is_padded;
    bool marks_every_end;

    // Counted from the start of the stream: frames in earlier packets, and frames in the open one.
    std::uint64_t sent = 0;
    std::size_t held = 0;
    bool has_sent = false;
    bool is_finished = false;
    /// The zeros that follow the samples to fill a tensor.
    std::uint64_t appended = 0;

    // Of the latest packet.
    std::uint64_t first_frame = 0;
    std::size_t value_count = 0;
    std::size_t frame_count = 0;
    bool ends_stream = false;
};

audio_packer::audio_packer(const option_set& options, const audio_format& format, packing last_packet)
    : audio_packer(audio_layout(options, format), last_packet, std::nullopt) {}
audio_packer::audio_packer(const audio_layout& layout, packing last_packet, const std::optional<std::string>& folder)
    : state_(detail::with_memory("this audio analysis",
                                 [&] { return std::make_unique<state>(layout, last_packet, folder, warnings()); })) {}
audio_packer::audio_packer(audio_packer&&) noexcept = default;
audio_packer& audio_packer::operator=(audio_packer&&) noexcept = default;
audio_packer::~audio_packer() = default;

audio_packer audio_packer::for_long_clip(option_set options, const audio_format& format, const std::string& folder) {
    if (options.is_set(opt::frames_per_buffer))
        return {options, format};
    const std::size_t frame_size = audio_layout(options.set(opt::frames_per_buffer, 1), format).frame_size();
    options.set(opt::frames_per_buffer, std::max<std::size_t>(1, clip_packet_size / frame_size));
    return {audio_layout(options, format), packing::trimmed, folder};
}

bool audio_packer::adapt(const option_set& options, const audio_format& format) {
    const audio_layout layout(options, format);
    const numbers_plan& plan = numbers_plan::of(layout);
    // The kind of guard shows only in values near the floor, which is no reason to break the stream.
    detail::scale_part scale = state_->chain.parts().scale;
    scale.adds_floor = plan.chain.scale.adds_floor;
    if (plan.chain.scale != scale || !state_->chain.can_adapt(plan.chain))
        return false;
    state_->chain.adapt(plan.chain);
    plan.warn(warnings());
    state_->layout = layout;
    return true;
}

void audio_packer::stop_when(std::function<bool()> is_unwanted) {
    state_->chain.progress().stop_when(std::move(is_unwanted));
}

std::size_t audio_packer::push(const audio_block& block) {
    return state_->chain.push(block);
}

void audio_packer::finish() {
    state_->finish();
}

bool audio_packer::next(std::span<float> values) {
    state& self = *state_;
    detail::require_room("a packet", packet_size(), values.size());
    self.gather(values);
    if (self.chain.progress().stopped() || !self.is_complete())
        return false;
    self.close(values);
    return !self.chain.progress().stopped();
}

bool audio_packer::has_frames() const {
    return state_->held != 0 || state_->has_further_frame() || state_->owes_empty_packet();
}

void audio_packer::reset() {
    state_->chain.reset();
    state_->waiting.reset();
    state_->sent = state_->held = state_->appended = 0;
    state_->first_frame = state_->frame_count = 0;
    state_->has_sent = state_->is_finished = false;
}

std::size_t audio_packer::value_count() const {
    return state_->value_count;
}

std::uint64_t audio_packer::first_frame() const {
    return state_->first_frame;
}

std::size_t audio_packer::frame_count() const {
    return state_->frame_count;
}

bool audio_packer::ends_stream() const {
    return state_->ends_stream;
}

std::uint64_t audio_packer::end_sample() const {
    const state& self = *state_;
    return self.ends_stream || self.frame_count == 0 ? self.samples()
                                                     : self.timing.centre_of(self.first_frame + self.frame_count);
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
    return std::max<std::uint64_t>(to_last_frame + wait, timing.lookahead) +
           detail::conversion_delay(state_->plan().chain.source.input);
}

std::string audio_packer::active_backend() const {
    return state_->chain.active_backend();
}

}  // namespace kfft
