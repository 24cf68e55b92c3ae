#include "audio/clip_analysis.hpp"

#include "audio/held_packet.hpp"
#include "audio/samples/levelled_clip.hpp"
#include "audio/samples/resampled_clip.hpp"
#include "fft/backends.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace kfft::detail {
namespace {

/// How many frames at the start of a stream can see the padding before it.
std::size_t run_up_of(const chain_parts& parts) {
    return (parts.source.framing.fft_size + 2) / parts.layout.timing.hop_size + 1;
}

/// Reads a clip's frames, from any frame on. Each thread has its own, so converting and framing are shared out too.
class clip_reader {
public:
    clip_reader(const chain_parts& parts, const warning_list& warnings) : chain(parts, warnings) {}

    void open(const clip_samples& clip, std::uint64_t zeros) {
        clip_ = clip;
        zeros_ = zeros;
        restart_at(0);
    }

    /// Fills `frames`, of which there is at least one, unless the work is stopped.
    void read(std::size_t first_frame, std::span<float> frames) {
        if (first_frame != next_frame_) {
            restart_at(first_frame - std::min(first_frame, run_up_of(chain.parts())));
            while (next_frame_ < first_frame && fill(frames.first(chain.frame_size()))) {
            }
        }
        fill(frames);
    }

    audio_chain chain;

private:
    void restart_at(std::size_t frame) {
        chain.reset();
        next_frame_ = frame;
        next_sample_ = frame * chain.parts().layout.timing.hop_size;
        is_finished_ = false;
    }

    bool fill(std::span<float> frames) {
        const std::size_t frame_size = chain.frame_size();
        while (!chain.progress().stopped()) {
            const std::size_t count = chain.next(frames);
            next_frame_ += count;
            frames = frames.subspan(count * frame_size);
            if (frames.empty())
                return true;
            if (next_sample_ < clip_.length())
                next_sample_ += chain.push(clip_.from(next_sample_));
            else if (!std::exchange(is_finished_, true))
                chain.finish(zeros_);
            else
                break;
        }
        return false;
    }

    clip_samples clip_;
    std::uint64_t zeros_ = 0;
    std::size_t next_frame_ = 0;
    std::size_t next_sample_ = 0;
    bool is_finished_ = false;
};

/// A clip is shared out in stretches of frames.
struct work_shares {
    work_shares(const audio_chain& chain, std::size_t frames, std::uint64_t zeros) : stretch(frames) {
        const chain_parts& parts = chain.parts();
        if (parts.backend.threads == 1 || zeros != 0 || !chain.has_independent_frames())
            return;
        const std::size_t frame_work = parts.source.framing.fft_size * parts.source.input.transformed();
        const std::size_t shortest = std::max(16 * run_up_of(parts), (std::size_t{1} << 18) / frame_work);
        workers = std::min(useful_chains(parts, frames * frame_work), frames / shortest);
        if (workers > 1)
            stretch = shortest;
        else
            workers = 1;
    }

    std::size_t workers = 1;
    std::size_t stretch;
};

/// Threads start anywhere in a clip, which a resampler cannot, so they read a copy that has been resampled.
bool resamples_first(const chain_parts& parts) {
    return parts.source.input.is_resampled() && parts.backend.threads != 1 && !parts.source.averages;
}

chain_parts for_readers(chain_parts parts) {
    if (resamples_first(parts))
        parts.source.input.stored = parts.source.input;
    return parts;
}

}  // namespace

std::size_t useful_chains(const chain_parts& parts, std::size_t bytes) {
    if (row_of(parts.backend.kind).is_device)
        return 1;
    const auto affordable = static_cast<std::size_t>(limits::memory / parts.memory(0));
    return std::clamp<std::size_t>(affordable, 1, cpu::useful_threads(parts.backend.threads, bytes));
}

/// Runs one chain on clips. It borrows the request.
class clip_runner {
public:
    clip_runner(const chain_parts& parts, stop_request& stop, bool asks_user)
        : parts_(parts), stop_(stop), asks_user_(asks_user) {
        add_readers(1);
    }

    /// As clip_analysis::analyse().
    std::optional<std::string> run(clip_samples clip, std::uint64_t zeros, std::span<float> values) {
        audio_chain& chain = readers_.front().chain;
        const std::uint64_t length = converted_length(parts_.source.input, clip.length());
        const std::size_t frames = parts_.layout.timing.count(length + zeros);
        std::optional<resampled_clip> resampled;
        if (resamples_first(parts_))
            clip = clip_samples(resampled.emplace(parts_.source.input, clip, progress(), warnings_).samples());
        if (stop_.is_stopped)
            return std::nullopt;
        held_packet packet(chain, frames + 1);
        const std::size_t held_size = frames * chain.frame_size();
        const auto own = with_memory("the clip's bands", [&] {
            return packet.works_in_place() ? nullptr : std::make_unique_for_overwrite<float[]>(held_size);
        });
        const std::span<float> held(own ? own.get() : values.data(), held_size);
        if (frames != 0)
            read_all(clip, zeros, held);
        if (!stop_.is_stopped) {
            packet.reset();
            packet.lend(held);
            if (frames != 0)
                packet.add(frames, parts_.layout.timing.count(length));
            packet.write(values.first(frames * parts_.frame_size()));
            packet.write_silence(values.subspan(frames * parts_.frame_size()));
        }
        return warnings_.take();
    }

    /// Of the calling thread.
    [[nodiscard]] checkpoint& progress() { return readers_.front().chain.progress(); }
    [[nodiscard]] const std::string& active_backend() const { return readers_.front().chain.active_backend(); }

private:
    void add_readers(std::size_t count) {
        while (readers_.size() < count) {
            const bool asks_user = asks_user_ && readers_.empty();
            checkpoint& progress = readers_.emplace_back(for_readers(parts_), warnings_).chain.progress();
            progress.stop_when([&stop = stop_, asks_user] { return stop.is_made(asks_user); });
        }
    }

    void read_all(const clip_samples& clip, std::uint64_t zeros, std::span<float> values) {
        const audio_chain& chain = readers_.front().chain;
        const work_shares shares(chain, values.size() / chain.frame_size(), zeros);
        with_memory("this many threads", [&] { add_readers(shares.workers); });
        for (std::size_t worker = 0; worker < shares.workers; ++worker)
            readers_[worker].open(clip, zeros);
        const std::size_t size = shares.stretch * chain.frame_size();
        stop_.share_out(cpu::divide_up(values.size(), size), shares.workers, [&](std::size_t index, unsigned worker) {
            const std::span<float> rest = values.subspan(index * size);
            readers_[worker].read(index * shares.stretch, rest.first(std::min(size, rest.size())));
        });
    }

    chain_parts parts_;
    stop_request& stop_;
    bool asks_user_;
    warning_list warnings_;
    /// The first is the calling thread's.
    std::deque<clip_reader> readers_;
};

/// No packet is ever made, so none must count against the limit of memory.
clip_analysis::clip_analysis(const option_set& options, const audio_format& format, stop_request& stop, bool asks_user)
    : options_(option_set(options).set(opt::frames_per_buffer, 1)), format_(format), layout_(options_, format),
      stop_(stop), asks_user_(asks_user), runner_(std::make_unique<clip_runner>(plan().chain, stop, asks_user)) {}

clip_analysis::~clip_analysis() = default;

std::optional<std::string> clip_analysis::analyse(const audio_block& clip, std::span<float> values,
                                                  std::uint64_t zeros) {
    runner_->progress().reset();
    std::optional<levelling> change = levelling_for(plan(), clip, survey::brief, runner_->progress());
    if (!change && !stop_.is_stopped) {
        std::optional<std::string> warning = runner_->run(clip_samples(clip), zeros, values);
        if (!warning)
            return warning;
        // A reader warns only once, and the next clip depends on that warning too.
        runner_ = std::make_unique<clip_runner>(plan().chain, stop_, asks_user_);
        change = levelling_for(plan(), clip, survey::whole, runner_->progress());
        if (!change)
            return warning;
    }
    // A new runner counts its work from nothing, so in a batch of short clips none would ever ask.
    if (stop_.is_made(asks_user_))
        return std::nullopt;
    return clip_runner(levelled_plan(options_, format_, *change).chain, stop_, asks_user_)
        .run({clip, format_, *change}, zeros, values);
}

const std::string& clip_analysis::active_backend() const {
    return runner_->active_backend();
}

}  // namespace kfft::detail
