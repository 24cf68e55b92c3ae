#include <kfft/audio_clip_analyser.hpp>

#include "audio/band_norm.hpp"
#include "audio/cepstrum.hpp"
#include "audio/numbers_plan.hpp"
#include "audio/samples/resampled_clip.hpp"
#include "audio/window_energy.hpp"
#include "fft/backends.hpp"
#include "fft/cpu/parallel.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

namespace kfft {
namespace {

using namespace detail;

/// How many frames at the start of a stream can see the padding before it.
std::size_t run_up_of(const spectra_parts& parts) {
    return (parts.source.framing.fft_size + 2) / parts.layout.timing.hop_size + 1;
}

/// Reads a clip's frames, from any frame on. Each thread has its own, so converting and framing are shared out too.
class clip_reader {
public:
    explicit clip_reader(const spectra_parts& parts) : spectra(parts) {}

    void open(const audio_block& clip) {
        clip_ = clip;
        restart_at(0);
    }

    /// Fills `frames`, of which there is at least one, unless the work is stopped.
    void read(std::size_t first_frame, std::span<float> frames) {
        if (first_frame != next_frame_) {
            restart_at(first_frame - std::min(first_frame, run_up_of(spectra.parts())));
            while (next_frame_ < first_frame && fill(frames.first(spectra.parts().frame_size()))) {
            }
        }
        fill(frames);
    }

    audio_spectra spectra;
    std::exception_ptr failure;

private:
    void restart_at(std::size_t frame) {
        spectra.reset();
        next_frame_ = frame;
        next_sample_ = frame * spectra.parts().layout.timing.hop_size;
        is_finished_ = false;
    }

    bool fill(std::span<float> frames) {
        const std::size_t frame_size = spectra.parts().frame_size();
        while (!spectra.progress().stopped()) {
            const std::size_t count = spectra.next(frames);
            next_frame_ += count;
            frames = frames.subspan(count * frame_size);
            if (frames.empty())
                return true;
            if (next_sample_ < clip_.length)
                next_sample_ += spectra.push({clip_.planes, clip_.offset + next_sample_, clip_.length - next_sample_});
            else if (!std::exchange(is_finished_, true))
                spectra.finish();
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
    work_shares(const spectra_parts& parts, std::size_t frames) : stretch(frames) {
        // Other sources, and smoothing, remember more than a window.
        if (parts.source.kind != source_kind::stft || parts.smoothing > 0 || row_of(parts.backend.kind).is_device)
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

/// Returns false if the work was stopped.
bool write_cepstra(const numbers_plan& plan, const audio_block& clip, std::span<const float> levels,
                   std::span<float> values, checkpoint& progress) {
    const std::size_t bands = plan.spectra.layout.frequencies.size();
    std::vector<float> energies(levels.size() / bands);
    if (plan.cepstral.energy != energy_kind::none)
        window_energy(plan.spectra.source, plan.cepstral).read_clip(clip, energies, progress);
    cepstrum coefficients(plan.cepstral, bands);
    for (std::size_t row = 0; row < energies.size() && !progress.stopped(); ++row) {
        coefficients.apply(levels.subspan(row * bands, bands), energies[row], &values[row * plan.frequencies.size()]);
        progress.pass(coefficients.work());
    }
    return !progress.stopped();
}

}  // namespace

struct audio_clip_analyser::state {
    explicit state(const audio_layout& planned) : layout(planned), plans_warning(numbers_plan::of(layout).warning) {
        add_readers(1);
    }

    void add_readers(std::size_t count) {
        while (readers.size() < count) {
            const bool is_callers = readers.empty();
            readers.emplace_back(numbers_plan::of(layout).spectra).spectra.progress().stop_when([this, is_callers] {
                if (is_callers && is_unwanted && is_unwanted())
                    is_stopped = true;
                return is_stopped.load();
            });
        }
    }

    void read_all(const audio_block& clip, std::span<float> values, work_shares shares) {
        const std::size_t size = shares.stretch * numbers_plan::of(layout).spectra.frame_size();
        for (clip_reader& reader : readers) {
            reader.open(clip);
            reader.failure = nullptr;
        }
        cpu::parallel_for((values.size() + size - 1) / size, shares.workers, [&](std::size_t index, unsigned worker) {
            const std::span<float> rest = values.subspan(index * size);
            try {
                if (!is_stopped)
                    readers[worker].read(index * shares.stretch, rest.first(std::min(size, rest.size())));
            } catch (...) {
                readers[worker].failure = std::current_exception();
                is_stopped = true;
            }
        });
        for (const clip_reader& reader : readers)
            if (reader.failure)
                std::rethrow_exception(reader.failure);
    }

    audio_layout layout;
    std::optional<std::string> plans_warning;
    std::optional<std::string> pending_warning;
    /// The first is the calling thread's.
    std::deque<clip_reader> readers;
    std::function<bool()> is_unwanted;
    std::atomic<bool> is_stopped = false;
};

audio_clip_analyser::audio_clip_analyser(const option_set& options, const audio_format& format)
    : state_(
          with_memory("this audio analysis", [&] { return std::make_unique<state>(audio_layout(options, format)); })) {}
audio_clip_analyser::audio_clip_analyser(audio_clip_analyser&&) noexcept = default;
audio_clip_analyser& audio_clip_analyser::operator=(audio_clip_analyser&&) noexcept = default;
audio_clip_analyser::~audio_clip_analyser() = default;

void audio_clip_analyser::stop_when(std::function<bool()> is_unwanted) {
    state_->is_unwanted = std::move(is_unwanted);
}

bool audio_clip_analyser::analyse(const audio_block& stored, std::span<float> values) {
    state& self = *state_;
    const numbers_plan& plan = numbers_plan::of(self.layout);
    const std::size_t frames = self.layout.frame_count(stored.length);
    require_room("the clip's spectrum", frames * self.layout.frame_size(), values.size());
    if (frames == 0)
        return true;
    values = values.first(frames * self.layout.frame_size());

    const work_shares shares(plan.spectra, frames);
    with_memory("this many threads", [&] { self.add_readers(shares.workers); });
    self.is_stopped = false;
    checkpoint& progress = self.readers.front().spectra.progress();
    progress.reset();
    const resampled_clip resampled(plan.spectra.source.input, stored, progress);
    if (progress.stopped())
        return false;
    if (resampled.warning())
        self.pending_warning = resampled.warning();
    const audio_block& clip = resampled.samples();
    const std::size_t own_size = plan.cepstral.changes_frames() ? frames * plan.spectra.frame_size() : 0;
    const auto own_levels =
        with_memory("the clip's bands", [&] { return std::make_unique_for_overwrite<float[]>(own_size); });
    const std::span<float> levels = own_size != 0 ? std::span(own_levels.get(), own_size) : values;
    self.read_all(clip, levels, shares);
    if (self.is_stopped)
        return false;
    clamp_under_peak(levels, plan.packet.clamp_depth);
    if (own_size != 0 && !write_cepstra(plan, clip, levels, values, progress))
        return false;
    normalize_bands(plan.packet.norm, values, plan.frame_size(), frames);
    return true;
}

const audio_layout& audio_clip_analyser::layout() const {
    return state_->layout;
}

std::string audio_clip_analyser::active_backend() const {
    return state_->readers.front().spectra.active_backend();
}

std::optional<std::string> audio_clip_analyser::take_warning() {
    if (state_->plans_warning)
        return std::exchange(state_->plans_warning, std::nullopt);
    std::optional<std::string> latest = std::exchange(state_->pending_warning, std::nullopt);
    for (clip_reader& reader : state_->readers)
        if (auto warning = reader.spectra.take_warning())
            latest = std::move(warning);
    return latest;
}

}  // namespace kfft
