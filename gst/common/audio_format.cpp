#include "gst/common/audio_format.hpp"

#include <kfft/error.hpp>
#include <kfft/limits.hpp>

#include <array>

namespace kfft::gst {
namespace {

/// In the order of GstAudioChannelPosition.
constexpr std::array position_names{"L",    "R",   "C",   "LFE", "Lb",  "Rb",  "Lc",   "Rc",   "Cb",    "LFE2",
                                    "Ls",   "Rs",  "TpL", "TpR", "TpC", "Top", "TpLb", "TpRb", "TpLs",  "TpRs",
                                    "TpCb", "BtC", "BtL", "BtR", "Lw",  "Rw",  "Lsr",  "Rsr",  "TpLsr", "TpRsr"};

bool agrees(const GstAudioInfo& a, const GstAudioInfo& b) {
    return a.finfo->format == b.finfo->format && a.layout == b.layout && a.rate == b.rate && a.channels == b.channels;
}

/// The two masks agree up to the side speakers, but for GStreamer's second LFE. A downmix leaves out those that follow.
std::uint32_t wav_mask_of(const GstAudioInfo& info) {
    std::uint32_t mask = 0;
    for (const GstAudioChannelPosition position : std::span(info.position, info.channels)) {
        if (position < 0 || position == GST_AUDIO_CHANNEL_POSITION_LFE2)
            return 0;
        if (position <= GST_AUDIO_CHANNEL_POSITION_SIDE_RIGHT)
            mask |= 1U << (position < GST_AUDIO_CHANNEL_POSITION_LFE2 ? position : position - 1);
    }
    return mask;
}

}  // namespace

caps_ptr readable_audio_caps() {
    return caps_ptr(gst_caps_from_string(
        GST_AUDIO_CAPS_MAKE(GST_AUDIO_FORMATS_ALL) ", layout = (string) { interleaved, non-interleaved }"));
}

GstAudioInfo audio_info_of(const GstCaps* caps) {
    int channels = 0;
    gst_structure_get_int(gst_caps_get_structure(caps, 0), "channels", &channels);
    if (channels > int{limits::channels})
        throw data_error("the audio has " + std::to_string(channels) + " channels, and the limit is " +
                         std::to_string(limits::channels));
    // Only labels depend on positions, so channels without a mask are taken as unpositioned.
    const caps_ptr masked(gst_caps_copy(caps));
    if (channels > 2 && !gst_structure_has_field(gst_caps_get_structure(caps, 0), "channel-mask"))
        gst_caps_set_simple(masked.get(), "channel-mask", GST_TYPE_BITMASK, guint64{0}, nullptr);
    GstAudioInfo info;
    if (!gst_audio_info_from_caps(&info, masked.get()))
        throw data_error(std::string("these audio caps are incomplete: ") + text_ptr(gst_caps_to_string(caps)).get());
    return info;
}

audio_format format_of(const GstAudioInfo& info) {
    const GstAudioFormatInfo* stored = info.finfo;
    const auto encoding = GST_AUDIO_FORMAT_INFO_IS_FLOAT(stored)    ? sample_encoding::floating_point
                          : GST_AUDIO_FORMAT_INFO_IS_SIGNED(stored) ? sample_encoding::signed_integer
                                                                    : sample_encoding::unsigned_integer;
    return {unsigned(info.rate),
            unsigned(info.channels),
            {encoding, unsigned(stored->width / 8), unsigned(stored->depth), stored->endianness == G_BIG_ENDIAN},
            wav_mask_of(info)};
}

std::vector<std::string> channel_names_of(std::span<const GstAudioChannelPosition> positions) {
    std::vector<std::string> names;
    for (const GstAudioChannelPosition position : positions) {
        if (position < 0 || std::size_t(position) >= position_names.size())
            return {};
        names.emplace_back(position_names[position]);
    }
    return names;
}

guint64 known_channel_mask() {
    static const int last = static_cast<GEnumClass*>(g_type_class_ref(GST_TYPE_AUDIO_CHANNEL_POSITION))->maximum;
    return (guint64{2} << last) - 1;
}

mapped_audio::mapped_audio(GstBuffer* buffer, const GstAudioInfo& info) {
    const GstAudioMeta* meta = gst_buffer_get_audio_meta(buffer);
    block_.length = meta != nullptr ? meta->samples : gst_buffer_get_size(buffer) / info.bpf;
    if (GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP)) {
        if (block_.length == 0 && GST_BUFFER_DURATION_IS_VALID(buffer))
            block_.length = gst_util_uint64_scale_int_round(GST_BUFFER_DURATION(buffer), info.rate, GST_SECOND);
        return;
    }
    if (block_.length == 0)
        return;
    if (meta == nullptr && info.layout == GST_AUDIO_LAYOUT_NON_INTERLEAVED) {
        // Planes that nothing describes lie one after the other.
        described_.reset(gst_buffer_copy(buffer));
        buffer = described_.get();
        gst_buffer_add_audio_meta(buffer, &info, block_.length, nullptr);
    }
    if ((meta != nullptr && !agrees(meta->info, info)) || !gst_audio_buffer_map(&mapping_, &info, buffer, GST_MAP_READ))
        throw data_error("an audio buffer cannot be read, or does not have the format of its caps");
    block_.planes = {mapping_.planes, std::size_t(mapping_.n_planes)};
}

mapped_audio::~mapped_audio() {
    if (!block_.planes.empty())
        gst_audio_buffer_unmap(&mapping_);
}

buffer_ptr sample_joiner::join(GstBuffer* buffer, const GstAudioInfo& info) {
    if (GST_BUFFER_IS_DISCONT(buffer))
        split_sample_.reset();
    if ((!split_sample_ && gst_buffer_get_size(buffer) % info.bpf == 0) ||
        info.layout != GST_AUDIO_LAYOUT_INTERLEAVED || gst_buffer_get_audio_meta(buffer) != nullptr)
        return nullptr;
    buffer_ptr joined(gst_buffer_ref(buffer));
    if (split_sample_)
        joined.reset(gst_buffer_append(split_sample_.release(), joined.release()));
    const gsize size = gst_buffer_get_size(joined.get());
    if (const gsize rest = size % info.bpf; rest != 0)
        split_sample_.reset(gst_buffer_copy_region(
            joined.get(), GstBufferCopyFlags(GST_BUFFER_COPY_MEMORY | GST_BUFFER_COPY_DEEP), size - rest, rest));
    return joined;
}

}  // namespace kfft::gst
