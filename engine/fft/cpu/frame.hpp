#pragma once

#include "fft/cpu/instruction_set.hpp"
#include "fft/frame_transform.hpp"

#include <memory>

namespace kfft::detail::cpu {

[[nodiscard]] std::unique_ptr<frame_transform> make_frame_transform(const instruction_set&, const frame_setup&,
                                                                    unsigned threads);

}  // namespace kfft::detail::cpu
