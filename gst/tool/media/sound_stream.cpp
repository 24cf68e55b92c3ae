#include "gst/tool/media/sound_stream.hpp"

namespace kfft::tool {

bool sound_stream::advance(const sound_taker& take) {
    if (ahead_.empty())
        return has_more_ = has_more_ && read_some(take);
    std::vector<const void*> planes;
    for (const std::vector<char>& plane : ahead_.front().planes)
        planes.push_back(plane.data());
    take({planes, 0, ahead_.front().length});
    ahead_.pop_front();
    return true;
}

std::optional<double> sound_stream::look_for_end() {
    constexpr std::size_t most_bytes = 16 << 20;
    const std::size_t sample_bytes = std::size_t{format().sample.bytes} * format().channels;
    std::size_t length = 0;
    const sound_taker hold = [&](const audio_block& block) {
        held_block& held = ahead_.emplace_back(held_block{{}, block.length});
        for (const void* plane : block.planes) {
            const std::size_t step = sample_bytes / block.planes.size();
            const char* first = static_cast<const char*>(plane) + block.offset * step;
            held.planes.emplace_back(first, first + block.length * step);
        }
        length += block.length;
    };
    while (has_more_ && length * sample_bytes < most_bytes)
        has_more_ = read_some(hold);
    return has_more_ ? std::nullopt : std::optional(double(length) / format().rate);
}

}  // namespace kfft::tool
