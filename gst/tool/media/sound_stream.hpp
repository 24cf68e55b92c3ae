#pragma once

#include <kfft/media.hpp>

#include <deque>
#include <functional>
#include <optional>
#include <vector>

namespace kfft::tool {

using sound_taker = std::function<void(const audio_block&)>;

/// The sound between --start and --end as one unbroken run in one format, so that a sample's number tells its time.
/// Every call throws file_error with a plain cause.
class sound_stream {
public:
    virtual ~sound_stream() = default;

    [[nodiscard]] virtual const audio_format& format() const = 0;
    /// Whether a block has a plane for each channel.
    [[nodiscard]] virtual bool is_planar() const = 0;
    /// The time in the file of the first sample.
    [[nodiscard]] virtual double start() const = 0;

    /// Hands on a little of the sound, if any is ready, and tells whether more may follow.
    [[nodiscard]] bool advance(const sound_taker& take);
    void read(const sound_taker& take) {
        while (advance(take)) {
        }
    }
    /// Reads some way ahead, and gives the sound's length in seconds if that reaches its end.
    [[nodiscard]] std::optional<double> look_for_end();

    /// Where two files make up the channels, it is told when one of them has had its last sample.
    std::function<void(unsigned channel)> on_channel_end = [](unsigned) {};

private:
    /// As advance(). It is not called again once it has given false.
    [[nodiscard]] virtual bool read_some(const sound_taker& take) = 0;

    struct held_block {
        std::vector<std::vector<char>> planes;
        std::size_t length;
    };
    std::deque<held_block> ahead_;
    bool has_more_ = true;
};

/// Pushes a whole block into one of the engine's objects, and lets `collect` take its results as they come.
template <class Engine, class Collect>
void push_all(Engine& engine, audio_block block, Collect collect) {
    while (block.length != 0) {
        const std::size_t taken = engine.push(block);
        block.offset += taken;
        block.length -= taken;
        collect();
    }
}

}  // namespace kfft::tool
