#include "gst/tool/files/mp4_finish.hpp"

#include "gst/tool/files/marks.hpp"
#include "gst/tool/files/mp4_boxes.hpp"

#include <initializer_list>

namespace kfft::tool {
namespace {

/// Follows a path of names down from a box.
std::optional<mp4_box> find_box(const file_bytes& file, mp4_box outer, std::initializer_list<const char*> path) {
    for (const char* name : path) {
        std::optional<mp4_box> inner = mp4_box::at(file, outer.content, outer.end);
        while (inner && inner->name != name)
            inner = mp4_box::at(file, inner->end, outer.end);
        if (!inner)
            return std::nullopt;
        outer = *inner;
    }
    return outer;
}

/// The first entry of a track's list of edits has its length, and then the sample at which it starts.
void start_track_later(output_file& file, const file_bytes& written, const mp4_box& track, unsigned samples) {
    const std::optional<mp4_box> edits = find_box(written, track, {"edts", "elst"});
    if (!edits || !find_box(written, track, {"mdia", "minf", "smhd"}))
        return;
    const std::size_t bytes = written.number(edits->content, 1) == 0 ? 4 : 8;
    const std::uint64_t start = edits->content + 8 + bytes;
    if (written.number(start, bytes) != 0)
        return;
    file.move_to(start + bytes - 2);
    file.write(std::string{char(samples >> 8), char(samples)});
}

}  // namespace

void finish_mp4(output_file& file, unsigned encoder_delay) {
    const file_bytes written(file.descriptor_path());
    if (const std::optional<mp4_box> index = find_box(written, {"", 0, written.size()}, {"moov"}))
        for (auto box = mp4_box::at(written, index->content, index->end); box;
             box = mp4_box::at(written, box->end, index->end))
            if (box->name == "trak")
                start_track_later(file, written, *box, encoder_delay);
    file.move_to(written.size());
    file.write(mp4_mark_box());
}

}  // namespace kfft::tool
