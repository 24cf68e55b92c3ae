#include "render/chart/text.hpp"

#include "fft/fork.hpp"

#include <pango/pangocairo.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>

namespace kfft::render {
namespace {

template <auto release>
struct releaser {
    template <class T>
    void operator()(T* object) const {
        release(object);
    }
};

template <class T, auto release>
using owned = std::unique_ptr<T, releaser<release>>;

/// Null if no font is installed. The font map is our own, so that the host's is left alone.
PangoContext* open_context() {
    const owned<PangoFontMap, g_object_unref> fonts(pango_cairo_font_map_new());
    owned<PangoContext, g_object_unref> context(pango_font_map_create_context(fonts.get()));
    const owned<cairo_font_options_t, cairo_font_options_destroy> options(cairo_font_options_create());
    cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_SLIGHT);
    pango_cairo_context_set_font_options(context.get(), options.get());

    const owned<PangoFontDescription, pango_font_description_free> sans(pango_font_description_from_string("Sans 10"));
    pango_context_set_font_description(context.get(), sans.get());
    const owned<PangoFont, g_object_unref> font(pango_context_load_font(context.get(), sans.get()));
    return font ? context.release() : nullptr;
}

/// Pango's objects serve one thread at a time. Never destroyed, since a host's threads may still be drawing at exit.
detail::fork_safe_mutex* const turn = new detail::fork_safe_mutex;

/// One context for each process reads the fonts once, however many pipelines come and go. A forked child leaves its
/// parent's alone, which would wait for font threads that are gone. Hold `turn`.
PangoContext* process_context() {
    static pid_t owner = 0;
    static PangoContext* context = nullptr;
    if (const pid_t process = getpid(); owner != process) {
        context = open_context();
        owner = process;
    }
    return context;
}

owned<PangoLayout, g_object_unref> lay_out(PangoContext* context, std::string_view text, const text_style& style) {
    owned<PangoLayout, g_object_unref> layout(pango_layout_new(context));
    const owned<PangoFontDescription, pango_font_description_free> font(pango_font_description_new());
    pango_font_description_set_absolute_size(font.get(), style.size * PANGO_SCALE);
    pango_font_description_set_weight(font.get(), style.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(layout.get(), font.get());
    pango_layout_set_single_paragraph_mode(layout.get(), TRUE);

    // More than any picture has room for, and a bound on the time that shaping takes.
    constexpr std::size_t most_bytes = 4096;
    const owned<char, g_free> valid(g_utf8_make_valid(text.data(), std::min(text.size(), most_bytes)));
    pango_layout_set_text(layout.get(), valid.get(), -1);
    pango_layout_set_width(layout.get(), style.max_width * PANGO_SCALE);
    pango_layout_set_ellipsize(layout.get(), PANGO_ELLIPSIZE_END);
    return layout;
}

mask rendered(PangoContext* context, std::string_view text, const text_style& style) {
    const auto layout = lay_out(context, text, style);
    PangoRectangle box{};
    pango_layout_get_pixel_extents(layout.get(), nullptr, &box);
    const int width = std::min(box.width, style.max_width);
    if (width <= 0 || box.height <= 0)
        return {};

    const owned<cairo_surface_t, cairo_surface_destroy> image(
        cairo_image_surface_create(CAIRO_FORMAT_A8, width, box.height));
    const owned<cairo_t, cairo_destroy> pen(cairo_create(image.get()));
    cairo_move_to(pen.get(), -box.x, -box.y);
    pango_cairo_show_layout(pen.get(), layout.get());
    cairo_surface_flush(image.get());
    const unsigned char* drawn = cairo_image_surface_get_data(image.get());
    if (drawn == nullptr)
        return {};

    mask shape{width, box.height};
    for (int y = 0; y < box.height; ++y) {
        const unsigned char* row = drawn + y * cairo_image_surface_get_stride(image.get());
        shape.coverage.insert(shape.coverage.end(), row, row + width);
    }
    return shape;
}

}  // namespace

mask draw_text(std::string_view text, const text_style& style) {
    const std::lock_guard lock(*turn);
    PangoContext* const context = process_context();
    if (context == nullptr || text.empty() || style.max_width <= 0)
        return {};

    // A legend that follows the time or the level has mostly the same words in every picture.
    constexpr std::size_t most_kept_bytes = std::size_t{1} << 20;
    static auto* const kept = new std::map<std::tuple<std::string, int, bool, int>, mask>;
    static std::size_t kept_bytes = 0;
    const std::tuple key{std::string(text), style.size, style.bold, style.max_width};
    if (const auto found = kept->find(key); found != kept->end())
        return found->second;
    if (kept_bytes > most_kept_bytes) {
        kept->clear();
        kept_bytes = 0;
    }
    const mask& shape = kept->emplace(key, rendered(context, text, style)).first->second;
    kept_bytes += shape.coverage.size() + text.size() + sizeof shape;
    return shape;
}

std::optional<std::string> missing_font_warning() {
    const std::lock_guard lock(*turn);
    if (process_context() != nullptr)
        return std::nullopt;
    return "no font is installed, so the legend has no labels; install one, such as fonts-dejavu-core, or set "
           "legend=false";
}

}  // namespace kfft::render

bool kfft::can_draw_legend() {
    return true;
}
