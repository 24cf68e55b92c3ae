#include <kfft/video_inverse.hpp>

#include "common/float_lanes.hpp"
#include "common/stored_bins.hpp"
#include "common/windows.hpp"
#include "fft/cpu/aligned_buffer.hpp"
#include "fft/denormal_guard.hpp"
#include "fft/vector_math.hpp"
#include "video/backend_choice.hpp"
#include "video/half_plane.hpp"
#include "video/settings.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

namespace kfft {
namespace {

using namespace detail;

/// Under this weight, the rounding error reaches a step of an 8-bit pixel.
constexpr double least_pixel_weight = 1e-4;
/// The transform's tables and work space at their largest, for a pixel.
constexpr double pixel_bytes_in_all = 18;

double least_weight(const window_function& window) {
    return std::abs(*std::min_element(window.weights.begin(), window.weights.end(),
                                      [](double a, double b) { return std::abs(a) < std::abs(b); }));
}

std::vector<float> reciprocals(const window_function& window) {
    std::vector<float> result(window.weights.size());
    std::transform(window.weights.begin(), window.weights.end(), result.begin(),
                   [](double weight) { return static_cast<float>(1 / weight); });
    return result;
}

/// `out` may be the values themselves.
template <class Pixel>
void write_row(std::span<const float> values, const float* factors, float row_factor, float mean, std::uint8_t* out) {
    vectorised([=] {
        for (std::size_t x = 0; x < values.size(); ++x) {
            float luma = values[x] * factors[x] * row_factor + mean;
            if constexpr (std::is_integral_v<Pixel>) {
                constexpr float white = std::numeric_limits<Pixel>::max();
                luma = std::min(std::max(luma * white + 0.5F, 0.0F), white);
            }
            const auto pixel = static_cast<Pixel>(luma);
            std::memcpy(out + x * sizeof pixel, &pixel, sizeof pixel);
        }
    });
}

bool holds_floats(const void* memory) {
    return reinterpret_cast<std::uintptr_t>(memory) % alignof(float) == 0;
}

/// What undoes one weighting on one backend.
struct inverse_plan {
    inverse_plan(const option_set& options, video::half_plane plane)
        : weighting(video::weighting::of(options)), backend(backend_part::of(options)) {
        const window_function across(weighting.window.shape, plane.width, weighting.window.kaiser_beta);
        const window_function down(weighting.window.shape, plane.height, weighting.window.kaiser_beta);
        if (least_weight(across) * least_weight(down) < least_pixel_weight)
            throw settings_error("this window leaves pixels at the frame's edges with no weight; "
                                 "set window=rectangular detrend=none");
        column_factors = reciprocals(across);
        row_factors = reciprocals(down);
        scale = static_cast<float>(1 / (across.gain(weighting.normalization) * down.gain(weighting.normalization)));
        changes_nothing = weighting.window.shape == window_shape::rectangular && scale == 1 && !weighting.remove_mean;
        const auto opened = video::open_backend(backend);
        backend_name = opened->description();
        spectrum = opened->make_spectrum({.format = {plane.width, plane.height}});
        spectrum->prepare_inverse();
    }

    video::weighting weighting;
    backend_part backend;
    std::vector<float> column_factors;
    std::vector<float> row_factors;
    float scale = 1;
    bool changes_nothing = false;
    std::string backend_name;
    /// Null once it has failed.
    std::unique_ptr<video::spectrum> spectrum;
};

}  // namespace

struct video_inverse::state {
    /// Returns false, with only some pixels written, if the result shows that the bins need a closer look.
    bool invert(const float* from, bool is_checked, video::rows target, unsigned pixel_bytes) {
        const std::size_t row_bytes = plane.width * sizeof(float);
        const bool is_direct = pixel_bytes == sizeof(float) &&
                               target.stride == static_cast<std::ptrdiff_t>(row_bytes) &&
                               holds_floats(target.row<void>(0));
        float* sums = is_direct ? target.row<float>(0) : values.data();
        // A spectrum that throws is not put back.
        auto working = std::move(plan.spectrum);
        working->inverse(from, sums);
        working->wait(working->submit());
        plan.spectrum = std::move(working);

        const float scale = is_checked ? 1 : plan.scale;
        const float largest = stored_bins::largest / static_cast<float>(2 * plane.width * plane.height);
        if (is_direct && plan.changes_nothing)
            return is_checked || peak_of(sums, sizeof(float), plane.width * plane.height) <= largest;
        const auto write = pixel_bytes == 1   ? write_row<std::uint8_t>
                           : pixel_bytes == 2 ? write_row<std::uint16_t>
                                              : write_row<float>;
        for (std::size_t y = 0; y < plane.height; ++y, sums += plane.width) {
            if (!is_checked && !(peak_of(sums, sizeof(float), plane.width) * scale <= largest))
                return false;
            write({sums, plane.width}, plan.column_factors.data(), plan.row_factors[y] * scale,
                  plan.weighting.remove_mean ? 0.5F : 0, target.row<std::uint8_t>(y));
        }
        return true;
    }

    video::half_plane plane;
    /// Neither takes memory unless it is used.
    cpu::aligned_buffer<float> bins;
    cpu::aligned_buffer<float> values;
    inverse_plan plan;
    stored_bins reader;
};

video_inverse::video_inverse(const option_set& options, std::size_t width, std::size_t height) {
    require_size(width, height, "frame");
    require_memory(double(width * height) * pixel_bytes_in_all, size_text("frame", width, height));
    const video::half_plane plane{width, height};
    video::with_frame_memory({width, height}, [&] {
        inverse_plan plan(options, plane);
        state_ = std::make_unique<state>(state{plane, cpu::aligned_buffer<float>(2 * plane.size()),
                                               cpu::aligned_buffer<float>(width * height), std::move(plan),
                                               stored_bins(warnings())});
    });
}

video_inverse::video_inverse(video_inverse&&) noexcept = default;
video_inverse& video_inverse::operator=(video_inverse&&) noexcept = default;
video_inverse::~video_inverse() = default;

void video_inverse::reconfigure(const option_set& options) {
    inverse_plan& plan = state_->plan;
    if (plan.spectrum && plan.weighting == video::weighting::of(options) && plan.backend == backend_part::of(options))
        return;
    const video::half_plane plane = state_->plane;
    plan = video::with_frame_memory({plane.width, plane.height}, [&] { return inverse_plan(options, plane); });
}

void video_inverse::invert(std::span<const std::byte> spectrum, void* pixels, std::ptrdiff_t stride,
                           unsigned pixel_bytes) {
    const std::size_t width = state_->plane.width;
    if (spectrum.size() < frame_bytes())
        throw data_error("a frame's spectrum has " + std::to_string(frame_bytes()) + " bytes, but the span holds " +
                         std::to_string(spectrum.size()));
    if (pixel_bytes != 1 && pixel_bytes != 2 && pixel_bytes != sizeof(float))
        throw settings_error(named("pixel_bytes", pixel_bytes) + " must be 1, 2 or 4");
    const auto row_bytes = static_cast<std::ptrdiff_t>(width * pixel_bytes);
    if (pixels == nullptr || (stride < row_bytes && stride > -row_bytes))
        throw settings_error("the frame has no pixels, or a stride that is shorter than a row");

    inverse_plan& plan = state_->plan;
    if (!plan.spectrum)
        throw backend_error(plan.backend_name + " has failed; choose another backend");
    const denormal_guard guard;
    const auto target = video::rows::on_host(pixels, stride);
    // A bad value spreads over the whole frame, where it costs less to find than in a pass over the bins.
    if (holds_floats(spectrum.data()) &&
        state_->invert(reinterpret_cast<const float*>(spectrum.data()), false, target, pixel_bytes))
        return;
    state_->reader.read(spectrum.data(), plan.scale, {state_->bins.data(), frame_bytes() / sizeof(float)});
    state_->invert(state_->bins.data(), true, target, pixel_bytes);
}

std::size_t video_inverse::frame_bytes() const {
    return 2 * state_->plane.size() * sizeof(float);
}

std::string video_inverse::active_backend() const {
    return state_->plan.backend_name;
}

}  // namespace kfft
