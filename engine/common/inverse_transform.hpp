#pragma once

#include "common/float_lanes.hpp"
#include "fft/provider.hpp"

#include <optional>
#include <string>
#include <vector>

namespace kfft::detail {

/// Transforms stored bins back to real values, on the backend that the settings name. One thread at a time.
class inverse_transform {
public:
    /// The stored bins are too large by 1 / `scale`, and for a line those without a mirror image by 1 / `edge_scale`.
    inverse_transform(shape size, double scale, double edge_scale, const analysis_settings& settings);

    void use_backend(const analysis_settings& settings);
    /// Reads stored_size() bytes at any alignment. The result is valid until the next call.
    [[nodiscard]] std::span<const float> run(const std::byte* stored);

    [[nodiscard]] std::size_t stored_size() const { return bins_.size() * sizeof bins_[0]; }
    [[nodiscard]] const std::string& active_backend() const { return backend_name_; }
    /// Tells, once, that values which were not finite or far too large were counted as 0.
    [[nodiscard]] std::optional<std::string> take_warning();

private:
    shape size_;
    float scale_;
    float edge_scale_;
    std::vector<std::complex<float>, aligned_allocator<std::complex<float>>> bins_;
    aligned_floats values_;
    std::unique_ptr<real_transform<float>> transform_;
    std::string backend_name_;
    bool all_valid_ = true;
    bool warned_ = false;
};

}  // namespace kfft::detail
