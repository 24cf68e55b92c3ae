#include "gst/tool/media/sound_tags.hpp"

#include "gst/tool/files/text.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace kfft::tool {
namespace {

/// These describe the source's own coding, and the loudness that it had.
constexpr const char* coding_tags = "encoder,major_brand,minor_version,compatible_brands,iTunSMPB,gapless_playback,"
                                    "WAVEFORMATEXTENSIBLE_CHANNEL_MASK,iTunNORM,R128_TRACK_GAIN,R128_ALBUM_GAIN";
constexpr const char* coding_prefixes[] = {"replaygain_", "_STATISTICS_", "NUMBER_OF_", "BPS-", "DURATION-"};
/// What containers say of every track.
constexpr const char* track_tags = "handler_name,vendor_id,creation_time,DURATION,BPS";
/// What FFmpeg writes into WAV's INFO chunk, and into the chunk of Broadcast WAV.
constexpr const char* info_tags = "artist,comment,copyright,date,genre,language,title,album,track,encoded_by,timecode,"
                                  "IARL,IAS1,IAS2,IAS3,IAS4,IAS5,IAS6,IAS7,IAS8,IAS9,ICMS,ICRP,IDIM,IDPI,IENG,IKEY,"
                                  "ILGT,IMED,IPLT,ISBJ,ISHP,ISRC,ISRF";
constexpr const char* broadcast_tags = "time_reference,originator_reference,creation_time,umid,coding_history";

bool is_stale(const AVDictionaryEntry& tag, bool is_of_track) {
    return av_match_name(tag.key, coding_tags) != 0 ||
           std::ranges::any_of(coding_prefixes,
                               [&](const char* start) { return av_stristart(tag.key, start, nullptr); }) ||
           (is_of_track && (av_match_name(tag.key, track_tags) != 0 || std::string_view(tag.value) == "und"));
}

void set_tag(AVFormatContext& output, const char* name, const char* value) {
    if (av_dict_set(&output.metadata, name, value, 0) < 0)
        throw std::bad_alloc();
}

/// FFmpeg reads some of that chunk's fields under other names than it writes them.
void keep_broadcast_chunk(AVFormatContext& output) {
    av_opt_set_int(output.priv_data, "write_bext", 1, 0);
    for (const auto& [read_as, written_as] : {std::pair{"comment", "description"},
                                              {"encoded_by", "originator"},
                                              {"date", "origination_date"},
                                              {"creation_time", "origination_time"}})
        if (const AVDictionaryEntry* tag = av_dict_get(output.metadata, read_as, nullptr, 0))
            set_tag(output, written_as, tag->value);
}

bool add_cover(const AVStream& cover, AVFormatContext& output) {
    const AVCodecParameters& stored = *cover.codecpar;
    if ((stored.codec_id != AV_CODEC_ID_PNG && stored.codec_id != AV_CODEC_ID_MJPEG) || stored.width <= 0)
        return false;
    AVStream* added = allocated(avformat_new_stream(&output, nullptr));
    added->disposition = AV_DISPOSITION_ATTACHED_PIC;
    if (avcodec_parameters_copy(added->codecpar, &stored) < 0 || av_dict_copy(&added->metadata, cover.metadata, 0) < 0)
        throw std::bad_alloc();
    added->codecpar->codec_tag = 0;
    return true;
}

}  // namespace

std::vector<const AVStream*> copy_tags(const job& work, const demuxer& source, AVFormatContext& output) {
    const AVFormatContext& input = source.context();
    const AVStream& sound = *source.first_stream(medium::audio);
    const bool is_wav = av_match_name("wav", output.oformat->name) != 0;
    const AVDictionaryEntry* first_sample = av_dict_get(input.metadata, "time_reference", nullptr, 0);
    std::vector<std::string> lost;
    for (const AVDictionary* tags : {sound.metadata, input.metadata})
        for (const AVDictionaryEntry* tag = nullptr; (tag = av_dict_get(tags, "", tag, AV_DICT_IGNORE_SUFFIX));) {
            const auto is_among = [&](const char* names) { return av_match_name(tag->key, names) != 0; };
            if (is_stale(*tag, tags == sound.metadata))
                continue;
            if (!is_wav || is_among(info_tags) || (first_sample != nullptr && is_among(broadcast_tags)))
                set_tag(output, tag->key, tag->value);
            else
                lost.emplace_back(tag->key);
        }
    if (first_sample != nullptr) {
        const auto skipped = std::uint64_t(std::llround(work.asked.range.start * sound.codecpar->sample_rate));
        set_tag(output, "time_reference",
                std::to_string(std::strtoull(first_sample->value, nullptr, 10) + skipped).c_str());
        if (is_wav)
            keep_broadcast_chunk(output);
    }

    std::vector<const AVStream*> covers;
    for (const AVStream* stream : std::span(input.streams, input.nb_streams)) {
        if ((stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0)
            continue;
        if (!is_wav && add_cover(*stream, output))
            covers.push_back(stream);
        else
            lost.emplace_back("a cover picture");
    }
    if (!lost.empty())
        work.warn("the output has no place for " + joined(lost, ", ") + (is_wav ? "; a .flac has" : ""));
    return covers;
}

}  // namespace kfft::tool
