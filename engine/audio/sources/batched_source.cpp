// Computes the frames that are ready together, however few the consumer asks for. A trip to a device takes as long for
// one frame as for hundreds. On the CPU, small frames share the loads of their bands' weights, and are cheap to copy.
#include "audio/sources/source.hpp"

#include "audio/stft/window_stream.hpp"
#include "fft/backends.hpp"
#include "fft/cpu/instruction_set.hpp"

#include <algorithm>
#include <utility>

namespace kfft::detail {
namespace {

/// Over all channels, the samples that may wait for a batch and the values that it may give.
constexpr std::size_t batch_samples = std::size_t{1} << 17;
constexpr std::size_t batch_values = std::size_t{1} << 19;
/// The CPU computes at least a few frames together, and only if they stay in the first cache.
constexpr std::size_t cpu_values = 4096;
constexpr std::size_t cpu_frames = 8;

class batched_source final : public audio_source {
public:
    batched_source(std::unique_ptr<audio_source> each, std::size_t cells, window_stream& stream)
        : each_(std::move(each)), stream_(stream), cells_(cells), room_(cpu_values) {}

    std::size_t next(spectrum_form form, std::size_t most, float* frames) override {
        const bool is_complex = form == spectrum_form::complex;
        const std::size_t size = is_complex ? 2 * cells_ : cells_;
        if (waiting_.empty()) {
            const std::size_t at_once = (is_on_device_ ? batch_values : cpu_values) / size;
            if (most >= at_once || (!is_on_device_ && (most >= cpu_frames || at_once < cpu_frames)))
                return each_->next(form, most, frames);
            // Whether decibels are wanted can change while frames wait.
            const auto kept_form = is_complex ? form : spectrum_form::power;
            waiting_ = {room_.data(), size * each_->next(kept_form, at_once, room_.data())};
        }
        const std::size_t count = std::min(most, waiting_.size() / size);
        if (form == spectrum_form::decibels)
            kernels_->decibels(waiting_.data(), count * size, frames);
        else
            std::copy_n(waiting_.begin(), count * size, frames);
        waiting_ = waiting_.subspan(count * size);
        return count;
    }

    void reset() override {
        each_->reset();
        waiting_ = waiting_.first(0);
    }

    [[nodiscard]] bool fuses_decibels() const override { return each_->fuses_decibels(); }

    std::string use_backend(const backend_part& backend) override {
        const bool is_device = row_of(backend.kind).is_device;
        if (is_device) {
            const std::ptrdiff_t first = waiting_.data() - room_.data();
            room_.resize(batch_values);
            waiting_ = {room_.data() + first, waiting_.size()};
            stream_.widen(batch_samples / stream_.channels());
        }
        std::string description = each_->use_backend(backend);
        is_on_device_ = is_device;
        kernels_ = &cpu::host_kernels(backend.kind);
        return description;
    }

private:
    std::unique_ptr<audio_source> each_;
    window_stream& stream_;
    std::size_t cells_;
    bool is_on_device_ = false;
    /// The source's own, since instruction sets differ in the last bit of a logarithm.
    const simd::float_kernels* kernels_ = nullptr;
    aligned_floats room_;
    std::span<const float> waiting_{room_.data(), 0};
};

}  // namespace

std::unique_ptr<audio_source> make_batched_source(std::unique_ptr<audio_source> each, std::size_t cells,
                                                  window_stream& stream) {
    return std::make_unique<batched_source>(std::move(each), cells, stream);
}

}  // namespace kfft::detail
