// Takes the place of text_pango.cpp in a build without the legend.
#include "render/chart/text.hpp"

namespace kfft::render {

mask draw_text(std::string_view, const text_style&) {
    return {};
}

std::optional<std::string> missing_font_warning() {
    return std::nullopt;
}

}  // namespace kfft::render

bool kfft::can_draw_legend() {
    return false;
}
