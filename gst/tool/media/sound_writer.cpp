#include "gst/tool/media/sound_writer.hpp"

#include "gst/tool/files/marks.hpp"
#include "gst/tool/files/text.hpp"
#include "gst/tool/media/sound_tags.hpp"

#include <kfft/option_info.hpp>

#include <algorithm>
#include <cmath>

namespace kfft::tool {
namespace {

/// Room for a tag editor.
constexpr int flac_padding = 8192;

struct stored_samples {
    AVCodecID codec;
    AVSampleFormat format;
    unsigned depth;
};

/// Lossy sound often peaks above full scale, so it becomes floats where it can.
stored_samples samples_for(const input& source, bool is_flac) {
    const sample_format& decoded = source.sound().format().sample;
    const bool has_floats = decoded.encoding == sample_encoding::floating_point;
    const unsigned depth = has_floats ? 32 : source.facts().depth.value_or(decoded.depth);
    if (is_flac)
        return depth <= 16 ? stored_samples{AV_CODEC_ID_FLAC, AV_SAMPLE_FMT_S16, 16}
                           : stored_samples{AV_CODEC_ID_FLAC, AV_SAMPLE_FMT_S32, 24};
    if (decoded.bytes == 8)
        return {AV_CODEC_ID_PCM_F64LE, AV_SAMPLE_FMT_DBL, 0};
    if (has_floats)
        return {AV_CODEC_ID_PCM_F32LE, AV_SAMPLE_FMT_FLT, 0};
    if (depth <= 8)
        return {AV_CODEC_ID_PCM_U8, AV_SAMPLE_FMT_U8, 8};
    if (depth <= 16)
        return {AV_CODEC_ID_PCM_S16LE, AV_SAMPLE_FMT_S16, 16};
    return {depth <= 24 ? AV_CODEC_ID_PCM_S24LE : AV_CODEC_ID_PCM_S32LE, AV_SAMPLE_FMT_S32, depth <= 24 ? 24U : 32U};
}

/// Rounds to `Depth` bits at the top of each word, unless a sample does not fit. With no dither, samples that a filter
/// has left alone stay exactly as they were.
template <class Word, unsigned Depth>
bool quantise(std::span<const float> samples, void* words) {
    using real = std::conditional_t<Depth == 32, double, float>;
    constexpr real scale = std::uint32_t{1} << (Depth - 1);
    // As a float, the largest 32-bit sample is 1.
    constexpr float highest = Depth == 32 ? 1 : (scale - real(0.51)) / scale;
    constexpr float lowest = Depth >= 24 ? -1 : -(scale + real(0.49)) / scale;
    int is_outside = 0;
    for (const float sample : samples)
        is_outside |= int(!(sample <= highest)) | int(sample < lowest);
    if (is_outside != 0)
        return false;
    std::ranges::transform(samples, static_cast<Word*>(words), [](float sample) {
        real value = sample * scale + std::copysign(real(0.5), real(sample));
        if constexpr (Depth >= 24)
            value = std::min(value, scale - 1);
        return Word((std::int32_t(value) << (8 * sizeof(Word) - Depth)) + (Depth == 8 ? 128 : 0));
    });
    return true;
}

/// With three digits, rounded down.
std::string gain_text(double gain) {
    const int places = std::max(0, 2 - int(std::floor(std::log10(gain))));
    const double scale = std::pow(10.0, places);
    return decimal(std::floor(gain * scale) / scale, places);
}

}  // namespace

sound_writer::sound_writer(const job& work, const input& source)
    : work_(work), file_(work.file.output, work.asked.force), is_flac_(extension_of(work.file.output) == "flac"),
      frame_(allocated(av_frame_alloc())), packet_(allocated(av_packet_alloc())) {
    listen_to_ffmpeg();
    open_container();
    open_encoder(source);
    start_file(source);
    write_mark();
}

template <class Work>
int sound_writer::guarded(Work work) {
    try {
        work();
        return 0;
    } catch (...) {
        failure_ = std::current_exception();
        return AVERROR(EIO);
    }
}

void sound_writer::open_container() {
    // The bytes are const from FFmpeg 7 on.
    const auto write = [](void* opaque, auto* bytes, int count) {
        auto& self = *static_cast<sound_writer*>(opaque);
        return self.guarded([&] { self.file_.write({reinterpret_cast<const char*>(bytes), std::size_t(count)}); });
    };
    const auto seek = [](void* opaque, std::int64_t place, int whence) -> std::int64_t {
        auto& self = *static_cast<sound_writer*>(opaque);
        if (whence != SEEK_SET)
            return AVERROR(EINVAL);
        const int status = self.guarded([&] { self.file_.move_to(std::uint64_t(place)); });
        return status < 0 ? status : place;
    };
    constexpr int buffer_bytes = 1 << 18;
    io_.reset(allocated(avio_alloc_context(static_cast<std::uint8_t*>(allocated(av_malloc(buffer_bytes))), buffer_bytes,
                                           1, this, nullptr, write, seek)));
    AVFormatContext* made = nullptr;
    check(avformat_alloc_output_context2(&made, nullptr, is_flac_ ? "flac" : "wav", nullptr));
    container_.reset(made);
    made->pb = io_.get();
    made->flush_packets = 0;
}

void sound_writer::open_encoder(const input& source) {
    const audio_format& sound = source.sound().format();
    if (sound.rate != std::round(sound.rate) || sound.rate > INT_MAX)
        throw file_error("WAV and FLAC cannot hold its rate of " + decimal(sound.rate) + " Hz");
    const auto [id, format, depth] = samples_for(source, is_flac_);
    depth_ = depth;
    if (is_flac_ && sound.channels > 8)
        throw file_error("it has " + std::to_string(sound.channels) + " channels, and FLAC holds 8; write a .wav");
    if (const unsigned own = source.facts().depth.value_or(0); is_flac_ && own > depth)
        work_.warn("its samples of " + std::to_string(own) + " bits become 24 in FLAC; a .wav keeps them");
    const AVCodec* codec = avcodec_find_encoder(id);
    if (codec == nullptr)
        file_.fail("this FFmpeg has no encoder for " + codec_name(id));
    encoder_.reset(allocated(avcodec_alloc_context3(codec)));
    encoder_->sample_fmt = format;
    encoder_->bits_per_raw_sample = int(depth);
    encoder_->sample_rate = int(sound.rate);
    encoder_->time_base = {1, encoder_->sample_rate};
    av_channel_layout_default(&encoder_->ch_layout, int(sound.channels));
    if (source.file() != nullptr)
        check(av_channel_layout_copy(&encoder_->ch_layout, &source.file()->first_frame().ch_layout));
    check(avcodec_open2(encoder_.get(), codec, nullptr));

    frame_->format = format;
    frame_->nb_samples = encoder_->frame_size > 0 ? encoder_->frame_size : 8192;
    frame_->pts = 0;
    check(av_channel_layout_copy(&frame_->ch_layout, &encoder_->ch_layout));
    check(av_frame_get_buffer(frame_.get(), 0));
}

void sound_writer::start_file(const input& source) {
    AVFormatContext* container = container_.get();
    AVStream* stream = allocated(avformat_new_stream(container, nullptr));
    stream->time_base = encoder_->time_base;
    check(avcodec_parameters_from_context(stream->codecpar, encoder_.get()));
    std::vector<const AVStream*> covers;
    if (source.file() != nullptr)
        covers = copy_tags(work_, source.file()->container(), *container);
    // A WAV file of more than 4 GiB becomes RF64.
    if (!is_flac_)
        check(av_opt_set(container->priv_data, "rf64", "auto", 0));
    container->metadata_header_padding = flac_padding + int(flac_mark_block().size());
    check(avformat_write_header(container, nullptr));
    for (std::size_t index = 0; index < covers.size(); ++index) {
        check(av_packet_ref(packet_.get(), &covers[index]->attached_pic));
        packet_->stream_index = int(index + 1);
        check(av_write_frame(container, packet_.get()));
        av_packet_unref(packet_.get());
    }
}

void sound_writer::write_mark() {
    const std::int64_t end = avio_tell(io_.get());
    // The mark takes the front of FLAC's last block, which is padding.
    const std::string bytes =
        is_flac_ ? flac_mark_block() + std::string{'\x81', 0, flac_padding >> 8, 0} : std::string(mark);
    avio_seek(io_.get(), is_flac_ ? end - flac_padding - std::ssize(bytes) : std::int64_t{wav_mark_place}, SEEK_SET);
    avio_write(io_.get(), reinterpret_cast<const unsigned char*>(bytes.data()), int(bytes.size()));
    avio_seek(io_.get(), end, SEEK_SET);
    check(io_->error);
}

void sound_writer::write(std::span<const float> samples) {
    const std::size_t room = std::size_t(frame_->nb_samples) * frame_->ch_layout.nb_channels;
    while (peak_ == 0 && !samples.empty()) {
        const std::size_t count = std::min(samples.size(), room - filled_);
        if (!store(samples.first(count)))
            break;
        samples = samples.subspan(count);
        if ((filled_ += count) == room)
            encode(frame_.get());
    }
    for (const float sample : samples)
        peak_ = std::isfinite(sample) ? std::max(peak_, std::abs(sample)) : INFINITY;
}

bool sound_writer::store(std::span<const float> samples) {
    if (filled_ == 0)
        check(av_frame_make_writable(frame_.get()));
    void* place = frame_->data[0] + filled_ * av_get_bytes_per_sample(encoder_->sample_fmt);
    switch (depth_) {
    case 8: return quantise<std::uint8_t, 8>(samples, place);
    case 16: return quantise<std::int16_t, 16>(samples, place);
    case 24: return quantise<std::int32_t, 24>(samples, place);
    case 32: return quantise<std::int32_t, 32>(samples, place);
    default:
        if (encoder_->sample_fmt == AV_SAMPLE_FMT_DBL)
            std::ranges::copy(samples, static_cast<double*>(place));
        else
            std::ranges::copy(samples, static_cast<float*>(place));
        return true;
    }
}

void sound_writer::encode(const AVFrame* frame) {
    check(avcodec_send_frame(encoder_.get(), frame));
    frame_->pts += frame_->nb_samples;
    filled_ = 0;
    for (int status = 0; (status = avcodec_receive_packet(encoder_.get(), packet_.get())) != AVERROR(EAGAIN) &&
                         status != AVERROR_EOF;) {
        check(status);
        check(av_write_frame(container_.get(), packet_.get()));
        av_packet_unref(packet_.get());
    }
}

void sound_writer::commit() {
    if (peak_ != 0) {
        const double fitting = work_.asked.options[opt::input_gain] * (0.99999 - std::ldexp(2.0, -int(depth_))) / peak_;
        const bool can_fit = fitting >= option_info(opt::input_gain).lowest();
        throw file_error("the result would clip, since it peaks " + decimal(20 * std::log10(std::max(peak_, 1.0F)), 2) +
                         " dB above full scale" + (can_fit ? "; --input-gain " + gain_text(fitting) + " fits" : ""));
    }
    if (filled_ != 0) {
        frame_->nb_samples = int(filled_) / frame_->ch_layout.nb_channels;
        encode(frame_.get());
    }
    encode(nullptr);
    check(av_write_trailer(container_.get()));
    file_.commit();
}

void sound_writer::check(int status) {
    if (failure_)
        std::rethrow_exception(failure_);
    if (status < 0)
        file_.fail("FFmpeg says: " + ffmpeg_complaint(status));
}

}  // namespace kfft::tool
