#include "gst/tool/media/demuxer.hpp"

#include <kfft/limits.hpp>

#include <glib.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace kfft::tool {
namespace {

constexpr int buffer_bytes = 1 << 16;

bool is_named(const AVInputFormat& format, std::initializer_list<const char*> names) {
    return std::ranges::any_of(names, [&](const char* name) { return av_match_name(name, format.name) != 0; });
}

bool has_option(const AVInputFormat& format, const char* name) {
    const AVClass* options = format.priv_class;
    return options != nullptr && av_opt_find(&options, name, nullptr, 0, AV_OPT_SEARCH_FAKE_OBJ) != nullptr;
}

bool is_of_kind(const AVStream& stream, medium kind) {
    return stream.codecpar->codec_type == (kind == medium::audio ? AVMEDIA_TYPE_AUDIO : AVMEDIA_TYPE_VIDEO) &&
           (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
}

}  // namespace

demuxer::demuxer(const file_bytes& file, const file_part& part, const std::string& extension)
    : file_(file), part_(part), place_(part.first) {
    listen_to_ffmpeg();
    io_.reset(allocated(avio_alloc_context(static_cast<std::uint8_t*>(allocated(av_malloc(buffer_bytes))), buffer_bytes,
                                           0, this, read_bytes, nullptr, file.is_pipe() ? nullptr : seek_bytes)));
    // The real name could be taken for a protocol or for a pattern.
    const bool is_plain = std::ranges::all_of(extension, [](char letter) { return g_ascii_isalnum(letter); });
    const std::string name = "input." + (is_plain ? extension : "");
    const AVInputFormat& format = find_format(name);

    AVFormatContext* opened = allocated(avformat_alloc_context());
    opened->pb = io_.get();
    // A format opens other files through this call, or through a context of its own that inherits the list.
    opened->io_open = [](AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) { return AVERROR(EPERM); };
    opened->protocol_whitelist = allocated(av_strdup("none"));
    listen_to_ffmpeg();
    if (const int status = avformat_open_input(&opened, name.c_str(), &format, nullptr); status < 0) {
        require_readable();
        throw file_error(is_guess_ ? no_media : "it cannot be opened; FFmpeg says: " + ffmpeg_complaint(status));
    }
    context_.reset(opened);
    // It has read on to an index at the end, and cannot go back.
    if (file.is_pipe() && is_one_of({"mov"}) && context_->nb_streams != 0)
        if (const AVIndexEntry* first = avformat_index_get_entry(context_->streams[0], 0);
            first != nullptr && first->pos < avio_tell(io_.get()) - buffer_bytes)
            throw file_error("its index is at its end, so it cannot be read from a pipe; name the file instead");
    is_still_ = is_one_of({"image2"}) ||
                (std::string_view(format.name).ends_with("_pipe") && extension != "mjpeg" && extension != "mjpg");
    if (!is_still_)
        find_streams();
}

const AVInputFormat& demuxer::find_format(const std::string& name) {
    const AVInputFormat* format = nullptr;
    const int score = av_probe_input_buffer2(io_.get(), &format, name.c_str(), nullptr, 0, 0);
    require_readable();
    if (score < 0 ? av_match_ext(name.c_str(), "m3u,m3u8,pls,cue") != 0
                  : is_named(*format, {"hls", "dash", "concat", "imf", "sdp"}))
        throw file_error("it is a playlist, and an input never makes kfft open another file or an address");
    if (score < 0)
        throw file_error(no_media);
    is_guess_ = score < AVPROBE_SCORE_RETRY;
    if (is_named(*format, {"tty", "bin", "xbin", "adf", "idf"}))
        throw file_error("it is text, not audio or video");
    // FFmpeg would assume the rate and the channels.
    if (has_option(*format, "sample_rate") && has_option(*format, "ch_layout"))
        throw file_error("its samples have no header to give their rate; give --raw and --rate");
    return *format;
}

void demuxer::find_streams() {
    // It decodes a few frames, which must not be huge.
    std::vector<AVDictionary*> options(context_->nb_streams);
    for (AVDictionary*& one : options)
        av_dict_set_int(&one, "max_pixels", limits::side * limits::side, 0);
    // What it fails to find, the decoder will find or complain of.
    static_cast<void>(avformat_find_stream_info(context_.get(), options.data()));
    for (AVDictionary*& one : options)
        av_dict_free(&one);
    // Larger packets save a tenth of the time of a WAV file. Set sooner, they would slow the search for S/PDIF.
    if (is_one_of({"wav", "w64"}) && !file_.is_pipe())
        av_opt_set_int(context_->priv_data, "max_size", 2 * buffer_bytes, 0);
}

bool demuxer::is_one_of(std::initializer_list<const char*> names) const {
    return is_named(*context_->iformat, names);
}

bool demuxer::counts_samples() const {
    return is_one_of({"flac", "wv", "tta", "ape", "tak", "au", "nistsphere"});
}

AVStream* demuxer::first_stream(medium kind) const {
    for (AVStream* stream : std::span(context_->streams, context_->nb_streams))
        if (is_of_kind(*stream, kind))
            return stream;
    return nullptr;
}

void demuxer::select(const AVStream& stream) {
    selected_ = stream.index;
    for (AVStream* other : std::span(context_->streams, context_->nb_streams))
        other->discard = other == &stream ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
}

std::optional<double> demuxer::start_time() const {
    std::optional<double> earliest;
    for (const AVStream* stream : std::span(context_->streams, context_->nb_streams))
        if (stream->start_time != AV_NOPTS_VALUE &&
            (is_of_kind(*stream, medium::audio) || is_of_kind(*stream, medium::video))) {
            const double start = double(stream->start_time) * av_q2d(stream->time_base);
            earliest = std::min(earliest.value_or(start), start);
        }
    return earliest;
}

std::optional<double> demuxer::stated_end(const AVStream& stream) const {
    // The others give an estimate, or what a writer that could not seek has left in their headers.
    if (context_->duration_estimation_method != AVFMT_DURATION_FROM_STREAM ||
        !(counts_samples() || is_one_of({"mov", "matroska", "mp3", "ogg", "flv", "mxf"})))
        return std::nullopt;
    if (stream.duration > 0)
        return double(stream.duration) * av_q2d(stream.time_base);
    std::int64_t end = context_->nb_streams == 1 ? context_->duration : 0;
    if (const AVDictionaryEntry* tag = av_dict_get(stream.metadata, "DURATION", nullptr, 0); tag != nullptr && end <= 0)
        av_parse_time(&end, tag->value, 1);
    // Such a time counts from the clock's 0. A tag may be left over from a longer file.
    end = std::min(end, context_->duration);
    return end > 0 ? std::optional(double(end) / AV_TIME_BASE - start_time().value_or(0)) : std::nullopt;
}

bool demuxer::read(AVPacket& packet) {
    for (std::uint64_t stuck_at = UINT64_MAX;;) {
        av_packet_unref(&packet);
        const int status = av_read_frame(context_.get(), &packet);
        if (status >= 0) {
            is_abrupt_ = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
            // A decoder would take an empty packet for the end.
            if (packet.stream_index == selected_ && packet.size != 0)
                return true;
            continue;
        }
        require_readable();
        // A format that has lost its way asks to be called again, which helps only while it moves on.
        const auto place = std::uint64_t(avio_tell(io_.get()));
        if (status == AVERROR(EAGAIN) && std::exchange(stuck_at, place) != place)
            continue;
        is_abrupt_ = is_abrupt_ || status != AVERROR_EOF;
        return false;
    }
}

void demuxer::require_readable() const {
    if (read_errno_ != 0)
        throw file_error(std::string("it cannot be read: ") + g_strerror(read_errno_));
}

int demuxer::read_bytes(void* self, std::uint8_t* bytes, int most) {
    auto& own = *static_cast<demuxer*>(self);
    const std::uint64_t left = own.part_.end - std::min(own.place_, own.part_.end);
    const long count = own.file_.read(own.place_, {bytes, std::min<std::size_t>(most, left)});
    if (count < 0)
        return AVERROR(own.read_errno_ = errno);
    for (std::uint64_t place = own.part_.hidden_size; own.part_.hidden_size != 0 && place < own.part_.hidden_size + 4;
         ++place)
        if (place >= own.place_ && place < own.place_ + count)
            bytes[place - own.place_] = 0;
    own.place_ += count;
    return count != 0 ? int(count) : AVERROR_EOF;
}

std::int64_t demuxer::seek_bytes(void* self, std::int64_t offset, int whence) {
    auto& own = *static_cast<demuxer*>(self);
    if (whence == AVSEEK_SIZE)
        return std::int64_t(own.part_.end - own.part_.first);
    // libavformat turns every other kind into this one.
    if ((whence & ~AVSEEK_FORCE) != SEEK_SET || offset < 0)
        return AVERROR(EINVAL);
    own.place_ = own.part_.first + std::uint64_t(offset);
    return offset;
}

}  // namespace kfft::tool
