#include "options/parts.hpp"

#include "options/table.hpp"

namespace kfft::detail {

double checked_number(const option_set& options, std::string_view name) {
    const option_row& row = option_named(name);
    const option_value& value = option_access::get(options, row);
    check_option(row, value);
    return static_cast<double>(std::get<long double>(value));
}

const char* choice_name(std::string_view option, int value) {
    return option_named(option).choices.at(value).name;
}

window_part window_part::of(const option_set& options) {
    const auto shape = option<window_shape>(options, "window");
    const auto beta = option<double>(options, "kaiser-beta");
    return {shape, row_of(shape).takes_beta ? beta : 0};
}

window_part window_part::of_audio(const option_set& options) {
    window_part part = of(options);
    const bool has_one_form = row_of(part.shape).is_symmetric || part.shape == window_shape::rectangular;
    part.variant.is_symmetric = option<bool>(options, "symmetric-window") && !has_one_form;
    if (part.shape == window_shape::blackman)
        part.variant.second_harmonic = option<double>(options, "blackman-coefficient") - 0.42;
    return part;
}

backend_part backend_part::of(const option_set& options) {
    return {option<backend_kind>(options, "backend"), options.text("device"), option<unsigned>(options, "n-threads")};
}

}  // namespace kfft::detail
