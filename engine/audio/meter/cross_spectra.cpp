#include "audio/meter/cross_spectra.hpp"

#include "common/smoother.hpp"
#include "fft/cpu/instruction_set.hpp"

#include <algorithm>
#include <numeric>

namespace kfft::detail {
namespace {

/// Coherence is 1 for one window, and means little for a few. So a mean spans this many windows' lengths or more.
constexpr double least_windows = 4;

/// Bands that are means, so that those of all resolutions have the power of their bins.
source_parts with_plain_bands(source_parts parts) {
    parts.normalization = normalization::density;
    parts.weighting = {};
    parts.bands.norm = mel_norm::none;
    return parts;
}

band_map map_for(const source_parts& parts, const resolution& planned) {
    if (planned.bands.empty())
        return {with_plain_bands(parts), 1};
    const double highest = edges_of(parts.bands, planned.bands.back()).high;
    const auto needed = static_cast<std::size_t>(parts.bins(planned.sizes.fft_size).bin_at(highest)) + 3;
    return {with_plain_bands(parts), planned.sizes.fft_size, 1, planned.bands,
            std::min(needed, planned.transform_size() / 2 + 1)};
}

std::vector<resolution> resolutions_of(const source_parts& parts) {
    if (parts.transform == transform_kind::multi)
        return plan_resolutions(parts);
    resolution only{parts.framing, {}, std::vector<std::size_t>(parts.bands.count)};
    std::iota(only.bands.begin(), only.bands.end(), 0);
    return {only};
}

framing_part at_own_rate(const source_parts& parts, const resolution& planned) {
    const std::size_t hop = parts.framing.hop_size * (planned.sizes.fft_size / parts.framing.fft_size);
    return {.fft_size = planned.transform_size(),
            .window_size = planned.sizes.window_size >> planned.window.level,
            .hop_size = std::max<std::size_t>(1, hop >> planned.window.level)};
}

/// Whether a reference of this power has anything to measure with. `peak` is that of its strongest bin.
bool is_audible(double power, double peak, bool is_coherent) {
    // Under this share, a transform in floats holds little but its own rounding.
    constexpr double rounding = 1e-12;
    // Under these, the reference may be only noise or the dither of 16 bits, and must prove itself by its coherence.
    constexpr double faint_share = 1e-6;
    constexpr double dither = 1e-9;
    return power > rounding * peak && (is_coherent || power > std::max(faint_share * peak, dither));
}

}  // namespace

cross_spectra::length_of_window::length_of_window(const source_parts& parts, const resolution& planned,
                                                  const provider& backend)
    : plan(planned), sizes(at_own_rate(parts, plan)),
      transform(sizes, parts.window, std::sqrt(std::ldexp(1.0, int(plan.window.level))), backend),
      map(map_for(parts, plan)), sums(std::min(map.input_size(), sizes.fft_size / 2 + 1)), earlier(sums) {}

cross_sums cross_spectra::length_of_window::means() const {
    cross_sums all = sums;
    const double carried =
        sums.count * double(sizes.hop_size) < (least_windows - 1) * double(sizes.window_size) ? 1 : 0;
    all.count += carried * earlier.count;
    for (const auto part : {&cross_sums::xx, &cross_sums::yy, &cross_sums::real, &cross_sums::imaginary})
        for (std::size_t bin = 0; bin < all.xx.size() && all.count > 0; ++bin)
            (all.*part)[bin] = ((all.*part)[bin] + carried * (earlier.*part)[bin]) / all.count;
    return all;
}

cross_spectra::cross_spectra(const source_parts& parts, const averaging& times, const backend_part& backend)
    : rate_(parts.rate()), size_(centres_of(parts).size()),
      kernels_(cpu::find_instruction_set(backend_kind::automatic).floats) {
    const auto opened = open_provider(backend.kind, backend.engine());
    for (const resolution& planned : resolutions_of(parts)) {
        lengths_.emplace_back(parts, planned, *opened);
        levels_.resize(std::max<std::size_t>(levels_.size(), planned.window.level + 1));
    }
    set_times(times);
}

void cross_spectra::set_times(const averaging& times) {
    for (length_of_window& each : lengths_) {
        const double step = std::ldexp(1 / rate_, int(each.plan.window.level));
        const double time_constant =
            std::max(times.smoothing, least_windows / 2 * double(each.sizes.window_size) * step);
        each.keep = times.interval < 2 * time_constant ? decay(double(each.sizes.hop_size) * step, time_constant) : 1;
    }
}

void cross_spectra::push(const float* reference, const float* measured, std::size_t count) {
    constexpr std::size_t piece = 8192;
    for (std::size_t done = 0; done < count; done += piece) {
        const std::size_t length = std::min(piece, count - done);
        std::copy_n(reference + done, length, levels_.front().lines[0].extend(length));
        std::copy_n(measured + done, length, levels_.front().lines[1].extend(length));
        use_samples();
    }
}

void cross_spectra::use_samples() {
    constexpr auto filter_length = std::int64_t(2 * half_band_reach + 1);
    for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
        auto& [x, y] = levels_[depth].lines;
        std::int64_t needed = x.end();
        for (length_of_window& each : lengths_) {
            if (each.plan.window.level != depth)
                continue;
            if (const std::int64_t spare = x.end() - each.next - std::int64_t(each.sizes.window_size); spare >= 0) {
                const std::size_t count = std::size_t(spare) / each.sizes.hop_size + 1;
                each.transform.add(x.at(each.next), y.at(each.next), count, each.sizes.hop_size, each.sums, each.keep);
                each.next += std::int64_t(count * each.sizes.hop_size);
                window_count_ += count;
            }
            needed = std::min(needed, each.next);
        }
        for (std::size_t channel = 0; channel < 2 && depth + 1 < levels_.size(); ++channel) {
            sample_line& line = levels_[depth].lines[channel];
            sample_line& lower = levels_[depth + 1].lines[channel];
            const std::int64_t first = 2 * lower.end();
            if (const std::int64_t count = (line.end() - first - filter_length + 2) / 2; count > 0)
                kernels_.halve_rate(line.at(first), std::size_t(count), half_band_taps().data(),
                                    lower.extend(std::size_t(count)));
            needed = std::min(needed, 2 * lower.end());
        }
        // Waiting until half is used up keeps a long window's samples from moving often.
        for (sample_line& line : levels_[depth].lines)
            if (needed - line.first() >= line.end() - needed)
                line.drop_before(needed);
    }
}

void cross_spectra::break_off() {
    for (rate_level& level : levels_)
        for (sample_line& line : level.lines)
            line.restart(0);
    for (length_of_window& each : lengths_)
        each.next = 0;
}

void cross_spectra::start_reading() {
    for (length_of_window& each : lengths_)
        if (each.keep == 1 && each.sums.count > 0) {
            std::swap(each.sums, each.earlier);
            each.sums.clear();
        }
}

void cross_spectra::clear() {
    break_off();
    for (length_of_window& each : lengths_) {
        each.sums.clear();
        each.earlier.clear();
    }
}

transfer_curves cross_spectra::curves() const {
    std::vector<cross_sums> means;
    double peak = 0;
    for (const length_of_window& each : lengths_)
        peak = std::max(peak, std::ranges::max(means.emplace_back(each.means()).xx));

    const std::vector<float> none(size_, NAN);
    transfer_curves curves{none, none, none};
    for (std::size_t index = 0; index < lengths_.size(); ++index) {
        const length_of_window& each = lengths_[index];
        const auto banded = [&](const std::vector<double>& bins) {
            aligned_floats row(each.map.input_size());
            std::ranges::transform(bins, row.begin(), [](double value) { return static_cast<float>(value); });
            std::vector<float> bands(each.map.size());
            each.map.apply(row.data(), bands.data());
            return bands;
        };
        const cross_sums& mean = means[index];
        const auto [xx, yy, real, imaginary] =
            std::array{banded(mean.xx), banded(mean.yy), banded(mean.real), banded(mean.imaginary)};
        // Unrelated sound reaches this in one bin of 20,000.
        const double by_chance =
            10 / (mean.count * std::min(1.0, 2.0 * double(each.sizes.hop_size) / double(each.sizes.window_size)));
        for (std::size_t band = 0; band < xx.size(); ++band) {
            const std::complex<double> xy(real[band], imaginary[band]);
            const double coherence = std::min(std::norm(xy) / (double{xx[band]} * yy[band]), 1.0);
            if (!is_audible(xx[band], peak, coherence > std::min(by_chance, 0.99) || yy[band] == 0))
                continue;
            const std::size_t place = each.plan.bands.empty() ? band : each.plan.bands[band];
            curves.gain[place] = static_cast<float>(20 * std::log10(std::max(std::abs(xy) / xx[band], 1e-10)));
            curves.phase[place] = yy[band] > 0 ? static_cast<float>(std::arg(xy)) : NAN;
            curves.coherence[place] = yy[band] > 0 ? static_cast<float>(coherence) : 0;
        }
    }
    return curves;
}

}  // namespace kfft::detail
