// Reassignment: next to the transform X with the window h go T, with h weighted by time, and D, with h's derivative.
// A bin's power came from Re(T / X) samples after the window's centre and Im(D / X) radians a sample below the bin.
#include "render/audio/spectrum_source.hpp"

#include "audio/window_stream.hpp"
#include "common/frequency_scale.hpp"
#include "common/smoother.hpp"
#include "common/windows.hpp"
#include "fft/provider.hpp"
#include "options/resolve.hpp"

#include <cmath>
#include <complex>
#include <numbers>

namespace kfft::render {
namespace {

/// Finer than the panel of a 4K picture, and the same for every size.
constexpr std::size_t fine_cells = 2048;
constexpr std::size_t slots_per_window = 16;
constexpr std::size_t slots_per_hop = 4;

std::size_t cells_of(const analysis_settings& resolved) {
    return resolved.bands != 0 ? resolved.bands : fine_cells;
}

std::size_t slot_length(const analysis_settings& resolved) {
    return std::max({std::size_t{1}, resolved.window_size / slots_per_window, resolved.hop_size / slots_per_hop});
}

/// How many slots can still receive power.
std::size_t open_slots(const analysis_settings& resolved) {
    return (resolved.window_size + resolved.hop_size) / slot_length(resolved) + 4;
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

class reassigned_source final : public spectrum_source {
public:
    reassigned_source(const analysis_settings& resolved, const audio_format& format, const axis& extent,
                      detail::checkpoint checkpoint)
        : shape_(reassigned_shape(resolved, format, extent)), stream_(resolved, format),
          checkpoint_(std::move(checkpoint)), bend_{extent.scale, extent.style},
          bend_start_(bend_.position_of(extent.low)),
          cells_per_bend_(static_cast<double>(cells_of(resolved)) / (bend_.position_of(extent.high) - bend_start_)),
          bin_width_(format.rate / static_cast<double>(resolved.fft_size)),
          bins_per_radian_(static_cast<double>(resolved.fft_size) / (2 * std::numbers::pi)),
          slots_(static_cast<std::int64_t>(open_slots(resolved))), origins_(resolved.fft_size / 2 + 1),
          smoother_(shape_.panels * shape_.grid.size, static_cast<double>(shape_.step) / format.rate,
                    resolved.smoothing) {
        const auto backend = detail::open_provider(resolved.backend, {resolved.n_threads, resolved.device});
        backend_name_ = backend->description();
        ring_.resize(slots_ * shape_.panels * shape_.grid.size);
        make_transforms(resolved, format.rate, *backend);
    }

    std::size_t push(const audio_block& block) override {
        const std::size_t taken = stream_.push(block);
        length_ += taken;
        return taken;
    }

    void finish() override {
        stream_.finish();
        finished_ = true;
    }

    bool next(std::span<float> values) override {
        const auto slot = static_cast<double>(shape_.step);
        if (length_ == 0 || static_cast<double>(next_slot_) * slot > static_cast<double>(length_))
            return false;
        while (!is_closed(next_slot_)) {
            if (stream_.next())
                deposit_frame();
            else if (finished_)
                break;
            else
                return false;
        }
        const std::span<float> closed(slot_values(next_slot_++), values.size());
        std::copy(closed.begin(), closed.end(), values.begin());
        std::fill(closed.begin(), closed.end(), 0.0F);
        smoother_.apply(values);
        return true;
    }

    void reset() override {
        stream_.reset();
        smoother_.reset();
        std::fill(ring_.begin(), ring_.end(), 0.0F);
        frames_ = length_ = 0;
        next_slot_ = 0;
        finished_ = false;
    }

    std::optional<std::string> take_warning() override { return stream_.take_warning(); }
    [[nodiscard]] std::string active_backend() const override { return backend_name_; }

private:
    struct weighting {
        std::unique_ptr<detail::window_transform> transform;
        std::vector<std::complex<float>> bins;
    };

    struct origin {
        double power;
        /// Samples after the window's centre.
        double delay;
        /// In bins.
        double frequency;
    };

    void make_transforms(const analysis_settings& resolved, unsigned rate, const detail::provider& backend) {
        const detail::window_function window(resolved.window, resolved.window_size, resolved.kaiser_beta);
        const detail::audio_gain gain(window, resolved, rate);
        const std::size_t size = resolved.window_size;
        const std::size_t centre = size / 2;
        const auto weight = [&](std::size_t i) { return i < size ? window.weights[i] : 0.0; };
        const auto make = [&](auto weight_at) {
            std::vector<float> weights(resolved.fft_size);
            for (std::size_t i = 0; i < size; ++i)
                weights[stream_.layout().offset + i] = static_cast<float>(weight_at(i) * gain.overall);
            return weighting{backend.make_window_transform({weights, static_cast<float>(gain.edge)}),
                             std::vector<std::complex<float>>(origins_.size())};
        };
        plain_ = make(weight);
        timed_ =
            make([&](std::size_t i) { return weight(i) * (static_cast<double>(i) - static_cast<double>(centre)); });
        sloped_ = make([&](std::size_t i) { return (weight(i + 1) - (i > 0 ? weight(i - 1) : 0)) / 2; });

        // A tone's power is gathered from all the bins that it spread over, and must keep its level.
        const double channels = static_cast<double>(stream_.channels()) / static_cast<double>(shape_.panels);
        gain_ = static_cast<double>(resolved.hop_size) / static_cast<double>(shape_.step) /
                (window.noise_bandwidth(resolved.fft_size) * channels);
    }

    /// Where a sample lies, in slots. Slot k is centred on sample k × step.
    [[nodiscard]] double slot_at(double sample) const { return sample / static_cast<double>(shape_.step) + 0.5; }
    [[nodiscard]] double next_centre() const {
        return static_cast<double>(stream_.layout().first_centre + frames_ * stream_.layout().hop_size);
    }
    [[nodiscard]] bool is_closed(std::int64_t slot) const {
        const auto reach = static_cast<double>(stream_.layout().window_size + stream_.layout().hop_size) / 2;
        return static_cast<double>(slot + 1) <= slot_at(next_centre() - reach);
    }
    [[nodiscard]] float* slot_values(std::int64_t slot) {
        return ring_.data() + (slot % slots_) * shape_.panels * shape_.grid.size;
    }
    [[nodiscard]] double cell_at(double bin) const {
        return (bend_.position_of(std::max(bin * bin_width_, 1e-9)) - bend_start_) * cells_per_bend_;
    }

    void deposit_frame() {
        for (std::size_t channel = 0; channel < stream_.channels(); ++channel) {
            find_origins(stream_.samples(channel));
            deposit(channel % shape_.panels);
            // A bin costs as much here as about sixteen samples of a plain transform.
            checkpoint_.pass(16 * origins_.size());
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
            const double inverse = 1 / std::max<double>(power, detail::power_floor);
            origins_[bin] = {power, (t.real() * x.real() + t.imag() * x.imag()) * inverse,
                             static_cast<double>(bin) -
                                 (d.imag() * x.real() - d.real() * x.imag()) * inverse * bins_per_radian_};
        }
    }

    /// A bin stands for a tile one hop long and one bin high. A tone squeezes its tiles in frequency and a click in
    /// time, and the two shares that remain add up to 1. Depositing the squeezed tile, not a point, leaves lines whole.
    void deposit(std::size_t panel) {
        const auto hop = static_cast<double>(stream_.layout().hop_size);
        const double half_window = static_cast<double>(stream_.layout().window_size) / 2;
        const auto cells = static_cast<std::int64_t>(shape_.grid.size);
        const double centre = next_centre();
        for (std::size_t bin = 0; bin < origins_.size(); ++bin) {
            const origin& from = origins_[bin];
            if (!(from.power > detail::power_floor && std::abs(from.delay) <= half_window))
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
                       float* values = slot_values(slot) + panel * cells;
                       spread(low, high, 0, cells, [&](std::int64_t cell, double of_band) {
                           values[cell] += static_cast<float>(from.power * gain_ * of_time * of_band);
                       });
                   });
        }
    }

    spectrum_shape shape_;
    detail::window_stream stream_;
    std::string backend_name_;
    detail::checkpoint checkpoint_;
    detail::frequency_scale bend_;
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
    detail::smoother smoother_;
    std::uint64_t frames_ = 0;
    std::uint64_t length_ = 0;
    std::int64_t next_slot_ = 0;
    bool finished_ = false;
};

}  // namespace

std::unique_ptr<spectrum_source> make_reassigned_source(const analysis_settings& resolved, const audio_format& format,
                                                        const axis& extent, const detail::checkpoint& checkpoint) {
    return std::make_unique<reassigned_source>(resolved, format, extent, checkpoint);
}

spectrum_shape reassigned_shape(const analysis_settings& resolved, const audio_format& format, const axis& extent) {
    const spectrum_shape plain = plain_shape(resolved, format, extent);
    const std::size_t slot = slot_length(resolved);
    return {.grid = {extent, cells_of(resolved), true},
            .panels = plain.panels,
            .step = slot,
            .lookahead = plain.lookahead + (resolved.window_size + resolved.hop_size) / 2 + slot};
}

double reassignment_memory(const analysis_settings& resolved, const audio_format& format) {
    const double panels = detail::output_channels(resolved, format);
    return detail::working_memory(resolved, format) + 2 * detail::working_memory(resolved, {format.rate, 1}) +
           panels * static_cast<double>(open_slots(resolved) * cells_of(resolved) * sizeof(float));
}

}  // namespace kfft::render
