#include "audio/meter/delay_finder.hpp"

#include "fft/vector_math.hpp"

#include <algorithm>
#include <bit>
#include <numbers>

namespace kfft::detail {
namespace {

/// The prominence that unrelated speech and music reach by chance. Twice this counts as a match.
constexpr double by_chance = 6;
/// No other stretch is tried after a match like this.
constexpr double beyond_doubt = 5 * by_chance;
/// Bins under such a share of the RMS of all are not whitened. The first leaves out rounding and leakage. The second
/// leaves out the hiss beside a narrow band, such as a subwoofer's.
constexpr float full_whitening = 0.05F;
constexpr float mild_whitening = 1;
constexpr std::size_t shortest_sound = 64;

/// Where the stretches start that are worth a try: the loudest, the first, and then the next loudest.
std::vector<std::size_t> probe_starts(std::span<const float> sound, std::size_t size) {
    std::vector<std::pair<double, std::size_t>> stretches;
    for (std::size_t start = 0; start < sound.size(); start += size) {
        const std::span<const float> part = sound.subspan(start, std::min(size, sound.size() - start));
        // Differences leave out an offset and rumble, and their sizes are not swayed by one knock.
        const double loudness = sum_of(
            part.size() - 1, [samples = part.data()](std::size_t i) { return std::abs(samples[i + 1] - samples[i]); });
        if (loudness > 0)
            stretches.emplace_back(-loudness, start);
    }
    if (stretches.empty())
        return {};
    const auto first = stretches.front();
    std::ranges::sort(stretches);
    if (const auto found = std::ranges::find(stretches, first); found != stretches.begin())
        std::rotate(stretches.begin() + 1, found, found + 1);
    std::vector<std::size_t> starts(stretches.size());
    std::ranges::transform(stretches, starts.begin(), [](const auto& each) { return each.second; });
    return starts;
}

/// Copies samples without their mean and at a peak of about 1, with zeros after them. Their ends are faded, or else
/// both recordings would have a click where they are cut.
void copy_stretch(std::span<const float> samples, aligned_floats& line) {
    const auto mean = static_cast<float>(mean_of(samples));
    const float scale = 1 / std::max(peak_of(samples.data(), sizeof(float), samples.size()), 1e-30F);
    std::fill(std::transform(samples.begin(), samples.end(), line.begin(), [=](float x) { return (x - mean) * scale; }),
              line.end(), 0.0F);
    const std::size_t length = std::min<std::size_t>(samples.size() / 64, 2048);
    for (std::size_t i = 0; i < length; ++i) {
        const auto gain =
            static_cast<float>(0.5 - 0.5 * std::cos(std::numbers::pi * (double(i) + 0.5) / double(length)));
        line[i] *= gain;
        line[samples.size() - 1 - i] *= gain;
    }
}

/// Of the equal peaks of a sound that repeats, it takes the one that is nearest to the place of no delay.
std::size_t peak_in(std::span<const float> correlation, double no_delay) {
    const float height = 0.97F * peak_of(correlation.data(), sizeof(float), correlation.size());
    std::size_t peak = 0;
    double nearest = HUGE_VAL;
    for (std::size_t i = 0; i < correlation.size(); ++i)
        if (std::abs(correlation[i]) >= height && std::abs(double(i) - no_delay) < nearest) {
            nearest = std::abs(double(i) - no_delay);
            peak = i;
        }
    return peak;
}

/// Of a circular correlation. A mean size, unlike an RMS, is hardly raised by the peak itself.
double prominence_at(std::span<const float> correlation, std::size_t peak, std::size_t reach) {
    double total = 0;
    for (std::size_t i = 0; i <= 2 * reach; ++i)
        total += std::abs(correlation[(peak + i - reach) & (correlation.size() - 1)]);
    const double deviation = std::sqrt(std::numbers::pi / 2) * total / double(2 * reach + 1);
    return deviation > 0 ? std::abs(correlation[peak]) / deviation : 0;
}

}  // namespace

delay_finder::delay_finder(double rate, std::size_t longest_delay, checkpoint& progress)
    : rate_(rate), longest_delay_(longest_delay), progress_(progress), refiner_(rate, longest_delay) {}

std::size_t delay_finder::probe_size(double rate) {
    return std::bit_ceil(static_cast<std::size_t>(std::clamp(4 * rate, 4096.0, 1048576.0)));
}

void delay_finder::plan(std::size_t probe) {
    if (probe == probe_)
        return;
    probe_ = 0;
    transform_ = open_provider(backend_kind::automatic, {})->make_real_float({1, 2 * probe});
    line_.resize(2 * probe);
    for (aligned_bins* bins : {&probe_bins_, &bins_, &products_})
        bins->resize(probe + 1);
    probe_ = probe;
}

bool delay_finder::whiten(aligned_bins& bins, float least_whitened) {
    const double energy =
        sum_of(line_.size(), [samples = line_.data()](std::size_t i) { return samples[i] * samples[i]; });
    if (!(energy > 1e-20))
        return false;
    transform_->forward(line_.data(), bins.data());
    auto* parts = reinterpret_cast<float*>(bins.data());
    const std::span sizes(line_.data(), bins.size());
    vectorised([=] {
        for (std::size_t i = 0; i < sizes.size(); ++i)
            sizes[i] = parts[2 * i] * parts[2 * i] + parts[2 * i + 1] * parts[2 * i + 1];
    });
    take_roots(sizes, least_whitened * least_whitened * static_cast<float>(energy));
    vectorised([=] {
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            const float scale = 1 / sizes[i];
            parts[2 * i] *= scale;
            parts[2 * i + 1] *= scale;
        }
    });
    return true;
}

double delay_finder::breadth_at(std::size_t lag) {
    // Two recordings that are little but one click each are taken for a measurement with an impulse.
    constexpr double same_sound = 0.7;
    auto* const early = reinterpret_cast<float*>(products_.data());
    transform_->inverse(probe_bins_.data(), early);
    transform_->inverse(bins_.data(), line_.data());
    const auto sum = [this](const float* a, const float* b, bool of_squares) {
        return sum_of(probe_, [=](std::size_t i) { return a[i] * b[i] * (of_squares ? a[i] * b[i] : 1); });
    };
    const float* late = &line_[lag];
    const double peak = std::abs(sum(early, late, false));
    if (peak > same_sound * std::sqrt(sum(early, early, false) * sum(late, late, false)))
        return HUGE_VAL;
    return peak / std::sqrt(sum(early, late, true) + 1e-300);
}

void delay_finder::look_for(const sound_pair& both, int sign, std::size_t start, float least_whitened,
                            std::vector<match>& matches) {
    const auto [own, other] = sign > 0 ? both : sound_pair{both.measured, both.reference};
    const std::span<const float> probe = own.subspan(start, std::min(probe_, own.size() - start));
    copy_stretch(probe, line_);
    if (probe.size() < shortest_sound || !whiten(probe_bins_, least_whitened))
        return;
    const std::size_t end = std::min(start + longest_delay_, other.size() - shortest_sound) + 1;
    for (std::size_t first = start - std::min(start, longest_delay_); first < end && !progress_.stopped();
         first += probe_) {
        progress_.pass(2 * line_.size());
        const std::span<const float> block = other.subspan(first, std::min(2 * probe_, other.size() - first));
        copy_stretch(block, line_);
        if (!whiten(bins_, least_whitened))
            continue;
        vectorised([count = bins_.size(), a = probe_bins_.data(), b = bins_.data(), out = products_.data()] {
            for (std::size_t i = 0; i < count; ++i)
                out[i] = {a[i].real() * b[i].real() + a[i].imag() * b[i].imag(),
                          a[i].real() * b[i].imag() - a[i].imag() * b[i].real()};
        });
        transform_->inverse(products_.data(), line_.data());

        const std::size_t peak = peak_in({line_.data(), std::min(probe_, end - first)}, double(start) - double(first));
        const std::size_t reach = std::min({probe.size(), block.size() - peak, probe_size(rate_) / 8}) / 2;
        double prominence = prominence_at(line_, peak, reach);
        if (prominence > by_chance)
            prominence = std::min(prominence, breadth_at(peak));
        const std::ptrdiff_t lag = std::ptrdiff_t(first + peak) - std::ptrdiff_t(start);
        matches.push_back({sign * lag, prominence, std::min(start, first + peak)});
    }
}

found_delay delay_finder::find(const sound_pair& both, std::size_t probes) {
    const auto [reference, measured] = both;
    if (std::min(reference.size(), measured.size()) < shortest_sound)
        return {};
    plan(std::min(probe_size(rate_), std::bit_ceil(std::max(reference.size(), measured.size()))));
    const std::vector<std::size_t> in_reference = probe_starts(reference, probe_);
    const std::vector<std::size_t> in_measured = probe_starts(measured, probe_);
    std::vector<match> matches;
    const auto is_sure = [](const match& each) { return each.prominence >= beyond_doubt; };
    const auto attempt = [&](std::size_t index, float least_whitened) {
        if (std::ranges::any_of(matches, is_sure))
            return;
        if (index < in_reference.size())
            look_for(both, 1, in_reference[index], least_whitened, matches);
        if (index < in_measured.size())
            look_for(both, -1, in_measured[index], least_whitened, matches);
    };
    attempt(0, full_whitening);
    attempt(0, mild_whitening);
    for (std::size_t index = 1; index < probes; ++index)
        attempt(index, full_whitening);
    return matches.empty() || progress_.stopped() ? found_delay{} : choose(both, std::move(matches));
}

found_delay delay_finder::choose(const sound_pair& both, std::vector<match> matches) {
    constexpr std::size_t most_tried = 8;
    std::ranges::stable_sort(matches, std::greater{}, &match::prominence);
    const double highest = matches.front().prominence;
    found_delay found;
    // Music repeats itself, so the match that holds for longest counts, and not the most prominent one.
    std::vector<std::ptrdiff_t> tried;
    double most_evidence = 0;
    for (const match& each : matches) {
        if (each.prominence < std::max(2 * by_chance, highest / 4) || tried.size() == most_tried)
            break;
        if (std::ranges::any_of(tried, [&](std::ptrdiff_t delay) { return refiner_.covers(delay - each.delay); }))
            continue;
        tried.push_back(each.delay);
        const refined_delay refined = refiner_.refine(both, each.delay, each.start, probe_);
        if (refined.evidence > most_evidence) {
            most_evidence = refined.evidence;
            found = {.samples = refined.samples, .is_inverted = refined.is_inverted};
        }
    }
    if (found.exists() || tried.empty())
        found.confidence = std::max(0.0, 1 - by_chance / highest);
    if (found.exists())
        found.drift = refiner_.drift(both.aligned(std::llround(found.samples)));
    return found;
}

}  // namespace kfft::detail
