// The plain short-time Fourier transform, as bins or summed into bands.
#include "audio/sources/source.hpp"

#include "audio/steps/band_map.hpp"
#include "audio/stft/audio_gain.hpp"
#include "audio/stft/two_sides.hpp"
#include "audio/stft/window_stream.hpp"
#include "fft/provider.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace kfft::detail {
namespace {

/// The pure part of the work: a frame depends on nothing but its own windows. One thread at a time.
class stft_worker {
public:
    stft_worker(const source_parts& parts, window_stream& stream, const band_map& bands,
                std::unique_ptr<window_transform> transform)
        : stream_(stream), bands_(bands), conditioner_(parts.input, parts.framing), transform_(std::move(transform)),
          channels_(parts.input.kept()), averaged_(parts.input.averaged()), bins_(parts.bins().count()),
          power_(bands.is_identity() ? 0 : bands.best_count() * bands.input_size()),
          other_power_(averaged_ > 1 ? bins_ : 0) {
        if (parts.input.is_iq)
            sides_.emplace(parts.framing.fft_size);
    }

    void run(const window_batch& windows, source_form form, float* out) {
        if (form == source_form::decibels && conditioner_.changes_nothing())
            return transform_->many_to_decibels(windows, channels_, out);
        if (!power_.empty() && form == source_form::power)
            return write_bands(windows, out);
        const std::size_t size = bands_.size() * (form == source_form::complex ? 2 : 1);
        for (std::size_t index = 0; index < windows.count; ++index)
            for (std::size_t channel = 0; channel < channels_; ++channel, out += size) {
                if (form == source_form::power)
                    write_power(windows, index, channel, out);
                else if (form == source_form::decibels)
                    transform_->to_decibels(conditioner_.apply(windows.at(index, channel)), out);
                else if (sides_)
                    transform_both_parts(windows, index).write_complex(out);
                else
                    transform_->to_complex(conditioner_.apply(windows.at(index, channel)), out);
            }
    }

private:
    void write_bands(const window_batch& windows, float* out) {
        std::size_t rows = 0;
        for (std::size_t index = 0; index < windows.count; ++index)
            for (std::size_t channel = 0; channel < channels_; ++channel) {
                stream_.fetch_hop();
                write_power(windows, index, channel, &power_[rows++ * bands_.input_size()]);
                if (rows == bands_.best_count() || (index + 1 == windows.count && channel + 1 == channels_)) {
                    bands_.apply(power_.data(), out, rows);
                    out += std::exchange(rows, 0) * bands_.size();
                }
            }
    }

    [[nodiscard]] const two_sides& transform_both_parts(const window_batch& windows, std::size_t index) {
        for (const std::size_t part : {0, 1})
            transform_->to_complex(conditioner_.apply(windows.at(index, part)), sides_->bins_of(part));
        return *sides_;
    }

    void write_power(const window_batch& windows, std::size_t index, std::size_t channel, float* bins) {
        if (sides_)
            return transform_both_parts(windows, index).write_power(bins);
        transform_->to_power(conditioner_.apply(windows.at(index, channel)), bins);
        for (std::size_t other = 1; other < averaged_; ++other) {
            transform_->to_power(conditioner_.apply(windows.at(index, other)), other_power_.data());
            vectorised([bins, end = bins + bins_, other = other_power_.data()] {
                std::transform(bins, end, other, bins, std::plus{});
            });
        }
    }

    window_stream& stream_;
    const band_map& bands_;
    window_conditioner conditioner_;
    std::unique_ptr<window_transform> transform_;
    std::size_t channels_;
    /// How many channels' power makes up each of those.
    std::size_t averaged_;
    std::size_t bins_;
    aligned_floats power_;
    aligned_floats other_power_;
    /// Only for complex samples.
    std::optional<two_sides> sides_;
};

class stft_source final : public audio_source {
public:
    stft_source(const source_parts& parts, window_stream& stream, checkpoint& progress)
        : stft_source(parts, stream, progress, parts.window.weights(parts.framing.window_size)) {}

    std::size_t next(source_form form, std::size_t most, float* frames) override {
        const window_batch& windows = stream_.take(std::min(most, largest_batch_));
        worker_->run(windows, form, frames);
        progress_.pass(windows.count * frame_work_);
        return windows.count;
    }

    [[nodiscard]] bool fuses_decibels() const override { return bands_.is_identity() && parts_.input.averaged() == 1; }

    std::string use_backend(const backend_part& backend) override {
        const auto opened = open_provider(backend.kind, backend.engine());
        worker_ = std::make_unique<stft_worker>(parts_, stream_, bands_,
                                                opened->make_window_transform({weights_, edge_gain_}));
        return opened->description();
    }

private:
    stft_source(const source_parts& parts, window_stream& stream, checkpoint& progress, const window_function& window)
        : parts_(parts), progress_(progress), stream_(stream),
          bands_(parts, window.noise_bandwidth(parts.framing.fft_size)),
          frame_work_(parts.framing.fft_size * parts.input.transformed()),
          largest_batch_(std::max<std::size_t>(1, checkpoint::work_between_checks / frame_work_)) {
        const audio_gain gain(window, parts.normalization, parts.input);
        // The mean over channels becomes a sum when its divisor is in the weights.
        weights_ = window.scaled(gain.overall / std::sqrt(parts.input.is_iq ? 1 : parts.input.averaged()));
        weights_.insert(weights_.begin(), stream_.layout().offset, 0.0F);
        weights_.resize(parts.framing.fft_size);
        edge_gain_ = static_cast<float>(gain.edge);
    }

    source_parts parts_;
    checkpoint& progress_;
    window_stream& stream_;
    band_map bands_;
    std::size_t frame_work_;
    std::size_t largest_batch_;
    std::vector<float> weights_;
    float edge_gain_ = 1;
    std::unique_ptr<stft_worker> worker_;
};

}  // namespace

source_layout stft_layout(const source_parts& parts) {
    const framing windows(parts.framing);
    const auto size = static_cast<double>(parts.framing.fft_size);
    const auto held = static_cast<double>(parts.input.transformed() * framer::capacity_for(windows));
    source_layout layout{.channels = parts.input.kept(),
                         .frequencies = centres_of(parts),
                         .extent = parts.bands.extent(),
                         .is_stepped = parts.bands.count != 0,
                         .timing = windows,
                         .windows = parts.framing,
                         .has_headroom = parts.normalization == normalization::amplitude,
                         .memory = held * sizeof(float) + size * transform_bytes,
                         .longest_window = parts.framing.window_size};
    if (!layout.is_stepped) {
        const bin_grid bins = parts.bins();
        const double first = std::round(bins.bin_at(layout.frequencies.front()));
        const double end = first + static_cast<double>(layout.frequencies.size());
        layout.extent = {{}, bins.hz_at(first - 0.5), bins.hz_at(end - 0.5)};
    }
    return layout;
}

std::unique_ptr<audio_source> make_stft_source(const source_parts& parts, window_stream& stream, checkpoint& progress) {
    return std::make_unique<stft_source>(parts, stream, progress);
}

}  // namespace kfft::detail
