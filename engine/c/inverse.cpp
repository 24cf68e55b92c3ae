#include <kfft/audio_inverse.hpp>

#include "c/row_queue.hpp"

#include <memory>
#include <vector>

using namespace kfft;
using namespace kfft::detail::c;

namespace {

struct inverse_handle final : handle_of<audio_inverse> {
    inverse_handle(const kfft_options* options, double rate, unsigned channel_count)
        : handle_of(options_of(options), rate, channel_count), channels(channel_count), piece(1024 * channels),
          samples(channels) {}

    void reset() override {
        worker.reset();
        samples.clear();
    }

    void collect() {
        while (const std::size_t count = worker.read(piece))
            samples.add(std::span(piece).first(count * channels));
    }

    std::size_t channels;
    std::vector<float> piece;
    row_queue samples;
};

}  // namespace

kfft_status kfft_inverse_new(const kfft_options* options, double rate, unsigned channels, kfft_inverse** inverse) {
    return create(inverse, [&] { return std::make_unique<inverse_handle>(options, rate, channels); });
}

kfft_status kfft_inverse_set_length(kfft_inverse* inverse, uint64_t length) {
    return status_of([&] { as<inverse_handle>(inverse).worker.set_length(length); });
}

size_t kfft_inverse_frame_size(const kfft_inverse* inverse) {
    return result_of([&] { return as<inverse_handle>(inverse).worker.frame_size(); });
}

kfft_status kfft_inverse_push(kfft_inverse* inverse, const float* values, size_t frames) {
    return status_of([&] {
        auto& self = as<inverse_handle>(inverse);
        const std::size_t size = self.worker.frame_size();
        const std::size_t at_once = self.worker.best_count();
        for (std::size_t frame = 0; frame < frames; frame += at_once) {
            self.collect();
            self.worker.add(
                std::span(required(values, "the values") + frame * size, std::min(at_once, frames - frame) * size));
        }
        self.collect();
    });
}

kfft_status kfft_inverse_finish(kfft_inverse* inverse) {
    return status_of([&] {
        auto& self = as<inverse_handle>(inverse);
        self.worker.finish();
        self.collect();
    });
}

size_t kfft_inverse_ready(const kfft_inverse* inverse) {
    return result_of([&] { return as<inverse_handle>(inverse).samples.size(); });
}

size_t kfft_inverse_read(kfft_inverse* inverse, float* samples, size_t most) {
    return result_of([&] { return as<inverse_handle>(inverse).samples.take(samples, most); });
}
