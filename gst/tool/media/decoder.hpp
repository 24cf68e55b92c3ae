#pragma once

#include "gst/tool/files/batch.hpp"
#include "gst/tool/media/file_layout.hpp"
#include "gst/tool/media/pipeline.hpp"

#include <gst/app/gstappsink.h>

#include <memory>

namespace kfft::tool {

/// How a stream is stored.
struct stream_facts {
    /// A short name, such as "FLAC" or "H.264".
    std::string codec;
    /// Bits a second. Unless the file states it, it is known only once the stream has been read.
    std::optional<double> bit_rate;
    /// Bits a sample. Lossy audio has none.
    std::optional<unsigned> depth;
    /// Seconds, as the file states or suggests.
    std::optional<double> duration;
    bool is_still = false;
    /// Whether the timestamps of audio can be trusted.
    bool has_true_times = true;
    /// Whether a seek loses no sample or frame, and leaves their times right.
    bool seeks_exactly = false;
};

/// Decodes the first audio or video stream of a file, and no other. Every call throws file_error with a plain cause.
class decoder {
public:
    /// Null if the file has only other kinds of stream.
    [[nodiscard]] static std::unique_ptr<decoder> open(const std::string& path, medium wanted);
    /// The job's input, in the medium that was asked for, or else its sound, or else its pictures.
    [[nodiscard]] static std::unique_ptr<decoder> open(const job& work);

    decoder(const std::string& path, medium wanted);

    [[nodiscard]] medium kind() const { return kind_; }
    /// Of the first decoded buffer.
    [[nodiscard]] const GstCaps* caps() const { return caps_.get(); }
    [[nodiscard]] stream_facts facts() const;
    /// Seconds from the start of the file.
    [[nodiscard]] std::optional<double> time_of(GstSample* sample) const;

    /// Gives false if the file cannot seek. Reading then begins at its start, as it does if nothing follows that time.
    bool seek(double seconds);
    /// Hands over the buffers, on any thread, until `take` returns false or the stream ends. Call it once.
    void read(const std::function<bool(GstSample*)>& take);
    /// For a stream that has ended, at this time. Throws if that is sooner than it should.
    void require_whole(double seconds) const;

private:
    /// Waits for the first buffer.
    void preroll();
    [[noreturn]] void fail_for(GstMessage* error) const;
    [[noreturn]] void fail(const std::string& cause) const;
    void learn_codec();
    void find_origin();
    void read_wav_samples(const std::function<bool(GstSample*)>& take);

    // These run on GStreamer's threads.
    static int on_choice(GstElement*, GstPad*, GstCaps* caps, GstElementFactory* factory, decoder* self);
    static void on_element(GstElement*, GstElement* element, decoder* self);
    static void on_type(GstElement*, guint, GstCaps* caps, decoder* self);
    static void on_pad(GstElement*, GstPad* pad, decoder* self);
    static void on_unknown_type(GstElement*, GstPad*, GstCaps* caps, decoder* self);
    static void on_last_pad(GstElement*, decoder* self);
    static GstPadProbeReturn on_coded_buffer(GstPad* pad, GstPadProbeInfo* info, gpointer self);
    static GstPadProbeReturn on_gif_frame(GstPad*, GstPadProbeInfo* info, gpointer self);
    static GstFlowReturn on_sample(GstAppSink* sink, gpointer self);

    std::string path_;
    medium kind_;
    gst::caps_ptr caps_;
    stream_facts facts_;
    /// The stream times of the first buffer, and of the start of the file.
    std::optional<double> first_time_;
    double origin_ = 0;
    const std::function<bool(GstSample*)>* take_ = nullptr;
    bool has_had_enough_ = false;
    /// From a seek until the next buffer.
    bool has_just_sought_ = false;
    /// For plain samples in a WAV file, and the number of the first one to read.
    std::optional<byte_range> wav_samples_;
    std::uint64_t first_wav_sample_ = 0;

    /// What GStreamer's threads have found.
    mutable std::mutex mutex_;
    std::string container_;
    gst::caps_ptr coded_caps_;
    /// The description of what no installed element can decode.
    std::string undecodable_;
    bool has_stream_ = false;
    bool has_other_stream_ = false;
    /// A pad whose buffers wait until decodebin has shown its own, and the probe that holds them.
    gst::object_ptr<GstPad> held_pad_;
    gulong hold_ = 0;
    double coded_bytes_ = 0;
    double coded_seconds_ = 0;
    /// A timestamp and a duration.
    std::pair<GstClockTime, GstClockTime> last_coded_times_;

    /// Last, so that its threads stop before the rest is destroyed.
    pipeline pipeline_;
};

}  // namespace kfft::tool
