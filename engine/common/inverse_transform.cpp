#include "common/inverse_transform.hpp"

#include "fft/denormal_guard.hpp"

#include <cmath>
#include <cstring>
#include <utility>

namespace kfft::detail {
namespace {

/// More than any bin of valid input, and small enough that no sum overflows.
constexpr float largest_bin = 1e16F;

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

}  // namespace kfft::detail
