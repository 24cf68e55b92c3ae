#include <kfft/audio_filter.hpp>

#include "c/formats.hpp"

#include <memory>

using namespace kfft;
using namespace kfft::detail::c;

namespace {

struct filter_handle final : handle {
    template <class Filter>
    filter_handle(Filter made, const kfft_audio_format& stored)
        : worker(std::make_unique<Filter>(std::move(made))), format(stored) {
        warnings = worker->warnings();
    }

    void reset() override { worker->reset(); }

    template <class Filter>
    Filter& as_a(const char* name) const {
        auto* found = dynamic_cast<Filter*>(worker.get());
        if (found == nullptr)
            throw settings_error(std::string("this function takes a ") + name);
        return *found;
    }

    std::unique_ptr<audio_filter> worker;
    kfft_audio_format format;
};

recording recording_of(const kfft_audio_format& format, const void* samples, size_t length) {
    return recording(format_of(format), block_of(format, samples, length));
}

std::span<float> room_of(float* samples, size_t room) {
    return {room != 0 ? required(samples, "the place for the samples") : samples, room};
}

}  // namespace

kfft_status kfft_convolver_new(const kfft_options* options, kfft_audio_format format, kfft_filter** filter) {
    return create(filter, [&] {
        return std::make_unique<filter_handle>(audio_convolver(options_of(options), format_of(format)), format);
    });
}

kfft_status kfft_convolver_new_for_clips(const kfft_options* options, kfft_audio_format format,
                                         kfft_audio_format response_format, const void* response, size_t length,
                                         kfft_filter** filter) {
    return create(filter, [&] {
        return std::make_unique<filter_handle>(
            audio_convolver::for_clips(options_of(options), format_of(format),
                                       recording_of(response_format, response, length)),
            format);
    });
}

kfft_status kfft_convolver_set_response(kfft_filter* filter, kfft_audio_format format, const void* response,
                                        size_t length) {
    return status_of([&] {
        as<filter_handle>(filter)
            .as_a<audio_convolver>("convolver")
            .set_response(recording_of(format, response, length));
    });
}

kfft_status kfft_denoiser_new(const kfft_options* options, kfft_audio_format format, kfft_filter** filter) {
    return create(filter, [&] {
        return std::make_unique<filter_handle>(audio_denoiser(options_of(options), format_of(format)), format);
    });
}

kfft_status kfft_denoiser_set_noise(kfft_filter* filter, kfft_audio_format format, const void* noise, size_t length) {
    return status_of([&] {
        as<filter_handle>(filter).as_a<audio_denoiser>("denoiser").set_noise(recording_of(format, noise, length));
    });
}

kfft_status kfft_filter_adapt(kfft_filter* filter, const kfft_options* options) {
    return status_of([&] { as<filter_handle>(filter).worker->adapt(options_of(options)); });
}

size_t kfft_filter_latency(const kfft_filter* filter) {
    return result_of([&] { return as<filter_handle>(filter).worker->latency(); });
}

size_t kfft_filter_tail(const kfft_filter* filter) {
    return result_of([&] { return as<filter_handle>(filter).worker->tail(); });
}

kfft_status kfft_filter_process(kfft_filter* filter, const void* samples, size_t length, float* filtered) {
    return status_of([&] {
        auto& self = as<filter_handle>(filter);
        self.worker->process(samples != nullptr ? block_of(self.format, samples, length) : audio_block{{}, 0, length},
                             room_of(filtered, length * self.format.channels));
    });
}

kfft_status kfft_filter_run(kfft_filter* filter, const void* samples, size_t length, float* filtered, size_t room) {
    return status_of([&] {
        auto& self = as<filter_handle>(filter);
        self.throw_if_stopped();
        self.worker->filter_clip(block_of(self.format, samples, length), room_of(filtered, room),
                                 [&] { return self.should_stop(); });
        self.throw_if_stopped();
    });
}
