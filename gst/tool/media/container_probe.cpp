#include "gst/tool/media/container_probe.hpp"

#include "gst/tool/files/mp4_boxes.hpp"
#include "gst/tool/media/still_probe.hpp"

#include <algorithm>
#include <string_view>

namespace kfft::tool {
namespace {

constexpr std::endian little = std::endian::little;

ending ending_if(bool is_cut) {
    return is_cut ? ending::cut_short : ending::whole;
}

/// A writer that cannot seek states a size near 2 or 4 GiB, or for 64 bits, one that no file has.
bool is_placeholder(std::uint64_t size, std::size_t bytes) {
    return bytes == 8 ? size >> 60 != 0 : (size & 0x7fffffff) >= 0x7f000000 || size >> 24 == 0x80;
}

/// A format that states its size near its start.
struct stated_size {
    std::string_view magic;
    std::uint64_t place;
    std::size_t bytes;
    std::endian order;
};

/// In this order: AVI and WebP, RF64, W64, DSF, AIFF, a big-endian WAV, and DFF.
constexpr stated_size stated_sizes[] = {
    {"RIFF", 4, 4, little},           {"RF64", 20, 8, little},          {"riff", 16, 8, little},
    {"DSD ", 12, 8, little},          {"FORM", 4, 4, std::endian::big}, {"RIFX", 4, 4, std::endian::big},
    {"FRM8", 4, 8, std::endian::big},
};

/// Where a WAV file's chunk of samples starts, or else where its chunks end. It looks no further than `most`.
std::uint64_t find_samples(const file_bytes& file, std::uint64_t most = UINT64_MAX) {
    std::uint64_t place = 12;
    for (std::string name; place < most && (name = file.text(place, 4)) != "data" && name.front() != 0;)
        place += 8 + (file.number(place + 4, 4, little) + 1) / 2 * 2;
    return place;
}

void probe_piped_wav(const file_bytes& file, container_facts& facts) {
    constexpr std::uint64_t most = file_bytes::kept_bytes - 8;
    const std::uint64_t place = find_samples(file, most);
    if (place >= most || file.text(place, 4) != "data")
        return;
    if (const std::uint64_t stated = file.number(place + 4, 4, little); is_placeholder(stated, 4))
        facts.parts.front().hidden_size = place + 4;
    else
        facts.promised_bytes = place + 8 + stated;
}

void probe_wav(const file_bytes& file, container_facts& facts) {
    constexpr std::uint64_t wrap = std::uint64_t{1} << 32;
    const std::uint64_t place = find_samples(file);
    if (file.text(place, 4) != "data") {
        facts.end = place + 8 > file.size() ? ending::doubtful : ending::whole;
        return;
    }
    const std::uint64_t stated = file.number(place + 4, 4, little);
    const std::uint64_t present = file.size() - std::min(file.size(), place + 8);
    // Some writers give the samples the size of the whole file.
    facts.end =
        ending_if(stated > present && !is_placeholder(stated, 4) && stated != file.size() && stated + 8 != file.size());
    if (stated >= present || (present < wrap && !is_placeholder(stated, 4)))
        return;
    // The size has wrapped round, or was never filled in. Other chunks can follow the samples only in the first case.
    const std::uint64_t rest = (present - stated) % wrap;
    const std::uint64_t end = file.size() - rest;
    const bool has_chunks =
        rest >= 8 && file.number(end + end % 2 + 4, 4, little) <= rest - 8 &&
        file.text(end + end % 2, 4)
                .find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789 _") ==
            std::string::npos;
    facts.parts = {{0, has_chunks || rest == 1 ? end : file.size(), place + 4}};
}

ending ending_of_mp4(const file_bytes& file) {
    for (auto box = mp4_box::at(file, 0, file.size()); box; box = mp4_box::at(file, box->end, file.size()))
        if (box->end > file.size())
            return ending_if(box->name == "mdat" || box->name == "moov" || box->name == "moof");
    return ending::unknown;
}

ending ending_of_caf(const file_bytes& file) {
    for (std::uint64_t place = 8; place + 12 <= file.size() && file.number(place, 1) != 0;) {
        const std::uint64_t size = file.number(place + 4, 8);
        if (is_placeholder(size, 8))
            break;
        if ((place += 12 + size) > file.size())
            return ending::cut_short;
    }
    return ending::whole;
}

/// Matroska has two elements at the top: its header and the segment.
ending ending_of_matroska(const file_bytes& file) {
    std::uint64_t place = 0;
    for (int element = 0; element < 2; ++element) {
        const int bytes = std::countl_zero(std::uint8_t(file.number(place + 4, 1))) + 1;
        if (bytes > 8)
            return ending::unknown;
        const std::uint64_t unknown = (std::uint64_t{1} << 7 * bytes) - 1;
        const std::uint64_t length = file.number(place + 4, bytes) & unknown;
        if (length == unknown)
            return ending::unknown;
        place += 4 + bytes + length;
    }
    return ending_if(place > file.size());
}

/// A recording of a broadcast has no mark on its last page, so only a page that is itself cut counts.
void probe_ogg(const file_bytes& file, container_facts& facts) {
    constexpr std::size_t header = 27;
    constexpr int starts_stream = 2;
    constexpr int ends_stream = 4;
    std::uint64_t place = 0;
    bool was_start = true;
    bool was_end = false;
    for (std::string page; (page = file.text(place, header + 255)).starts_with("OggS");) {
        const bool is_start = (page[5] & starts_stream) != 0;
        if (is_start && !was_start) {
            facts.parts.back().end = place;
            facts.parts.push_back({place, file.size()});
        }
        was_start = is_start;
        was_end = (page[5] & ends_stream) != 0;
        place += header;
        for (const char length : page.substr(header, std::uint8_t(page[header - 1])))
            place += 1 + std::uint8_t(length);
    }
    // An unfinished download may have its full size already.
    const bool ends_in_zeros = !was_end && file.text(file.size() - 64, 64) == std::string(64, 0) && place < file.size();
    facts.end = ending_if(place > file.size() || ends_in_zeros);
}

/// Most MP3 files start with a frame that gives the bytes of all the frames. That tells a truncated file from one that
/// has lost frames on the way.
ending ending_of_mp3(const file_bytes& file) {
    std::uint64_t first = 0;
    if (file.text(0, 3) == "ID3") {
        for (const char digit : file.text(6, 4))
            first = first << 7 | std::uint8_t(digit);
        first += 10;
    }
    const std::string frame = file.text(first, 42);
    const std::size_t mark = std::min(frame.find("Xing"), frame.find("Info"));
    if (frame[0] != '\xff' || mark == std::string::npos)
        return ending::unknown;
    const std::uint64_t fields = file.number(first + mark + 4, 4);
    // Some encoders count the tags, which may since have been removed.
    return ending_if((fields & 2) != 0 && file.number(first + mark + 8 + 4 * (fields & 1), 4) / 100 * 97 > file.size());
}

}  // namespace

container_facts probe_container(const file_bytes& file) {
    container_facts facts{.parts = {{0, file.size()}}};
    const std::string start = file.text(0, 12);
    const bool is_wav = start.starts_with("RIFF") && start.ends_with("WAVE");
    if (file.is_pipe() && is_wav)
        probe_piped_wav(file, facts);
    if (file.is_pipe() || probe_still(file, facts))
        return facts;
    if (is_wav)
        probe_wav(file, facts);
    else if (start.starts_with("OggS"))
        probe_ogg(file, facts);
    else if (start.substr(4, 4) == "ftyp")
        facts.end = ending_of_mp4(file);
    else if (start.starts_with("caff"))
        facts.end = ending_of_caf(file);
    else if (start.starts_with("\x1a\x45\xdf\xa3"))
        facts.end = ending_of_matroska(file);
    else if (start.starts_with("ID3") || start.starts_with('\xff'))
        facts.end = ending_of_mp3(file);
    // WMA and WMV, where the file's properties come first, as they usually do.
    else if (start.starts_with("\x30\x26\xb2\x75") && file.text(30, 4) == "\xa1\xdc\xab\x8c")
        facts.end = ending_if(file.number(70, 8, little) > file.size());
    else
        for (const stated_size& row : stated_sizes)
            if (const std::uint64_t size = file.number(row.place, row.bytes, row.order); start.starts_with(row.magic))
                facts.end = ending_if(size > file.size() && !is_placeholder(size, row.bytes));
    return facts;
}

}  // namespace kfft::tool
