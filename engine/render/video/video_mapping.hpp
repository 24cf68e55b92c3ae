// How a frame's spectrum becomes pixels. Free of Pango, so that every element that shows one can share it.
#pragma once

#include "render/chart/frequency_grid.hpp"
#include "render/chart/palette.hpp"
#include "video/profiles.hpp"
#include "video/readout.hpp"
#include "video/settings.hpp"

#include <vector>

namespace kfft::render {

/// The bins of a centred spectrum that each pixel along one side covers. DC lies at pixel `pixels / 2`, and every bin
/// is covered.
[[nodiscard]] std::vector<detail::video::bin_range> bins_of_pixels(std::size_t bins, std::size_t pixels);

/// Where the values of one of the profiles lie.
[[nodiscard]] frequency_grid grid_of(const detail::video::profiles&, std::size_t profile);

/// The colours for frames of a given size. An end of the dB range that the user left alone suits natural footage.
[[nodiscard]] colour_scale video_colours(const detail::video::settings&, const option_set&, const video_format&,
                                         const picture_format&);

/// Shows the centred spectrum of such frames in a picture of `width` × `height` pixels.
[[nodiscard]] std::unique_ptr<detail::video::readout> plane_readout(const colour_scale&, const video_format&,
                                                                    std::size_t width, std::size_t height);

}  // namespace kfft::render
