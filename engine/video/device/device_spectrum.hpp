#pragma once

#include "fft/device/plan_context.hpp"
#include "video/spectrum.hpp"

namespace kfft::detail::video {

[[nodiscard]] std::unique_ptr<spectrum> make_device_spectrum(std::shared_ptr<gpu::plan_context>, const spectrum_setup&);

}  // namespace kfft::detail::video
