#pragma once

#include "common/float_lanes.hpp"
#include "common/stored_bins.hpp"
#include "fft/provider.hpp"
#include "options/parts.hpp"

#include <string>
#include <vector>

namespace kfft::detail {

/// Transforms stored bins back to real values. One thread at a time.
class inverse_transform {
public:
    /// The stored bins are too large by 1 / `scale`, and those without a mirror image by 1 / `edge_scale`.
    inverse_transform(std::size_t length, double scale, double edge_scale, const backend_part& backend,
                      const warning_list& warnings);

    void use_backend(const backend_part& backend);
    /// Reads stored_size() bytes at any alignment. The result is valid until the next call.
    [[nodiscard]] std::span<const float> run(const std::byte* stored);

    [[nodiscard]] std::size_t stored_size() const { return bins_.size() * sizeof bins_[0]; }
    [[nodiscard]] const std::string& active_backend() const { return backend_name_; }

private:
    std::size_t length_;
    float scale_;
    float edge_scale_;
    std::vector<std::complex<float>, aligned_allocator<std::complex<float>>> bins_;
    aligned_floats values_;
    std::unique_ptr<real_transform<float>> transform_;
    std::string backend_name_;
    stored_bins reader_;
};

}  // namespace kfft::detail
