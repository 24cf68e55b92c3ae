#include <kfft/audio_clip_resampler.hpp>

#include "c/formats.hpp"

#include <memory>

using namespace kfft;
using namespace kfft::detail::c;

using resampler_handle = media_handle<audio_clip_resampler, kfft_audio_format>;

kfft_status kfft_resampler_new(const kfft_options* options, kfft_audio_format format, double new_rate,
                               kfft_resampler** resampler) {
    return create(resampler, [&] { return std::make_unique<resampler_handle>(options, format, new_rate); });
}

uint64_t kfft_resampler_length(const kfft_resampler* resampler, uint64_t length) {
    return result_of([&] { return as<resampler_handle>(resampler).worker.new_length(length); });
}

kfft_status kfft_resampler_run(kfft_resampler* resampler, const void* samples, size_t length, float* resampled,
                               size_t room) {
    return status_of([&] {
        auto& self = as<resampler_handle>(resampler);
        self.throw_if_stopped();
        if (length != 0)
            self.worker.resample(block_of(self.format, samples, length),
                                 {required(resampled, "the place for the samples"), room});
        self.throw_if_stopped();
    });
}
