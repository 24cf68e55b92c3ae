// Reassignment: next to the transform X with the window h go T, with h weighted by time, and D, with h's derivative.
// Together they tell where in time and frequency each bin's power came from.
#include "audio/sources/source.hpp"

#include "audio/sources/tile_ring.hpp"
#include "audio/stft/audio_gain.hpp"
#include "audio/stft/window_stream.hpp"
#include "fft/cpu/instruction_set.hpp"
#include "fft/provider.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace kfft::detail {
namespace {

/// Finer than the panel of a 4K picture, and the same for every size.
constexpr std::size_t fine_cells = 2048;
constexpr std::size_t slots_per_window = 16;
constexpr std::size_t slots_per_hop = simd::group_slots;

std::size_t cells_of(const source_parts& parts) {
    return parts.bands.count != 0 ? parts.bands.count : fine_cells;
}

double centre_of_cell(const source_parts& parts, std::size_t cell) {
    return parts.reassigned_into->hz_at((static_cast<double>(cell) + 0.5) / static_cast<double>(cells_of(parts)));
}

std::size_t slot_length(const framing_part& windows) {
    return std::max({std::size_t{1}, windows.window_size / slots_per_window,
                     (windows.hop_size + slots_per_hop - 1) / slots_per_hop});
}

/// How many slots can still receive power.
std::size_t open_slots(const framing_part& windows) {
    return (windows.window_size + windows.hop_size) / slot_length(windows) + 4;
}

simd::cell_axis axis_of(const source_parts& parts) {
    const frequency_extent& extent = *parts.reassigned_into;
    const frequency_scale& scale = extent.scale;
    const double step = parts.bins().step();
    const double start = scale.position_of(extent.low);
    const double per_position = static_cast<double>(cells_of(parts)) / (scale.position_of(extent.high) - start);
    const auto cell_at = [&](double hz) { return (scale.position_of(hz) - start) * per_position; };
    const double origin = std::round(extent.low / step);
    const bool has_logarithm = std::isfinite(scale.knee());
    const double knee = has_logarithm ? scale.knee() : parts.rate();
    const double per_hz = knee > 0 ? (cell_at(knee) - cell_at(0)) / knee : 0;
    const double anchor = std::max(extent.low, knee) + scale.corner();
    const double at_anchor = cell_at(anchor - scale.corner());
    return {.origin = float(origin),
            .knee = knee > 0 ? float(knee / step - origin) : -INFINITY,
            .per_bin = float(per_hz * step),
            .at_origin = knee > 0 ? float(cell_at(0) + per_hz * origin * step) : 0,
            .has_logarithm = has_logarithm,
            .ratio_per_bin = float(step / anchor),
            .ratio_at_origin = float((origin * step + scale.corner()) / anchor),
            .least_ratio = float((1e-9 + scale.corner()) / anchor),
            .at_anchor = float(at_anchor),
            .per_doubling = float(cell_at(2 * anchor - scale.corner()) - at_anchor)};
}

/// The window, the window weighted by time, and its derivative.
constexpr std::size_t shape_count = 3;

class reassigned_source final : public audio_source {
public:
    reassigned_source(const source_parts& parts, window_stream& stream, checkpoint& progress)
        : parts_(parts), progress_(progress), stream_(stream), input_(conditioning_of(parts.input, parts.framing)),
          step_(static_cast<double>(slot_length(parts.framing))),
          each_{.spectra = nullptr,
                .count = parts.bins().count(),
                .gain = 1,
                .highest_power = highest_power,
                .half_window = static_cast<float>(input_.window_size) / 2,
                .bins_per_radian = static_cast<float>(static_cast<double>(input_.fft_size) / (2 * std::numbers::pi)),
                .centre = 0,
                .slots_per_sample = static_cast<float>(1 / step_),
                .slots_per_hop = static_cast<float>(static_cast<double>(parts.framing.hop_size) / step_),
                .axis = axis_of(parts)},
          ring_(parts.input.kept(), cells_of(parts), open_slots(parts.framing)), cell_gains_(cells_of(parts)),
          scratch_(3 * (each_.count + 2 * simd::widest_floats)) {
        for (std::size_t cell = 0; cell < cell_gains_.size(); ++cell)
            cell_gains_[cell] = static_cast<float>(parts.weighting.power_gain(centre_of_cell(parts, cell)));
    }

    std::size_t next(spectrum_form, std::size_t, float* frames) override {
        const auto length = static_cast<double>(stream_.length());
        if (length == 0 || static_cast<double>(ring_.next_slot()) * step_ > length)
            return 0;
        while (!is_closed(ring_.next_slot())) {
            if (progress_.stopped())
                return 0;
            if (used_ != listed_ || list_windows())
                deposit_frame();
            else if (stream_.is_finished())
                break;
            else
                return 0;
        }
        ring_.close_slot(cell_gains_, frames);
        return 1;
    }

    void reset() override {
        ring_.reset();
        frames_ = 0;
        listed_ = transformed_ = used_ = 0;
    }

    std::string use_backend(const backend_part& backend) override {
        const auto opened = open_provider(backend.kind, backend.engine());
        make_transform(*opened);
        kernels_ = &cpu::host_kernels(backend.kind);
        return opened->description();
    }

private:
    void make_transform(const provider& backend) {
        const std::size_t size = parts_.framing.window_size;
        const window_function window = parts_.window.weights(size);
        const audio_gain gain(window, parts_.normalization, parts_.input);
        const std::size_t centre = size / 2;
        const auto weight = [&](std::size_t i) { return i < size ? window.weights[i] * gain.overall : 0.0; };
        std::vector<float> shapes(shape_count * size);
        for (std::size_t i = 0; i < size; ++i) {
            shapes[i] = static_cast<float>(weight(i));
            shapes[size + i] = static_cast<float>(weight(i) * (static_cast<double>(i) - static_cast<double>(centre)));
            shapes[2 * size + i] = static_cast<float>((weight(i + 1) - (i > 0 ? weight(i - 1) : 0)) / 2);
        }
        auto made = backend.make_window_transform({input_, shapes, static_cast<float>(gain.edge)});
        const std::size_t each_frame = shape_count * stream_.channels();
        const std::size_t spectra = std::max<std::size_t>(1, made->best_count() / shape_count) * shape_count;
        bins_.resize(std::max(bins_.size(), 2 * (spectra * each_.count + simd::widest_floats)));
        places_.resize(std::max({places_.size(), spectra, each_frame}));
        at_once_ = spectra;
        transform_ = std::move(made);

        // A tone's power is gathered from all the bins that it spread over, and must keep its level.
        each_.gain = static_cast<float>(static_cast<double>(parts_.framing.hop_size) / step_ /
                                        (window.noise_bandwidth(parts_.framing.fft_size) * parts_.input.averaged()));
    }

    /// Where a sample lies, in slots. Slot k is centred on sample k × step.
    [[nodiscard]] double slot_at(double sample) const { return sample / step_ + 0.5; }
    [[nodiscard]] double next_centre() const { return static_cast<double>(stream_.layout().centre_of(frames_)); }
    [[nodiscard]] bool is_closed(std::uint64_t slot) const {
        const auto reach = static_cast<double>(stream_.layout().window_size + stream_.layout().hop_size) / 2;
        return static_cast<double>(slot + 1) <= slot_at(next_centre() - reach);
    }

    /// Returns whether any were ready. Their samples may soon move, so it lists several frames only if they are
    /// transformed together.
    [[nodiscard]] bool list_windows() {
        const window_batch windows =
            stream_.take(std::max<std::size_t>(1, at_once_ / (shape_count * stream_.channels())));
        if (windows.count == 0)
            return false;
        listed_ = transformed_ = used_ = 0;
        for (std::size_t index = 0; index < windows.count; ++index)
            for (std::size_t channel = 0; channel < stream_.channels(); ++channel)
                for (window_place place = place_of(windows.at(index, channel), input_); place.shape < shape_count;
                     ++place.shape)
                    places_[listed_++] = place;
        return true;
    }

    void deposit_frame() {
        each_.centre = static_cast<float>(slot_at(next_centre()) - static_cast<double>(ring_.first_slot()));
        for (std::size_t channel = 0; channel < stream_.channels(); ++channel, used_ += shape_count) {
            if (used_ == transformed_) {
                const std::size_t count = std::min(at_once_, listed_ - used_);
                transform_->run({&places_[used_], count}, spectrum_form::complex, bins_.data(), 2 * each_.count);
                first_held_ = std::exchange(transformed_, used_ + count);
            }
            each_.spectra = &bins_[(used_ - first_held_) * 2 * each_.count];
            kernels_->reassign(each_, ring_.sums_of(channel % parts_.input.kept()), scratch_.data());
            // A bin costs as much here as about sixteen samples of a plain transform.
            progress_.pass(16 * each_.count);
        }
        ++frames_;
    }

    source_parts parts_;
    checkpoint& progress_;
    window_stream& stream_;
    window_conditioning input_;
    /// The samples in a slot.
    double step_;
    /// What the kernel is told of each frame.
    simd::reassigned_bins each_;
    tile_ring ring_;
    std::vector<float> cell_gains_;
    aligned_floats scratch_;
    const simd::float_kernels* kernels_ = nullptr;
    std::unique_ptr<window_transform> transform_;
    std::vector<window_place> places_;
    aligned_floats bins_;
    // These count places: how many the bins have room for, the first that they hold, and those that have been listed,
    // transformed and deposited.
    std::size_t at_once_ = 0;
    std::size_t first_held_ = 0;
    std::size_t listed_ = 0;
    std::size_t transformed_ = 0;
    std::size_t used_ = 0;
    std::uint64_t frames_ = 0;
};

}  // namespace

source_layout reassigned_layout(const source_parts& parts) {
    source_layout layout = stft_layout(parts);
    const std::size_t cells = cells_of(parts);
    layout.extent = *parts.reassigned_into;
    layout.has_headroom = false;
    layout.transforms.resize(shape_count, parts.framing.fft_size);
    layout.is_stepped = true;
    layout.frequencies.resize(cells);
    for (std::size_t cell = 0; cell < cells; ++cell)
        layout.frequencies[cell] = centre_of_cell(parts, cell);

    const framing_part& windows = parts.framing;
    const std::size_t slot = slot_length(windows);
    const std::size_t lookahead = layout.timing.lookahead + (windows.window_size + windows.hop_size) / 2 + slot;
    layout.timing = {.hop_size = slot, .lookahead = lookahead, .steady_lookahead = lookahead};
    // The three shapes with the copies that are made of them, the bins of all three, and their origins.
    layout.memory +=
        static_cast<double>(windows.fft_size) * 64 +
        static_cast<double>(layout.channels * tile_ring::floats_for(cells, open_slots(windows)) * sizeof(float));
    return layout;
}

std::unique_ptr<audio_source> make_reassigned_source(const source_parts& parts, window_stream& stream,
                                                     checkpoint& progress) {
    return std::make_unique<reassigned_source>(parts, stream, progress);
}

}  // namespace kfft::detail
