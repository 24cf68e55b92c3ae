#include "gst/tool/media/still_probe.hpp"

#include <set>

namespace kfft::tool {
namespace {

using namespace std::string_view_literals;

/// The directories of a TIFF file, or of the EXIF data in another.
class tiff_tags {
public:
    tiff_tags(const file_bytes& file, std::uint64_t start)
        : file_(file), start_(start), order_(file.text(start, 2) == "II" ? std::endian::little : std::endian::big) {}

    /// The first value of a tag of the first page, or 0.
    [[nodiscard]] std::uint64_t value(unsigned tag) const {
        constexpr unsigned short_type = 3;
        const std::uint64_t page = number(4, 4);
        for (std::uint64_t entry = page + 2, end = entry + 12 * number(page, 2); entry < end; entry += 12)
            if (number(entry, 2) == tag) {
                const std::size_t bytes = number(entry + 2, 2) == short_type ? 2 : 4;
                return number(number(entry + 4, 4) * bytes <= 4 ? entry + 8 : number(entry + 8, 4), bytes);
            }
        return 0;
    }

    /// Previews and masks do not count, unless one comes first and is therefore what FFmpeg reads.
    [[nodiscard]] std::size_t page_count() const {
        // Tags are in order, and no other is as low as this.
        constexpr unsigned subfile_type = 254;
        constexpr unsigned preview_or_mask = 5;
        std::size_t count = 0;
        std::set<std::uint64_t> seen;
        for (std::uint64_t page = number(4, 4); page != 0 && page < file_.size() && seen.insert(page).second;
             page = number(page + 2 + 12 * number(page, 2), 4))
            count += count == 0 || number(page + 2, 2) != subfile_type || (number(page + 10, 4) & preview_or_mask) == 0
                         ? 1
                         : 0;
        return count;
    }

private:
    [[nodiscard]] std::uint64_t number(std::uint64_t place, std::size_t bytes) const {
        return file_.number(start_ + place, bytes, order_);
    }

    const file_bytes& file_;
    std::uint64_t start_;
    std::endian order_;
};

constexpr unsigned orientation_tag = 274;

void probe_tiff(const file_bytes& file, container_facts& facts) {
    constexpr unsigned bits_tag = 258;
    constexpr unsigned compression_tag = 259;
    constexpr unsigned sample_format_tag = 339;
    const tiff_tags tags(file, 0);
    facts.pages = tags.page_count();
    facts.orientation = unsigned(tags.value(orientation_tag));
    if (facts.pages == 0 && tags.value(bits_tag) == 0)
        facts.end = ending::doubtful;
    const std::uint64_t kind = tags.value(sample_format_tag);
    const std::string pixels = kind == 3                   ? "floats"
                               : kind == 2                 ? "signed integers"
                               : tags.value(bits_tag) > 16 ? "integers of more than 16 bits"
                                                           : "";
    if (!pixels.empty())
        facts.obstacle = "its pixels are " + pixels + ", which cannot be read; save it with unsigned ones of 16 bits";
    // FFmpeg gives black for both kinds, with no error.
    if (const std::uint64_t compression = tags.value(compression_tag); compression == 6 || compression == 7)
        facts.obstacle = "it is a TIFF with JPEG compression, which cannot be read; save it with LZW or with none";
}

void probe_png(const file_bytes& file, container_facts& facts) {
    facts.end = ending::doubtful;
    for (std::uint64_t place = 8; place + 12 <= file.size() && facts.end != ending::whole;
         place += 12 + file.number(place, 4)) {
        const std::string name = file.text(place + 4, 4);
        if (name == "eXIf")
            facts.orientation = unsigned(tiff_tags(file, place + 8).value(orientation_tag));
        if (name == "IEND")
            facts.end = ending::whole;
        if (name.front() == 0)
            return;
    }
}

}  // namespace

bool probe_still(const file_bytes& file, container_facts& facts) {
    const std::string start = file.text(0, 24);
    if (start.starts_with("II*\0"sv) || start.starts_with("MM\0*"sv))
        probe_tiff(file, facts);
    else if (start.starts_with("II+\0"sv) || start.starts_with("MM\0+"sv))
        facts.obstacle = "it is a BigTIFF, which cannot be read; save it as a plain TIFF";
    else if (start.starts_with("\x89PNG"))
        probe_png(file, facts);
    else if (start.starts_with("\xff\xd8\xff"))
        facts.end = file.text(file.size() - 2, 2) == "\xff\xd9" ? ending::whole : ending::doubtful;
    else if (start.starts_with("RIFF") && start.substr(8, 8) == "WEBPVP8X" && (start[20] & 2) != 0)
        facts.obstacle = "it is an animated WebP, which cannot be read; convert it to a GIF or a clip";
    else if (start.starts_with("BM") && file.number(6, 4) == 0)
        facts.end = file.number(2, 4, std::endian::little) > file.size() ? ending::cut_short : ending::whole;
    else
        return false;
    return true;
}

}  // namespace kfft::tool
