#include "audio/samples/channel_resampler.hpp"

#include "common/scaled.hpp"
#include "fft/table_cache.hpp"
#include "options/limits.hpp"

#include <utility>

namespace kfft::detail {
namespace {

/// Many periods of the usual ratios, in and out, and still within the second cache.
constexpr std::size_t usual_run = 16384;

/// The samples of a block filter's input that span this many of its result.
std::size_t samples_for(const block_sizes& blocks, std::size_t filtered) {
    return cpu::divide_up(filtered * blocks.in, blocks.out);
}

std::shared_ptr<const polyphase> phases_for(const resampling_plan& plan, const cpu::instruction_set& set) {
    if (!plan.short_filter)
        return nullptr;
    return lasting_table<polyphase>(*plan.short_filter, std::uint64_t{plan.rate} * (plan.blocks ? plan.blocks->out : 1),
                                    std::uint64_t{plan.new_rate} * (plan.blocks ? plan.blocks->in : 1), &set.floats);
}

}  // namespace

resampling_plan::resampling_plan(resampler_style style, unsigned from, unsigned to)
    : rate(from), new_rate(to), mirrors(style == resampler_style::ffmpeg), filter(sinc_filter::of(style, from, to)) {
    if (style != resampler_style::soxr) {
        short_filter = filter;
        return;
    }
    const block_sizes& sizes = blocks.emplace(filter, from, to);
    const double filtered_rate = from * static_cast<double>(sizes.out) / static_cast<double>(sizes.in);
    if (!sizes.reaches_new_rate)
        short_filter = sinc_filter::interpolator(std::min(from, to) / filtered_rate);
}

std::size_t resampling_plan::wait() const {
    const std::size_t last = short_filter ? short_filter->side() + 1 : 1;
    return blocks ? blocks->hop() + blocks->margin + samples_for(*blocks, last) : last;
}

std::size_t resampling_plan::longest_run() const {
    return std::min<std::size_t>(usual_run, scaled(usual_run, rate, new_rate));
}

double resampling_plan::memory() const {
    const auto held = static_cast<double>(longest_run() + 2 * wait());
    const double transforms = blocks ? static_cast<double>(blocks->in + blocks->out) * transform_bytes / 4 : 0;
    // A line can have twice the room that it uses.
    return 2 * held * (3 + static_cast<double>(new_rate) / rate) * sizeof(float) + transforms;
}

channel_resampler::channel_resampler(const resampling_plan& plan, const cpu::instruction_set& set)
    : plan_(plan), side_(plan.short_filter ? plan.short_filter->side() : 0), phases_(phases_for(plan, set)),
      line_(std::max(phases_ ? phases_->slack() : 0, plan.blocks ? plan.blocks->spoilt() : 0)) {
    if (plan.blocks)
        blocks_.emplace(plan.filter, *plan.blocks, set);
    reset();
}

void channel_resampler::reset() {
    length_ = 0;
    given_ = 0;
    if (!plan_.blocks) {
        line_.restart(-side_);
        return line_.add_silence(side_);
    }
    // The long filter rings before the stream starts, and the short one reads that too.
    const block_sizes& blocks = *plan_.blocks;
    const std::size_t lead = samples_for(blocks, side_ + side_ % 2);
    line_.restart(-static_cast<std::int64_t>(lead * blocks.out / blocks.in));
    unfiltered_.restart(-static_cast<std::int64_t>(lead + blocks.margin));
    unfiltered_.add_silence(lead + blocks.margin);
}

float* channel_resampler::extend(std::size_t count) {
    drop_used();
    length_ += static_cast<std::int64_t>(count);
    return (blocks_ ? unfiltered_ : line_).extend(count);
}

std::span<const float> channel_resampler::take() {
    if (blocks_)
        blocks_->run(unfiltered_, line_);
    // Values keep a steady distance from the samples, though blocks are ready sooner. A live picture would stutter.
    const std::int64_t settled = length_ + 1 - static_cast<std::int64_t>(plan_.wait());
    const std::uint64_t end = settled > 0 ? scaled_up(settled, plan_.new_rate, plan_.rate) : 0;
    if (plan_.mirrors && given_ == 0 && end != 0)
        mirror_start();
    return values_up_to(end);
}

std::span<const float> channel_resampler::finish() {
    if (length_ == 0)
        return {};
    if (blocks_) {
        unfiltered_.add_silence(plan_.wait());
        blocks_->run(unfiltered_, line_);
    } else {
        line_.add_silence(side_);
    }
    if (plan_.mirrors) {
        if (given_ == 0)
            mirror_start();
        // Unlike the start, FFmpeg mirrors the end with its last sample twice.
        std::reverse_copy(line_.at(length_ - side_), line_.at(length_), line_.at(length_));
    }
    return values_up_to(scaled_up(length_, plan_.new_rate, plan_.rate));
}

void channel_resampler::mirror_start() {
    // A stream that is shorter than the filter is mirrored again and again.
    const std::int64_t period = std::max<std::int64_t>(2 * (length_ - 1), 1);
    for (std::int64_t distance = 1; distance <= side_; ++distance)
        *line_.at(-distance) = *line_.at(std::min(distance % period, period - distance % period));
}

std::span<const float> channel_resampler::values_up_to(std::uint64_t end) {
    if (end <= given_)
        return {};
    const std::uint64_t first = std::exchange(given_, end);
    if (phases_)
        return phases_->run(line_, first, end, values_);
    return {line_.at(static_cast<std::int64_t>(first)), end - first};
}

void channel_resampler::drop_used() {
    // Mirroring needs a side's worth of samples at the end, and its room at the start.
    const auto needed = phases_ ? phases_->first_sample_of(given_) - 1 : static_cast<std::int64_t>(given_);
    line_.drop_before(std::min(needed, line_.end() - side_));
}

}  // namespace kfft::detail
