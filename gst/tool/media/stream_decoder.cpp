#include "gst/tool/media/stream_decoder.hpp"

#include "gst/tool/media/flac_checksum.hpp"
#include "gst/tool/media/stream_facts.hpp"

#include <kfft/limits.hpp>

#include <cmath>
#include <cstdio>
#include <utility>

namespace kfft::tool {
namespace {

constexpr int longest_side = limits::side;
constexpr int checks_all = AV_EF_CRCCHECK | AV_EF_EXPLODE;

void require_allowed_size(long width, long height) {
    if (std::max(width, height) > longest_side)
        throw picture_too_large("its picture is " + std::to_string(width) + "x" + std::to_string(height) +
                                ", and the limit is " + std::to_string(longest_side) + " pixels a side");
}

/// A decoder asks for memory as soon as it has read a header. This complains in the words that FFmpeg's own limit has.
int get_allowed_buffer(AVCodecContext* codec, AVFrame* frame, int flags) {
    if (std::max(codec->width, codec->height) <= longest_side)
        return avcodec_default_get_buffer2(codec, frame, flags);
    av_log(codec, AV_LOG_ERROR, "Picture size %dx%d is invalid", codec->width, codec->height);
    return AVERROR(EINVAL);
}

const AVCodec& decoder_for(const AVCodecParameters& stored) {
    // The usual decoders of MP1 and MP2 work in integers, and so they clip.
    const AVCodec* found =
        avcodec_find_decoder_by_name((avcodec_get_name(stored.codec_id) + std::string("float")).c_str());
    if (found == nullptr)
        found = avcodec_find_decoder(stored.codec_id);
    if (found == nullptr)
        throw file_error(stored.codec_id == AV_CODEC_ID_NONE
                             ? "FFmpeg does not know its codec"
                             : "this FFmpeg has no decoder for " + codec_name(stored.codec_id));
    return *found;
}

std::int64_t ticks_of(const AVFrame& frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
    return frame.duration;
#else
    return frame.pkt_duration;
#endif
}

}  // namespace

stream_decoder::stream_decoder(demuxer& source, const AVStream& stream, unsigned threads)
    : source_(source), stream_(stream), packet_(allocated(av_packet_alloc())) {
    const AVCodecParameters& stored = *stream.codecpar;
    require_allowed_size(stored.width, stored.height);
    const AVCodec& decoder = decoder_for(stored);
    codec_.reset(allocated(avcodec_alloc_context3(&decoder)));
    listen_to_ffmpeg();
    int status = avcodec_parameters_to_context(codec_.get(), &stored);
    codec_->pkt_timebase = stream.time_base;
    codec_->max_pixels = std::int64_t{longest_side} * longest_side;
    const bool is_video = stored.codec_type == AVMEDIA_TYPE_VIDEO;
    codec_->thread_count = is_video && !source.is_still() ? int(std::min(threads, 8U)) : 1;
    if (source.is_still())
        codec_->get_buffer2 = get_allowed_buffer;
    // These would otherwise pass off a damaged block, or half a picture, as whole.
    if (source.is_still() && stored.codec_id == AV_CODEC_ID_MJPEG)
        codec_->err_recognition = AV_EF_EXPLODE;
    else if (!is_video && (avcodec_descriptor_get(stored.codec_id)->props & AV_CODEC_PROP_LOSSY) == 0)
        codec_->err_recognition = checks_all;
    if (status < 0 || (status = avcodec_open2(codec_.get(), &decoder, nullptr)) < 0)
        throw file_error("its " + codec_name(stored.codec_id) +
                         " cannot be decoded; FFmpeg says: " + ffmpeg_complaint(status));
    if (!is_video && source.is_one_of({"mov"}) && stream.duration > 0 && stream.start_time != AV_NOPTS_VALUE)
        stated_end_ = (double(stream.start_time) + double(stream.duration)) * av_q2d(stream.time_base);
    source.select(stream);
}

decoded_frame stream_decoder::next() {
    decoded_frame result = following_ ? std::move(*following_) : decode();
    following_.reset();
    if (result.frame && stated_end_)
        trim_padding(result);
    return result;
}

// An encoder fills up its last frame, and MP4 tells by how much only through the length that it states.
void stream_decoder::trim_padding(decoded_frame& result) {
    AVFrame& frame = *result.frame;
    const double kept = std::round((stated_end_.value_or(0) - result.time.value_or(-INFINITY)) * frame.sample_rate);
    if (kept <= 0 || kept >= frame.nb_samples || following_.emplace(decode()).frame)
        return;
    frame.nb_samples = int(kept);
    result.duration = kept / frame.sample_rate;
}

decoded_frame stream_decoder::decode() {
    // A decoder drops a packet on which it fails, so this many failures in a row mean that it is stuck.
    constexpr int most_failures = 100;
    decoded_frame result{frame_ptr(allocated(av_frame_alloc()))};
    AVFrame& frame = *result.frame;
    for (int status = 0, failures = 0; (status = avcodec_receive_frame(codec_.get(), &frame)) < 0;) {
        if (status == AVERROR_EOF || failures == most_failures) {
            result.frame.reset();
            return result;
        }
        failures = status == AVERROR(EAGAIN) ? 0 : failures + 1;
        if (failures == 0)
            feed(result);
        else
            note_failure(status, result);
    }
    at_stake_ = 0;
    require_allowed_size(frame.width, frame.height);
    // Only video has a limited range without saying so.
    if (source_.is_still() && frame.color_range == AVCOL_RANGE_UNSPECIFIED)
        frame.color_range = AVCOL_RANGE_JPEG;
    const bool is_sound = codec_->codec_type == AVMEDIA_TYPE_AUDIO;
    if (const std::int64_t stamp = is_sound ? frame.pts : frame.best_effort_timestamp; stamp != AV_NOPTS_VALUE)
        result.time = double(stamp) * av_q2d(stream_.time_base);
    if (is_sound && frame.sample_rate <= 0)
        throw file_error("its sound has no sample rate");
    result.duration =
        is_sound ? double(frame.nb_samples) / frame.sample_rate : double(ticks_of(frame)) * av_q2d(stream_.time_base);
    return result;
}

void stream_decoder::feed(decoded_frame& result) {
    const bool has_packet = source_.read(*packet_);
    result.coded_bytes += has_packet ? packet_->size : 0;
    at_stake_ = has_packet ? double(packet_->duration) * av_q2d(stream_.time_base) : 0;
    // FFmpeg has the last word on a packet that fails the quick check, since a tag may follow the frame in it.
    if (has_packet && codec_->codec_id == AV_CODEC_ID_FLAC)
        codec_->err_recognition = has_flac_checksum({packet_->data, std::size_t(packet_->size)}) ? 0 : checks_all;
    listen_to_ffmpeg();
    if (const int status = avcodec_send_packet(codec_.get(), has_packet ? packet_.get() : nullptr); status < 0)
        note_failure(status, result);
}

void stream_decoder::note_failure(int status, decoded_frame& result) {
    const std::string said = ffmpeg_complaint(status);
    if (long width = 0, height = 0; std::sscanf(said.c_str(), "Picture size %10ldx%10ld", &width, &height) == 2)
        require_allowed_size(width, height);
    if (complaint_.empty())
        complaint_ = said;
    result.follows_failure = true;
    result.lost += std::exchange(at_stake_, 0);
}

bool stream_decoder::seek(double seconds) {
    following_.reset();
    avcodec_flush_buffers(codec_.get());
    return av_seek_frame(&source_.context(), stream_.index, std::llround(seconds / av_q2d(stream_.time_base)),
                         AVSEEK_FLAG_BACKWARD) >= 0;
}

}  // namespace kfft::tool
