#pragma once

#include "audio/meter/cross_spectra.hpp"
#include "audio/meter/delay_finder.hpp"
#include "audio/samples/sample_intake.hpp"
#include "fft/cpu/aligned_buffer.hpp"

namespace kfft::detail {

/// All that decides a transfer function.
struct KFFT_EXPORT transfer_part {
    /// The windows and bands are those of `levels`. Throws kfft::error for options that cannot work.
    transfer_part(const option_set& options, const audio_format& format, source_parts levels, averaging chosen_times);

    source_parts source;
    averaging times;
    backend_part backend;
    /// In samples.
    std::size_t longest_delay;

    /// The samples that one look for the delay needs.
    [[nodiscard]] std::size_t look_size() const;
    /// Whether a reading is shorter than that, or fades. The delay then follows the latest sound.
    [[nodiscard]] bool is_live() const;
    /// The most samples of a channel that are held.
    [[nodiscard]] std::size_t hold_size() const;
    [[nodiscard]] double memory() const;
    friend bool operator==(const transfer_part&, const transfer_part&) = default;
};

/// Compares a stream's second channel with its first. The delay is taken out before any window is averaged, so a long
/// reading's samples wait until that is known. Live sound is averaged at once, and again if the delay changes. One
/// thread at a time.
class KFFT_EXPORT transfer_analysis {
public:
    explicit transfer_analysis(const transfer_part& part);
    transfer_analysis(const transfer_analysis&) = delete;
    transfer_analysis& operator=(const transfer_analysis&) = delete;
    ~transfer_analysis();

    /// Goes on under this part if only the smoothing differs, and returns whether it does.
    [[nodiscard]] bool adapt(const transfer_part& part);
    /// Takes the whole block.
    void push(audio_block block);
    /// What follows in this channel, until the run ends, only fills it up.
    void end_channel(unsigned channel);
    /// Uses all that waits. The samples that follow do not go on from these.
    void end_run();
    /// Uses all that waits, and goes on.
    void end_reading();
    void start_reading();
    void reset();

    [[nodiscard]] const transfer_part& part() const { return part_; }
    [[nodiscard]] const found_delay& delay() const { return delay_; }
    /// The part of the delay, in samples, that is still in the phases.
    [[nodiscard]] double remainder() const { return delay_.exists() ? delay_.samples - double(shift_) : 0; }
    [[nodiscard]] transfer_curves curves() const { return spectra_.curves(); }
    /// It differs whenever those two may.
    [[nodiscard]] std::uint64_t version() const { return spectra_.window_count() + looks_; }
    [[nodiscard]] checkpoint& progress() { return progress_; }

private:
    std::size_t take(const audio_block& block);
    [[nodiscard]] sound_pair held() const;
    void look();
    /// Up to this sample of the channel that is early, as far as the other has come.
    void average(std::uint64_t until = UINT64_MAX);
    void drop_before(std::uint64_t sample);
    void start_run();

    transfer_part part_;
    bool is_live_;
    checkpoint progress_;
    sample_intake intake_;
    channel_mixer mixer_;
    delay_finder finder_;
    cross_spectra spectra_;

    /// Samples count from the start of the run, at the rate of the analysis. These hold them from `first_` to `end_`.
    std::array<cpu::aligned_buffer<float>, 2> lines_;
    std::uint64_t first_ = 0;
    std::uint64_t end_ = 0;
    std::array<std::uint64_t, 2> channel_ends_{};
    /// In the channel that is early.
    std::uint64_t averaged_ = 0;

    std::uint64_t next_look_ = 0;
    /// Where the samples ended at the latest look.
    std::uint64_t looked_ = 0;
    std::uint64_t looks_ = 0;
    /// Whether a long reading has had a look, and whether that has found its delay.
    bool has_looked_ = false;
    bool is_settled_ = false;
    found_delay delay_;
    /// What is taken out: the latest delay that was found, in whole samples.
    std::ptrdiff_t shift_ = 0;
};

}  // namespace kfft::detail
