#pragma once

#include "render/chart/surface.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace kfft::render {

struct text_style {
    /// The font's size in pixels.
    int size = 14;
    bool bold = false;
    /// Longer text ends in an ellipsis.
    int max_width = 16384;
};

/// One line of plain text in any script; bytes that are not UTF-8 show as U+FFFD. The mask is empty where
/// can_draw_legend() is false or no font is installed. Safe to call from any thread.
[[nodiscard]] mask draw_text(std::string_view text, const text_style&);

/// What to tell a user who asks for a legend, if text could be drawn but no font is installed.
[[nodiscard]] std::optional<std::string> missing_font_warning();

}  // namespace kfft::render
