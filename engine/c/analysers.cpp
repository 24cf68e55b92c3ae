#include <kfft/audio_batch_analyser.hpp>
#include <kfft/audio_clip_analyser.hpp>
#include <kfft/audio_packer.hpp>

#include "c/formats.hpp"
#include "c/row_queue.hpp"

#include <memory>
#include <vector>

using namespace kfft;
using namespace kfft::detail::c;

namespace {

using clip_handle = media_handle<audio_clip_analyser, kfft_audio_format>;
using batch_handle = media_handle<audio_batch_analyser, kfft_audio_format>;

struct analyser_handle final : media_handle<audio_packer, kfft_audio_format> {
    using media_handle::media_handle;

    void reset() override {
        worker.reset();
        frames.clear();
    }

    void collect() {
        while (worker.next({packet.get(), worker.packet_size()}))
            frames.add({packet.get(), worker.value_count()});
    }

    /// Not cleared, since some presets have packets for a whole clip and use little of them.
    std::unique_ptr<float[]> packet = std::make_unique_for_overwrite<float[]>(worker.packet_size());
    row_queue frames{worker.layout().frame_size()};
};

const kfft_layout* lend(const audio_layout& layout) {
    return reinterpret_cast<const kfft_layout*>(&layout);
}

const audio_layout& layout_of(const kfft_layout* layout) {
    return *reinterpret_cast<const audio_layout*>(required(layout, "the layout"));
}

}  // namespace

double kfft_layout_rate(const kfft_layout* layout) {
    return result_of([&] { return layout_of(layout).rate(); });
}

size_t kfft_layout_channels(const kfft_layout* layout) {
    return result_of([&] { return layout_of(layout).channels(); });
}

size_t kfft_layout_bins(const kfft_layout* layout) {
    return result_of([&] { return layout_of(layout).frequencies().size(); });
}

const double* kfft_layout_frequencies(const kfft_layout* layout) {
    return result_of([&] { return layout_of(layout).frequencies().data(); });
}

size_t kfft_layout_frame_size(const kfft_layout* layout) {
    return result_of([&] { return layout_of(layout).frame_size(); });
}

uint64_t kfft_layout_frame_count(const kfft_layout* layout, uint64_t length) {
    return result_of([&] { return layout_of(layout).frame_count(length); });
}

uint64_t kfft_layout_centre(const kfft_layout* layout, uint64_t frame) {
    return result_of([&] { return layout_of(layout).centre_of(frame); });
}

size_t kfft_layout_memory(const kfft_layout* layout) {
    return result_of([&] { return layout_of(layout).memory(); });
}

kfft_status kfft_clip_analyser_new(const kfft_options* options, kfft_audio_format format,
                                   kfft_clip_analyser** analyser) {
    return create(analyser, [&] { return std::make_unique<clip_handle>(options, format); });
}

const kfft_layout* kfft_clip_analyser_layout(const kfft_clip_analyser* analyser) {
    return result_of([&] { return lend(as<clip_handle>(analyser).worker.layout()); });
}

kfft_status kfft_clip_analyser_run(kfft_clip_analyser* analyser, const void* samples, size_t length, float* values,
                                   size_t room) {
    return status_of([&] {
        auto& self = as<clip_handle>(analyser);
        self.throw_if_stopped();
        if (self.worker.layout().frame_count(length) != 0)
            self.worker.analyse(block_of(self.format, samples, length), {required(values, "the values"), room});
        self.throw_if_stopped();
    });
}

kfft_status kfft_batch_analyser_new(const kfft_options* options, kfft_audio_format format,
                                    kfft_batch_analyser** analyser) {
    return create(analyser, [&] { return std::make_unique<batch_handle>(options, format); });
}

const kfft_layout* kfft_batch_analyser_layout(const kfft_batch_analyser* analyser) {
    return result_of([&] { return lend(as<batch_handle>(analyser).worker.layout()); });
}

size_t kfft_batch_analyser_frames(const kfft_batch_analyser* analyser, uint64_t longest) {
    return result_of([&] { return as<batch_handle>(analyser).worker.padded_frames(longest); });
}

int kfft_batch_analyser_has_bands_first(const kfft_batch_analyser* analyser) {
    return result_of([&] { return as<batch_handle>(analyser).worker.has_bands_first() ? 1 : 0; });
}

kfft_status kfft_batch_analyser_run(kfft_batch_analyser* analyser, const void* const* clips, const size_t* lengths,
                                    size_t count, size_t frames, float* values, size_t room) {
    return status_of([&] {
        auto& self = as<batch_handle>(analyser);
        self.throw_if_stopped();
        const std::size_t planes = self.format.is_planar != 0 ? self.format.channels : 1;
        std::vector<audio_block> blocks(count);
        for (std::size_t clip = 0; clip < count; ++clip)
            blocks[clip] = {
                {required(clips, "the clips") + clip * planes, planes}, 0, required(lengths, "the lengths")[clip]};
        self.worker.analyse(blocks, frames, {room != 0 ? required(values, "the values") : nullptr, room});
        self.throw_if_stopped();
    });
}

kfft_status kfft_analyser_new(const kfft_options* options, kfft_audio_format format, kfft_analyser** analyser) {
    return create(analyser, [&] { return std::make_unique<analyser_handle>(options, format); });
}

const kfft_layout* kfft_analyser_layout(const kfft_analyser* analyser) {
    return result_of([&] { return lend(as<analyser_handle>(analyser).worker.layout()); });
}

kfft_status kfft_analyser_push(kfft_analyser* analyser, const void* samples, size_t length) {
    return status_of([&] {
        auto& self = as<analyser_handle>(analyser);
        self.push(samples, length, [&] { self.collect(); });
    });
}

kfft_status kfft_analyser_finish(kfft_analyser* analyser) {
    return status_of([&] {
        auto& self = as<analyser_handle>(analyser);
        self.finish([&] { self.collect(); });
    });
}

size_t kfft_analyser_ready(const kfft_analyser* analyser) {
    return result_of([&] { return as<analyser_handle>(analyser).frames.size(); });
}

size_t kfft_analyser_read(kfft_analyser* analyser, float* values, size_t most) {
    return result_of([&] { return as<analyser_handle>(analyser).frames.take(values, most); });
}
