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
    /// Reads stored_size() bytes for each row, at any alignment, and writes its values.
    void run(const std::byte* stored, std::size_t rows, float* values);
    /// How many rows are worth one call: 1 on the CPU, or what takes one trip to a device.
    [[nodiscard]] std::size_t best_count() const { return std::size_t{1} << (transforms_.size() - 1); }

    [[nodiscard]] std::size_t stored_size() const { return (length_ / 2 + 1) * sizeof bins_[0]; }
    [[nodiscard]] const std::string& active_backend() const { return backend_name_; }

private:
    std::size_t length_;
    float scale_;
    float edge_scale_;
    std::vector<std::complex<float>, aligned_allocator<std::complex<float>>> bins_;
    std::shared_ptr<const provider> backend_;
    /// For 1, 2, 4, … rows. Those after the first are planned once they are needed.
    std::vector<std::unique_ptr<real_transform<float>>> transforms_;
    std::string backend_name_;
    stored_bins reader_;
};

}  // namespace kfft::detail
