#pragma once

#include "audio/chain.hpp"
#include "audio/steps/frame_store.hpp"

namespace kfft::detail {

/// Holds a chain's frames until their packet is whole, and then runs the chain's remaining steps on them. A clip is one
/// packet. One thread at a time.
class held_packet {
public:
    /// It borrows the chain. It is seldom to hold more than `expected` frames, and a long clip waits in `folder`.
    /// Without one, a packet that outgrows the limit of memory is an error.
    held_packet(audio_chain& chain, std::size_t expected, const std::string& folder = {});

    /// Whether frames can wait where their results will go.
    [[nodiscard]] bool works_in_place() const { return steps_.is_in_place(); }
    /// As frame_store's.
    void lend(std::span<float> memory) { store_.lend(memory); }
    /// Takes frames from the chain until it holds `most`. Those after the packet's first `own` only fill a tensor.
    void gather(std::size_t most, std::size_t own);
    /// Takes frames that have been put in the lent memory.
    void add(std::size_t count, std::size_t own);
    /// Once all have come, writes the results of the next ones.
    void write(std::span<float> results);
    /// Then, at the stream's end, writes those of silence.
    void write_silence(std::span<float> results);
    /// Starts another packet.
    void reset();

    /// The frames that wait.
    [[nodiscard]] std::size_t size() const { return store_.size(); }

private:
    void require_memory() const;
    void show_to_later_steps();
    std::span<float> run(std::span<const float> frames, float* out, std::size_t end = SIZE_MAX);

    audio_chain& chain_;
    step_row& steps_;
    frame_store store_;
    bool has_folder_;
    std::size_t own_ = 0;
    bool is_whole_ = false;
};

}  // namespace kfft::detail
