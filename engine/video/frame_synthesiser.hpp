#pragma once

#include "common/inverse_transform.hpp"

namespace kfft::detail {

/// Rebuilds grey frames from the half planes of frame_analyser. One thread at a time.
class frame_synthesiser {
public:
    /// Takes the settings of the analysis. Throws kfft::error if the window leaves pixels with no weight.
    frame_synthesiser(const analysis_settings& settings, std::size_t width, std::size_t height);

    /// Reads frame_bytes() bytes, and writes pixels of 1 or 2 bytes, little-endian. `stride` counts bytes.
    void run(const std::byte* frame, std::uint8_t* pixels, std::size_t stride, unsigned pixel_bytes);

    [[nodiscard]] std::size_t frame_bytes() const { return transform_->stored_size(); }
    [[nodiscard]] inverse_transform& transform() { return *transform_; }

private:
    std::vector<float> column_factors_;
    std::vector<float> row_factors_;
    float mean_;
    std::optional<inverse_transform> transform_;
};

}  // namespace kfft::detail
