#include "audio/samples/sample_intake.hpp"

#include "audio/samples/channel_mixer.hpp"
#include "audio/samples/channel_resampler.hpp"
#include "common/rate_ratio.hpp"
#include "common/scaled.hpp"
#include "fft/denormal_guard.hpp"

#include <kfft/error.hpp>

#include <deque>

namespace kfft::detail {
namespace {

resampling_plan plan_of(const input_part& input) {
    const rate_ratio rates(input.stored.format.rate, input.format.rate);
    return {input.style, rates.from, rates.to};
}

}  // namespace

std::uint64_t converted_length(const input_part& input, std::uint64_t stored) {
    if (!input.is_resampled())
        return stored;
    const rate_ratio rates(input.stored.format.rate, input.format.rate);
    return scaled_up(stored, rates.to, rates.from);
}

std::size_t conversion_delay(const input_part& input) {
    return input.is_resampled() ? converted_length(input, plan_of(input).wait()) : 0;
}

double conversion_memory(const input_part& input) {
    return input.is_resampled() ? plan_of(input).memory() * input.format.channels : 0;
}

/// Mixes first, since that leaves fewer channels to resample.
class sample_intake::conversion {
public:
    conversion(const input_part& input, const warning_list& warnings)
        : mixer_(input.stored, warnings), plan_(plan_of(input)), planes_(input.format.channels) {
        while (channels_.size() < planes_.size())
            channels_.emplace_back(plan_, cpu::find_instruction_set(backend_kind::automatic));
    }

    /// Shortens the block to what it takes.
    audio_block convert(audio_block& block) {
        block.length = std::min(block.length, plan_.longest_run());
        const audio_block converted = from_each([&](channel_resampler& one, unsigned channel) {
            mixer_.read(block, channel, one.extend(block.length));
            return one.take();
        });
        taken_ += block.length;
        return converted;
    }

    audio_block finish() {
        return from_each([](channel_resampler& one, unsigned) { return one.finish(); });
    }

    void reset() {
        for (channel_resampler& one : channels_)
            one.reset();
        taken_ = 0;
    }

    [[nodiscard]] std::uint64_t final_length() const { return scaled_up(taken_, plan_.new_rate, plan_.rate); }

private:
    template <class Values>
    audio_block from_each(Values values_of) {
        const denormal_guard guard;
        audio_block block{planes_};
        for (unsigned channel = 0; channel < planes_.size(); ++channel) {
            const std::span<const float> values = values_of(channels_[channel], channel);
            planes_[channel] = values.data();
            block.length = values.size();
        }
        return block;
    }

    channel_mixer mixer_;
    resampling_plan plan_;
    std::deque<channel_resampler> channels_;
    std::vector<const void*> planes_;
    std::uint64_t taken_ = 0;
};

sample_intake::sample_intake(const input_part& input, const warning_list& warnings, analysis target)
    : target_(std::move(target)),
      conversion_(input.is_resampled() ? std::make_unique<conversion>(input, warnings) : nullptr) {}

sample_intake::~sample_intake() = default;

std::size_t sample_intake::push(const audio_block& block) {
    if (stage_ != stage::open)
        throw settings_error("samples were pushed after finish(); call reset() first");
    if (!conversion_) {
        const std::size_t taken = target_.push(block);
        length_ += taken;
        return taken;
    }
    while (waiting_.length != 0)
        if (!feed())
            return 0;
    audio_block taken = block;
    waiting_ = conversion_->convert(taken);
    length_ += waiting_.length;
    return taken.length;
}

void sample_intake::finish(std::uint64_t zeros) {
    if (stage_ != stage::open)
        return;
    length_ = final_length();
    zeros_ = zeros;
    stage_ = conversion_ ? stage::owes_tail : stage::owes_zeros;
}

bool sample_intake::feed() {
    if (waiting_.length != 0) {
        const std::size_t taken = target_.push(waiting_);
        waiting_.offset += taken;
        waiting_.length -= taken;
        return taken != 0;
    }
    switch (stage_) {
    case stage::owes_tail:
        waiting_ = conversion_->finish();
        stage_ = stage::owes_zeros;
        return true;
    case stage::owes_zeros:
        waiting_ = {.length = zeros_};
        stage_ = stage::owes_end;
        return true;
    case stage::owes_end:
        stage_ = stage::ended;
        target_.finish();
        return true;
    case stage::open:
    case stage::ended: break;
    }
    return false;
}

void sample_intake::reset() {
    if (conversion_)
        conversion_->reset();
    waiting_ = {};
    length_ = 0;
    stage_ = stage::open;
}

std::uint64_t sample_intake::final_length() const {
    return conversion_ ? conversion_->final_length() : length_;
}

}  // namespace kfft::detail
