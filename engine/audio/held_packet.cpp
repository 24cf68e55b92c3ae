#include "audio/held_packet.hpp"

#include "options/limits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kfft::detail {

held_packet::held_packet(audio_chain& chain, std::size_t expected, const std::string& folder)
    : chain_(chain), steps_(chain.remaining_steps()), store_(chain.frame_size(), expected, folder),
      has_folder_(!folder.empty()) {}

void held_packet::gather(std::size_t most, std::size_t own) {
    // The first step sees the frames while they are still in the cache.
    const std::size_t batch = steps_.size() != 0 ? steps_.cached_batch() : SIZE_MAX;
    while (size() < most) {
        require_memory();
        const std::size_t count = chain_.next(store_.room(std::min(most - size(), batch)));
        if (count == 0)
            return;
        add(count, own);
    }
}

void held_packet::require_memory() const {
    const chain_parts& parts = chain_.parts();
    if (parts.packet.spans_clip && !has_folder_ &&
        static_cast<double>(size() * store_.frame_bytes()) > limits::memory - parts.memory(0))
        throw memory_error("band-norm and peak-clamp span the whole clip, but its first " +
                           number_text(std::floor(static_cast<double>(size()) * parts.frame_time())) +
                           " s fill the limit of 2 GiB of memory; set frames-per-buffer to work on parts of that "
                           "many frames, or use the command `kfft numbers`, which takes a file of any length");
}

void held_packet::add(std::size_t count, std::size_t own) {
    const std::size_t first = size();
    store_.add(count);
    own_ = own;
    if (steps_.size() != 0)
        steps_[0].note(store_.read(first, count), std::min(count, own - std::min(own, first)));
}

/// Each sees the frames as the steps before it leave them, which takes a pass of its own.
void held_packet::show_to_later_steps() {
    for (std::size_t index = 1; index < steps_.size(); ++index) {
        if (steps_[index].reach != step_reach::packet)
            continue;
        aligned_floats scratch(steps_.cached_batch() * steps_.output_size());
        for (std::size_t done = 0; done < size() && !chain_.progress().stopped();) {
            const std::span<const float> held = store_.read(done, steps_.cached_batch());
            const std::size_t count = held.size() / steps_.input_size();
            steps_[index].note(run(held, scratch.data(), index), std::min(count, own_ - std::min(own_, done)));
            chain_.progress().pass(held.size());
            done += count;
        }
    }
}

std::span<float> held_packet::run(std::span<const float> frames, float* out, std::size_t end) {
    if (float* input = steps_.input_for(out); input != frames.data())
        std::ranges::copy(frames, input);
    return steps_.run(frames.size() / steps_.input_size(), out, end);
}

void held_packet::write(std::span<float> results) {
    // The frames are their own results, and already lie where those go.
    if (steps_.size() == 0 && store_.is_lent())
        return;
    if (!std::exchange(is_whole_, true))
        show_to_later_steps();
    while (!results.empty() && !chain_.progress().stopped()) {
        const auto held = store_.take(std::min(results.size() / steps_.output_size(), steps_.largest_batch()));
        results = results.subspan(run(held, results.data()).size());
    }
}

void held_packet::write_silence(std::span<float> results) {
    if (results.empty())
        return;
    const std::span<const float> first = run(chain_.silence(), results.data());
    for (std::size_t at = first.size(); at < results.size(); at += first.size())
        std::ranges::copy(first, &results[at]);
}

void held_packet::reset() {
    steps_.reset();
    store_.clear();
    is_whole_ = false;
}

}  // namespace kfft::detail
