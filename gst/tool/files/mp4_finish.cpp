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

/// Boxes of version 1 have times of eight bytes.
std::size_t time_bytes(const file_bytes& file, const mp4_box& box) {
    return file.number(box.content, 1) == 0 ? 4 : 8;
}

/// Of a movie's header or a track's.
std::uint64_t ticks_per_second(const file_bytes& file, const mp4_box& header) {
    return file.number(header.content + 4 + 2 * time_bytes(file, header), 4);
}

/// The first entry of a track's list of edits has its length in the movie's ticks, and then its start in samples.
void skip_samples(output_file& file, const file_bytes& written, const mp4_box& index, const mp4_box& track,
                  std::uint64_t samples) {
    const std::optional<mp4_box> edits = find_box(written, track, {"edts", "elst"});
    const std::optional<mp4_box> movie = find_box(written, index, {"mvhd"});
    const std::optional<mp4_box> media = find_box(written, track, {"mdia", "mdhd"});
    if (!edits || !movie || !media || !find_box(written, track, {"mdia", "minf", "smhd"}))
        return;
    const std::size_t bytes = time_bytes(written, *edits);
    const std::uint64_t entry = edits->content + 8;
    const std::uint64_t length = written.number(entry, bytes);
    const std::uint64_t skipped = samples * ticks_per_second(written, *movie) / ticks_per_second(written, *media);
    if (written.number(entry + bytes, bytes) != 0)
        return;
    file.move_to(entry);
    for (const std::uint64_t value : {length > skipped ? length - skipped : length, samples})
        for (std::size_t left = bytes; left-- > 0;)
            file.write(std::string(1, char(value >> 8 * left)));
}

}  // namespace

void finish_mp4(output_file& file, unsigned encoder_delay) {
    const file_bytes written(file.descriptor_path());
    if (const std::optional<mp4_box> index = find_box(written, {"", 0, written.size()}, {"moov"}))
        for (auto box = mp4_box::at(written, index->content, index->end); box;
             box = mp4_box::at(written, box->end, index->end))
            if (box->name == "trak")
                skip_samples(file, written, *index, *box, encoder_delay);
    file.move_to(written.size());
    file.write(mp4_mark_box());
}

}  // namespace kfft::tool
