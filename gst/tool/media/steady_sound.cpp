#include "gst/tool/media/steady_sound.hpp"

#include "gst/tool/call/request.hpp"

#include <algorithm>

namespace kfft::tool {
namespace {

constexpr std::size_t longest_block = 16384;

}  // namespace

void require_convertible(const GstAudioInfo& info) {
    if (info.channels >= 64)
        throw file_error("it has " + std::to_string(info.channels) + " channels, and GStreamer converts 63 at most");
}

steady_sound::steady_sound(const GstAudioInfo& from, const GstAudioInfo& to, const sound_taker& take)
    : from_(from), to_(to), take_(take), silence_(longest_block * from.bpf) {
    gst_audio_format_info_fill_silence(from.finfo, silence_.data(), silence_.size());
    if (gst_audio_info_is_equal(&from, &to))
        return;
    require_convertible(from);
    require_convertible(to);
    GstStructure* settings = gst_structure_new_empty("settings");
    gst_audio_resampler_options_set_quality(GST_AUDIO_RESAMPLER_METHOD_KAISER, GST_AUDIO_RESAMPLER_QUALITY_MAX,
                                            from.rate, to.rate, settings);
    gst_structure_set(settings, GST_AUDIO_CONVERTER_OPT_RESAMPLER_METHOD, GST_TYPE_AUDIO_RESAMPLER_METHOD,
                      GST_AUDIO_RESAMPLER_METHOD_KAISER, nullptr);
    converter_.reset(gst_audio_converter_new(GST_AUDIO_CONVERTER_FLAG_NONE, &from_, &to_, settings));
    if (!converter_)
        throw file_error("its sound changes from " + std::to_string(to.channels) + " channels to " +
                         std::to_string(from.channels) + " that have no positions; --end takes the part before");
}

void steady_sound::push(audio_block block) {
    taken_ += block.length;
    while (block.length != 0) {
        const std::size_t length = std::min(block.length, longest_block);
        convert({block.planes, block.offset, length}, UINT64_MAX);
        block.offset += length;
        block.length -= length;
    }
}

void steady_sound::finish() {
    const std::uint64_t due = gst_util_uint64_scale_int_ceil(taken_, to_.rate, from_.rate);
    while (given_ < due)
        convert({.length = 256}, due - given_);
}

void steady_sound::convert(const audio_block& block, std::uint64_t most) {
    const std::size_t plane_count = from_.layout == GST_AUDIO_LAYOUT_INTERLEAVED ? 1 : from_.channels;
    std::vector<void*> planes(plane_count, silence_.data());
    for (std::size_t plane = 0; plane < block.planes.size(); ++plane)
        planes[plane] =
            static_cast<char*>(const_cast<void*>(block.planes[plane])) + block.offset * from_.bpf / plane_count;

    void* samples = planes.front();
    std::size_t length = block.length;
    if (converter_) {
        length = gst_audio_converter_get_out_frames(converter_.get(), block.length);
        converted_.resize((length + 1) * to_.bpf);
        samples = converted_.data();
        if (!gst_audio_converter_samples(converter_.get(), GST_AUDIO_CONVERTER_FLAG_NONE, planes.data(), block.length,
                                         &samples, length))
            throw file_error("its sound cannot be converted");
    }
    length = std::min<std::uint64_t>(length, most);
    given_ += length;
    if (length != 0)
        take_({{&samples, 1}, 0, length});
}

}  // namespace kfft::tool
