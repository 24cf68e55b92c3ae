#include "video/stripes.hpp"

#include "fft/cpu/aligned_buffer.hpp"
#include "fft/cpu/instruction_set.hpp"
#include "kernels/simd/frame_kernels.hpp"

namespace kfft::detail::video {

void hand_on(const stripe& from, rows target) {
    if (target.taker != nullptr)
        return (*target.taker)(from.values, from.width * sizeof *from.values, from.first_row, from.row_count);
    static const auto copy = cpu::find_instruction_set(backend_kind::automatic).floats.frames->copy_past_cache;
    for (std::size_t y = from.first_row; y < from.first_row + from.row_count; ++y)
        copy(from.row(y), from.width, target.row<std::uint32_t>(y));
}

void end_stripes() {
    cpu::end_copies_past_cache();
}

}  // namespace kfft::detail::video
