#include "audio/meter/delay_refiner.hpp"

#include <algorithm>
#include <bit>
#include <numbers>

namespace kfft::detail {
namespace {

/// More windows than this are spread out, so that the time does not grow with the sound.
constexpr std::size_t most_windows = 1024;
/// Above this, a bin's coherence earns it no more weight.
constexpr double full_coherence = 0.9;
/// The impulse response is looked at this many times between two samples, so that its lobes have their true heights.
constexpr std::ptrdiff_t oversampling = 8;

struct weighted_phases {
    std::vector<std::complex<double>> bins;
    double coherence = 0;
};

/// Each bin's phase with the weight of Hannan and Thomson, which is the most likely one for noise. Bins count less as a
/// filter stops them, or the changing signs of its stop band would outweigh its pass band.
weighted_phases weigh(const cross_sums& sums) {
    const std::size_t count = sums.xx.size();
    const double chance = std::min(2 / sums.count, 0.5);
    std::vector<double> coherences(count);
    double log_gains = 0;
    double total = 0;
    for (std::size_t bin = 1; bin < count; ++bin) {
        const double coherence = std::norm(sums.xy(bin)) / (sums.xx[bin] * sums.yy[bin]);
        if (!(coherence > chance && coherence < 2))
            continue;
        coherences[bin] = (coherence - chance) / (1 - chance);
        log_gains += coherences[bin] * sums.yy[bin] * std::log(std::abs(sums.xy(bin)) / sums.xx[bin]);
        total += coherences[bin] * sums.yy[bin];
    }
    const double passed_gain = std::exp(log_gains / total);
    weighted_phases phases{std::vector<std::complex<double>>(count)};
    for (std::size_t bin = 1; bin < count; ++bin) {
        if (coherences[bin] == 0)
            continue;
        const double coherence = std::min(coherences[bin], full_coherence);
        const double size = std::max(std::abs(sums.xy(bin)), passed_gain * sums.xx[bin]);
        phases.bins[bin] = sums.xy(bin) * (coherence / (1 - coherence) / size);
        phases.coherence += coherences[bin] / double(count);
    }
    return phases;
}

/// Whether no more bins lie within 60 dB of the highest than a tone leaks into. An offset does not count.
bool is_one_tone(std::span<const double> power) {
    power = power.subspan(2);
    const double least = 1e-6 * std::ranges::max(power);
    const auto count = std::ranges::count_if(power, [least](double bin) { return bin > least; });
    return count < std::min<std::ptrdiff_t>(24, std::ssize(power) / 4);
}

/// Climbs from a lag nearby to the very peak, by Newton's method.
double peak_near(std::span<const std::complex<double>> bins, double start) {
    const double step = std::numbers::pi / double(bins.size() - 1);
    double lag = start;
    for (int round = 0; round < 6; ++round) {
        const std::complex<double> turn = std::polar(1.0, step * lag);
        std::complex<double> turned = 1;
        double slope = 0;
        double bend = 0;
        for (std::size_t bin = 0; bin + 1 < bins.size(); ++bin, turned *= turn) {
            const std::complex<double> term = bins[bin] * turned;
            slope += double(bin) * term.imag();
            bend += double(bin * bin) * term.real();
        }
        if (bend != 0)
            lag = std::clamp(lag - std::clamp(slope / bend / step, -0.3, 0.3), start - 1, start + 1);
    }
    return lag;
}

/// A circular impulse response, by oversampled lags.
struct impulse_response {
    impulse_response(std::vector<std::complex<double>> bins, real_transform<double>& transform)
        : values(2 * (bins.size() - 1) * oversampling) {
        bins.resize(values.size() / 2 + 1);
        transform.inverse(bins.data(), values.data());
    }

    std::vector<double> values;

    [[nodiscard]] double at(std::ptrdiff_t lag) const { return values[std::size_t(lag) & (values.size() - 1)]; }

    /// The limits are in samples.
    [[nodiscard]] std::ptrdiff_t peak_within(double low, double high) const {
        std::ptrdiff_t peak = 0;
        for (std::ptrdiff_t lag = -std::ssize(values) / 4; lag <= std::ssize(values) / 4; ++lag)
            if (std::abs(at(lag)) > std::abs(at(peak)) && double(lag) >= low * oversampling &&
                double(lag) <= high * oversampling)
                peak = lag;
        return peak;
    }

    /// The next lobe of the other sign in this direction, as a share of the peak.
    [[nodiscard]] double lobe_beside(std::ptrdiff_t peak, std::ptrdiff_t way) const {
        double lobe = 0;
        for (std::ptrdiff_t step = 1; step < std::ssize(values) / 4; ++step) {
            const double height = -at(peak + way * step) / at(peak);
            if (height < 0 && lobe > 0)
                break;
            lobe = std::max(lobe, height);
        }
        return lobe;
    }

    /// A crossover or a steep high-pass filter swings further the second time than the first. The peak then has the
    /// wrong sign, so that counts only if little comes before it, or if its two sides are alike, as with no phase
    /// shift.
    [[nodiscard]] std::optional<bool> is_inverted(std::ptrdiff_t peak) const {
        const double before = lobe_beside(peak, -1);
        const bool is_unclear = before > 0.35 && std::abs(before - lobe_beside(peak, 1)) > 0.1;
        return is_unclear ? std::nullopt : std::optional(at(peak) < 0);
    }
};

}  // namespace

sound_pair sound_pair::aligned(std::ptrdiff_t delay, std::size_t start, std::size_t most) const {
    const auto from = [&](std::span<const float> sound, std::ptrdiff_t late) {
        return sound.subspan(std::min(start + std::size_t(std::max<std::ptrdiff_t>(late, 0)), sound.size()));
    };
    const sound_pair rest{from(reference, -delay), from(measured, delay)};
    const std::size_t length = std::min({rest.reference.size(), rest.measured.size(), most});
    return {rest.reference.first(length), rest.measured.first(length)};
}

delay_refiner::plan::plan(std::size_t chosen_size)
    : size(chosen_size),
      forward({.fft_size = size, .window_size = size}, {}, 1, *open_provider(backend_kind::automatic, {})),
      inverse(open_provider(backend_kind::automatic, {})->make_real_double({1, size * oversampling})),
      sums(size / 2 + 1) {}

delay_refiner::delay_refiner(double rate, std::size_t longest_delay)
    : window_size_(std::bit_ceil(static_cast<std::size_t>(std::clamp(0.15 * rate, 256.0, 65536.0)))),
      longest_delay_(double(longest_delay)) {}

bool delay_refiner::add_up(const sound_pair& aligned) {
    const std::size_t length = aligned.reference.size();
    const std::size_t size = std::clamp<std::size_t>(std::bit_floor(length / 8), 16, window_size_);
    if (length < size)
        return false;
    if (!plan_ || plan_->size != size)
        plan_.emplace(size);
    plan_->sums.clear();
    const std::size_t hop = std::max(size / 2, length / most_windows);
    plan_->forward.add(aligned.reference.data(), aligned.measured.data(), (length - size) / hop + 1, hop, plan_->sums);
    return true;
}

delay_refiner::estimate delay_refiner::measure(const sound_pair& aligned, std::ptrdiff_t rough) {
    if (!add_up(aligned) || is_one_tone(plan_->sums.xx))
        return {double(rough), std::nullopt, 0};
    const weighted_phases phases = weigh(plan_->sums);
    const impulse_response response(phases.bins, *plan_->inverse);
    const std::ptrdiff_t peak = response.peak_within(-longest_delay_ - double(rough), longest_delay_ - double(rough));
    const double samples = double(rough) + peak_near(phases.bins, double(peak) / oversampling);
    // What rounding leaves would only show as a delay of some picoseconds.
    return {std::clamp(std::round(samples * 1e3) / 1e3, -longest_delay_, longest_delay_) + 0.0,
            response.is_inverted(peak), phases.coherence};
}

refined_delay delay_refiner::refine(const sound_pair& both, std::ptrdiff_t rough, std::size_t start,
                                    std::size_t length) {
    const sound_pair stretch = both.aligned(rough, start, length);
    const estimate local = measure(stretch, rough);
    const auto closer = static_cast<std::ptrdiff_t>(std::llround(local.samples));
    const sound_pair all = both.aligned(closer);
    const estimate overall = measure(all, closer);
    // Only all of a sweep has all the frequencies. But if the recorders' clocks drift apart, only a stretch is
    // coherent.
    const estimate& chosen = overall.coherence >= 0.7 * local.coherence ? overall : local;
    return {chosen.samples, chosen.is_inverted,
            local.coherence * double(stretch.reference.size()) + overall.coherence * double(all.reference.size())};
}

double delay_refiner::drift(const sound_pair& aligned) {
    const std::size_t stretch = 8 * window_size_;
    const std::size_t length = std::min(aligned.reference.size(), 64 * stretch);
    if (length < 4 * stretch)
        return 0;
    // The change from an early response to a late one. Two parts of a sweep have no bins in common, and so show none.
    const std::size_t first = length / 4 - stretch / 2;
    const std::size_t gap = length / 2;
    std::vector<std::complex<double>> change(window_size_ / 2 + 1, 1.0);
    for (const std::size_t start : {first, first + gap}) {
        if (!add_up(aligned.aligned(0, start, stretch)))
            return 0;
        const cross_sums& sums = plan_->sums;
        const double least = 1e-6 * std::ranges::max(sums.xx);
        for (std::size_t bin = 0; bin < change.size(); ++bin) {
            const bool is_sure = sums.xx[bin] > least && std::norm(sums.xy(bin)) > 0.6 * sums.xx[bin] * sums.yy[bin];
            change[bin] = is_sure ? std::conj(change[bin]) * sums.xy(bin) / std::abs(sums.xy(bin)) : 0;
        }
    }
    const auto count = double(std::ranges::count_if(change, [](std::complex<double> bin) { return bin != 0.0; }));
    const impulse_response response(change, *plan_->inverse);
    const std::ptrdiff_t peak = response.peak_within(-HUGE_VAL, HUGE_VAL);
    // What the bins agree on beyond no change at all, against the most that they could.
    const double gain = (response.at(peak) - response.at(0)) * double(response.values.size()) / (2 * count);
    return count >= 100 && gain > 0.1 && response.at(peak) * double(response.values.size()) > count
               ? peak_near(change, double(peak) / oversampling) / double(gap)
               : 0;
}

}  // namespace kfft::detail
