#include "audio/samples/resampled_clip.hpp"

#include "options/limits.hpp"

#include <algorithm>

namespace kfft::detail {

void feed_clip(sample_intake& intake, const input_part& input, clip_samples& clip, checkpoint& progress) {
    for (std::size_t done = 0; done < clip.length() && !progress.stopped();) {
        const std::size_t taken = intake.push(clip.from(done));
        if ((done += taken) == clip.length())
            intake.finish();
        intake.feed_all();
        progress.pass(std::max<std::size_t>(taken, converted_length(input, taken)) * input.stored.format.channels);
    }
}

resampled_clip::resampled_clip(const input_part& input, clip_samples stored, checkpoint& progress,
                               const warning_list& warnings) {
    const std::size_t length = converted_length(input, stored.length());
    memory_ =
        with_memory("the resampled clip", [&] { return cpu::aligned_buffer<float>(length * input.format.channels); });
    while (planes_.size() < input.format.channels)
        planes_.push_back(&memory_[planes_.size() * length]);
    samples_ = {planes_};

    const auto keep = [&](const audio_block& block) {
        for (std::size_t channel = 0; channel < planes_.size(); ++channel)
            std::copy_n(static_cast<const float*>(block.planes[channel]) + block.offset, block.length,
                        &memory_[channel * length + samples_.length]);
        samples_.length += block.length;
        return block.length;
    };
    sample_intake intake(input, warnings, {keep, [] {}});
    feed_clip(intake, input, stored, progress);
}

}  // namespace kfft::detail
