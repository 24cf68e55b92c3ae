// The constant-Q transform. Each band is the stream's correlation with a windowed complex tone that is Q cycles long,
// taken at the lowest rate that holds it, where it has about a hundred samples.
#include "audio/sources/source.hpp"

#include "audio/sources/pyramid.hpp"
#include "audio/steps/band_map.hpp"
#include "common/windows.hpp"
#include "fft/backends.hpp"
#include "fft/provider.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kfft::detail {
namespace {

/// One band's tone. Sizes count samples of the full rate.
struct tone {
    double hertz;
    double length;
    /// Whole vectors at its level, which is why it starts with zeros.
    placed_window window;
    /// Where, within that window, the tone has its centre.
    std::size_t centre;
    /// Each frame reads the window this many times, evenly across `reach` samples, and takes the mean power.
    std::size_t readings = 1;
    double reach = 0;

    /// In whole samples of its level, so that all readings have one phase.
    [[nodiscard]] std::ptrdiff_t offset_of(std::size_t reading) const {
        const double offset = ((static_cast<double>(reading) + 0.5) / static_cast<double>(readings) - 0.5) * reach;
        return std::lround(std::ldexp(offset, -int(window.level))) * (1L << window.level);
    }
    [[nodiscard]] std::ptrdiff_t last_offset() const { return offset_of(readings - 1); }
    [[nodiscard]] placed_window at(std::ptrdiff_t offset) const {
        return {window.level, window.start + offset, window.length};
    }
};

tone centred_tone(const source_parts& parts, double hertz, double guard) {
    const double rate = parts.rate();
    const double length =
        std::clamp<double>(std::min(parts.bands.quality() / hertz, parts.max_window) * rate, 2, limits::fft_size);
    const unsigned level = deepest_level(hertz / rate + guard / length);
    const auto half = static_cast<std::size_t>(length / 2);
    const std::size_t vector = simd::widest_floats << level;
    const std::size_t padded = (2 * half + vector) / vector * vector;
    const std::size_t centre = padded - 1 - half;
    return {hertz, length, {level, -std::ptrdiff_t(centre), padded}, centre};
}

/// A frame then stands for the hop that starts at its nominal centre, so that the frames tile the stream to its end.
/// The squares of Hann windows that lie a third of their length apart add up to a constant.
void spread_over_hop(tone& band, std::size_t hop_size) {
    band.reach = static_cast<double>(hop_size);
    band.window.start += std::ptrdiff_t(hop_size / 2);
    band.readings = static_cast<std::size_t>(std::ceil(std::min(3 * band.reach / band.length, band.reach)));
}

std::vector<tone> plan_tones(const source_parts& parts) {
    const double guard = guard_bins(parts.window, 6, 1e-3);
    std::vector<tone> tones;
    for (const double hertz : centres_of(parts)) {
        tones.push_back(centred_tone(parts, hertz, guard));
        if (parts.covers_hops)
            spread_over_hop(tones.back(), parts.framing.hop_size);
    }
    if (parts.common_end == 0)
        return tones;
    const auto end_of = [](const tone& band) {
        return band.window.start + band.last_offset() + std::ptrdiff_t(band.window.length);
    };
    // The shortest window stays centred where it can.
    const std::ptrdiff_t end = end_of(tones.back());
    for (tone& band : tones)
        band.window.start += std::min(end, std::ptrdiff_t(parts.common_end) - band.window.margin()) - end_of(band);
    return tones;
}

std::vector<placed_window> windows_of(const std::vector<tone>& tones) {
    std::vector<placed_window> windows;
    for (const tone& band : tones)
        windows.insert(windows.end(), {band.at(band.offset_of(0)), band.at(band.last_offset())});
    return windows;
}

/// For each phase, the real parts of the tone's samples and then their imaginary parts.
aligned_floats sample_tone(const source_parts& parts, const tone& band, const std::vector<std::size_t>& phases) {
    const window_row& shape = row_of(parts.window.shape);
    const std::size_t taps = band.window.taps();
    const double step = std::ldexp(1.0, int(band.window.level));
    aligned_floats table(2 * taps * phases.size());
    std::vector<double> weights(taps);
    float* out = table.data();
    for (const std::size_t phase : phases) {
        const auto time_of = [&](std::size_t tap) { return double(phase) + double(tap) * step - double(band.centre); };
        double sum = 0;
        double squares = 0;
        for (std::size_t tap = 0; tap < taps; ++tap) {
            const double position = 0.5 - std::abs(time_of(tap)) / band.length;
            weights[tap] = position >= 0 ? shape.weight(position, parts.window.kaiser_beta) +
                                               parts.window.variant.added_at(position)
                                         : 0;
            sum += weights[tap];
            squares += weights[tap] * weights[tap];
        }
        double gain = 2 / sum;
        if (parts.normalization == normalization::none)
            gain *= std::sqrt(band.length) / 2;
        else if (parts.normalization == normalization::density)
            gain = std::sqrt(2 * step / (parts.rate() * squares));
        for (std::size_t tap = 0; tap < taps; ++tap) {
            const double angle = -2 * std::numbers::pi * band.hertz / parts.rate() * time_of(tap);
            const double size = weights[tap] * gain * parts.input.gain;
            out[tap] = static_cast<float>(size * std::cos(angle));
            out[taps + tap] = static_cast<float>(size * std::sin(angle));
        }
        out += 2 * taps;
    }
    return table;
}

class cqt_source final : public audio_source {
public:
    cqt_source(const source_parts& parts, window_stream& stream, checkpoint& progress)
        : progress_(progress), tones_(plan_tones(parts)), rates_(stream, windows_of(tones_)),
          channels_(parts.input.kept()), averaged_(parts.input.averaged()), hop_size_(parts.framing.hop_size),
          frame_work_(hop_size_) {
        for (const tone& band : tones_) {
            tables_.push_back(sample_tone(parts, band, rates_.phases(band.window)));
            std::vector<std::ptrdiff_t>& offsets = offsets_.emplace_back(band.readings);
            for (std::size_t reading = 0; reading < band.readings; ++reading)
                offsets[reading] = band.offset_of(reading);
            const auto readings = static_cast<double>(band.readings * averaged_);
            gains_.push_back(static_cast<float>(parts.weighting.power_gain(band.hertz) / readings));
            // A tap costs a small part of what a transformed sample does.
            frame_work_ += band.readings * band.window.taps() * parts.input.transformed() / 8;
        }
    }

    std::size_t next(spectrum_form form, std::size_t most, float* frames) override {
        const std::size_t count = rates_.take(std::min(most, 1 + checkpoint::work_between_checks / frame_work_));
        // Band by band, since the tones of all would not stay in the cache from frame to frame.
        sums_.resize(2 * count);
        powers_.resize(count);
        const std::size_t frame_size = channels_ * tones_.size();
        for (std::size_t band = 0; band < tones_.size() && count != 0; ++band)
            for (std::size_t channel = 0; channel < channels_; ++channel) {
                const std::size_t first = channel * tones_.size() + band;
                if (form == spectrum_form::complex) {
                    correlate(band, 0, channel);
                    for (std::size_t frame = 0; frame < count; ++frame)
                        std::copy_n(&sums_[2 * frame], 2, frames + 2 * (first + frame * frame_size));
                    continue;
                }
                sum_powers(band, channel);
                for (std::size_t frame = 0; frame < count; ++frame)
                    frames[first + frame * frame_size] = std::min(powers_[frame] * gains_[band], highest_power);
            }
        progress_.pass(count * frame_work_);
        return count;
    }

    void reset() override { rates_.reset(); }

    /// There is no FFT to send to a device, so the CPU does the work. A backend that cannot run is still an error.
    std::string use_backend(const backend_part& backend) override {
        auto opened = open_provider(backend.kind, backend.engine());
        if (row_of(backend.kind).is_device)
            opened = open_provider(backend_kind::automatic, {});
        kernels_ = &rates_.use_backend(backend.kind);
        return opened->description();
    }

private:
    /// Fills sums_. Frames go together where they share a phase.
    void correlate(std::size_t band, std::ptrdiff_t offset, std::size_t channel) {
        const placed_window window = tones_[band].at(offset);
        const std::size_t taps = window.taps();
        const std::size_t step = hop_size_ >> window.level;
        const std::size_t together = step << window.level == hop_size_ ? powers_.size() : 1;
        for (std::size_t frame = 0; frame < powers_.size(); frame += together) {
            const pyramid::view seen = rates_.read(window, frame, channel);
            kernels_->correlate(seen.samples, step, together, &tables_[band][2 * taps * seen.phase], taps,
                                &sums_[2 * frame]);
        }
    }

    void sum_powers(std::size_t band, std::size_t channel) {
        std::fill(powers_.begin(), powers_.end(), 0.0F);
        for (std::size_t each = channel; each < channel + averaged_; ++each)
            for (const std::ptrdiff_t offset : offsets_[band]) {
                correlate(band, offset, each);
                for (std::size_t frame = 0; frame < powers_.size(); ++frame)
                    powers_[frame] += sums_[2 * frame] * sums_[2 * frame] + sums_[2 * frame + 1] * sums_[2 * frame + 1];
            }
    }

    checkpoint& progress_;
    std::vector<tone> tones_;
    pyramid rates_;
    std::size_t channels_;
    std::size_t averaged_;
    std::size_t hop_size_;
    std::size_t frame_work_;
    std::vector<aligned_floats> tables_;
    std::vector<std::vector<std::ptrdiff_t>> offsets_;
    std::vector<float> gains_;
    /// Of one band in each frame of a batch.
    std::vector<float> sums_;
    std::vector<float> powers_;
    const simd::float_kernels* kernels_ = nullptr;
};

}  // namespace

source_layout cqt_layout(const source_parts& parts) {
    const std::vector<tone> tones = plan_tones(parts);
    const std::vector<placed_window> windows = windows_of(tones);
    source_layout layout = stft_layout(parts);
    layout.windows = span_of(windows, parts);
    layout.timing = framing(layout.windows);
    layout.has_headroom = false;
    layout.transforms.clear();
    layout.memory = pyramid::memory(parts, windows);
    if (parts.covers_hops && parts.common_end == 0) {
        frame_timing& timing = layout.timing;
        timing.first_centre = timing.hop_size / 2;
        timing.lookahead = timing.steady_lookahead = timing.lookahead - timing.first_centre;
    }
    layout.longest_window = static_cast<std::size_t>(tones.front().length);
    for (const tone& band : tones) {
        const std::size_t phases = pyramid::phase_count(band.window.level, parts.framing.hop_size);
        layout.memory += static_cast<double>(2 * sizeof(float) * (band.window.taps() * phases + band.readings));
    }
    return layout;
}

std::unique_ptr<audio_source> make_cqt_source(const source_parts& parts, window_stream& stream, checkpoint& progress) {
    return std::make_unique<cqt_source>(parts, stream, progress);
}

}  // namespace kfft::detail
