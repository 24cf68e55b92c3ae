#pragma once

#include "gst/tool/call/request.hpp"
#include "gst/tool/media/container_probe.hpp"
#include "gst/tool/media/libav.hpp"

#include <initializer_list>
#include <string_view>

namespace kfft::tool {

/// libavformat on a part of a file. It is handed the bytes, and can open nothing by itself. One thread at a time.
class demuxer {
public:
    /// The extension helps where the bytes alone do not tell the format. Throws file_error.
    demuxer(const file_bytes& file, const file_part& part, const std::string& extension);
    demuxer(const demuxer&) = delete;
    demuxer& operator=(const demuxer&) = delete;

    [[nodiscard]] AVFormatContext& context() const { return *context_; }
    /// Takes libavformat's short names of formats.
    [[nodiscard]] bool is_one_of(std::initializer_list<const char*> names) const;
    [[nodiscard]] bool is_still() const { return is_still_; }
    /// Whether it is a format of lossless sound that states the count of its samples.
    [[nodiscard]] bool counts_samples() const;
    /// Whether little but its extension speaks for the format.
    [[nodiscard]] bool is_guess() const { return is_guess_; }

    /// Null if there is none. Cover art is not video.
    [[nodiscard]] AVStream* first_stream(medium kind) const;
    /// Passes over all other streams from now on.
    void select(const AVStream& stream);
    /// When the earliest sound or picture starts, in seconds of the container's clock.
    [[nodiscard]] std::optional<double> start_time() const;
    /// The seconds from then that the stream lasts for at least, if the file states that.
    [[nodiscard]] std::optional<double> stated_end(const AVStream& stream) const;

    /// Gives the selected stream's next packet, or false at the end. Throws file_error if the file cannot be read.
    [[nodiscard]] bool read(AVPacket& packet);
    /// Whether that end came in the middle of a packet, or with an error.
    [[nodiscard]] bool has_ended_abruptly() const { return is_abrupt_; }

private:
    static int read_bytes(void* self, std::uint8_t* bytes, int most);
    static std::int64_t seek_bytes(void* self, std::int64_t offset, int whence);
    [[nodiscard]] const AVInputFormat& find_format(const std::string& name);
    void find_streams();
    void require_readable() const;

    const file_bytes& file_;
    file_part part_;
    std::uint64_t place_;
    int read_errno_ = 0;
    io_ptr io_;
    av_ptr<AVFormatContext, avformat_close_input> context_;
    int selected_ = 0;
    bool is_still_ = false;
    bool is_guess_ = false;
    bool is_abrupt_ = false;
};

/// The cause for a file in which nothing is recognised.
inline constexpr const char* no_media = "it holds no audio or video that FFmpeg knows";

}  // namespace kfft::tool
