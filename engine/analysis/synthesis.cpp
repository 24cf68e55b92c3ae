#include "analysis/synthesis.hpp"

#include "analysis/resolve.hpp"
#include "analysis/windows.hpp"
#include "fft/denormal_guard.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace kfft::detail {
namespace {

/// Under this sum of squared weights, a float transform's rounding error is about as large as the sample.
constexpr double least_audio_weight = 1e-12;
/// Where the length is a guess, the sound ends before rounding errors can be heard.
constexpr double least_guessed_weight = 1e-6;
/// Under this weight, the rounding error reaches a step of an 8-bit pixel.
constexpr double least_pixel_weight = 1e-4;
/// More than any bin of valid input, and small enough that no sum overflows.
constexpr float largest_bin = 1e16F;
/// The transform's tables and work space at their largest, for a pixel.
constexpr double pixel_bytes_in_all = 18;

void require_weight_everywhere(const std::vector<double>& window, const framing& layout, bool padded) {
    const std::string hop = "hop-size (" + std::to_string(layout.hop_size) + ")";
    const std::string way_out = "; lower hop-size to " + std::to_string(std::max<std::size_t>(1, window.size() / 4));
    if (layout.hop_size > window.size())
        throw error(hop + " is larger than the window, so the samples between windows have no weight" + way_out);

    // What a sample of the last window gets from that and all windows before. The last hop is the steady state.
    std::vector<double> total(window.size());
    for (std::size_t i = 0; i < window.size(); ++i)
        total[i] = window[i] * window[i] + (i >= layout.hop_size ? total[i - layout.hop_size] : 0);
    const auto has_hole_from = [&](std::size_t first) {
        return *std::min_element(total.begin() + std::ptrdiff_t(first), total.end()) < least_audio_weight;
    };
    if (has_hole_from(std::min(padded ? layout.lead : window.size(), window.size() - layout.hop_size)))
        throw error("with this window, " + hop + " leaves samples with no weight" + way_out);
    if (!padded && has_hole_from(0))
        throw error("with this window, padding=none leaves the first samples with no weight; set padding=zeros");
}

double least_weight(const taper& window) {
    return std::abs(*std::min_element(window.weights.begin(), window.weights.end(),
                                      [](double a, double b) { return std::abs(a) < std::abs(b); }));
}

std::vector<float> reciprocals(const taper& window) {
    std::vector<float> result(window.weights.size());
    std::transform(window.weights.begin(), window.weights.end(), result.begin(),
                   [](double weight) { return static_cast<float>(1 / weight); });
    return result;
}

template <class Pixel>
void write_row(std::span<const float> values, const float* factors, float row_factor, float mean, std::uint8_t* out) {
    constexpr float white = std::numeric_limits<Pixel>::max();
    for (std::size_t x = 0; x < values.size(); ++x) {
        const float luma = values[x] * factors[x] * row_factor + mean;
        const auto pixel = static_cast<Pixel>(std::min(std::max(luma * white + 0.5F, 0.0F), white));
        std::memcpy(out + x * sizeof pixel, &pixel, sizeof pixel);
    }
}

}  // namespace

inverse_transform::inverse_transform(shape size, double scale, double edge_scale, const analysis_settings& settings)
    : size_(size), scale_(static_cast<float>(scale)), edge_scale_(static_cast<float>(edge_scale)),
      bins_(size.half_size()), values_(size.size()) {
    use_backend(settings);
}

void inverse_transform::use_backend(const analysis_settings& settings) {
    const auto backend = open_provider(settings.backend, {settings.n_threads, settings.device});
    transform_ = backend->make_real_float(size_);
    backend_name_ = backend->description();
}

std::span<const float> inverse_transform::run(const std::byte* stored) {
    const denormal_guard guard;
    auto* parts = reinterpret_cast<float*>(bins_.data());
    std::memcpy(parts, stored, stored_size());
    const float scale = scale_;
    unsigned invalid = 0;
    for (std::size_t i = 0, count = 2 * bins_.size(); i < count; ++i) {
        const float part = parts[i] * scale;
        const bool is_valid = std::abs(part) <= largest_bin;
        invalid |= !is_valid;
        parts[i] = is_valid ? part : 0;
    }
    all_valid_ &= invalid == 0;
    bins_.front() *= edge_scale_;
    if (size_.cols % 2 == 0)
        bins_.back() *= edge_scale_;
    transform_->inverse(bins_.data(), values_.data());
    return {values_.data(), values_.size()};
}

std::optional<std::string> inverse_transform::take_warning() {
    if (all_valid_ || std::exchange(warned_, true))
        return std::nullopt;
    return "the spectrum has values that are NaN, infinite or far too large; they count as 0";
}

audio_synthesiser::audio_synthesiser(const analysis_settings& settings, const audio_format& format)
    : audio_synthesiser(format, resolve(settings, format)) {}

audio_synthesiser::audio_synthesiser(const audio_format& format, const analysis_settings& resolved)
    : layout_(resolved), channels_(format.channels), padded_(resolved.padding != padding::none) {
    if (resolved.pre_emphasis != 0)
        throw error("pre-emphasis cannot be undone; set pre-emphasis=0");
    // Each channel has its sums, and its share of a frame that arrives in pieces.
    const std::size_t channel_bytes = layout_.window_size * sizeof(double) + resolved.fft_size * sizeof(float);
    require_memory(double(channel_bytes * (channels_ + 2)) + double(resolved.fft_size) * transform_bytes,
                   size_text(resolved, format));
    taper window(resolved.window, resolved.window_size, resolved.kaiser_beta);
    require_weight_everywhere(window.weights, layout_, padded_);
    const audio_gain gain(window, resolved, format.rate);
    window_ = std::move(window.weights);
    transform_.emplace(shape{1, resolved.fft_size}, 1 / gain.overall, 1 / gain.edge, resolved);
    sums_.resize((channels_ + 1) * window_.size());
    reset();
}

void audio_synthesiser::reset() {
    if (std::exchange(frames_, 0) != 0)
        std::fill(sums_.begin(), sums_.end(), 0.0);
    read_ = layout_.lead;
    ready_ = 0;
    end_.reset();
}

void audio_synthesiser::add(const std::byte* frame) {
    const std::size_t kept = window_.size() - layout_.hop_size;
    const auto slide_and_add = [&](std::span<double> sums, const auto* values) {
        for (std::size_t i = 0; i < kept; ++i)
            sums[i] = sums[i + layout_.hop_size] + window_[i] * values[i];
        for (std::size_t i = kept; i < sums.size(); ++i)
            sums[i] = window_[i] * values[i];
    };
    ready_ = ++frames_ * layout_.hop_size;
    for (std::size_t channel = 0; channel < channels_; ++channel)
        slide_and_add(row(channel),
                      transform_->run(frame + channel * transform_->stored_size()).data() + layout_.offset);
    slide_and_add(row(channels_), window_.data());
}

void audio_synthesiser::finish() {
    if (frames_ == 0)
        return;
    const std::uint64_t base = (frames_ - 1) * layout_.hop_size;
    const std::uint64_t next_centre = ready_ + layout_.lead;
    if (!padded_) {
        ready_ = base + window_.size();
    } else if (end_) {
        // drop-last-frame takes one frame away, so a stream can be a hop longer than its frames suggest.
        ready_ = next_centre + layout_.hop_size;
    } else {
        ready_ = std::min(next_centre, base + window_.size());
        while (ready_ > read_ && row(channels_)[ready_ - 1 - base] < least_guessed_weight)
            --ready_;
    }
}

std::size_t audio_synthesiser::read(std::span<float> samples) {
    const std::uint64_t until = std::min(ready_, end_.value_or(ready_));
    const std::size_t count = std::min<std::uint64_t>(until - std::min(until, read_), samples.size() / channels_);
    const std::uint64_t first = read_ - (frames_ - 1) * layout_.hop_size;
    const auto weights = row(channels_);
    for (std::size_t i = 0; i < count; ++i) {
        const bool is_covered = first + i < weights.size() && weights[first + i] >= least_audio_weight;
        lost_samples_ |= !is_covered;
        for (std::size_t channel = 0; channel < channels_; ++channel)
            samples[i * channels_ + channel] = is_covered ? float(row(channel)[first + i] / weights[first + i]) : 0;
    }
    read_ += count;
    return count;
}

std::optional<std::string> audio_synthesiser::take_warning() {
    if (lost_samples_ && !std::exchange(warned_, true))
        return "the last samples have no weight in the last window and became silence; lower hop-size";
    return transform_->take_warning();
}

frame_synthesiser::frame_synthesiser(const analysis_settings& settings, std::size_t width, std::size_t height)
    : mean_(resolve(settings, video_format{width, height}).detrend == detrend::mean ? 0.5F : 0) {
    require_memory(double(width * height) * pixel_bytes_in_all, size_text("frame", width, height));
    const taper across(settings.window, width, settings.kaiser_beta);
    const taper down(settings.window, height, settings.kaiser_beta);
    if (least_weight(across) * least_weight(down) < least_pixel_weight)
        throw error("this window leaves pixels at the frame's edges with no weight; "
                    "set window=rectangular detrend=none");
    column_factors_ = reciprocals(across);
    row_factors_ = reciprocals(down);
    transform_.emplace(shape{height, width},
                       1 / (across.gain(settings.normalization) * down.gain(settings.normalization)), 1, settings);
}

void frame_synthesiser::run(const std::byte* frame, std::uint8_t* pixels, std::size_t stride, unsigned pixel_bytes) {
    const auto values = transform_->run(frame);
    const auto write = pixel_bytes == 1 ? write_row<std::uint8_t> : write_row<std::uint16_t>;
    const std::size_t width = column_factors_.size();
    for (std::size_t y = 0; y < row_factors_.size(); ++y)
        write(values.subspan(y * width, width), column_factors_.data(), row_factors_[y], mean_, pixels + y * stride);
}

}  // namespace kfft::detail
