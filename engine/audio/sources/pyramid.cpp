#include "audio/sources/pyramid.hpp"

#include "common/windows.hpp"
#include "fft/cpu/instruction_set.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>

namespace kfft::detail {
namespace {

constexpr std::size_t reach = half_band_reach;
/// The share of a level's band in which the filters are flat and aliases lie more than 110 dB down.
constexpr double clean_share = 0.6;
/// Frames are taken together while their spans start within this many samples.
constexpr std::size_t batch_samples = 32768;
/// A long window's mean comes from those of blocks this long, which lie at fixed places in the stream.
constexpr std::size_t block_size = 256;

/// A sinc under a Kaiser window.
std::array<float, simd::half_band_taps> design_half_band() {
    const window_function window(window_shape::kaiser, 2 * (reach + 1), 11.4);
    std::array<double, simd::half_band_taps> exact{};
    for (std::size_t tap = 0; tap < exact.size(); ++tap)
        exact[tap] = (tap % 2 == 0 ? 1 : -1) * window.weights[reach - 2 * tap] / static_cast<double>(2 * tap + 1);
    // With the centre's 1/2, both sides must add up to a gain of 1.
    const double scale = 0.25 / std::accumulate(exact.begin(), exact.end(), 0.0);
    std::array<float, simd::half_band_taps> taps{};
    std::transform(exact.begin(), exact.end(), taps.begin(), [&](double tap) { return float(tap * scale); });
    return taps;
}

unsigned depth_of(std::span<const placed_window> windows) {
    unsigned depth = 0;
    for (const placed_window& window : windows)
        depth = std::max(depth, window.level);
    return depth;
}

/// Twice what a batch needs, so that samples seldom have to move.
std::size_t capacity_of(unsigned level, std::size_t span) {
    return (((span + batch_samples) >> (level - 1)) + 4 * simd::widest_floats) / 16 * 16;
}

}  // namespace

const std::array<float, simd::half_band_taps>& half_band_taps(unsigned further_halvings) {
    static const auto full = design_half_band();
    // Lagrange's interpolators. Over the part that is kept, they are flat and free of aliases to 125 dB or more.
    static constexpr std::array<float, simd::half_band_taps> five{19845.0F / 65536, -4410.0F / 65536, 1134.0F / 65536,
                                                                  -202.5F / 65536, 17.5F / 65536};
    static constexpr std::array<float, simd::half_band_taps> three{150.0F / 512, -25.0F / 512, 3.0F / 512};
    return further_halvings >= 3 ? three : further_halvings == 2 ? five : full;
}

std::ptrdiff_t placed_window::margin() const {
    return static_cast<std::ptrdiff_t>(reach * ((std::size_t{1} << level) - 1));
}

unsigned deepest_level(double highest_frequency) {
    return static_cast<unsigned>(std::clamp(std::floor(std::log2(clean_share / 2 / highest_frequency)), 0.0, 20.0));
}

double guard_bins(const window_part& window, double least, double tolerance) {
    constexpr std::size_t length = 256;
    const window_function model = window.weights(length);
    // The main lobe reaches about as many bins as the square of the noise bandwidth. A step leaks as 1 / (π × bins).
    const double main_lobe = std::pow(model.noise_bandwidth(length), 2);
    const double step = std::abs(model.weights.front()) * length / model.sum;
    return std::max(least + main_lobe, step / (std::numbers::pi * tolerance));
}

framing_part span_of(std::span<const placed_window> windows, const source_parts& parts) {
    std::ptrdiff_t before = 1;
    auto after = static_cast<std::ptrdiff_t>(std::max<std::size_t>(parts.common_end, 1));
    for (const placed_window& window : windows) {
        before = std::max(before, window.margin() - window.start);
        after = std::max(after, window.start + static_cast<std::ptrdiff_t>(window.length) + window.margin());
    }
    framing_part span = parts.framing;
    // A size that is odd gives a stream's last frame one sample later, and the span must give the same frames.
    before += (before + after + static_cast<std::ptrdiff_t>(span.fft_size)) % 2;
    span.fft_size = span.window_size = static_cast<std::size_t>(before + after);
    span.lead = static_cast<std::size_t>(before);
    return span;
}

pyramid::pyramid(window_stream& stream, std::span<const placed_window> windows, bool has_means)
    : stream_(stream), block_means_(has_means ? stream.channels() : 0) {
    for (std::vector<double>& means : block_means_)
        means.reserve((stream_.layout().window_size + batch_samples) / block_size + 1);
    for (unsigned depth = 1; depth <= depth_of(windows); ++depth) {
        const std::size_t capacity = capacity_of(depth, stream_.layout().window_size);
        unsigned next_read = depth_of(windows);
        for (const placed_window& window : windows)
            next_read = window.level >= depth ? std::min(next_read, window.level) : next_read;
        levels_.push_back(
            {half_band_taps(next_read - depth).data(), capacity, aligned_floats(capacity * stream_.channels())});
    }
}

double pyramid::memory(const source_parts& parts, std::span<const placed_window> windows) {
    const framing span(span_of(windows, parts));
    std::size_t floats = framer::capacity_for(span);
    for (unsigned depth = 1; depth <= depth_of(windows); ++depth)
        floats += capacity_of(depth, span.window_size);
    return static_cast<double>(floats * sizeof(float)) * parts.input.transformed();
}

const simd::float_kernels& pyramid::use_backend(backend_kind backend) {
    kernels_ = &cpu::host_kernels(backend);
    return *kernels_;
}

const float* pyramid::at(unsigned depth, std::size_t channel, std::uint64_t position) const {
    if (depth == 0)
        return spans_.at(0, channel) + (position - position_);
    const level& held = levels_[depth - 1];
    return held.samples.data() + channel * held.capacity + (position - held.base);
}

std::size_t pyramid::take(std::size_t most) {
    const framing& span = stream_.layout();
    position_ += spans_.count * span.hop_size;
    spans_ = stream_.take(span.hop_size > span.window_size ? 1 : std::min(most, 1 + batch_samples / span.hop_size));
    if (spans_.count == 0)
        return 0;

    // The part of each level that these spans decide.
    std::uint64_t from = position_;
    std::uint64_t until = from + (spans_.count - 1) * span.hop_size + span.window_size;
    add_block_means(until);
    for (unsigned depth = 1; depth <= levels_.size(); ++depth) {
        level& held = levels_[depth - 1];
        from = (from + reach + 1) / 2;
        until = (until - reach + 1) / 2;
        const auto place = [&](std::size_t channel, std::uint64_t position) {
            return held.samples.data() + channel * held.capacity + (position - held.base);
        };
        if (held.end < from) {
            held.base = held.end = from;
        } else if (until - held.base + simd::widest_floats > held.capacity) {
            for (std::size_t channel = 0; channel < stream_.channels(); ++channel)
                std::memmove(place(channel, held.base), place(channel, from), (held.end - from) * sizeof(float));
            held.base = from;
        }
        for (std::size_t channel = 0; channel < stream_.channels() && held.end < until; ++channel)
            kernels_->halve_rate(at(depth - 1, channel, 2 * held.end - reach), until - held.end, held.taps,
                                 place(channel, held.end));
        held.end = until;
    }
    return spans_.count;
}

void pyramid::add_block_means(std::uint64_t until) {
    const std::uint64_t first = (position_ + block_size - 1) / block_size;
    for (std::size_t channel = 0; channel < block_means_.size(); ++channel) {
        std::vector<double>& means = block_means_[channel];
        means.erase(means.begin(),
                    means.begin() + std::ptrdiff_t(std::min<std::uint64_t>(first - first_block_, means.size())));
        for (std::uint64_t block = first + means.size(); (block + 1) * block_size <= until; ++block)
            means.push_back(mean_of({at(0, channel, block * block_size), block_size}));
    }
    first_block_ = first;
}

std::uint64_t pyramid::start_of(const placed_window& window, std::size_t frame) const {
    return position_ + frame * stream_.layout().hop_size + stream_.layout().lead + window.start;
}

double pyramid::mean(const placed_window& window, std::size_t frame, std::size_t channel) const {
    const std::uint64_t start = start_of(window, frame);
    const std::uint64_t end = start + window.length;
    const auto sum_between = [&](std::uint64_t from, std::uint64_t until) {
        return from == until ? 0 : double(until - from) * mean_of({at(0, channel, from), std::size_t(until - from)});
    };
    const std::uint64_t first = (start + block_size - 1) / block_size;
    const std::uint64_t last = end / block_size;
    if (first >= last)
        return sum_between(start, end) / double(window.length);
    const double* means = &block_means_[channel][first - first_block_];
    const double inner = sum_of(last - first, [means](std::size_t block) { return means[block]; }) * block_size;
    return (sum_between(start, first * block_size) + inner + sum_between(last * block_size, end)) /
           double(window.length);
}

pyramid::view pyramid::read(const placed_window& window, std::size_t frame, std::size_t channel) const {
    const framing& span = stream_.layout();
    const std::uint64_t start = start_of(window, frame);
    const std::uint64_t first = (start + (std::uint64_t{1} << window.level) - 1) >> window.level;
    return {at(window.level, channel, first), ((first << window.level) - start) >> std::countr_zero(span.hop_size)};
}

void pyramid::reset() {
    spans_ = {};
    position_ = first_block_ = 0;
    for (std::vector<double>& means : block_means_)
        means.clear();
    for (level& held : levels_)
        held.base = held.end = 0;
}

std::size_t pyramid::phase_count(unsigned level, std::size_t hop_size) {
    return std::max<std::size_t>(1, (std::size_t{1} << level) >> std::countr_zero(hop_size));
}

std::vector<std::size_t> pyramid::phases(const placed_window& window) const {
    const framing& span = stream_.layout();
    std::vector<std::size_t> offsets(phase_count(window.level, span.hop_size));
    const std::size_t step = (std::size_t{1} << window.level) / offsets.size();
    const std::size_t first = (step - (span.lead + window.start) % step) % step;
    for (std::size_t phase = 0; phase < offsets.size(); ++phase)
        offsets[phase] = first + phase * step;
    return offsets;
}

}  // namespace kfft::detail
