#pragma once

#include "gst/tool/media/media_file.hpp"
#include "gst/tool/media/steady_sound.hpp"

namespace kfft::tool {

/// The sound of a file that FFmpeg reads. A hole in it becomes silence, and where the rate or the channels change, they
/// are converted to those at the start.
class sound_reader final : public sound_stream {
public:
    sound_reader(job& work, media_file& source);

    [[nodiscard]] const audio_format& format() const override { return sound_.format(); }
    [[nodiscard]] bool is_planar() const override { return sound_.is_planar(); }
    [[nodiscard]] double start() const override { return start_; }

private:
    bool read_some(const sound_taker& take) override;
    /// Gives false at the end of the file.
    [[nodiscard]] bool read_frame(const sound_taker& take);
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
    stream_facts facts_;
    /// For the progress: where reading began, if it has, and how far it was last said to be.
    std::optional<double> first_time_;
    double reported_ = 0;

    /// The present rate and channels, when they began, and the samples since then.
    int rate_;
    int channels_;
    double origin_ = 0;
    std::int64_t count_ = 0;
    bool has_samples_ = false;
    bool has_told_of_loss_ = false;
};

}  // namespace kfft::tool
