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

namespace kfft::detail {
namespace {

/// The pure part of the work: a frame depends on nothing but its own windows. One thread at a time.
class stft_worker {
public:
    stft_worker(const source_parts& parts, const band_map& bands, const window_setup& setup, const provider& backend)
        : bands_(bands), input_(setup.input), transform_(backend.make_window_transform(setup)),
          channels_(parts.input.transformed()), per_row_(parts.input.is_iq ? 2 : setup.summed),
          at_once_(std::max(bands.best_count(), transform_->best_count())), places_(at_once_ * per_row_),
          power_(bands.is_identity() ? 0 : at_once_ * bands.input_size()),
          parts_(parts.input.is_iq ? places_.size() * 2 * setup.bin_count() : 0) {}

    /// A row is one channel of a frame.
    void run(const window_batch& windows, spectrum_form form, float* out, read_ahead& ahead) {
        const std::size_t size = bands_.size() * (form == spectrum_form::complex ? 2 : 1);
        std::size_t listed = 0;
        for (std::size_t index = 0; index < windows.count; ++index)
            for (std::size_t channel = 0; channel < channels_; ++channel) {
                places_[listed++] = place_of(windows.at(index, channel), input_);
                if (listed != places_.size() && (index + 1 != windows.count || channel + 1 != channels_))
                    continue;
                const std::size_t rows = listed == places_.size() ? at_once_ : listed / per_row_;
                if (power_.empty()) {
                    // Writing every bin keeps the memory busy, so fetching ahead would only slow it.
                    write_bins({places_.data(), listed}, form, out, size, nullptr);
                } else {
                    write_bins({places_.data(), listed}, form, power_.data(), bands_.input_size(), &ahead);
                    bands_.apply(power_.data(), out, rows);
                }
                out += rows * size;
                listed = 0;
            }
    }

private:
    void write_bins(std::span<const window_place> places, spectrum_form form, float* out, std::size_t stride,
                    read_ahead* ahead) {
        if (parts_.empty())
            return transform_->run(places, form, out, stride, ahead);
        const std::size_t part_size = parts_.size() / places_.size();
        transform_->run(places, spectrum_form::complex, parts_.data(), part_size, ahead);
        for (std::size_t first = 0; first < places.size(); first += 2, out += stride) {
            const two_sides sides(input_.fft_size, &parts_[first * part_size]);
            if (form == spectrum_form::complex)
                sides.write_complex(out);
            else
                sides.write_power(out);
        }
    }

    const band_map& bands_;
    window_conditioning input_;
    std::unique_ptr<window_transform> transform_;
    std::size_t channels_;
    /// The windows that make up a row, and the rows that are transformed together.
    std::size_t per_row_;
    std::size_t at_once_;
    std::vector<window_place> places_;
    aligned_floats power_;
    /// The bins of I and of Q. Only for complex samples.
    aligned_floats parts_;
};

class stft_source final : public audio_source {
public:
    stft_source(const source_parts& parts, window_stream& stream, checkpoint& progress)
        : stft_source(parts, stream, progress, parts.window.weights(parts.framing.window_size)) {}

    std::size_t next(spectrum_form form, std::size_t most, float* frames) override {
        const window_batch& windows = stream_.take(std::min(most, largest_batch_));
        worker_->run(windows, form, frames, stream_.ahead());
        progress_.pass(windows.count * frame_work_);
        return windows.count;
    }

    [[nodiscard]] bool fuses_decibels() const override { return bands_.is_identity() && !parts_.input.is_iq; }

    std::string use_backend(const backend_part& backend) override {
        const auto opened = open_provider(backend.kind, backend.engine());
        window_setup setup{conditioning_of(parts_.input, parts_.framing), weights_, edge_gain_, summed()};
        // Power is the same wherever a window lies among the zeros, and aligned stores are quicker.
        if (!parts_.has_phases)
            setup.input.offset = 0;
        worker_ = std::make_unique<stft_worker>(parts_, bands_, setup, *opened);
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
        weights_ = window.scaled(gain.overall / std::sqrt(summed()));
        edge_gain_ = static_cast<float>(gain.edge);
    }

    [[nodiscard]] std::size_t summed() const { return parts_.input.is_iq ? 1 : parts_.input.averaged(); }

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
                         .longest_window = parts.framing.window_size,
                         .transforms = {parts.framing.fft_size}};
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
