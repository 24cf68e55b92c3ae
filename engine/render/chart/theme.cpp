#include "render/chart/theme.hpp"

#include "render/chart/palette.hpp"
#include "render/chart/surface.hpp"

namespace kfft::render {

inks::inks(theme_kind theme, bool is_transparent, pixel_order order) {
    const auto ink = [&](std::uint32_t on_dark, std::uint32_t on_light) {
        return pixel_of(theme == theme_kind::light ? on_light : on_dark, order);
    };
    paper = ink(0x14151a, 0xffffff);
    ground = ink(0x000000, 0xffffff);
    rule = ink(0x24262d, 0xdcdde0);
    lane = ink(0x0f1014, 0xf3f3f5);
    frame = ink(0x4a4d57, 0x202124);
    tick = ink(0x9a9ea9, 0x45474d);
    label = ink(0xd2d5dc, 0x111214);
    title = ink(0xffffff, 0x000000);
    peak = ink(0xe8eaf0, 0x202124);
    white_key = ink(0xc9ccd4, 0xffffff);
    black_key = ink(0x1b1c22, 0x202124);
    if (!is_transparent)
        return;
    // What lies behind may have any colour, so the faint inks become veils of the strong one.
    paper = ground = with_opacity(label, 0);
    rule = with_opacity(label, 44);
    lane = with_opacity(label, 16);
    frame = with_opacity(label, 110);
    tick = with_opacity(label, 220);
}

}  // namespace kfft::render
