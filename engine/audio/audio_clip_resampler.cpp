#include <kfft/audio_clip_resampler.hpp>

#include "audio/samples/channel_mixer.hpp"
#include "audio/samples/resampled_clip.hpp"
#include "common/float_lanes.hpp"
#include "fft/vector_math.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <utility>

namespace kfft {

using namespace detail;

struct audio_clip_resampler::state {
    static constexpr std::size_t longest_piece = 2048;

    state(const input_part& conversion, const warning_list& warnings)
        : input(conversion), reader(input, warnings), planes(input.format.channels * longest_piece),
          intake(input, warnings, {[this](const audio_block& block) { return write(block); }, [] {}}) {}

    std::size_t write(audio_block block) {
        const unsigned channels = input.format.channels;
        block.length = std::min(block.length, longest_piece);
        for (unsigned channel = 0; channel < channels; ++channel)
            reader.read(block, channel, channels == 1 ? out : &planes[channel * block.length]);
        if (channels > 1 && block.length != 0)
            transpose(std::span(planes).first(channels * block.length), block.length, out, channels);
        out += channels * block.length;
        return block.length;
    }

    input_part input;
    /// Where the rates are the same, the intake passes on samples as they are stored.
    channel_mixer reader;
    aligned_floats planes;
    sample_intake intake;
    checkpoint progress;
    float* out = nullptr;
};

audio_clip_resampler::audio_clip_resampler(const option_set& options, const audio_format& format, double new_rate) {
    const channel_part stored = channel_part::of({{opt::channel_mode, channel_mode::separate}}, format, false);
    const input_part input = input_part::of(stored, new_rate, options[opt::resampler]);
    require_memory(conversion_memory(input), "resampling " + std::to_string(format.channels) + " channels");
    state_ = with_memory("the resampler", [&] { return std::make_unique<state>(input, warnings()); });
}
audio_clip_resampler::audio_clip_resampler(audio_clip_resampler&&) noexcept = default;
audio_clip_resampler& audio_clip_resampler::operator=(audio_clip_resampler&&) noexcept = default;
audio_clip_resampler::~audio_clip_resampler() = default;

void audio_clip_resampler::stop_when(std::function<bool()> is_unwanted) {
    state_->progress.stop_when(std::move(is_unwanted));
}

std::uint64_t audio_clip_resampler::new_length(std::uint64_t length) const {
    return converted_length(state_->input, length);
}

bool audio_clip_resampler::resample(const audio_block& clip, std::span<float> samples) {
    state& self = *state_;
    require_room("the resampled clip", new_length(clip.length) * self.input.format.channels, samples.size());
    self.out = samples.data();
    self.intake.reset();
    self.progress.reset();
    clip_samples stored(clip);
    with_memory("the resampler", [&] { feed_clip(self.intake, self.input, stored, self.progress); });
    return !self.progress.stopped();
}

}  // namespace kfft
