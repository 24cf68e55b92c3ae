#pragma once

#include "gst/tool/media/frame_reader.hpp"
#include "gst/tool/media/input.hpp"
#include "gst/tool/media/sound_reader.hpp"
#include "gst/tool/verbs/pipeline.hpp"

#include <thread>

namespace kfft::tool {

/// Moving pictures of a file or of the microphone, in step with the sound: what `video` and `live` share.
class live_view {
public:
    /// Pieces of a pipeline's description.
    struct ends {
        /// What the pictures and the sound go to. The sound's is left out if there is none.
        std::string pictures;
        std::string sound;
        /// Anything that those two refer to.
        std::string shared{};
    };

    /// Opens the job's input, or with none, the element `microphone`. Throws file_error or usage_error.
    live_view(job& work, const std::function<ends(bool has_sound)>& choose_ends);
    ~live_view();

    [[nodiscard]] pipeline& flow() { return *flow_; }
    /// IQ is shown, but not played.
    [[nodiscard]] bool has_sound() const { return sound_ != nullptr && !options_[opt::iq]; }
    [[nodiscard]] bool is_piped() const { return is_piped_; }
    /// Plays to the end. `on_error` throws, or returns to end early.
    void play(const std::function<void(const bus_report&)>& on_error);

private:
    [[nodiscard]] std::string description(const ends& chosen) const;
    void open_input();
    void open_accompaniment();
    void set_options();
    void feed_background();
    void feed_sound();
    void feed_frames();
    /// Waits for room. Throws once the pipeline has stopped.
    void push(const char* source, gst::buffer_ptr buffer, const GstCaps* caps);

    job& work_;
    /// Beside frames, the sound is only an accompaniment: it tells of no progress, and may end before the range.
    job accompaniment_;
    std::optional<input> source_;
    std::unique_ptr<media_file> accompanying_file_;
    std::optional<sound_reader> accompanying_sound_;
    /// The frames are null unless they are what is analysed.
    media_file* frames_ = nullptr;
    sound_stream* sound_ = nullptr;
    bool is_piped_ = false;
    option_set options_;
    std::optional<pipeline> flow_;
    std::vector<std::thread> feeders_;
};

}  // namespace kfft::tool
