#include "audio/meter/tone_spectrum.hpp"

#include "options/limits.hpp"

#include <algorithm>
#include <bit>

namespace kfft::detail {
namespace {

/// Its sidelobes lie 300 dB down, so nothing leaks beyond a tone's lobe, not even from DC.
constexpr double kaiser_beta = 38;
/// In seconds. With this, the lobes of a tone of 20 Hz and of its harmonics are clear of each other.
constexpr double least_window = 1.35;
constexpr std::size_t lobe = tone_spectrum::lobe;

/// From the first bin up to the one before `end`.
struct bin_run {
    std::size_t first;
    std::size_t end;

    [[nodiscard]] std::size_t size() const { return end - std::min(first, end); }
    [[nodiscard]] bin_run within(bin_run other) const {
        return {std::max(first, other.first), std::min(end, other.end)};
    }
};

double sum_in(std::span<const double> power, bin_run run) {
    return sum_of(run.size(), [bins = power.data(), first = run.first](std::size_t i) { return bins[first + i]; });
}

/// Of the first `most` bins of some runs, and 0 if they have none.
double mean_in(std::span<const double> power, std::span<const bin_run> runs, std::size_t most = SIZE_MAX) {
    double total = 0;
    std::size_t count = 0;
    for (const bin_run run : runs) {
        const std::size_t size = std::min(run.size(), most - count);
        total += sum_in(power, {run.first, run.first + size});
        count += size;
    }
    return total / double(std::max<std::size_t>(count, 1));
}

/// The run is not empty. Sums of stretches, which vectorise, rule most of it out.
std::size_t highest_in(std::span<const double> power, bin_run run) {
    constexpr std::size_t stretch = 256;
    std::size_t highest = run.first;
    for (std::size_t first = run.first; first < run.end; first += stretch) {
        const bin_run part = run.within({first, first + stretch});
        if (sum_in(power, part) <= power[highest])
            continue;
        for (std::size_t bin = part.first; bin < part.end; ++bin)
            if (power[bin] > power[highest])
                highest = bin;
    }
    return highest;
}

bin_run around(double centre) {
    return {static_cast<std::size_t>(std::max(0.0, std::ceil(centre - lobe))),
            static_cast<std::size_t>(centre + lobe) + 1};
}

/// The power of the strongest lobe beside the tone's own.
double strongest_spur(std::span<const double> power, bin_run band, bin_run own) {
    double highest = -1;
    double spur = 0;
    for (const bin_run side : {band.within({0, own.first}), band.within({own.end, SIZE_MAX})}) {
        if (side.size() == 0)
            continue;
        if (const std::size_t bin = highest_in(power, side); power[bin] > highest) {
            highest = power[bin];
            spur = sum_in(power, around(double(bin)).within(side));
        }
    }
    return spur;
}

}  // namespace

tone_part tone_part::of(const option_set& options, const audio_format& format) {
    if (options[opt::iq])
        throw settings_error("figures=tone is for real samples, and cannot go with iq");
    tone_part part{channel_part::of(options, format, false), options[opt::input_gain], weighting_part::of(options),
                   options[opt::min_freq], options[opt::max_freq] != 0 ? options[opt::max_freq] : HUGE_VAL};
    require_memory(part.memory(), "figures=tone with " + std::to_string(format.channels) + " channels at this rate");
    return part;
}

std::size_t tone_part::window_size() const {
    const auto least =
        static_cast<std::size_t>(std::clamp<double>(least_window * input.format.rate, 4096, limits::fft_size));
    const std::size_t size = std::bit_ceil(least);
    return size / 4 * 3 >= least ? size / 4 * 3 : size;
}

double tone_part::memory() const {
    const double windows = 5.0 * input.transformed() + 4.0 * input.kept();
    return static_cast<double>(window_size()) * (windows * sizeof(double) + 2 * transform_bytes);
}

void tone_spectrum::evaluate(const tone_part& part) {
    figures = {};
    const bin_run all{lobe, power.size()};
    const auto bin_at = [&](double place) { return static_cast<std::size_t>(std::min(place, double(all.end))); };
    const bin_run band =
        all.within({bin_at(std::ceil(part.min_freq / bin_width)), bin_at(part.max_freq / bin_width + 1)});
    band_power = sum_in(power, band);
    if (band.size() < 4 * lobe || !(band_power > 0))
        return;

    // A lobe may reach out of the band, or a tone of 20 Hz would lose half of itself to a min-freq of 20.
    const bin_run own = around(double(highest_in(power, band))).within(all);
    const double centre =
        sum_of(own.size(), [&](std::size_t i) { return double(own.first + i) * power[own.first + i]; }) /
        sum_in(power, own);
    if (centre < double(std::max(2 * lobe, band.first - 1)) || centre > double(band.end))
        return;
    std::vector<bin_run> lobes{own};
    for (double order = 2; lobes.size() <= figures.harmonics.size() && order * centre <= double(band.end - 1); ++order)
        lobes.push_back(around(order * centre).within(all));

    std::vector<bin_run> gaps;
    for (std::size_t i = 0; i <= lobes.size(); ++i)
        gaps.push_back(band.within({i > 0 ? lobes[i - 1].end : 0, i < lobes.size() ? lobes[i].first : SIZE_MAX}));
    const double least = 1e-30 * band_power;
    const double floor = std::max(mean_in(power, gaps), least / double(band.size()));
    const auto above_floor = [&](std::size_t index) {
        // Hum raises the mean of all the noise, but does not lie under a harmonic.
        const double nearby = mean_in(power, std::span(gaps).subspan(index + 1), 16 * lobe);
        const double under = nearby > 0 && nearby < floor / 2 ? nearby : floor;
        return std::max(sum_in(power, lobes[index]) - under * double(lobes[index].size()), least);
    };
    const double signal = above_floor(0);
    const double noise = floor * double(band.size());
    const auto against_tone = [signal](double other) { return 10 * std::log10(other / signal); };

    tone_figures found{.hertz = centre * bin_width, .level = 10 * std::log10(signal), .snr = -against_tone(noise)};
    double distortion = 0;
    for (std::size_t i = 1; i < lobes.size(); ++i) {
        const double harmonic = above_floor(i);
        distortion += harmonic;
        found.harmonics.at(i - 1) = against_tone(harmonic);
    }
    // A sawtooth passes, and two tones of one level do not.
    if (signal < noise + distortion || signal < 2 * noise)
        return;
    found.thd = lobes.size() > 1 ? against_tone(distortion) : NAN;
    found.thd_n = against_tone(noise + distortion);
    found.sfdr = -against_tone(std::max(strongest_spur(power, band, own), least));
    found.enob = (-found.thd_n - 1.76) / 6.02;
    figures = found;
}

tone_transform::tone_transform(const tone_part& part, std::size_t size)
    : part_(part), window_(window_shape::kaiser, size, kaiser_beta), weighted_(size), bins_(size / 2 + 1),
      transform_(open_provider(backend_kind::automatic, {})->make_real_double({1, size})) {
    for (std::size_t bin = 0; bin < bins_.size() && !part.weighting.is_flat(); ++bin)
        weights_.push_back(
            part.weighting.power_gain(std::max(double(bin), 0.5) * part.input.format.rate / double(size)));
}

void tone_transform::run(std::span<const std::vector<double>> channels, std::size_t first, tone_spectrum& out) {
    const std::size_t size = weighted_.size();
    const double scale = 4 * part_.gain * part_.gain / (double(size * channels.size()) * window_.sum_of_squares);
    out.power.resize(bins_.size());
    for (const std::vector<double>& samples : channels) {
        vectorised([size, in = &samples[first], window = window_.weights.data(), weighted = weighted_.data()] {
            for (std::size_t i = 0; i < size; ++i)
                weighted[i] = in[i] * window[i];
        });
        transform_->forward(weighted_.data(), bins_.data());
        vectorised([scale, kept = &samples == channels.data() ? 0.0 : 1.0, count = bins_.size(),
                    bins = reinterpret_cast<const double*>(bins_.data()), power = out.power.data()] {
            for (std::size_t i = 0; i < count; ++i)
                power[i] = kept * power[i] + scale * (bins[2 * i] * bins[2 * i] + bins[2 * i + 1] * bins[2 * i + 1]);
        });
    }
    std::transform(weights_.begin(), weights_.end(), out.power.begin(), out.power.begin(), std::multiplies{});
    out.bin_width = part_.input.format.rate / double(size);
    out.noise_bandwidth = window_.noise_bandwidth(size);
    out.evaluate(part_);
}

}  // namespace kfft::detail
