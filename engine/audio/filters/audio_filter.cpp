#include <kfft/audio_filter.hpp>

#include "audio/filters/filter_core.hpp"
#include "common/checkpoint.hpp"
#include "options/limits.hpp"

namespace kfft {

audio_filter::audio_filter() = default;
audio_filter::audio_filter(audio_filter&&) noexcept = default;
audio_filter& audio_filter::operator=(audio_filter&&) noexcept = default;
audio_filter::~audio_filter() = default;

void audio_filter::process(const audio_block& block, std::span<float> samples) {
    core_->process(block, samples);
}

std::size_t audio_filter::push(const audio_block& block, std::span<float> samples) {
    return core_->push(block, samples);
}

std::size_t audio_filter::finish(std::span<float> samples) {
    return core_->finish(samples);
}

bool audio_filter::filter_clip(const audio_block& clip, std::span<float> samples, std::function<bool()> is_unwanted) {
    reset();
    const std::size_t channels = core_->channels;
    const std::size_t length = clip.length + tail();
    detail::require_room("the filtered clip", length * channels, samples.size());
    detail::checkpoint progress;
    progress.stop_when(std::move(is_unwanted));
    constexpr std::size_t piece = 16384;
    for (std::size_t done = 0, end = length + latency(); done < end && !progress.stopped();) {
        const bool is_past = done >= clip.length;
        const std::size_t count = std::min(piece, (is_past ? end : clip.length) - done);
        const audio_block block =
            is_past ? audio_block{{}, 0, count} : audio_block{clip.planes, clip.offset + done, count};
        samples = samples.subspan(push(block, samples) * channels);
        done += count;
        progress.pass(count * channels);
    }
    reset();
    return !progress.stopped();
}

void audio_filter::reset() {
    core_->reset();
}

void audio_filter::adapt(const option_set& options) {
    core_->adapt(options);
}

std::size_t audio_filter::latency() const {
    return core_->latency();
}

std::size_t audio_filter::tail() const {
    return core_->tail();
}

}  // namespace kfft
