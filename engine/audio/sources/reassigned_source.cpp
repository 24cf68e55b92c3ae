// Reassignment: next to the transform X with the window h go T, with h weighted by time, and D, with h's derivative.
// A bin's power came from Re(T / X) samples after the window's centre and Im(D / X) radians a sample below the bin.
#include "audio/sources/source.hpp"

#include "audio/stft/audio_gain.hpp"
#include "audio/stft/window_stream.hpp"
#include "fft/provider.hpp"
#include "fft/vector_math.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace kfft::detail {
namespace {

/// Finer than the panel of a 4K picture, and the same for every size.
constexpr std::size_t fine_cells = 2048;
constexpr std::size_t slots_per_window = 16;
constexpr std::size_t slots_per_hop = 4;

std::size_t cells_of(const source_parts& parts) {
    return parts.bands.count != 0 ? parts.bands.count : fine_cells;
}

double centre_of_cell(const source_parts& parts, std::size_t cell) {
    return parts.reassigned_into->hz_at((static_cast<double>(cell) + 0.5) / static_cast<double>(cells_of(parts)));
}

std::size_t slot_length(const framing_part& windows) {
    return std::max({std::size_t{1}, windows.window_size / slots_per_window, windows.hop_size / slots_per_hop});
}

/// How many slots can still receive power.
std::size_t open_slots(const framing_part& windows) {
    return (windows.window_size + windows.hop_size) / slot_length(windows) + 4;
}

/// Calls visit(cell, share) for each cell of width 1, from `first` up to `end`, that [low, high] overlaps.
template <class Visit>
void spread(double low, double high, std::int64_t first, std::int64_t end, Visit visit) {
    high = std::max(high, low + 1e-3);
    const double per_width = 1 / (high - low);
    const auto start = static_cast<std::int64_t>(std::clamp(low, static_cast<double>(first), static_cast<double>(end)));
    for (std::int64_t cell = start; cell < end && static_cast<double>(cell) < high; ++cell) {
        const auto edge = static_cast<double>(cell);
        visit(cell, (std::min(high, edge + 1) - std::max(low, edge)) * per_width);
    }
}

class reassigned_source final : public audio_source {
public:
    reassigned_source(const source_parts& parts, window_stream& stream, checkpoint& progress)
        : parts_(parts), progress_(progress), stream_(stream), conditioner_(parts.input, parts.framing),
          channels_(parts.input.kept()), cells_(cells_of(parts)), step_(slot_length(parts.framing)),
          bend_(parts.reassigned_into->scale), bend_start_(bend_.position_of(parts.reassigned_into->low)),
          cells_per_bend_(static_cast<double>(cells_) / (bend_.position_of(parts.reassigned_into->high) - bend_start_)),
          bin_width_(parts.rate() / static_cast<double>(parts.framing.fft_size)),
          bins_per_radian_(static_cast<double>(parts.framing.fft_size) / (2 * std::numbers::pi)),
          slots_(static_cast<std::int64_t>(open_slots(parts.framing))), origins_(parts.framing.fft_size / 2 + 1),
          ring_(slots_ * channels_ * cells_), cell_gains_(cells_) {
        for (std::size_t cell = 0; cell < cells_; ++cell)
            cell_gains_[cell] = static_cast<float>(parts.weighting.power_gain(centre_of_cell(parts, cell)));
    }

    std::size_t next(source_form, std::size_t, float* frames) override {
        const auto length = static_cast<double>(stream_.length());
        if (length == 0 || static_cast<double>(next_slot_) * static_cast<double>(step_) > length)
            return 0;
        while (!is_closed(next_slot_)) {
            if (progress_.stopped())
                return 0;
            if (const window_batch windows = stream_.take(1); windows.count != 0)
                deposit_frame(windows);
            else if (stream_.is_finished())
                break;
            else
                return 0;
        }
        const std::span<float> closed(slot_values(next_slot_++), channels_ * cells_);
        for (std::size_t first = 0; first < closed.size(); first += cells_)
            for (std::size_t cell = 0; cell < cells_; ++cell)
                frames[first + cell] = std::min(closed[first + cell] * cell_gains_[cell], highest_power);
        std::fill(closed.begin(), closed.end(), 0.0F);
        return 1;
    }

    void reset() override {
        std::fill(ring_.begin(), ring_.end(), 0.0F);
        frames_ = 0;
        next_slot_ = 0;
    }

    std::string use_backend(const backend_part& backend) override {
        const auto opened = open_provider(backend.kind, backend.engine());
        make_transforms(*opened);
        return opened->description();
    }

private:
    struct weighting {
        std::unique_ptr<window_transform> transform;
        std::vector<std::complex<float>> bins;
    };

    struct origin {
        double power;
        /// Samples after the window's centre.
        double delay;
        /// In bins.
        double frequency;
    };

    void make_transforms(const provider& backend) {
        const std::size_t size = parts_.framing.window_size;
        const window_function window = parts_.window.weights(size);
        const audio_gain gain(window, parts_.normalization, parts_.input);
        const std::size_t centre = size / 2;
        const auto weight = [&](std::size_t i) { return i < size ? window.weights[i] : 0.0; };
        const auto make = [&](auto weight_at) {
            std::vector<float> weights(parts_.framing.fft_size);
            for (std::size_t i = 0; i < size; ++i)
                weights[stream_.layout().offset + i] = static_cast<float>(weight_at(i) * gain.overall);
            return weighting{backend.make_window_transform({weights, static_cast<float>(gain.edge)}),
                             std::vector<std::complex<float>>(origins_.size())};
        };
        weighting plain = make(weight);
        weighting timed =
            make([&](std::size_t i) { return weight(i) * (static_cast<double>(i) - static_cast<double>(centre)); });
        sloped_ = make([&](std::size_t i) { return (weight(i + 1) - (i > 0 ? weight(i - 1) : 0)) / 2; });
        plain_ = std::move(plain);
        timed_ = std::move(timed);

        // A tone's power is gathered from all the bins that it spread over, and must keep its level.
        const double channels = static_cast<double>(stream_.channels()) / static_cast<double>(channels_);
        gain_ = static_cast<double>(parts_.framing.hop_size) / static_cast<double>(step_) /
                (window.noise_bandwidth(parts_.framing.fft_size) * channels);
    }

    /// Where a sample lies, in slots. Slot k is centred on sample k × step.
    [[nodiscard]] double slot_at(double sample) const { return sample / static_cast<double>(step_) + 0.5; }
    [[nodiscard]] double next_centre() const {
        return static_cast<double>(stream_.layout().first_centre + frames_ * stream_.layout().hop_size);
    }
    [[nodiscard]] bool is_closed(std::int64_t slot) const {
        const auto reach = static_cast<double>(stream_.layout().window_size + stream_.layout().hop_size) / 2;
        return static_cast<double>(slot + 1) <= slot_at(next_centre() - reach);
    }
    [[nodiscard]] float* slot_values(std::int64_t slot) { return ring_.data() + (slot % slots_) * channels_ * cells_; }
    [[nodiscard]] double cell_at(double bin) const {
        return (bend_.position_of(std::max(bin * bin_width_, 1e-9)) - bend_start_) * cells_per_bend_;
    }

    void deposit_frame(const window_batch& windows) {
        for (std::size_t channel = 0; channel < stream_.channels(); ++channel) {
            find_origins(conditioner_.apply(windows.at(0, channel)));
            deposit(channel % channels_);
            // A bin costs as much here as about sixteen samples of a plain transform.
            progress_.pass(16 * origins_.size());
        }
        ++frames_;
    }

    void find_origins(const float* samples) {
        for (weighting* each : {&plain_, &timed_, &sloped_})
            each->transform->to_complex(samples, reinterpret_cast<float*>(each->bins.data()));
        for (std::size_t bin = 0; bin < origins_.size(); ++bin) {
            const std::complex<double> x = plain_.bins[bin];
            const std::complex<double> t = timed_.bins[bin];
            const std::complex<double> d = sloped_.bins[bin];
            const double power = x.real() * x.real() + x.imag() * x.imag();
            const double inverse = 1 / std::max<double>(power, power_floor);
            origins_[bin] = {power, (t.real() * x.real() + t.imag() * x.imag()) * inverse,
                             static_cast<double>(bin) -
                                 (d.imag() * x.real() - d.real() * x.imag()) * inverse * bins_per_radian_};
        }
    }

    /// A bin stands for a tile one hop long and one bin high. A tone squeezes its tiles in frequency and a click in
    /// time, and the two shares that remain add up to 1. Depositing the squeezed tile, not a point, leaves lines whole.
    void deposit(std::size_t channel) {
        const auto hop = static_cast<double>(stream_.layout().hop_size);
        const double half_window = static_cast<double>(stream_.layout().window_size) / 2;
        const auto cells = static_cast<std::int64_t>(cells_);
        const double centre = next_centre();
        for (std::size_t bin = 0; bin < origins_.size(); ++bin) {
            const origin& from = origins_[bin];
            if (!(from.power > power_floor && std::abs(from.delay) <= half_window))
                continue;
            const std::size_t below = bin > 0 ? bin - 1 : bin;
            const std::size_t above = std::min(bin + 1, origins_.size() - 1);
            const double rise = origins_[above].frequency - origins_[below].frequency;
            const double height = std::min(1.0, std::abs(rise) / static_cast<double>(above - below));
            const double time = centre + from.delay;
            const double half_length = hop * (1 - height) / 2;
            const double low = cell_at(from.frequency - height / 2);
            const double high = cell_at(from.frequency + height / 2);
            spread(slot_at(time - half_length), slot_at(time + half_length), next_slot_, next_slot_ + slots_,
                   [&](std::int64_t slot, double of_time) {
                       float* values = slot_values(slot) + channel * cells;
                       spread(low, high, 0, cells, [&](std::int64_t cell, double of_band) {
                           values[cell] += static_cast<float>(from.power * gain_ * of_time * of_band);
                       });
                   });
        }
    }

    source_parts parts_;
    checkpoint& progress_;
    window_stream& stream_;
    window_conditioner conditioner_;
    std::size_t channels_;
    std::size_t cells_;
    /// The samples in a slot.
    std::size_t step_;
    frequency_scale bend_;
    double bend_start_;
    double cells_per_bend_;
    double bin_width_;
    double bins_per_radian_;
    double gain_ = 1;
    std::int64_t slots_;
    weighting plain_;
    weighting timed_;
    weighting sloped_;
    std::vector<origin> origins_;
    std::vector<float> ring_;
    std::vector<float> cell_gains_;
    std::uint64_t frames_ = 0;
    std::int64_t next_slot_ = 0;
};

}  // namespace

source_layout reassigned_layout(const source_parts& parts) {
    source_layout layout = stft_layout(parts);
    const std::size_t cells = cells_of(parts);
    layout.extent = *parts.reassigned_into;
    layout.has_headroom = false;
    layout.is_stepped = true;
    layout.frequencies.resize(cells);
    for (std::size_t cell = 0; cell < cells; ++cell)
        layout.frequencies[cell] = centre_of_cell(parts, cell);

    const framing_part& windows = parts.framing;
    const std::size_t slot = slot_length(windows);
    const std::size_t lookahead = layout.timing.lookahead + (windows.window_size + windows.hop_size) / 2 + slot;
    layout.timing = {.hop_size = slot, .lookahead = lookahead, .steady_lookahead = lookahead};
    // Two further transforms, the bins of all three, and their origins.
    layout.memory += static_cast<double>(windows.fft_size) * (2 * transform_bytes + 24) +
                     static_cast<double>(open_slots(windows) * layout.cell_count() * sizeof(float));
    return layout;
}

std::unique_ptr<audio_source> make_reassigned_source(const source_parts& parts, window_stream& stream,
                                                     checkpoint& progress) {
    return std::make_unique<reassigned_source>(parts, stream, progress);
}

}  // namespace kfft::detail
