#include "gst/tool/media/stream_facts.hpp"

#include "gst/tool/media/libav.hpp"

#include <glib.h>

#include <algorithm>
#include <string_view>

namespace kfft::tool {
namespace {

/// By the start of FFmpeg's name. The first row that fits counts, and any other name is written in capitals.
constexpr std::pair<std::string_view, const char*> spellings[] = {
    {"pcm_alaw", "A-Law"},
    {"pcm_mulaw", "Mu-Law"},
    {"pcm_", "PCM"},
    {"dsd_", "DSD"},
    {"adpcm_ima_wav", "DVI ADPCM"},
    {"adpcm_ms", "Microsoft ADPCM"},
    {"adpcm_", "ADPCM"},
    {"aac", "AAC"},
    {"ac3", "AC-3"},
    {"eac3", "E-AC-3"},
    {"amr_nb", "AMR"},
    {"amr_wb", "AMR-WB"},
    {"gsm_ms", "MS GSM"},
    {"musepack", "Musepack"},
    {"opus", "Opus"},
    {"speex", "Speex"},
    {"truehd", "TrueHD"},
    {"vorbis", "Vorbis"},
    {"wavpack", "Wavpack"},
    {"wmalossless", "WMA Lossless"},
    {"wma", "WMA"},
    {"flv1", "Sorenson Spark Video"},
    {"h263", "H.263"},
    {"h264", "H.264"},
    {"hevc", "H.265"},
    {"jpeg2000", "JPEG 2000"},
    {"mjpeg", "JPEG"},
    {"mpeg1video", "MPEG-1 Video"},
    {"mpeg2video", "MPEG-2 Video"},
    {"mpeg4", "MPEG-4 Video"},
    {"prores", "Apple ProRes"},
    {"rawvideo", "uncompressed"},
    {"theora", "Theora"},
    {"webp", "WebP"},
};

std::optional<unsigned> depth_of_sound(const AVCodecContext& codec, const AVFrame& first) {
    if (codec.codec_id == AV_CODEC_ID_DST || codec_name(codec.codec_id) == "DSD")
        return 1;
    // DTS has both kinds under one name.
    const char* profile = avcodec_profile_name(codec.codec_id, codec.profile);
    const bool is_lossless = codec.codec_id == AV_CODEC_ID_DTS
                                 ? profile != nullptr && std::string_view(profile).starts_with("DTS-HD MA")
                                 : (avcodec_descriptor_get(codec.codec_id)->props & AV_CODEC_PROP_LOSSLESS) != 0;
    if (!is_lossless)
        return std::nullopt;
    if (codec.bits_per_raw_sample > 0)
        return codec.bits_per_raw_sample;
    const int stored = av_get_exact_bits_per_sample(codec.codec_id);
    const int word = 8 * av_get_bytes_per_sample(AVSampleFormat(first.format));
    return stored > 0 ? stored : codec.bits_per_coded_sample > 0 ? std::min(codec.bits_per_coded_sample, word) : word;
}

}  // namespace

std::string codec_name(int id) {
    std::string name = avcodec_get_name(AVCodecID(id));
    for (const auto& [start, spelling] : spellings)
        if (name.starts_with(start))
            return spelling;
    std::transform(name.begin(), name.end(), name.begin(), g_ascii_toupper);
    return name;
}

stream_facts facts_of(const AVCodecContext& codec, const AVFrame& first) {
    stream_facts facts{codec_name(codec.codec_id)};
    if (codec.codec_type == AVMEDIA_TYPE_AUDIO) {
        facts.depth = depth_of_sound(codec, first);
        return facts;
    }
    // Some decoders widen their pixels, such as 12 bits to 16.
    const int depth = av_pix_fmt_desc_get(AVPixelFormat(first.format))->comp[0].depth;
    facts.depth = codec.bits_per_raw_sample > 8 ? std::min(codec.bits_per_raw_sample, depth) : depth;
    return facts;
}

}  // namespace kfft::tool
