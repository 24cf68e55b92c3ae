#pragma once

#include <gst/audio/audio.h>

#include <span>
#include <vector>

namespace kfft::gst {

/// What still rings of a track when the next one comes in another format. Pushed by itself, it would make that track
/// late, so it is converted and laid over it.
class carried_tail {
public:
    carried_tail() = default;
    /// Takes interleaved floats. It is empty if GStreamer cannot map the channels.
    carried_tail(std::vector<float> samples, GstAudioInfo from, GstAudioInfo to);

    /// Adds its next values to these, and drops them.
    void add_to(std::span<float> samples);
    /// The values that are left, in all channels together.
    [[nodiscard]] std::size_t size() const { return samples_.size() - used_; }

private:
    std::vector<float> samples_;
    std::size_t used_ = 0;
};

}  // namespace kfft::gst
