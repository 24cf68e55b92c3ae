#include "gst/tool/media/steady_sound.hpp"

#include "gst/tool/call/request.hpp"

#include <kfft/limits.hpp>

#include <gst/gst.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

namespace kfft::tool {
namespace {

/// A block stays in the second cache, and is long enough for the resampler and the transforms to work in batches.
constexpr std::size_t block_bytes = 1 << 17;
constexpr int most_channels = limits::channels;

using plane_list = std::array<const std::uint8_t*, most_channels>;

sample_format sample_format_of(AVSampleFormat stored) {
    const AVSampleFormat packed = av_get_packed_sample_fmt(stored);
    const auto bytes = unsigned(av_get_bytes_per_sample(packed));
    const sample_encoding encoding = packed == AV_SAMPLE_FMT_FLT || packed == AV_SAMPLE_FMT_DBL
                                         ? sample_encoding::floating_point
                                     : packed == AV_SAMPLE_FMT_U8 ? sample_encoding::unsigned_integer
                                                                  : sample_encoding::signed_integer;
    return {encoding, bytes, 8 * bytes, std::endian::native == std::endian::big};
}

}  // namespace

steady_sound::stored_format steady_sound::stored_format::of(const AVFrame& frame) {
    const AVChannelLayout& layout = frame.ch_layout;
    if (layout.nb_channels < 1 || layout.nb_channels > most_channels)
        throw file_error("it has " + std::to_string(layout.nb_channels) + " channels, and the limit is " +
                         std::to_string(most_channels));
    return {frame.format, frame.sample_rate, layout.nb_channels,
            layout.order == AV_CHANNEL_ORDER_NATIVE ? layout.u.mask : 0};
}

AVChannelLayout steady_sound::stored_format::layout() const {
    AVChannelLayout made{};
    if (mask == 0 || av_channel_layout_from_mask(&made, mask) < 0)
        av_channel_layout_default(&made, channels);
    return made;
}

steady_sound::steady_sound(const AVFrame& first, bool widens_bytes) : own_(stored_format::of(first)) {
    // The engine takes no integers of 64 bits.
    if (av_get_packed_sample_fmt(AVSampleFormat(own_.samples)) == AV_SAMPLE_FMT_S64)
        own_.samples = AV_SAMPLE_FMT_DBL;
    if (widens_bytes)
        own_.samples = AV_SAMPLE_FMT_S16;
    incoming_ = own_;
    // FFmpeg's lowest bits are those of WAV.
    constexpr std::uint64_t wav_bits = (1 << 18) - 1;
    format_ = {unsigned(own_.rate), unsigned(own_.channels), sample_format_of(AVSampleFormat(own_.samples)),
               std::uint32_t(own_.mask & wav_bits)};
    const std::size_t plane_count = av_sample_fmt_is_planar(AVSampleFormat(own_.samples)) != 0 ? own_.channels : 1;
    step_ = std::size_t{format_.sample.bytes} * format_.channels / plane_count;
    capacity_ = std::bit_floor(std::clamp<std::size_t>(block_bytes / step_ / plane_count, 2048, 16384));
    memory_.resize(plane_count * capacity_ * step_);
    while (planes_.size() < plane_count)
        planes_.push_back(&memory_[planes_.size() * capacity_ * step_]);
}

void steady_sound::add(const AVFrame& frame, std::size_t first, std::size_t count, const sound_taker& take) {
    if (const stored_format from = stored_format::of(frame); from != incoming_) {
        flush(take);
        start_converting(from);
    }
    const auto stored = AVSampleFormat(frame.format);
    const int plane_count = av_sample_fmt_is_planar(stored) != 0 ? incoming_.channels : 1;
    plane_list samples;
    for (int plane = 0; plane < plane_count; ++plane)
        samples[plane] =
            frame.extended_data[plane] + first * av_get_bytes_per_sample(stored) * incoming_.channels / plane_count;
    if (converter_)
        return convert(samples.data(), int(count), take);
    if (count >= capacity_) {
        hand_on(take);
        const std::vector<const void*> planes(samples.begin(), samples.begin() + plane_count);
        return take({planes, 0, count});
    }

    for (std::size_t done = 0; done < count;) {
        const std::size_t part = std::min(count - done, capacity_ - length_);
        for (int plane = 0; plane < plane_count; ++plane)
            std::memcpy(&memory_[(plane * capacity_ + length_) * step_], samples[plane] + done * step_, part * step_);
        done += part;
        if ((length_ += part) == capacity_)
            hand_on(take);
    }
}

void steady_sound::add_silence(std::uint64_t count, int rate, const sound_taker& take) {
    flush(take);
    for (std::uint64_t left = gst_util_uint64_scale(count, own_.rate, rate); left != 0;) {
        const std::size_t part = std::min<std::uint64_t>(left, capacity_);
        take({.length = part});
        left -= part;
    }
}

void steady_sound::flush(const sound_taker& take) {
    if (converter_)
        convert(nullptr, 0, take);
    converter_.reset();
    incoming_ = own_;
    hand_on(take);
}

// This is what FFmpeg does where a stream changes its format, so the samples stay FFmpeg's.
void steady_sound::start_converting(const stored_format& from) {
    incoming_ = from;
    if (from == own_)
        return;
    AVChannelLayout from_layout = from.layout();
    AVChannelLayout own_layout = own_.layout();
    SwrContext* made = nullptr;
    listen_to_ffmpeg();
    int status = swr_alloc_set_opts2(&made, &own_layout, AVSampleFormat(own_.samples), own_.rate, &from_layout,
                                     AVSampleFormat(from.samples), from.rate, 0, nullptr);
    converter_.reset(made);
    // A downmix then gets no louder than its channels are.
    if (status < 0 || (status = av_opt_set_double(made, "rematrix_maxval", 1, 0)) < 0 || (status = swr_init(made)) < 0)
        throw file_error("its sound changes to a format that cannot be converted to the first; FFmpeg says: " +
                         ffmpeg_complaint(status));
}

void steady_sound::convert(const std::uint8_t** samples, int count, const sound_taker& take) {
    // What does not fit waits in the converter.
    for (bool is_full = true; is_full; count = 0) {
        std::array<std::uint8_t*, most_channels> room{};
        for (std::size_t plane = 0; plane < planes_.size(); ++plane)
            room[plane] = &memory_[(plane * capacity_ + length_) * step_];
        const int made = swr_convert(converter_.get(), room.data(), int(capacity_ - length_), samples, count);
        if (made < 0)
            throw file_error("its sound cannot be converted; FFmpeg says: " + ffmpeg_complaint(made));
        is_full = (length_ += made) == capacity_;
        if (is_full)
            hand_on(take);
    }
}

void steady_sound::hand_on(const sound_taker& take) {
    if (length_ != 0)
        take({planes_, 0, std::exchange(length_, 0)});
}

}  // namespace kfft::tool
