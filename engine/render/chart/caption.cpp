#include "render/chart/caption.hpp"

#include "common/windows.hpp"
#include "render/chart/ticks.hpp"

namespace kfft::render {

std::string window_text(const detail::window_part& window) {
    const detail::window_row& row = detail::row_of(window.shape);
    return row.title + (row.takes_beta ? " (β " + number_text(window.kaiser_beta, 2) + ")" : "");
}

std::string smoothing_text(double seconds) {
    return "smoothed over " + number_text(seconds, 4) + " s";
}

}  // namespace kfft::render
