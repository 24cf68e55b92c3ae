#include "options/parts.hpp"

namespace kfft::detail {

window_part window_part::of(const option_set& options) {
    const auto shape = options[opt::window];
    const auto beta = options[opt::kaiser_beta];
    return {shape, row_of(shape).takes_beta ? beta : 0};
}

window_part window_part::of_audio(const option_set& options) {
    window_part part = of(options);
    const bool has_one_form = row_of(part.shape).is_symmetric || part.shape == window_shape::rectangular;
    part.variant.is_symmetric = options[opt::symmetric_window] && !has_one_form;
    if (part.shape == window_shape::blackman)
        part.variant.second_harmonic = options[opt::blackman_coefficient] - 0.42;
    return part;
}

backend_part backend_part::of(const option_set& options) {
    return {options[opt::backend], options[opt::device], options[opt::n_threads]};
}

}  // namespace kfft::detail
