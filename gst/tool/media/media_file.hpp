#pragma once

#include "gst/tool/files/batch.hpp"
#include "gst/tool/media/frame_queue.hpp"
#include "gst/tool/media/orientation.hpp"
#include "gst/tool/media/stream_facts.hpp"

namespace kfft::tool {

/// Seconds by which a timestamp may be off and mean nothing.
inline constexpr double clock_jitter = 0.04;

/// The first audio or video stream of a file, frame by frame, with times in seconds from the file's start. Every call
/// throws file_error with a plain cause. One thread at a time.
class media_file {
public:
    /// The job's input, in the medium that was asked for, or else its sound, or else its pictures.
    [[nodiscard]] static std::unique_ptr<media_file> open(const job& work);
    /// Null if the file has only the other medium.
    [[nodiscard]] static std::unique_ptr<media_file> open(const std::string& path, std::optional<medium> wanted,
                                                          unsigned cores = 1);
    ~media_file();

    [[nodiscard]] medium kind() const { return kind_; }
    /// It tells the format in which the stream starts.
    [[nodiscard]] const AVFrame& first_frame() const { return *first_; }
    [[nodiscard]] stream_facts facts() const;
    /// Only until the first call of next(), after which it may belong to another thread.
    [[nodiscard]] const demuxer& container() const { return *demuxer_; }
    /// How a player turns this picture.
    [[nodiscard]] orientation orientation_of(const AVFrame& frame) const;
    /// Whether the times of sound can show that some is missing.
    [[nodiscard]] bool has_clock() const { return has_clock_; }
    /// Whether the format can have no holes but from damage.
    [[nodiscard]] bool counts_samples() const { return counts_samples_; }

    /// Before the first frame, skips towards this time if that loses nothing and leaves the times right. Gives the time
    /// at which the frames then start, or nothing if they start at the beginning.
    std::optional<double> skip_towards(double seconds);
    /// Do not call it after the end.
    [[nodiscard]] decoded_frame next();
    /// For a stream that has ended, at this time. If that is too soon, it throws where the file is cut short or its
    /// sound is lossless, and otherwise warns.
    void check_end(const job& work, double seconds) const;

private:
    media_file(const std::string& path, unsigned cores);
    [[nodiscard]] bool is_piped_still() const;
    /// Gives false if that part has no stream of this file's kind.
    bool open_part(std::size_t index);
    [[nodiscard]] bool start(std::optional<medium> wanted);
    void read_first_frame();
    void learn_facts();
    /// Whether the format's first packet is a whole one.
    [[nodiscard]] bool starts_whole() const;
    [[nodiscard]] bool seeks_exactly() const;
    [[nodiscard]] bool ends_abruptly() const;
    [[nodiscard]] decoded_frame decode();
    /// The time on the container's clock that is our 0, from that of the first frame.
    [[nodiscard]] double origin_for(double first_time, bool follows_failure) const;
    void put_on_clock(decoded_frame& decoded);

    file_bytes file_;
    std::string extension_;
    unsigned cores_;
    container_facts container_;
    medium kind_ = medium::audio;
    frame_ptr first_;
    stream_facts facts_;
    orientation stream_orientation_;
    bool has_clock_ = false;
    bool counts_samples_ = false;
    std::optional<double> stated_end_;

    // While there is a queue, these belong to its thread.
    std::size_t part_ = 0;
    std::optional<demuxer> demuxer_;
    std::optional<stream_decoder> decoder_;
    /// What turns the container's times into ours, once it is known, and when the next frame is due.
    std::optional<double> clock_offset_;
    double due_ = 0;

    std::optional<decoded_frame> held_;
    /// Of the frames that next() has given.
    double coded_bytes_ = 0;
    double coded_seconds_ = 0;
    /// Last, so that its thread stops first.
    std::optional<frame_queue> queue_;
};

/// The seconds of the job's range that the stream is expected to have.
[[nodiscard]] std::optional<double> expected_length(const job& work, const stream_facts& facts);

/// The stream is whole, but has nothing in the job's range.
struct empty_range : file_error {
    /// `what` is "samples" or "frames", and `end` is where the stream ends.
    empty_range(const time_range& range, const char* what, double end);
};

}  // namespace kfft::tool
