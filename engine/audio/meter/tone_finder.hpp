#pragma once

#include "audio/meter/steady_tone.hpp"
#include "audio/samples/sample_converter.hpp"

namespace kfft::detail {

/// Reads a stream in double precision, and finds the tone in each channel that is kept. One thread at a time.
class KFFT_EXPORT tone_finder {
public:
    explicit tone_finder(const tone_part& part);

    /// Takes the whole block.
    void push(audio_block block);
    /// The samples that follow do not go on from these.
    void end_run();
    void reset();

    [[nodiscard]] const tone_part& part() const { return part_; }
    /// The steady tone since start_reading(), with its spectrum.
    [[nodiscard]] tone_spectrum steady(std::size_t channel) const;
    /// The figures of that, or else of the latest window if the reading is brief or has had none.
    [[nodiscard]] tone_figures figures(std::size_t channel, bool is_brief) const;
    void start_reading();

private:
    void read(const audio_block& block);
    void add_window(bool on_grid);
    [[nodiscard]] steady_tone::sound sound_of(std::size_t channel) const;

    tone_part part_;
    std::size_t window_size_;
    sample_converter converter_;
    tone_transform transform_;
    /// The latest samples of each channel that is transformed: two windows or more, once that many have come.
    std::vector<std::vector<double>> lines_;
    std::vector<double> other_channel_;
    std::size_t until_window_;
    std::vector<steady_tone> tones_;
};

}  // namespace kfft::detail
