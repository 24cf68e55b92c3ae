#include "video/readout.hpp"

#include "fft/cpu/aligned_buffer.hpp"

namespace kfft::detail::video {
namespace {

class plain_block final : public memory_block {
public:
    explicit plain_block(std::size_t bytes) : bytes_(bytes) {}
    [[nodiscard]] rows as_rows(std::ptrdiff_t stride) const override { return rows::on_host(bytes_.data(), stride); }

private:
    cpu::aligned_buffer<std::byte> bytes_;
};

}  // namespace

numbers_readout::numbers_readout(unit wanted, const video_format& format)
    : unit_(wanted), shape_{format.height,
                            sizeof(float) * (wanted == unit::complex ? (format.width / 2 + 1) * 2 : format.width)} {}

colours_readout::colours_readout(const colouring& how)
    : columns_(how.columns.begin(), how.columns.end()), rows_(how.rows.begin(), how.rows.end()), phase_(how.phase),
      low_(how.low), high_(how.high), palette_(how.palette.begin(), how.palette.end()) {}

result_shape colours_readout::shape() const {
    return {rows_.size(), columns_.size() * sizeof(std::uint32_t)};
}

void colours_readout::prepare(const workplace& place) {
    place.spectrum.prepare_colours({columns_, rows_, phase_, low_, high_, palette_});
}

std::unique_ptr<memory_block> allocate_on_host(const backend& owner, std::size_t bytes) {
    if (auto pinned = owner.allocate(memory_kind::host, bytes))
        return pinned;
    return std::make_unique<plain_block>(bytes);
}

}  // namespace kfft::detail::video
