#pragma once

#include "gst/tool/files/batch.hpp"
#include "gst/tool/files/file_bytes.hpp"
#include "gst/tool/media/raw_layout.hpp"
#include "gst/tool/media/sound_stream.hpp"
#include "gst/tool/media/stream_facts.hpp"

namespace kfft::tool {

/// Hands on samples with no header as they are stored. They need no decoder, and FFmpeg would round their rate.
class raw_reader final : public sound_stream {
public:
    raw_reader(job& work, raw_layout layout);

    [[nodiscard]] const audio_format& format() const override { return layout_.format; }
    [[nodiscard]] bool is_planar() const override { return false; }
    [[nodiscard]] double start() const override { return double(first_) / format().rate; }
    [[nodiscard]] stream_facts facts() const;

private:
    bool read_some(const sound_taker& take) override;
    [[nodiscard]] std::uint64_t sample_at(double seconds) const;
    void check_end() const;

    job& work_;
    raw_layout layout_;
    file_bytes file_;
    /// The bytes of one sample of every channel, and of all samples.
    std::size_t step_;
    std::uint64_t size_;
    /// The first sample in the range, and the one after its last.
    std::uint64_t first_;
    std::uint64_t end_;
    /// The next byte among those of the samples. What is read of an incomplete sample waits in the buffer.
    std::uint64_t place_;
    std::vector<std::uint8_t> buffer_;
};

}  // namespace kfft::tool
