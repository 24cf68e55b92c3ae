// A frame's way from a texture to the picture of its spectrum, with nothing read back.
#pragma once

#include "gst/gl/shader_fft.hpp"
#include "render/video/video_mapping.hpp"

namespace kfft::gl {

/// Luma is the sum of a texel's channels, as the whole numbers that they store, times `weights`, less `black`.
struct luma_layout {
    float full_scale = 255;
    std::array<float, 4> weights{1.0F / 255};
    float black = 0;
};

/// The 2D spectrum of each frame of a video.
class frame_spectrum {
public:
    /// The settings are resolved.
    frame_spectrum(device&, const analysis_settings&, extent frame);

    /// The bytes of the textures that it makes.
    [[nodiscard]] static double memory(const analysis_settings&, extent frame);

    /// If smoothed, power becomes keep × earlier + (1 - keep) × new; a `keep` of 0 ignores what was there.
    void load(texture_id frame, const luma_layout&, float keep);

    /// The unshifted half plane of the loaded frame, width / 2 + 1 by height.
    [[nodiscard]] texture_id bins() const { return bins_; }
    /// The smoothed power of the same, if the settings ask for smoothing.
    [[nodiscard]] texture_id smoothed_power() const { return power_[newer_].id(); }

private:
    struct sum_level {
        extent size;
        texture sums;
    };
    struct window_tables {
        texture columns;
        texture rows;
        double total;
    };

    [[nodiscard]] static window_tables make_window(const device&, const analysis_settings&, extent frame);

    device& gpu_;
    extent size_;
    window_tables window_;
    line_fft rows_;
    line_fft columns_;
    /// Empty if the mean stays.
    std::vector<sum_level> tree_;
    /// Empty with no smoothing.
    std::vector<texture> power_;
    std::size_t newer_ = 0;
    texture_id bins_;
    program sum_frame_;
    program sum_level_;
    program pair_rows_;
    program part_rows_;
    program smooth_power_;
};

/// Shows a frame_spectrum as kfftspectrum does with no legend.
class spectrum_painter {
public:
    /// The settings are the spectrum's own, and the colours are in RGBA order.
    spectrum_painter(device&, const analysis_settings&, const render::colour_scale&, extent frame, extent picture);

    /// The bytes of the textures that it makes.
    [[nodiscard]] static double memory(extent frame, extent picture);

    void paint(const frame_spectrum&, texture_id picture);

private:
    device& gpu_;
    extent frame_;
    extent picture_;
    render::value_range range_;
    bool smoothed_;
    texture column_ranges_;
    texture row_ranges_;
    texture palette_;
    /// As wide as the picture and as high as the frame.
    texture gathered_;
    program gather_columns_;
    program colour_;
};

}  // namespace kfft::gl
