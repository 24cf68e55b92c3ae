#pragma once

#include "gst/tool/media/media_file.hpp"
#include "gst/tool/media/steady_sound.hpp"

namespace kfft::tool {

/// Reads the sound between --start and --end as one unbroken run in one format, so that a sample's number tells its
/// time. A hole in the file becomes silence, and where the rate or the channels change, they are converted to those at
/// the start. Every call throws file_error with a plain cause.
class sound_reader {
public:
    sound_reader(job& work, media_file& source);

    [[nodiscard]] const audio_format& format() const { return sound_.format(); }
    [[nodiscard]] bool is_planar() const { return sound_.is_planar(); }
    /// The time in the file of the first sample.
    [[nodiscard]] double start() const { return start_; }

    /// Call it once.
    void read(const sound_taker& take);

private:
    void follow_format(const AVFrame& frame);
    void follow_clock(const decoded_frame& decoded, const sound_taker& take);
    void finish(const decoded_frame& end, const sound_taker& take);
    void fill_hole(double length, bool is_undecodable, const sound_taker& take);
    void tell_of_loss(const std::string& text);
    /// Counts these samples, and gives the first of them that is in the range and how many are.
    std::pair<std::uint64_t, std::uint64_t> count_off(std::int64_t length);
    [[nodiscard]] double time() const { return origin_ + double(count_) / rate_; }
    [[nodiscard]] std::int64_t sample_at(double seconds) const;
    [[nodiscard]] std::int64_t end_sample() const;

    job& work_;
    media_file& source_;
    steady_sound sound_;
    double start_;
    std::optional<double> duration_;

    /// The present rate and channels, when they began, and the samples since then.
    int rate_;
    int channels_;
    double origin_ = 0;
    std::int64_t count_ = 0;
    bool has_samples_ = false;
    bool has_told_of_loss_ = false;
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

}  // namespace kfft::tool
