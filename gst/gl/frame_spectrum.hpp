// A video frame's way from a texture to the picture of its spectrum, with nothing read back.
#pragma once

#include "gst/gl/frame_textures.hpp"
#include "gst/gl/line_fft.hpp"
#include "video/spectrum.hpp"

namespace kfft::gl {

/// The 2D spectrum of one video frame at a time.
class frame_spectrum {
public:
    frame_spectrum(device&, const detail::video::spectrum_setup&);

    /// The bytes of the textures that it makes.
    [[nodiscard]] static double memory(const device&, extent frame, bool smoothed);

    /// As spectrum::forward(). Calls `after_input` once it has drawn the last pass that reads the frame.
    void forward(const detail::video::source_frame&, float keep, const std::function<void()>& after_input);

    /// The GLSL that defines bin_at() for the unshifted half plane, and its uniforms.
    [[nodiscard]] std::string reader() const;
    [[nodiscard]] std::vector<uniform> result() const;

    [[nodiscard]] extent size() const { return size_; }
    [[nodiscard]] bool is_smoothed() const { return !power_.empty(); }

private:
    struct sum_level {
        extent size;
        texture sums;
    };

    device& gpu_;
    extent size_;
    frame_textures textures_;
    float black_;
    texture column_weights_;
    texture row_weights_;
    float mean_scale_;
    line_fft rows_;
    line_fft columns_;
    /// Empty if the mean stays.
    std::vector<sum_level> tree_;
    /// Empty with no smoothing.
    std::vector<texture> power_;
    std::size_t newer_ = 0;
    program sum_frame_;
    program sum_level_;
    program smooth_power_;
};

/// Colours a frame_spectrum, which must outlive it.
class spectrum_painter {
public:
    spectrum_painter(device&, const frame_spectrum&, const detail::video::colouring&);

    /// The most bytes of the textures that it makes.
    [[nodiscard]] static double memory(extent frame, extent picture);

    void paint(texture_id picture);

private:
    device& gpu_;
    const frame_spectrum& spectrum_;
    extent picture_;
    float low_;
    float high_;
    texture column_ranges_;
    texture row_ranges_;
    texture palette_;
    /// As wide as the picture and as high as the frame. Only for a picture that is much smaller than the frame.
    std::optional<texture> gathered_;
    program gather_columns_;
    program colour_;
};

}  // namespace kfft::gl
