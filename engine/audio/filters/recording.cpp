#include <kfft/recording.hpp>

#include "audio/samples/sample_converter.hpp"
#include "options/audio_parts.hpp"
#include "options/limits.hpp"

namespace kfft {

using namespace detail;

recording::recording(const audio_format& format, const audio_block& samples)
    : format_(input_part::of(option_set(), format, true).format), planes_(format.channels) {
    append(samples);
}

void recording::append(const audio_block& samples) {
    const std::size_t before = length();
    require_memory((double(before) + double(samples.length)) * channels() * sizeof(float),
                   "a recording of " + number_text(double(before) + double(samples.length)) + " samples");
    const sample_converter converter(format_);
    try {
        for (unsigned channel = 0; channel < channels(); ++channel) {
            planes_[channel].resize(before + samples.length);
            if (!converter.convert(samples, channel, planes_[channel].data() + before))
                throw data_error("the response or noise has samples that are NaN, infinite or far too large");
        }
    } catch (...) {
        for (std::vector<float>& plane : planes_)
            plane.resize(before);
        throw;
    }
}

}  // namespace kfft
