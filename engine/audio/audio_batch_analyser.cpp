#include <kfft/audio_batch_analyser.hpp>

#include "audio/clip_analysis.hpp"
#include "audio/samples/sample_intake.hpp"
#include "fft/cpu/aligned_buffer.hpp"
#include "fft/vector_math.hpp"
#include "options/limits.hpp"
#include "options/presets.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace kfft {
namespace {

using namespace detail;

/// What a model takes.
struct batch_form {
    explicit batch_form(const option_set& options) : has_bands_first(preset_has(options, bands_first)) {
        const bool takes_any_length = preset_has(options, whole_clips) && !options.is_set(opt::frames_per_buffer);
        if (takes_any_length || options[opt::frames_per_buffer] == 1 || options[opt::view] == view_kind::average)
            return;
        least_frames = options[opt::frames_per_buffer];
        fill = options[opt::tensor_fill];
    }

    bool has_bands_first;
    std::size_t least_frames = 0;
    /// Without one, it is zeros.
    std::optional<tensor_fill> fill;
};

/// Puts clips in their places, one after another. One thread at a time.
class batch_worker {
public:
    batch_worker(const option_set& options, const audio_format& format, stop_request& stop, bool asks_user)
        : analysis(options, format, stop, asks_user) {}

    /// Returns the warning, if samples counted as silence.
    std::optional<std::string> write(const audio_block& clip, const batch_form& form, std::span<float> out) {
        const chain_parts& parts = analysis.plan().chain;
        const std::size_t size = parts.frame_size();
        const std::uint64_t length = converted_length(parts.source.input, clip.length);
        const std::uint64_t zeros = form.fill == tensor_fill::samples ? zeros_after(length, form.least_frames) : 0;
        const std::size_t used = parts.layout.timing.count(length + zeros) * size;
        // Memory for a clip of a usual length is kept, so that the next one takes no page faults.
        const auto own = used + size > kept_floats ? std::make_unique_for_overwrite<float[]>(used + size) : nullptr;
        float* const room = own ? own.get() : kept_.data();
        const std::span<float> frames(room, used);
        const std::span<float> filler(room + used, size);
        const bool fills_with_silence = form.fill && form.fill != tensor_fill::constant;
        if (!fills_with_silence)
            std::ranges::fill(filler, form.fill ? static_cast<float>(parts.scale.offset) : 0.0F);
        auto warning = analysis.analyse(clip, {room, used + (fills_with_silence ? size : 0)}, zeros);

        if (form.has_bands_first) {
            const std::size_t stride = out.size() / size;
            transpose(frames, size, out.data(), stride);
            for (std::size_t band = 0; band < size && used != out.size(); ++band)
                std::ranges::fill(out.subspan(band * stride, stride).subspan(used / size), filler[band]);
        } else {
            std::ranges::copy(frames, out.begin());
            for (std::size_t at = used; at < out.size(); at += size)
                std::ranges::copy(filler, &out[at]);
        }
        return warning;
    }

    clip_analysis analysis;

private:
    /// Those that give a clip this many frames, less those that could only give frames of silence.
    [[nodiscard]] std::uint64_t zeros_after(std::uint64_t length, std::size_t frames) const {
        const chain_parts& parts = analysis.plan().chain;
        const frame_timing& timing = parts.layout.timing;
        const std::uint64_t missing = std::max(timing.length_for(frames), length) - length;
        if (parts.source.transform != transform_kind::stft || parts.smoothing > 0)
            return missing;
        return std::min<std::uint64_t>(missing, parts.source.framing.fft_size + 2 * timing.hop_size);
    }

    static constexpr std::size_t kept_floats = std::size_t{1} << 19;
    /// For a clip's frames, and the one that fills up.
    cpu::aligned_buffer<float> kept_{kept_floats};
};

}  // namespace

struct audio_batch_analyser::state {
    state(const option_set& given, const audio_format& stored)
        : options(given), format(stored), form(given), alone(given, stored, stop, true) {
        if (given[opt::unit] == unit::complex)
            throw settings_error(
                "a batch holds real values; set another unit than complex, or analyse each clip alone");
    }

    /// How many threads the clips can keep busy.
    [[nodiscard]] std::size_t workers_for(std::span<const audio_block> clips) const {
        std::size_t bytes = 0;
        for (const audio_block& clip : clips)
            bytes += clip.length * format.channels * sizeof(float);
        return std::min(useful_chains(alone.analysis.plan().chain, bytes), clips.size());
    }

    void analyse(std::span<const audio_block> clips, std::span<float> values, const warning_list& warnings) {
        const std::size_t size = values.size() / clips.size();
        const std::size_t workers = workers_for(clips);
        while (workers > 1 && team.size() < workers)
            team.emplace_back(option_set(options).set(opt::n_threads, 1), format, stop, team.empty());
        stop.is_stopped = false;
        stop.share_out(clips.size(), workers, [&](std::size_t index, unsigned worker) {
            batch_worker& writer = workers > 1 ? team[worker] : alone;
            if (const auto warning = writer.write(clips[index], form, values.subspan(index * size, size)))
                warnings.add(*warning);
        });
    }

    option_set options;
    audio_format format;
    batch_form form;
    stop_request stop;
    /// This may share a long clip among threads, and each of the team has one thread.
    batch_worker alone;
    std::deque<batch_worker> team;
};

audio_batch_analyser::audio_batch_analyser(const option_set& options, const audio_format& format)
    : state_(with_memory("this audio analysis", [&] { return std::make_unique<state>(options, format); })) {
    numbers_plan::of(layout()).warn(warnings());
}
audio_batch_analyser::audio_batch_analyser(audio_batch_analyser&&) noexcept = default;
audio_batch_analyser& audio_batch_analyser::operator=(audio_batch_analyser&&) noexcept = default;
audio_batch_analyser::~audio_batch_analyser() = default;

void audio_batch_analyser::stop_when(std::function<bool()> is_unwanted) {
    state_->stop.is_unwanted = std::move(is_unwanted);
}

std::size_t audio_batch_analyser::padded_frames(std::uint64_t longest) const {
    return std::max<std::size_t>(state_->form.least_frames, layout().frame_count(longest));
}

bool audio_batch_analyser::has_bands_first() const {
    return state_->form.has_bands_first;
}

bool audio_batch_analyser::analyse(std::span<const audio_block> clips, std::size_t frames, std::span<float> values) {
    if (clips.empty())
        return true;
    const std::size_t needed = padded_frames(std::ranges::max(clips, {}, &audio_block::length).length);
    if (frames < needed)
        throw settings_error("the longest clip needs " + std::to_string(needed) + " frames, but there are only " +
                             std::to_string(frames));
    // No memory has room for more frames than this, and the product below must not wrap round.
    const std::size_t frame_sizes = clips.size() * layout().frame_size();
    const std::size_t size = std::min(frames, SIZE_MAX / frame_sizes) * frame_sizes;
    require_room("the batch", size, values.size());
    if (size == 0)
        return true;
    with_memory("this audio analysis", [&] { state_->analyse(clips, values.first(size), warnings()); });
    return !state_->stop.is_stopped;
}

const audio_layout& audio_batch_analyser::layout() const {
    return state_->alone.analysis.layout();
}

std::string audio_batch_analyser::active_backend() const {
    return state_->alone.analysis.active_backend();
}

}  // namespace kfft
