#include <kfft/audio_pair.hpp>

#include "audio/samples/channel_mixer.hpp"
#include "audio/samples/sample_intake.hpp"
#include "audio/samples/sample_line.hpp"

#include <algorithm>
#include <array>

namespace kfft {
namespace {

detail::input_part as_mono(const audio_format& format, double rate, resampler_style style) {
    const option_set options{{opt::channel_mode, channel_mode::downmix}, {opt::resampler, style}};
    return detail::input_part::of(detail::channel_part::of(options, format, false), rate, style);
}

/// One of the two recordings.
struct side {
    side(const detail::input_part& input, const warning_list& warnings)
        : mixer(input, warnings), intake(input, warnings,
                                         {[this](const audio_block& block) {
                                              mixer.read(block, 0, line.extend(block.length));
                                              return block.length;
                                          },
                                          [this] { length = line.end(); }}) {}

    detail::channel_mixer mixer;
    detail::sample_intake intake;
    detail::sample_line line{0};
    /// Once it is finished.
    std::optional<std::int64_t> length;
};

}  // namespace

struct audio_pair::state {
    state(const audio_format& reference, const audio_format& measured, resampler_style style,
          const warning_list& warnings)
        : rate(measured.rate), sides{side(as_mono(reference, rate, style), warnings),
                                     side(as_mono(measured, rate, style), warnings)} {}

    double rate;
    std::array<side, 2> sides;
    std::array<const void*, 2> planes{};
    std::int64_t given = 0;
};

audio_pair::audio_pair(const audio_format& reference, const audio_format& measured, resampler_style style)
    : state_(std::make_unique<state>(reference, measured, style, warnings())) {}
audio_pair::audio_pair(audio_pair&&) noexcept = default;
audio_pair& audio_pair::operator=(audio_pair&&) noexcept = default;
audio_pair::~audio_pair() = default;

audio_format audio_pair::format() const {
    return {state_->rate, 2, detail::native_floats};
}

std::optional<unsigned> audio_pair::wanted() const {
    const auto& [reference, measured] = state_->sides;
    if (reference.length && measured.length)
        return std::nullopt;
    return reference.length || (!measured.length && measured.line.end() < reference.line.end()) ? 1 : 0;
}

void audio_pair::push(unsigned channel, audio_block block) {
    side& own = state_->sides.at(channel);
    while (block.length != 0) {
        const std::size_t taken = own.intake.push(block);
        block.offset += taken;
        block.length -= taken;
        own.intake.feed_all();
    }
}

void audio_pair::finish(unsigned channel) {
    side& own = state_->sides.at(channel);
    own.intake.finish();
    own.intake.feed_all();
}

audio_block audio_pair::next() {
    state& self = *state_;
    std::int64_t end = std::max(self.sides[0].line.end(), self.sides[1].line.end());
    for (unsigned channel = 0; channel < 2; ++channel)
        if (!has_ended(channel))
            end = std::min(end, self.sides[channel].line.end());
    for (unsigned channel = 0; channel < 2; ++channel) {
        detail::sample_line& line = self.sides[channel].line;
        line.drop_before(self.given);
        line.add_silence(std::size_t(std::max<std::int64_t>(end - line.end(), 0)));
        self.planes[channel] = line.at(self.given);
    }
    const auto length = static_cast<std::size_t>(end - self.given);
    self.given = end;
    return {self.planes, 0, length};
}

bool audio_pair::has_ended(unsigned channel) const {
    return state_->given >= state_->sides.at(channel).length.value_or(INT64_MAX);
}

}  // namespace kfft
