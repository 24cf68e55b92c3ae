#include "audio/sources/tile_ring.hpp"

#include "options/audio_parts.hpp"

#include <algorithm>

namespace kfft::detail {
namespace {

using simd::group_slots;
using std::size_t;

size_t channel_size_for(size_t cells) {
    return (cells / 2 + 1 + simd::tile_pairs) * 2 * group_slots;
}

}  // namespace

tile_ring::tile_ring(size_t channels, size_t cells, size_t open_slots)
    : channels_(channels), cells_(cells), channel_size_(channel_size_for(cells)),
      sums_(channels * floats_for(cells, open_slots)) {
    for (size_t first = 0; first < sums_.size(); first += channels * channel_size_)
        groups_.push_back(&sums_[first]);
}

size_t tile_ring::floats_for(size_t cells, size_t open_slots) {
    return (open_slots / group_slots + 3) * channel_size_for(cells);
}

simd::tile_sums tile_ring::sums_of(size_t channel) const {
    return {groups_.data(), channel * channel_size_, static_cast<float>((groups_.size() - 1) * group_slots - 1),
            static_cast<float>(cells_)};
}

void tile_ring::close_slot(std::span<const float> gains, float* frame) {
    for (size_t channel = 0; channel < channels_; ++channel, frame += cells_)
        vectorised([gains, frame, sums = groups_.front() + channel * channel_size_ + next_slot_ % group_slots] {
            for (size_t cell = 0; cell < gains.size(); ++cell)
                frame[cell] = std::min(sums[cell * group_slots] * gains[cell], highest_power);
        });
    if (++next_slot_ % group_slots != 0)
        return;
    std::fill_n(groups_.front(), channels_ * channel_size_, 0.0F);
    std::rotate(groups_.begin(), groups_.begin() + 1, groups_.end());
}

void tile_ring::reset() {
    std::ranges::fill(sums_, 0.0F);
    next_slot_ = 0;
}

}  // namespace kfft::detail
