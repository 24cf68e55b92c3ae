#pragma once

#include "audio/meter/padded_sound.hpp"

namespace kfft::detail {

/// A window that crosses an end of the stream leaves some of the sound to frames that do not exist, and takes in a
/// prediction, which may be louder or fainter. With a mirror image for padding the two would cancel, but that is a
/// click. So a frame keeps its spectrum, and is scaled to the energy that the mirror image would give it. The frames of
/// a stream then add up to its energy. Immutable.
class end_balance {
public:
    /// It changes nothing where bands do not add up anyway, or where the windows are not centred.
    explicit end_balance(const averaged_parts& parts);

    /// Takes the power of a frame.
    void apply(padded_sound& sound, std::int64_t centre, std::span<float> frame) const;

private:
    /// Neighbouring bands with one length of window.
    struct group {
        std::size_t first_band;
        std::size_t end_band;
        /// From the frame's centre.
        std::int64_t start;
        std::int64_t length;
        /// The energy is that of the means of this many samples, which leaves out what lies far above the bands.
        std::int64_t block;
        std::vector<double> window_squares;
    };

    [[nodiscard]] double gain_of(const group& bands, padded_sound& sound, std::int64_t first,
                                 std::size_t channel) const;

    std::vector<group> groups_;
    std::size_t band_count_;
    /// How many channels' power makes up each of a frame's.
    std::size_t averaged_;
};

}  // namespace kfft::detail
