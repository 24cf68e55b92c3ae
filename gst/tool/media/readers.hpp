// The part of a stream that lies between --start and --end. Every call throws file_error with a plain cause.
#pragma once

#include "gst/tool/media/decoder.hpp"
#include "gst/tool/media/steady_sound.hpp"

#include <gst/video/video.h>

namespace kfft::tool {

/// The stream is whole, but has nothing in the job's range.
struct empty_range : file_error {
    using file_error::file_error;
};

/// The seconds of the job's range that the stream is expected to have.
[[nodiscard]] std::optional<double> expected_length(const job& work, const decoder& source);

/// Reads sound as one unbroken run in one format, so that a sample's number tells its time. A hole in the file becomes
/// silence, and where the rate or the channels change, they are converted to those at the start.
class sound_reader {
public:
    /// A rate of 0 keeps the file's.
    sound_reader(job& work, decoder& source, unsigned rate);

    /// Of the samples that read() gives.
    [[nodiscard]] const GstAudioInfo& info() const { return info_; }
    [[nodiscard]] audio_format format() const;
    /// The time in the file of the first sample.
    [[nodiscard]] double start() const { return start_; }

    /// Calls `take` on any thread. Call it once.
    void read(const sound_taker& take);

private:
    class progress;

    job& work_;
    decoder& source_;
    GstAudioInfo info_;
    double start_;
};

/// Pushes a whole block into one of the engine's objects, and lets `collect` take its results as they come.
template <class Engine, class Collect>
void push_all(Engine& engine, audio_block block, Collect collect) {
    while (block.length != 0) {
        const std::size_t taken = engine.push(block);
        block.offset += taken;
        block.length -= taken;
        collect();
    }
}

/// A borrowed video frame. Its times are seconds in the file.
struct timed_frame {
    GstSample* sample;
    const GstVideoInfo& info;
    /// Whether the format differs from that of the frame before, or from decoder::caps().
    bool has_new_format;
    double time;
    double duration;
    /// Since the frame before.
    double elapsed;
};

/// Calls `take`, on any thread, for each frame that is on show in the job's range.
void read_frames(job& work, decoder& source, const std::function<void(const timed_frame&)>& take);

}  // namespace kfft::tool
