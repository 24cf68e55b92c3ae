#include "audio/samples/channel_mixer.hpp"

#include <algorithm>

namespace kfft::detail {
namespace {

/// A block is mixed in pieces that stay in the first cache.
constexpr std::size_t piece = 2048;

}  // namespace

channel_mixer::channel_mixer(const channel_part& part, const warning_list& warnings, float largest)
    : converter_(part.format, largest, part.is_iq), first_channel_(part.only_channel.value_or(0)), shares_(part.shares),
      other_channel_(shares_.empty() ? 0 : piece), warnings_(warnings) {}

void channel_mixer::convert(const audio_block& block, unsigned channel, float* out) {
    if (!converter_.convert(block, channel, out))
        warnings_.add_once(wild_samples_warning);
}

void channel_mixer::read(const audio_block& block, unsigned channel, float* out) {
    if (shares_.empty())
        return convert(block, first_channel_ + channel, out);
    for (std::size_t done = 0; done < block.length; done += piece)
        mix({block.planes, block.offset + done, std::min(piece, block.length - done)}, out + done);
}

void channel_mixer::mix(const audio_block& block, float* out) {
    convert(block, 0, out);
    for (unsigned channel = 1; channel < shares_.size(); ++channel) {
        convert(block, channel, other_channel_.data());
        const auto add = [kept = channel == 1 ? shares_[0] : 1, share = shares_[channel]](float sum, float sample) {
            return kept * sum + share * sample;
        };
        vectorised([&] { std::transform(out, out + block.length, other_channel_.data(), out, add); });
    }
}

}  // namespace kfft::detail
