#include "audio/feature_stream.hpp"

#include "fft/vector_math.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace kfft::detail {
namespace {

/// Stays in the first or second cache between the steps.
constexpr std::size_t chunk_values = 8192;

}  // namespace

feature_stream::feature_stream(const numbers_plan& plan)
    : spectra_(plan.spectra),
      intake_(plan.spectra.source.input,
              {[this](const audio_block& block) { return analyse(block); }, [this] { end_analysis(); }}),
      part_(plan.cepstral), clamp_depth_(plan.packet.clamp_depth), channels_(plan.spectra.layout.channels),
      bands_(plan.spectra.layout.frequencies.size()), frame_size_(plan.frame_size()),
      chunk_frames_(std::max<std::size_t>(1, chunk_values / (channels_ * bands_))), plans_warning_(plan.warning) {
    if (part_.changes_frames())
        cepstrum_.emplace(part_, bands_);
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
    spectra_.finish();
    if (energy_)
        energy_->finish();
}

std::size_t feature_stream::next(std::span<float> frames) {
    std::size_t count = 0;
    do
        count += next_ready(frames.subspan(count * frame_size_));
    while (count < frames.size() / frame_size_ && !progress().stopped() && intake_.feed());
    return count;
}

std::size_t feature_stream::next_ready(std::span<float> frames) {
    if (!cepstrum_)
        return spectra_.next(frames);
    const std::size_t most = frames.size() / frame_size_;
    std::size_t done = 0;
    while (done < most) {
        chunk& open = open_chunk();
        const std::size_t first = open.count * channels_;
        const std::size_t room = std::min(most - done, chunk_frames_ - open.count) * channels_;
        const std::size_t count = spectra_.next(std::span(open.levels).subspan(first * bands_, room * bands_));
        if (count == 0)
            break;
        if (energy_)
            energy_->next(std::span(open.energies).subspan(first, count * channels_));
        open.count += count;
        if (clamp_depth_ == 0) {
            write(open, &frames[done * frame_size_]);
            open.count = 0;
        }
        done += count;
    }
    return done;
}

void feature_stream::close(std::span<float> packet, std::size_t added) {
    const std::span<float> fill = packet.subspan(added * frame_size_);
    if (!cepstrum_ || clamp_depth_ == 0) {
        if (!fill.empty())
            fill_with_silence(fill);
        clamp_under_peak(packet, clamp_depth_);
        return;
    }
    const auto levels_of = [&](chunk& each) { return std::span(each.levels).first(each.count * channels_ * bands_); };
    chunk silence = silent_frame();
    float peak = added != 0 ? std::numeric_limits<float>::lowest() : silence.levels[0];
    for (chunk& each : chunks_)
        if (each.count != 0)
            peak = std::max(peak, highest_of(levels_of(each)));
    const float lowest = peak - static_cast<float>(clamp_depth_);
    float* out = packet.data();
    for (chunk& each : chunks_) {
        raise_to(levels_of(each), lowest);
        if (!progress().stopped())
            out = write(each, out);
        each.count = 0;
    }
    chunks_.resize(std::min<std::size_t>(chunks_.size(), 1));
    raise_to(silence.levels, lowest);
    fill_with(silence, fill);
}

void feature_stream::reset() {
    intake_.reset();
    spectra_.reset();
    if (energy_)
        energy_->reset();
    chunks_.clear();
}

void feature_stream::fill_with_silence(std::span<float> frames) {
    if (cepstrum_)
        fill_with(silent_frame(), frames);
    else
        spectra_.fill_with_silence(frames);
}

std::optional<std::string> feature_stream::take_warning() {
    if (plans_warning_ && !std::exchange(has_warned_, true))
        return plans_warning_;
    if (std::optional<std::string> warning = intake_.take_warning())
        return warning;
    return spectra_.take_warning();
}

feature_stream::chunk feature_stream::make_chunk(std::size_t frames) const {
    return {aligned_floats(frames * channels_ * bands_), std::vector<float>(frames * channels_)};
}

feature_stream::chunk feature_stream::silent_frame() const {
    chunk silence = make_chunk(1);
    spectra_.fill_with_silence(silence.levels);
    if (energy_)
        std::fill(silence.energies.begin(), silence.energies.end(), energy_->of_silence());
    silence.count = 1;
    return silence;
}

feature_stream::chunk& feature_stream::open_chunk() {
    if (chunks_.empty() || chunks_.back().count == chunk_frames_)
        chunks_.push_back(with_memory("the levels of a buffer", [&] { return make_chunk(chunk_frames_); }));
    return chunks_.back();
}

float* feature_stream::write(const chunk& from, float* out) {
    for (std::size_t row = 0; row < from.count * channels_; ++row, out += frame_size_ / channels_)
        cepstrum_->apply(std::span(from.levels).subspan(row * bands_, bands_), from.energies[row], out);
    progress().pass(from.count * channels_ * cepstrum_->work());
    return out;
}

void feature_stream::fill_with(const chunk& frame, std::span<float> frames) {
    if (frames.size() < frame_size_)
        return;
    write(frame, frames.data());
    for (std::size_t at = frame_size_; at + frame_size_ <= frames.size(); at += frame_size_)
        std::copy_n(frames.data(), frame_size_, &frames[at]);
}

}  // namespace kfft::detail
