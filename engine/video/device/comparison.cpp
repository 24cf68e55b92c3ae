#include "video/device/comparison.hpp"

#include "video/cpu/cpu_backend.hpp"
#include "video/readout.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

// Each test here is written so that a NaN fails it.
namespace kfft::detail::video {
namespace {

constexpr float half_kept = 0.5F;
constexpr std::size_t shift_across = 4;
constexpr std::size_t shift_down = 2;

double absolute_sum(std::span<const float> weights) {
    return std::accumulate(weights.begin(), weights.end(), 0.0,
                           [](double sum, float weight) { return sum + std::abs(weight); });
}

/// How many pixels of equal weight the window is worth.
double effective_size(std::span<const float> weights) {
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    return sum * sum / (std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0) + 1e-300);
}

template <class Value>
rows rows_of(std::vector<Value>& values, std::size_t width) {
    return rows::on_host(values.data(), static_cast<std::ptrdiff_t>(width * sizeof(Value)));
}

/// How far a bin of this magnitude has moved, if its value in a unit is off by `difference`.
double distance_moved(unit shown, double difference, double magnitude) {
    const double size = std::abs(difference);
    switch (shown) {
    case unit::db: return size * magnitude * std::numbers::ln10 / 20;
    case unit::phase: return std::min(size, std::abs(size - 2 * std::numbers::pi)) * magnitude;
    case unit::power: return size / (magnitude + std::sqrt(magnitude * magnitude + size) + 1e-30);
    default: return size;
    }
}

/// A level that lies between two colours may round either way. Where the exact value is 0 or ±π, as at DC, the colour
/// can be any, so a few bins are forgiven.
bool are_alike(std::span<const std::uint32_t> found, std::span<const std::uint32_t> expected, const colouring& how,
               const video_format& frame) {
    const auto pixels_of_bin = [](std::size_t pixels, std::size_t bins) { return (pixels + bins - 1) / bins; };
    std::size_t forgiven = expected.size() / 4096 + 9 * pixels_of_bin(how.columns.size(), frame.width) *
                                                        pixels_of_bin(how.rows.size(), frame.height);
    std::size_t rounded = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        if (found[i] == expected[i])
            continue;
        const auto are_these = [&](std::uint32_t a, std::uint32_t b) {
            return std::minmax(a, b) == std::minmax(found[i], expected[i]);
        };
        if (std::ranges::adjacent_find(how.palette, are_these) != how.palette.end())
            ++rounded;
        else if (forgiven-- == 0)
            return false;
    }
    return rounded <= forgiven + expected.size() / 20;
}

}  // namespace

comparison::comparison(spectrum& tried, const spectrum_setup& setup, stride_kind strides)
    : tried_(tried), cpu_(open_cpu_backend(backend_kind::automatic, 1)->make_spectrum(setup)), setup_(setup),
      sends_both_(setup.smoothed) {
    const video_format& format = setup.format;
    const auto components = std::span(format.components).first(format.component_count);
    const std::size_t widest_step = std::ranges::max(components, {}, &luma_component::step).step;
    const std::size_t row_words = (format.width + shift_across) * widest_step / sizeof noise_[0] + 1;
    noise_.resize((format.height + shift_down + components.size()) * row_words);
    std::ranges::generate(noise_, std::mt19937_64());
    // Floats become those from 1 to 2, and must be read where they start.
    if (format.has_floats)
        for (auto& pair : noise_)
            pair = (pair & 0x007fffff007fffff) | 0x3f8000003f800000;
    rows plane = rows_of(noise_, row_words);
    plane.stride -= strides == stride_kind::odd && !format.has_floats ? 1 : 0;
    for (std::size_t c = 0; c < components.size(); ++c) {
        const luma_component& part = components[c];
        // Packed in a pixel or in a word where they could be so in the stream's frames, and else on rows of their own.
        const bool in_pixel = part.step >= components.size() * format.word_bytes;
        const bool in_word = part.shift != components[0].shift;
        frames_[0][c] = plane.from(in_pixel || in_word ? 0 : c, in_pixel ? c * format.word_bytes : 0);
        frames_[1][c] = frames_[0][c].from(shift_down, shift_across * part.step);
        const unsigned highest = format.has_floats ? 2 : part.mask & ~0U >> (32 - 8 * format.word_bytes) >> part.shift;
        luma_range_ += std::abs(double{part.weight}) * highest;
    }
    luma_range_ += std::abs(format.black);
    limit_ = 4e-6 * luma_range_ * absolute_sum(setup.column_weights) * absolute_sum(setup.row_weights) + 1e-15;

    magnitudes_ = numbers(*cpu_, unit::magnitude, half_kept);
    // The top row is far from DC.
    const auto top = std::span(magnitudes_).first(format.width);
    usual_magnitude_ = absolute_sum(top) / static_cast<double>(top.size());
}

void comparison::run(spectrum& each, float keep, const std::function<void()>& ask) {
    if (sends_both_)
        each.forward(frames_[0], 0);
    each.forward(frames_[1], setup_.smoothed ? keep : 0);
    ask();
    each.wait(each.submit());
}

bool comparison::are_near(double found, double expected) const {
    return std::abs(found - expected) <= limit_;
}

std::vector<float> comparison::numbers(spectrum& each, unit wanted, float keep) {
    const result_shape shape = numbers_readout(wanted, setup_.format).shape();
    const std::size_t width = shape.row_bytes / sizeof(float);
    std::vector<float> values(shape.rows * width);
    each.prepare_numbers(wanted);
    run(each, keep, [&] { each.present_numbers(rows_of(values, width)); });
    return values;
}

bool comparison::have_same_magnitudes() {
    const std::vector<float> found = numbers(tried_, unit::magnitude, half_kept);
    if (!std::ranges::equal(found, magnitudes_, [this](float a, float b) { return are_near(a, b); }))
        return false;
    if (!setup_.measures_luma)
        return true;
    float luma = 0;
    float expected = 0;
    run(tried_, 0, [&] { tried_.mean_luma(&luma); });
    run(*cpu_, 0, [&] { cpu_->mean_luma(&expected); });
    return std::abs(luma - expected) <= 1e-4 * luma_range_;
}

bool comparison::have_same_numbers(unit wanted) {
    if (wanted == unit::magnitude)
        return true;
    // A phase is that of the later frame alone.
    const std::vector<float> unsmoothed =
        wanted == unit::phase && setup_.smoothed ? numbers(*cpu_, unit::magnitude, 0) : std::vector<float>();
    const std::vector<float>& sizes = unsmoothed.empty() ? magnitudes_ : unsmoothed;
    const std::vector<float> found = numbers(tried_, wanted, half_kept);
    const std::vector<float> expected = numbers(*cpu_, wanted, half_kept);
    for (std::size_t i = 0; i < expected.size(); ++i)
        if (!are_near(distance_moved(wanted, double{found[i]} - expected[i], wanted == unit::complex ? 0 : sizes[i]),
                      0))
            return false;
    return true;
}

std::vector<std::uint32_t> comparison::colours(spectrum& each, const colouring& how) {
    std::vector<std::uint32_t> pixels(how.columns.size() * how.rows.size());
    each.prepare_colours(how);
    run(each, half_kept, [&] { each.present_colours(rows_of(pixels, how.columns.size())); });
    return pixels;
}

/// Empty if the margins are not the page's own.
std::vector<std::uint32_t> comparison::colours_from_page(const colouring& how, const backend& owner) {
    page around{{}, how.columns.size() + 5, how.rows.size() + 3, 3, 2};
    std::vector<std::uint32_t> blank(around.width * around.height);
    std::iota(blank.begin(), blank.end(), 1);
    std::vector<std::uint32_t> painted(blank.size());
    const std::size_t row_bytes = around.width * sizeof blank[0];
    const auto memory = owner.allocate(memory_kind::device, 2 * around.height * row_bytes);
    if (!memory)
        throw backend_error(owner.description() + " has no memory for a picture");
    around.pixels = memory->as_rows(static_cast<std::ptrdiff_t>(row_bytes));
    const rows target = around.pixels.from(around.height);
    run(tried_, half_kept, [&] {
        tried_.copy(rows_of(blank, around.width), around.pixels, row_bytes, around.height);
        tried_.present_page(around, target);
        tried_.copy(target, rows_of(painted, around.width), row_bytes, around.height);
    });
    std::vector<std::uint32_t> inside;
    for (std::size_t y = 0, i = 0; y < around.height; ++y)
        for (std::size_t x = 0; x < around.width; ++x, ++i)
            if (y - around.top < how.rows.size() && x - around.left < how.columns.size())
                inside.push_back(painted[i]);
            else if (painted[i] != blank[i])
                return {};
    return inside;
}

bool comparison::have_same_colours(const colouring& given, const backend* page_owner) {
    // A window of one point leaves nothing but rounding.
    if (usual_magnitude_ <= limit_)
        return true;
    // The stream's own range might show all of the noise in one colour.
    colouring how = given;
    if (!how.phase) {
        how.low = static_cast<float>(20 * std::log10(usual_magnitude_)) - 25;
        how.high = how.low + 40;
    }
    const std::vector<std::uint32_t> expected = colours(*cpu_, how);
    const auto is_right = [&](const std::vector<std::uint32_t>& found) {
        return found.size() == expected.size() && are_alike(found, expected, how, setup_.format);
    };
    const bool agree =
        is_right(colours(tried_, how)) && (page_owner == nullptr || is_right(colours_from_page(how, *page_owner)));
    tried_.prepare_colours(given);
    return agree;
}

bool comparison::have_same_means(const bin_groups& groups) {
    std::vector<float> found(groups.divisors.size());
    std::vector<float> expected(found.size());
    cpu_->prepare_means(groups);
    run(tried_, half_kept, [&] { tried_.mean_power(found.data()); });
    run(*cpu_, half_kept, [&] { cpu_->mean_power(expected.data()); });
    return std::ranges::equal(found, expected, [this](double a, double b) {
        return std::abs(std::sqrt(a) - std::sqrt(b)) <= limit_ + 1e-4 * std::sqrt(b);
    });
}

bool comparison::have_same_correlation(const correlation_weights& weights) {
    // Under a smaller window, the frames have too little in common for a clear peak.
    constexpr double least_size = 20;
    if (std::min(effective_size(setup_.column_weights), effective_size(setup_.row_weights)) < least_size)
        return true;
    sends_both_ = true;
    cpu_->prepare_correlation(weights);
    struct reading {
        correlation_peak peak;
        correlation_sums sums;
    };
    const auto read = [&](spectrum& each) {
        reading found;
        run(each, half_kept, [&] {
            each.cross_power();
            each.find_peak(&found.peak);
            // Beside the peak, where no sum is 0.
            each.sum_correlation(0.6F - shift_across, -0.7F - shift_down, &found.sums, 1);
        });
        return found;
    };
    const reading found = read(tried_);
    const reading expected = read(*cpu_);
    const auto agree = [&](float correlation_sums::*sum, double further = 0) {
        return std::abs(found.sums.*sum - expected.sums.*sum) <= 1e-3 * std::abs(expected.sums.real) + further;
    };
    using sums = correlation_sums;
    // With the mean gone, DC has any phase.
    return std::hypot(found.peak.x - expected.peak.x, found.peak.y - expected.peak.y) < 1 && agree(&sums::real, 2) &&
           agree(&sums::u_imaginary) && agree(&sums::v_imaginary) && agree(&sums::uu_real) && agree(&sums::uv_real) &&
           agree(&sums::vv_real);
}

}  // namespace kfft::detail::video
