#pragma once

#include "gst/tool/media/media_file.hpp"
#include "gst/tool/media/sound_stream.hpp"

namespace kfft::tool {

/// The call as it applies to a reference or a noise, which is bare samples only if its name says so.
[[nodiscard]] request for_side_file(request asked, const std::string& path);

/// A job's input, whether FFmpeg reads it or it is bare samples, and with any --reference beside it. Every call throws
/// file_error with a plain cause.
class input {
public:
    explicit input(job& work);
    ~input();

    [[nodiscard]] bool is_sound() const { return sound_ != nullptr; }
    /// Only if it is sound.
    [[nodiscard]] sound_stream& sound() const { return pair_ ? *pair_ : *sound_; }
    /// Null for bare samples.
    [[nodiscard]] media_file* file() const { return file_.get(); }
    [[nodiscard]] stream_facts facts() const { return file_ ? file_->facts() : raw_facts_; }
    /// The job's, with what the input says of itself.
    [[nodiscard]] const option_set& options() const { return options_; }
    /// The seconds of sound that are to come. Of a pipe, it reads ahead to learn them, if they are few.
    [[nodiscard]] std::optional<double> sound_length();

private:
    class paired_sound;

    job& work_;
    option_set options_;
    std::unique_ptr<media_file> file_;
    stream_facts raw_facts_;
    std::unique_ptr<sound_stream> sound_;
    std::unique_ptr<sound_stream> pair_;
};

}  // namespace kfft::tool
