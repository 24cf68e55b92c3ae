#include <kfft/audio_clip_analyser.hpp>

#include "audio/held_packet.hpp"
#include "audio/samples/levelled_clip.hpp"
#include "audio/samples/resampled_clip.hpp"
#include "fft/backends.hpp"
#include "fft/cpu/parallel.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <exception>
#include <memory>
#include <utility>

namespace kfft {
namespace {

using namespace detail;

/// How many frames at the start of a stream can see the padding before it.
std::size_t run_up_of(const chain_parts& parts) {
    return (parts.source.framing.fft_size + 2) / parts.layout.timing.hop_size + 1;
}

/// Reads a clip's frames, from any frame on. Each thread has its own, so converting and framing are shared out too.
class clip_reader {
public:
    clip_reader(const chain_parts& parts, const warning_list& warnings) : chain(parts, warnings) {}

    void open(const audio_block& clip) {
        clip_ = clip;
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
    std::exception_ptr failure;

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
            if (next_sample_ < clip_.length)
                next_sample_ += chain.push({clip_.planes, clip_.offset + next_sample_, clip_.length - next_sample_});
            else if (!std::exchange(is_finished_, true))
                chain.finish();
            else
                break;
        }
        return false;
    }

    audio_block clip_;
    std::size_t next_frame_ = 0;
    std::size_t next_sample_ = 0;
    bool is_finished_ = false;
};

/// A clip is shared out in stretches of frames.
struct work_shares {
    work_shares(const audio_chain& chain, std::size_t frames) : stretch(frames) {
        const chain_parts& parts = chain.parts();
        if (!chain.has_independent_frames() || row_of(parts.backend.kind).is_device)
            return;
        const std::size_t frame_work = parts.source.framing.fft_size * parts.source.input.transformed();
        const std::size_t shortest = std::max(16 * run_up_of(parts), (std::size_t{1} << 18) / frame_work);
        const auto affordable = static_cast<std::size_t>(limits::memory / parts.memory(0));
        workers = std::min<std::size_t>(
            {cpu::useful_threads(parts.backend.threads, frames * frame_work), frames / shortest, affordable});
        if (workers > 1)
            stretch = shortest;
        else
            workers = 1;
    }

    std::size_t workers = 1;
    std::size_t stretch;
};

/// The user's wish to stop, as every thread sees it.
struct stop_request {
    std::function<bool()> is_unwanted;
    std::atomic<bool> is_stopped = false;
};

/// The readers get samples that have been resampled already.
chain_parts after_resampling(chain_parts parts) {
    parts.source.input.stored = parts.source.input;
    return parts;
}

/// Runs one chain on clips. It borrows the request.
class clip_runner {
public:
    clip_runner(const chain_parts& parts, stop_request& stop) : parts_(parts), stop_(stop) { add_readers(1); }

    /// Fills `values`, unless the work is stopped. Returns the warning, if samples counted as silence.
    std::optional<std::string> run(const audio_block& stored, std::span<float> values) {
        audio_chain& chain = readers_.front().chain;
        const std::size_t frames = values.size() / parts_.frame_size();
        const work_shares shares(chain, frames);
        with_memory("this many threads", [&] { add_readers(shares.workers); });
        const resampled_clip resampled(parts_.source.input, stored, progress(), warnings_);
        if (stop_.is_stopped)
            return std::nullopt;
        held_packet packet(chain, frames);
        const std::size_t own_size = packet.works_in_place() ? 0 : frames * chain.frame_size();
        const auto own =
            with_memory("the clip's bands", [&] { return std::make_unique_for_overwrite<float[]>(own_size); });
        const std::span<float> held = own_size != 0 ? std::span(own.get(), own_size) : values;
        read_all(resampled.samples(), held, shares);
        if (!stop_.is_stopped) {
            packet.reset();
            packet.lend(held);
            packet.add(frames, frames);
            packet.write(values);
        }
        return warnings_.take();
    }

    /// Of the calling thread.
    [[nodiscard]] checkpoint& progress() { return readers_.front().chain.progress(); }
    [[nodiscard]] const std::string& active_backend() const { return readers_.front().chain.active_backend(); }

private:
    void add_readers(std::size_t count) {
        while (readers_.size() < count) {
            const bool is_callers = readers_.empty();
            readers_.emplace_back(after_resampling(parts_), warnings_)
                .chain.progress()
                .stop_when([&stop = stop_, is_callers] {
                    if (is_callers && stop.is_unwanted && stop.is_unwanted())
                        stop.is_stopped = true;
                    return stop.is_stopped.load();
                });
        }
    }

    void read_all(const audio_block& clip, std::span<float> values, work_shares shares) {
        const std::size_t size = shares.stretch * readers_.front().chain.frame_size();
        for (clip_reader& reader : readers_) {
            reader.open(clip);
            reader.failure = nullptr;
        }
        cpu::parallel_for((values.size() + size - 1) / size, shares.workers, [&](std::size_t index, unsigned worker) {
            const std::span<float> rest = values.subspan(index * size);
            try {
                if (!stop_.is_stopped)
                    readers_[worker].read(index * shares.stretch, rest.first(std::min(size, rest.size())));
            } catch (...) {
                readers_[worker].failure = std::current_exception();
                stop_.is_stopped = true;
            }
        });
        for (const clip_reader& reader : readers_)
            if (reader.failure)
                std::rethrow_exception(reader.failure);
    }

    chain_parts parts_;
    stop_request& stop_;
    warning_list warnings_;
    /// The first is the calling thread's.
    std::deque<clip_reader> readers_;
};

}  // namespace

struct audio_clip_analyser::state {
    /// No packet is ever made, so none must count against the limit of memory.
    state(const option_set& given, const audio_format& stored)
        : options(option_set(given).set(opt::frames_per_buffer, 1)), format(stored), layout(options, format),
          runner(std::make_unique<clip_runner>(plan().chain, stop)) {}

    [[nodiscard]] const numbers_plan& plan() const { return numbers_plan::of(layout); }

    /// Returns the warning, if samples counted as silence.
    std::optional<std::string> analyse(const audio_block& stored, std::span<float> values) {
        stop.is_stopped = false;
        runner->progress().reset();
        std::optional<levelling> change = levelling_for(plan(), stored, survey::brief, runner->progress());
        if (!change && !stop.is_stopped) {
            std::optional<std::string> warning = runner->run(stored, values);
            if (!warning)
                return warning;
            // A reader warns only once, and the next clip depends on that warning too.
            runner = std::make_unique<clip_runner>(plan().chain, stop);
            change = levelling_for(plan(), stored, survey::whole, runner->progress());
            if (!change)
                return warning;
        }
        if (stop.is_stopped)
            return std::nullopt;
        const levelled_clip levelled(options, format, stored, *change, runner->progress());
        if (stop.is_stopped)
            return std::nullopt;
        return clip_runner(levelled.plan().chain, stop).run(levelled.samples(), values);
    }

    option_set options;
    audio_format format;
    audio_layout layout;
    stop_request stop;
    std::unique_ptr<clip_runner> runner;
};

audio_clip_analyser::audio_clip_analyser(const option_set& options, const audio_format& format)
    : state_(with_memory("this audio analysis", [&] { return std::make_unique<state>(options, format); })) {
    state_->plan().warn(warnings());
}
audio_clip_analyser::audio_clip_analyser(audio_clip_analyser&&) noexcept = default;
audio_clip_analyser& audio_clip_analyser::operator=(audio_clip_analyser&&) noexcept = default;
audio_clip_analyser::~audio_clip_analyser() = default;

void audio_clip_analyser::stop_when(std::function<bool()> is_unwanted) {
    state_->stop.is_unwanted = std::move(is_unwanted);
}

bool audio_clip_analyser::analyse(const audio_block& stored, std::span<float> values) {
    state& self = *state_;
    const std::size_t frames = self.layout.frame_count(stored.length);
    require_room("the clip's spectrum", frames * self.layout.frame_size(), values.size());
    if (frames == 0)
        return true;
    values = values.first(frames * self.layout.frame_size());
    if (auto warning = with_memory("this audio analysis", [&] { return self.analyse(stored, values); }))
        warnings().add(*warning);
    return !self.stop.is_stopped;
}

const audio_layout& audio_clip_analyser::layout() const {
    return state_->layout;
}

std::string audio_clip_analyser::active_backend() const {
    return state_->runner->active_backend();
}

}  // namespace kfft
