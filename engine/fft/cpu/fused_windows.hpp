#pragma once

#include "fft/cpu/instruction_set.hpp"
#include "fft/window_transform.hpp"

#include <memory>

namespace kfft::detail::cpu {

[[nodiscard]] std::unique_ptr<window_transform> make_fused_windows(const instruction_set&, const window_setup&,
                                                                   unsigned threads);

}  // namespace kfft::detail::cpu
