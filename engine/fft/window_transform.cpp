#include "fft/window_transform.hpp"

#include <algorithm>

namespace kfft::detail {

std::vector<float> window_setup::padded_weights() const {
    const std::size_t shapes = weights.size() / input.window_size;
    std::vector<float> padded(shapes * input.fft_size);
    for (std::size_t shape = 0; shape < shapes; ++shape)
        std::copy_n(&weights[shape * input.window_size], input.window_size,
                    &padded[shape * input.fft_size + input.offset]);
    return padded;
}

}  // namespace kfft::detail
