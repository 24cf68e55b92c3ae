#include "gst/filter/carried_tail.hpp"

#include "gst/common/handles.hpp"

#include <algorithm>

namespace kfft::gst {

carried_tail::carried_tail(std::vector<float> samples, GstAudioInfo from, GstAudioInfo to) {
    const std::unique_ptr<GstAudioConverter, released_by<gst_audio_converter_free>> converter(
        samples.empty() ? nullptr : gst_audio_converter_new(GST_AUDIO_CONVERTER_FLAG_NONE, &from, &to, nullptr));
    if (!converter)
        return;
    // Silence pushes out what the resampler holds back.
    const std::size_t length = samples.size() / from.channels + gst_audio_converter_get_max_latency(converter.get());
    samples.resize(length * from.channels);
    const std::size_t new_length = gst_audio_converter_get_out_frames(converter.get(), length);
    samples_.resize(new_length * to.channels);
    void* in[] = {samples.data()};
    void* out[] = {samples_.data()};
    gst_audio_converter_samples(converter.get(), GST_AUDIO_CONVERTER_FLAG_NONE, in, length, out, new_length);
}

void carried_tail::add_to(std::span<float> samples) {
    for (float& sample : samples.first(std::min(samples.size(), size())))
        sample += samples_[used_++];
}

}  // namespace kfft::gst
