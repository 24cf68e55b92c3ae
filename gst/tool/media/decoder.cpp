#include "gst/tool/media/decoder.hpp"

#include "gst/common/audio_format.hpp"
#include "gst/common/video_format.hpp"
#include "gst/tool/files/text.hpp"

#include <gst/pbutils/pbutils.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <tuple>

namespace kfft::tool {
namespace {

/// The answers to decodebin's autoplug-select, which no header declares.
enum autoplug_answer { try_it, expose_it, skip_it };

std::string type_of(const GstCaps* caps) {
    return caps != nullptr && gst_caps_get_size(caps) != 0 ? gst_structure_get_name(gst_caps_get_structure(caps, 0))
                                                           : "";
}

std::optional<medium> medium_of(const GstCaps* caps) {
    const std::string type = type_of(caps);
    if (type.starts_with("audio/"))
        return medium::audio;
    return type.starts_with("video/") || type.starts_with("image/") ? std::optional(medium::video) : std::nullopt;
}

bool has_class(GstElementFactory* factory, const char* word) {
    return factory != nullptr &&
           std::strstr(gst_element_factory_get_metadata(factory, GST_ELEMENT_METADATA_KLASS), word) != nullptr;
}

bool decodes(GstElementFactory* factory) {
    return has_class(factory, "Decoder") && !has_class(factory, "Demux") && !has_class(factory, "Parser");
}

std::string short_name_of(const GstCaps* coded) {
    if (type_of(coded) == "image/gst-libav-gif")
        return "GIF";
    gst_pb_utils_init();
    const gst::text_ptr description(gst_caps_is_fixed(coded) ? gst_pb_utils_get_codec_description(coded) : nullptr);
    std::string name = description ? description.get() : type_of(coded);
    // As in "Free Lossless Audio Codec (FLAC)", but not "H.264 (High Profile)".
    if (const std::size_t open = name.find(" ("); open != std::string::npos && name.ends_with(')')) {
        const std::string inside = name.substr(open + 2, name.size() - open - 3);
        name = inside.find(' ') == std::string::npos ? inside : name.substr(0, open);
    }
    return name.ends_with(" AAC") ? "AAC" : name;
}

/// FLAC's header has the true depth, and tells whether its blocks vary in size.
void read_flac_header(const GstCaps* coded, stream_facts& facts) {
    const GValue* headers = gst_structure_get_value(gst_caps_get_structure(coded, 0), "streamheader");
    if (headers == nullptr || !GST_VALUE_HOLDS_ARRAY(headers) || gst_value_array_get_size(headers) == 0)
        return;
    constexpr gsize stream_info = 17;
    guint8 bytes[14];
    GstBuffer* first = gst_value_get_buffer(gst_value_array_get_value(headers, 0));
    if (gst_buffer_extract(first, stream_info, bytes, sizeof bytes) != sizeof bytes)
        return;
    facts.depth = (GST_READ_UINT16_BE(bytes + 12) >> 4 & 31) + 1;
    // GStreamer 1.22 decodes such blocks rightly and stamps them wrongly.
    facts.has_true_times = GST_READ_UINT16_BE(bytes) == GST_READ_UINT16_BE(bytes + 2);
}

/// Elsewhere a seek may land late, as in MPEG program and transport streams, or fail, as in Y4M.
bool finds_frames(const std::string& container) {
    constexpr std::string_view types[] = {"video/quicktime", "application/x-3gp", "video/x-matroska", "video/webm",
                                          "video/x-msvideo", "video/x-flv",       "video/ogg",        "video/x-ms-asf"};
    return std::ranges::count(types, container) != 0;
}

/// libav's decoders of BMP and TIFF fail on a file that comes in pieces, and crash on some kinds of TIFF.
void choose_still_decoders() {
    for (const auto& [name, rank] :
         {std::pair{"avdec_bmp", GST_RANK_NONE}, {"avdec_tiff", GST_RANK_NONE}, {"gdkpixbufdec", GST_RANK_MARGINAL}})
        if (const gst::object_ptr<GstElementFactory> factory(gst_element_factory_find(name)); factory)
            gst_plugin_feature_set_rank(GST_PLUGIN_FEATURE(factory.get()), rank);
}

/// avdemux_gif 1.22 asks for ever for bytes past the end of the file, unless it is refused.
void refuse_reads_past_end(GstElement* demuxer) {
    const gst::object_ptr<GstPad> sink(gst_element_get_static_pad(demuxer, "sink"));
    const GstPadProbeCallback check = [](GstPad* pad, GstPadProbeInfo* info, gpointer) {
        gint64 size = 0;
        const bool is_past = gst_pad_peer_query_duration(pad, GST_FORMAT_BYTES, &size) && gint64(info->offset) >= size;
        return is_past ? GST_PAD_PROBE_HANDLED : GST_PAD_PROBE_PASS;
    };
    gst_pad_add_probe(sink.get(), GstPadProbeType(GST_PAD_PROBE_TYPE_PULL | GST_PAD_PROBE_TYPE_BLOCK), check, nullptr,
                      nullptr);
}

std::optional<double> stated_bit_rate(GstPad* pad) {
    for (guint index = 0;; ++index) {
        const gst::event_ptr event(gst_pad_get_sticky_event(pad, GST_EVENT_TAG, index));
        if (!event)
            return std::nullopt;
        GstTagList* tags = nullptr;
        gst_event_parse_tag(event.get(), &tags);
        for (const char* name : {GST_TAG_BITRATE, GST_TAG_NOMINAL_BITRATE})
            if (guint rate = 0; gst_tag_list_get_uint(tags, name, &rate) && rate != 0)
                return rate;
    }
}

}  // namespace

std::unique_ptr<decoder> decoder::open(const std::string& path, medium wanted) {
    struct stat found {};
    if (stat(path.c_str(), &found) != 0 || access(path.c_str(), R_OK) != 0)
        throw file_error(g_strerror(errno));
    if (!S_ISREG(found.st_mode) || found.st_size == 0)
        throw file_error(S_ISREG(found.st_mode) ? "the file is empty" : "it is not a plain file");
    auto opened = std::make_unique<decoder>(path, wanted);
    if (!opened->caps_)
        return nullptr;
    opened->find_origin();
    return opened;
}

// The clock of an MPEG program or transport stream starts a while before its first sound or picture.
void decoder::find_origin() {
    if (const std::lock_guard lock(mutex_); container_ != "video/mpeg" && container_ != "video/mpegts")
        return;
    std::optional<double> earliest = first_time_;
    try {
        if (const decoder other(path_, kind_ == medium::audio ? medium::video : medium::audio); other.first_time_)
            earliest = std::min(earliest.value_or(*other.first_time_), *other.first_time_);
    } catch (const std::runtime_error&) {
        // A stream that cannot be decoded has no say in the times of this one.
    }
    origin_ = earliest.value_or(0);
}

std::optional<double> decoder::time_of(GstSample* sample) const {
    const GstClockTime stamp = gst_sample_get_buffer(sample)->pts;
    const GstSegment* segment = gst_sample_get_segment(sample);
    guint64 time = 0;
    const int sign = GST_CLOCK_TIME_IS_VALID(stamp) && segment->format == GST_FORMAT_TIME
                         ? gst_segment_to_stream_time_full(segment, GST_FORMAT_TIME, stamp, &time)
                         : 0;
    return sign != 0 ? std::optional(sign * seconds_of(time) - origin_) : std::nullopt;
}

std::unique_ptr<decoder> decoder::open(const job& work) {
    const std::optional<medium> media = work.asked.media;
    if (auto first = open(work.file.input, media.value_or(medium::audio)))
        return first;
    if (auto second = media ? nullptr : open(work.file.input, medium::video))
        return second;
    throw file_error(!media                   ? "the file has neither sound nor pictures"
                     : media == medium::audio ? "the file has no sound; --media video takes its pictures"
                                              : "the file has no pictures; --media audio takes its sound");
}

decoder::decoder(const std::string& path, medium wanted)
    : path_(path), kind_(wanted),
      pipeline_("filesrc name=file ! decodebin name=decode  appsink name=sink sync=false enable-last-sample=false") {
    static std::once_flag once;
    std::call_once(once, choose_still_decoders);
    g_object_set(pipeline_.element("file"), "location", path.c_str(), nullptr);
    GstElement* bin = pipeline_.element("decode");
    g_signal_connect(bin, "autoplug-select", G_CALLBACK(on_choice), this);
    g_signal_connect(bin, "element-added", G_CALLBACK(on_element), this);
    g_signal_connect(bin, "pad-added", G_CALLBACK(on_pad), this);
    g_signal_connect(bin, "unknown-type", G_CALLBACK(on_unknown_type), this);
    g_signal_connect(bin, "no-more-pads", G_CALLBACK(on_last_pad), this);
    g_signal_connect(pipeline_.element("typefind"), "have-type", G_CALLBACK(on_type), this);

    GstAppSink* sink = GST_APP_SINK(pipeline_.element("sink"));
    gst_app_sink_set_caps(sink,
                          (kind_ == medium::audio ? gst::readable_audio_caps() : gst::readable_video_caps()).get());
    GstAppSinkCallbacks callbacks{};
    callbacks.new_sample = on_sample;
    gst_app_sink_set_callbacks(sink, &callbacks, this, nullptr);

    gst_element_set_state(pipeline_.get(), GST_STATE_PAUSED);
    preroll();
    if (std::unique_lock lock(mutex_); !has_stream_) {
        const bool is_only_absent = undecodable_.empty() && has_other_stream_;
        lock.unlock();
        if (is_only_absent)
            return;
        fail("it holds no audio or video");
    }
    const sample_ptr first(gst_app_sink_try_pull_preroll(sink, 0));
    if (!first || gst_sample_get_caps(first.get()) == nullptr)
        fail(kind_ == medium::audio ? "its sound has no samples" : "its video has no frames");
    caps_.reset(gst_caps_ref(gst_sample_get_caps(first.get())));
    first_time_ = time_of(first.get());
    learn_codec();
    // A decoder may leave the rest of the picture black.
    if (facts_.is_still && is_cut_short(path_))
        fail("the file is truncated");
}

void decoder::preroll() {
    pipeline_.follow([&](GstMessage* message) {
        if (GST_MESSAGE_TYPE(message) != GST_MESSAGE_ERROR)
            return GST_MESSAGE_TYPE(message) != GST_MESSAGE_ASYNC_DONE;
        // A stream that nothing takes is an error to GStreamer.
        if (const std::lock_guard lock(mutex_); !has_stream_ && has_other_stream_)
            return false;
        fail_for(message);
    });
}

void decoder::fail_for(GstMessage* error) const {
    const bus_report report(error);
    if (report.is(GST_STREAM_ERROR, GST_STREAM_ERROR_TYPE_NOT_FOUND))
        fail("it holds no audio or video that GStreamer knows");
    if (report.domain == GST_RESOURCE_ERROR)
        fail("it cannot be read: " + report.text);
    fail(caps_ ? "it is damaged; GStreamer says: " + report.text
               : "it is damaged, or has no samples or frames; GStreamer says: " + report.text);
}

void decoder::fail(const std::string& cause) const {
    if (is_cut_short(path_))
        throw file_error("the file is truncated");
    const std::lock_guard lock(mutex_);
    if (container_.starts_with("text/") || container_.starts_with("application/x-subtitle"))
        throw file_error("it is text, not audio or video");
    if (!has_stream_ && !undecodable_.empty())
        throw file_error("no decoder for " + undecodable_ +
                         " is installed; try gstreamer1.0-libav, or gstreamer1.0-plugins-good, -bad or -ugly");
    throw file_error(cause);
}

void decoder::learn_codec() {
    if (gint64 length = 0; gst_element_query_duration(pipeline_.get(), GST_FORMAT_TIME, &length) && length > 0)
        facts_.duration = seconds_of(length);
    const gst::object_ptr<GstPad> pad(gst_element_get_static_pad(pipeline_.element("sink"), "sink"));
    facts_.bit_rate = stated_bit_rate(pad.get());

    const std::lock_guard lock(mutex_);
    const std::string type = type_of(coded_caps_.get());
    facts_.codec = coded_caps_ ? short_name_of(coded_caps_.get()) : kind_ == medium::audio ? "PCM" : "uncompressed";
    if (kind_ == medium::video) {
        facts_.depth = gst::video_info_of(caps()).finfo->depth[0];
        facts_.is_still = container_.starts_with("image/") && gst::video_info_of(caps()).fps_n == 0;
        facts_.seeks_exactly = finds_frames(container_);
        return;
    }
    const GstAudioInfo info = gst::audio_info_of(caps());
    if (!coded_caps_)
        facts_.bit_rate = 8.0 * info.bpf * info.rate;
    if (!coded_caps_ || type == "audio/x-flac" || type == "audio/x-alac" || type == "audio/x-wavpack")
        facts_.depth = info.finfo->depth;
    if (type == "audio/x-flac")
        read_flac_header(coded_caps_.get(), facts_);
    if (!coded_caps_ && container_ == "audio/x-wav")
        wav_samples_ = find_wav_samples(path_);
    // Others round their times, guess them from a bit rate, or decode differently after a seek.
    facts_.seeks_exactly =
        facts_.has_true_times &&
        (coded_caps_ ? container_ == "audio/x-flac" : container_ == "audio/x-wav" || container_ == "audio/x-aiff");
}

stream_facts decoder::facts() const {
    stream_facts facts = facts_;
    const std::lock_guard lock(mutex_);
    if (!facts.bit_rate && coded_seconds_ > 0 && !facts.is_still)
        facts.bit_rate = 8 * coded_bytes_ / coded_seconds_;
    return facts;
}

bool decoder::seek(double seconds) {
    if (wav_samples_) {
        first_wav_sample_ = std::llround(seconds * gst::audio_info_of(caps()).rate);
        return true;
    }
    if (!gst_element_seek_simple(pipeline_.get(), GST_FORMAT_TIME,
                                 GstSeekFlags(GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE),
                                 gint64(clock_time_of(seconds))))
        return false;
    preroll();
    has_just_sought_ = true;
    return true;
}

void decoder::read(const std::function<bool(GstSample*)>& take) {
    if (wav_samples_)
        return read_wav_samples(take);
    take_ = &take;
    gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
    pipeline_.guard([&] {
        pipeline_.follow([&](GstMessage* message) {
            if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR)
                fail_for(message);
            return GST_MESSAGE_TYPE(message) != GST_MESSAGE_EOS;
        });
    });
    pipeline_.stop();
    pipeline_.rethrow();
    // The stream is shorter than the file says, and only a reading from its start can tell where it ends.
    if (has_just_sought_)
        decoder(path_, kind_).read(take);
}

// wavparse hands on 40 ms at a time, which costs as much as the analysis does.
void decoder::read_wav_samples(const std::function<bool(GstSample*)>& take) {
    pipeline_.stop();
    const GstAudioInfo info = gst::audio_info_of(caps());
    const byte_range bytes = wav_samples_.value_or(byte_range{});
    const std::uint64_t samples = (bytes.end - bytes.first) / info.bpf;
    const std::uint64_t longest = (128 << 10) / info.bpf;
    std::vector<char> block(longest * info.bpf);
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    std::ifstream file(path_, std::ios::binary);
    file.seekg(std::streamoff(bytes.first + first_wav_sample_ * info.bpf));
    for (std::uint64_t next = first_wav_sample_; next < samples; next += longest) {
        const std::size_t size = std::min(longest, samples - next) * info.bpf;
        if (!file.read(block.data(), std::streamsize(size)))
            fail("it cannot be read to its end");
        const gst::buffer_ptr buffer(
            gst_buffer_new_wrapped_full(GST_MEMORY_FLAG_READONLY, block.data(), size, 0, size, nullptr, nullptr));
        buffer->pts = gst_util_uint64_scale_int(next, GST_SECOND, info.rate);
        if (!take(sample_ptr(gst_sample_new(buffer.get(), caps_.get(), &segment, nullptr)).get()))
            return;
    }
}

void decoder::require_whole(double seconds) const {
    // Only FLAC states the length of the stream itself. Elsewhere it is an estimate, or that of the longest stream.
    const bool lacks_samples = container_ == "audio/x-flac" && seconds < facts_.duration.value_or(0) - 1e-3;
    if (lacks_samples || is_cut_short(path_)) {
        const std::string end = decimal(std::floor(seconds * 100) / 100);
        // A decoder also drops damaged blocks without a word.
        throw file_error(std::string("the file is truncated") + (lacks_samples ? " or damaged" : "") +
                         ", and has only " + end + " s; --end " + end + " takes what is there");
    }
}

int decoder::on_choice(GstElement*, GstPad*, GstCaps* caps, GstElementFactory* factory, decoder* self) {
    // A playlist or a session's description would reach out to the network.
    if (has_class(factory, "Adaptive") || has_class(factory, "Network"))
        return skip_it;
    // Hardware decoders are slow to start, few at a time, and round in their own ways.
    if (has_class(factory, "Hardware"))
        return skip_it;
    return decodes(factory) && medium_of(caps) != self->kind_ ? expose_it : try_it;
}

void decoder::on_element(GstElement*, GstElement* element, decoder* self) {
    const gst::object_ptr<GstPad> pad(gst_element_get_static_pad(element, "sink"));
    if (pad && decodes(gst_element_get_factory(element)))
        gst_pad_add_probe(pad.get(), GST_PAD_PROBE_TYPE_BUFFER, on_coded_buffer, self, nullptr);
    const std::string_view type = G_OBJECT_TYPE_NAME(element);
    const gst::object_ptr<GstPad> output(gst_element_get_static_pad(element, "src"));
    if (type == "avdemux_gif")
        refuse_reads_past_end(element);
    if (type == "avdec_gif")
        gst_pad_add_probe(output.get(), GST_PAD_PROBE_TYPE_BUFFER, on_gif_frame, self, nullptr);
    // decodebin starts it before it has a pad for it, and then waits for ever if a buffer was refused.
    if (type == "GstAiffParse") {
        const std::lock_guard lock(self->mutex_);
        self->held_pad_.reset(GST_PAD(gst_object_ref(output.get())));
        self->hold_ =
            gst_pad_add_probe(output.get(), GstPadProbeType(GST_PAD_PROBE_TYPE_BLOCK | GST_PAD_PROBE_TYPE_BUFFER),
                              nullptr, nullptr, nullptr);
    }
}

void decoder::on_type(GstElement*, guint, GstCaps* caps, decoder* self) {
    const std::lock_guard lock(self->mutex_);
    self->container_ = type_of(caps);
}

void decoder::on_pad(GstElement*, GstPad* pad, decoder* self) {
    gst::caps_ptr caps(gst_pad_get_current_caps(pad));
    if (!caps)
        caps.reset(gst_pad_query_caps(pad, nullptr));
    const gst::object_ptr<GstPad> sink(gst_element_get_static_pad(self->pipeline_.element("sink"), "sink"));
    const bool is_wanted = medium_of(caps.get()) == self->kind_;
    // The next stream of a chained file comes when the pad of the last has gone.
    if (is_wanted && !gst_pad_is_linked(sink.get()))
        gst_pad_link_full(pad, sink.get(), GST_PAD_LINK_CHECK_NOTHING);
    const std::lock_guard lock(self->mutex_);
    (is_wanted ? self->has_stream_ : self->has_other_stream_) = true;
    if (const gst::object_ptr<GstPad> held = std::move(self->held_pad_))
        gst_pad_remove_probe(held.get(), self->hold_);
}

void decoder::on_unknown_type(GstElement*, GstPad*, GstCaps* caps, decoder* self) {
    const std::optional<medium> kind = medium_of(caps);
    const std::lock_guard lock(self->mutex_);
    if (kind == self->kind_ || (kind && type_of(caps) == self->container_))
        self->undecodable_ = short_name_of(caps);
    else if (kind)
        self->has_other_stream_ = true;
}

void decoder::on_last_pad(GstElement*, decoder* self) {
    if (const std::lock_guard lock(self->mutex_); !self->has_stream_)
        self->pipeline_.end();
}

GstPadProbeReturn decoder::on_coded_buffer(GstPad* pad, GstPadProbeInfo* info, gpointer data) {
    auto& self = *static_cast<decoder*>(data);
    GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(info);
    const std::lock_guard lock(self.mutex_);
    self.last_coded_times_ = {buffer->pts, buffer->duration};
    if (!self.coded_caps_)
        self.coded_caps_.reset(gst_pad_get_current_caps(pad));
    if (GST_BUFFER_DURATION_IS_VALID(buffer) && buffer->duration != 0 &&
        !GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_HEADER)) {
        self.coded_bytes_ += double(gst_buffer_get_size(buffer));
        self.coded_seconds_ += seconds_of(buffer->duration);
    }
    return GST_PAD_PROBE_OK;
}

// avdec_gif decodes each frame at once, but gives it the time and the duration of the first.
GstPadProbeReturn decoder::on_gif_frame(GstPad*, GstPadProbeInfo* info, gpointer data) {
    auto& self = *static_cast<decoder*>(data);
    GstBuffer* frame = gst_buffer_make_writable(GST_PAD_PROBE_INFO_BUFFER(info));
    info->data = frame;
    const std::lock_guard lock(self.mutex_);
    std::tie(frame->pts, frame->duration) = self.last_coded_times_;
    return GST_PAD_PROBE_OK;
}

GstFlowReturn decoder::on_sample(GstAppSink* sink, gpointer data) {
    auto& self = *static_cast<decoder*>(data);
    const sample_ptr sample(gst_app_sink_pull_sample(sink));
    if (sample && !self.has_had_enough_) {
        self.has_just_sought_ = false;
        self.has_had_enough_ = true;
        if (self.pipeline_.guard([&] { self.has_had_enough_ = !(*self.take_)(sample.get()); }) && self.has_had_enough_)
            self.pipeline_.end();
    }
    return self.has_had_enough_ ? GST_FLOW_FLUSHING : GST_FLOW_OK;
}

}  // namespace kfft::tool
