// A chart has one colour map and a few shades of type. With a palette, its PNG is a third of the size and takes a
// fraction of the time, which is otherwise more than that of the analysis.
#include "gst/tool/files/png_writer.hpp"

#include "gst/tool/files/marks.hpp"

#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <exception>

namespace kfft::tool {
namespace {

using rgba = std::array<std::uint8_t, 4>;

int distance(std::uint32_t one, std::uint32_t other) {
    const auto a = std::bit_cast<rgba>(one);
    const auto b = std::bit_cast<rgba>(other);
    return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2]), std::abs(a[3] - b[3])});
}

/// The colours of a picture, and the entry of a palette that stands for each.
class palette {
public:
    /// The most, of 255, by which a channel may change.
    static constexpr int tolerance = 3;

    explicit palette(std::span<const std::uint32_t> pixels) : slots_(slot_count) {
        std::vector<slot*> used;
        for (const std::uint32_t pixel : pixels) {
            slot& found = slots_[place_of(pixel)];
            if (found.count++ != 0)
                continue;
            found.colour = pixel;
            used.push_back(&found);
            if (used.size() > slot_count / 4)
                return;
        }
        std::stable_sort(used.begin(), used.end(), [](const slot* a, const slot* b) { return a->count > b->count; });
        for (int allowed = 0; allowed <= tolerance && entries_.empty(); ++allowed)
            choose_entries(used, allowed);
        if (entries_.empty())
            return;
        // Neighbouring levels then have neighbouring entries, which PNG's filters need.
        std::stable_sort(entries_.begin(), entries_.end(), [](auto a, auto b) { return lightness(a) < lightness(b); });
        for (slot* one : used) {
            const auto is_nearer = [&](auto a, auto b) { return distance(a, one->colour) < distance(b, one->colour); };
            one->entry = std::uint8_t(std::min_element(entries_.begin(), entries_.end(), is_nearer) - entries_.begin());
        }
    }

    /// Empty if 256 are too few.
    [[nodiscard]] const std::vector<std::uint32_t>& entries() const { return entries_; }
    [[nodiscard]] std::uint8_t entry_of(std::uint32_t pixel) const { return slots_[place_of(pixel)].entry; }

private:
    struct slot {
        std::uint32_t colour = 0;
        std::uint32_t count = 0;
        std::uint8_t entry = 0;
    };
    static constexpr int slot_bits = 14;
    static constexpr std::size_t slot_count = 1 << slot_bits;

    static int lightness(std::uint32_t pixel) {
        const auto colour = std::bit_cast<rgba>(pixel);
        return (2 * colour[0] + 7 * colour[1] + colour[2] + 1) * colour[3];
    }

    [[nodiscard]] std::size_t place_of(std::uint32_t pixel) const {
        std::size_t place = pixel * 0x9e3779b1U >> (32 - slot_bits);
        while (slots_[place].colour != pixel && slots_[place].count != 0)
            place = (place + 1) % slot_count;
        return place;
    }

    /// The commonest colours come first, so they stay exact.
    void choose_entries(const std::vector<slot*>& used, int allowed) {
        for (const slot* one : used) {
            if (std::none_of(entries_.begin(), entries_.end(),
                             [&](auto entry) { return distance(entry, one->colour) <= allowed; }))
                entries_.push_back(one->colour);
            if (entries_.size() > PNG_MAX_PALETTE_LENGTH)
                return entries_.clear();
        }
    }

    std::vector<slot> slots_;
    std::vector<std::uint32_t> entries_;
};

void describe(png_structp png, png_infop info, picture_size size, const std::vector<std::uint32_t>& entries) {
    png_set_IHDR(png, info, png_uint_32(size.width), png_uint_32(size.height), 8,
                 entries.empty() ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, 0, PNG_FILTER_SUB);
    png_set_compression_level(png, 1);
    if (entries.empty())
        return;
    std::array<png_color, PNG_MAX_PALETTE_LENGTH> colours{};
    std::array<png_byte, PNG_MAX_PALETTE_LENGTH> opacities{};
    int see_through = 0;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const auto colour = std::bit_cast<rgba>(entries[index]);
        colours[index] = {colour[0], colour[1], colour[2]};
        opacities[index] = colour[3];
        see_through = colour[3] != 255 ? int(index) + 1 : see_through;
    }
    png_set_PLTE(png, info, colours.data(), int(entries.size()));
    if (see_through != 0)
        png_set_tRNS(png, info, opacities.data(), see_through, nullptr);
    // A spectrogram is too noisy for longer matches to pay.
    png_set_compression_strategy(png, Z_RLE);
}

/// Keeps a failure to write from unwinding through libpng.
struct destination {
    output_file& file;
    std::exception_ptr failure{};

    static void write(png_structp png, png_bytep bytes, std::size_t count) {
        auto& self = *static_cast<destination*>(png_get_io_ptr(png));
        try {
            if (!self.failure)
                self.file.write({reinterpret_cast<const char*>(bytes), count});
        } catch (...) {
            self.failure = std::current_exception();
        }
    }
};

/// libpng jumps out of this when it runs out of memory, so nothing here has a destructor.
bool encode(png_structp png, png_infop info, std::span<const std::uint32_t> pixels, picture_size size,
            const palette& colours, std::uint8_t* row) {
    if (setjmp(png_jmpbuf(png)) != 0)
        return false;
    describe(png, info, size, colours.entries());
    png_write_info_before_PLTE(png, info);
    png_write_chunk(png, reinterpret_cast<png_const_bytep>(png_mark_chunk),
                    reinterpret_cast<png_const_bytep>(mark.data()), mark.size());
    png_write_info(png, info);
    for (std::size_t y = 0; y < size.height; ++y) {
        const std::uint32_t* first = &pixels[y * size.width];
        if (!colours.entries().empty())
            std::transform(first, first + size.width, row,
                           [&](std::uint32_t pixel) { return colours.entry_of(pixel); });
        png_write_row(png, colours.entries().empty() ? reinterpret_cast<png_const_bytep>(first) : row);
    }
    png_write_end(png, info);
    return true;
}

}  // namespace

void write_png(output_file& file, std::span<const std::uint32_t> pixels, picture_size size) {
    const palette colours(pixels);
    std::vector<std::uint8_t> row(size.width);
    destination target{file};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &target, destination::write, [](png_structp) {});
    const bool is_done = info != nullptr && encode(png, info, pixels, size, colours, row.data());
    png_destroy_write_struct(&png, &info);
    if (target.failure)
        std::rethrow_exception(target.failure);
    if (!is_done)
        throw std::bad_alloc();
}

}  // namespace kfft::tool
