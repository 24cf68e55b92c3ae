#include "audio/feature_stream.hpp"

#include "options/limits.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace kfft::detail {
namespace {

/// Stays in the first or second cache between the steps.
constexpr std::size_t chunk_values = 8192;

}  // namespace

feature_stream::feature_stream(const numbers_plan& plan, const std::optional<whole_clip>& clip)
    : spectra_(plan.spectra),
      intake_(plan.spectra.source.input,
              {[this](const audio_block& block) { return analyse(block); }, [this] { end_analysis(); }}),
      part_(plan.cepstral), clamp_depth_(plan.packet.clamp_depth), frame_size_(plan.frame_size()),
      chunk_frames_(std::max<std::size_t>(1, chunk_values / plan.spectra.frame_size())), spans_clip_(clip),
      most_held_(clip && clip->folder.empty() ? limits::memory - plan.spectra.memory(0)
                                              : std::numeric_limits<double>::infinity()),
      steps_(plan), store_(plan, clip ? SIZE_MAX : std::max(chunk_frames_, clamp_depth_ != 0 ? plan.packet.frames : 0),
                           clip ? clip->folder : ""),
      plans_warning_(plan.warning) {
    if (part_.energy != energy_kind::none)
        energy_.emplace(plan.spectra.source, part_);
}

bool feature_stream::adapt(const numbers_plan& plan) {
    // The kind of guard shows only in values near the floor, which is no reason to break the stream.
    scale_part scale = spectra_.parts().scale;
    scale.adds_floor = plan.spectra.scale.adds_floor;
    if (!spectra_.can_adapt(plan.spectra) || plan.spectra.scale != scale || plan.cepstral != part_ ||
        plan.packet.clamp_depth != clamp_depth_)
        return false;
    std::optional<std::string> warning = plan.warning;
    spectra_.adapt(plan.spectra);
    has_warned_ = has_warned_ && warning == plans_warning_;
    plans_warning_ = std::move(warning);
    return true;
}

std::size_t feature_stream::push(const audio_block& block) {
    return progress().stopped() ? block.length : intake_.push(block);
}

void feature_stream::finish(std::uint64_t zeros) {
    intake_.finish(zeros);
}

std::size_t feature_stream::analyse(const audio_block& block) {
    const bool is_dropped = progress().stopped();
    audio_block taken = block;
    taken.length = spectra_.push(block);
    if (energy_ && !is_dropped)
        energy_->push(taken);
    return taken.length;
}

void feature_stream::end_analysis() {
    stage_ = stage::ended;
    spectra_.finish();
    if (energy_)
        energy_->finish();
}

std::size_t feature_stream::next(std::span<float> frames) {
    if (spans_clip_)
        return next_of_clip(frames);
    std::size_t count = 0;
    do
        count += next_ready(frames.subspan(count * frame_size_));
    while (count < frames.size() / frame_size_ && !progress().stopped() && intake_.feed());
    return count;
}

std::size_t feature_stream::next_ready(std::span<float> frames) {
    if (!part_.changes_frames())
        return spectra_.next(frames);
    const std::size_t most = frames.size() / frame_size_;
    if (clamp_depth_ != 0)
        return hold(most);
    std::size_t done = 0;
    for (level_frames ready{}; done < most && (ready = next_levels(most - done)).count != 0; done += ready.count)
        steps_.write(ready, &frames[done * frame_size_], progress());
    return done;
}

std::size_t feature_stream::next_of_clip(std::span<float> frames) {
    if (stage_ != stage::measured) {
        do
            hold(SIZE_MAX);
        while (!progress().stopped() && intake_.feed());
        if (stage_ == stage::open)
            return 0;
        measure_clip();
        stage_ = stage::measured;
    }
    const std::size_t count = std::min(frames.size() / frame_size_, store_.size());
    release(frames.first(count * frame_size_));
    return count;
}

level_frames feature_stream::next_levels(std::size_t most) {
    const level_frames room = store_.room(std::min(most, chunk_frames_));
    const std::size_t count = spectra_.next(room.levels);
    const level_frames ready{count, room.levels.first(room.levels.size() / room.count * count),
                             room.energies.first(room.energies.size() / room.count * count)};
    if (energy_)
        energy_->next(ready.energies);
    return ready;
}

std::size_t feature_stream::hold(std::size_t most) {
    std::size_t done = 0;
    while (done < most) {
        if (static_cast<double>(store_.size() * store_.frame_bytes()) > most_held_) {
            const spectra_parts& parts = spectra_.parts();
            throw memory_error("band-norm and peak-clamp span the whole clip, but its first " +
                               std::to_string(parts.layout.timing.centre_of(store_.size()) / parts.source.rate()) +
                               " s fill the limit of 2 GiB of memory; set frames-per-buffer to work on parts of that "
                               "many frames, or use the command `kfft numbers`, which takes a file of any length");
        }
        const level_frames ready = next_levels(most - done);
        if (ready.count == 0)
            break;
        steps_.clamp.note(ready.levels);
        store_.add(ready.count);
        done += ready.count;
    }
    return done;
}

void feature_stream::measure_clip() {
    if (steps_.statistics.is_idle())
        return;
    // The frames of the zeros that fill a tensor do not count.
    const std::size_t own =
        std::min<std::uint64_t>(store_.size(), spectra_.parts().layout.timing.count(intake_.length()));
    aligned_floats values(chunk_frames_ * frame_size_);
    for (std::size_t done = 0; done < own && !progress().stopped();) {
        const level_frames held = store_.read(done, std::min(own - done, chunk_frames_));
        steps_.write(held, values.data(), progress());
        steps_.statistics.add(std::span(values).first(held.count * frame_size_));
        progress().pass(held.levels.size());
        done += held.count;
    }
}

void feature_stream::release(std::span<float> frames) {
    while (!frames.empty() && !progress().stopped()) {
        const level_frames held = store_.take(std::min(frames.size() / frame_size_, chunk_frames_));
        steps_.write(held, frames.data(), progress());
        frames = frames.subspan(held.count * frame_size_);
    }
}

void feature_stream::close(std::span<float> packet, std::size_t added, std::size_t own) {
    const std::span<float> frames = packet.first(added * frame_size_);
    if (!spans_clip_ && clamp_depth_ != 0) {
        if (part_.changes_frames()) {
            release(frames);
            store_.clear();
        } else {
            steps_.clamp.note(frames);
            steps_.clamp.apply(frames);
        }
    }
    fill_with_silence(packet.subspan(frames.size()));
    if (!spans_clip_)
        steps_.statistics.add(frames.first(own * frame_size_));
    steps_.statistics.apply(packet);
    if (!spans_clip_)
        steps_.reset();
}

void feature_stream::reset() {
    intake_.reset();
    spectra_.reset();
    if (energy_)
        energy_->reset();
    steps_.reset();
    store_.clear();
    stage_ = stage::open;
}

void feature_stream::fill_with_silence(std::span<float> frames) {
    if (frames.empty())
        return;
    aligned_floats levels(spectra_.parts().frame_size());
    spectra_.fill_with_silence(levels);
    std::vector<float> energies(spectra_.parts().layout.channels, energy_ ? energy_->of_silence() : 0);
    std::vector<float> values(frame_size_);
    steps_.write({1, levels, energies}, values.data(), progress());
    for (std::size_t at = 0; at < frames.size(); at += frame_size_)
        std::copy_n(values.data(), std::min(frame_size_, frames.size() - at), &frames[at]);
}

std::optional<std::string> feature_stream::take_warning() {
    if (plans_warning_ && !std::exchange(has_warned_, true))
        return plans_warning_;
    if (std::optional<std::string> warning = intake_.take_warning())
        return warning;
    return spectra_.take_warning();
}

}  // namespace kfft::detail
