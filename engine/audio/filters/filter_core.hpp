#pragma once

#include "audio/filters/glide.hpp"
#include "audio/filters/planes.hpp"
#include "audio/samples/sample_converter.hpp"
#include "fft/cpu/instruction_set.hpp"

#include <kfft/option_set.hpp>
#include <kfft/recording.hpp>
#include <kfft/warnings.hpp>

#include <atomic>
#include <optional>

namespace kfft::detail {

/// What lies behind an audio_filter. It converts the samples, hands them to a derived class in pieces, mixes what that
/// gives, and keeps the count that puts a stream on time. audio_filter describes the public functions.
class filter_core {
public:
    filter_core(const audio_format& format, const warning_list& warnings);
    virtual ~filter_core() = default;

    void process(const audio_block& block, std::span<float> samples) { run(block, samples, 0); }
    [[nodiscard]] std::size_t push(const audio_block& block, std::span<float> samples);
    [[nodiscard]] std::size_t finish(std::span<float> samples);
    void reset();
    virtual void adapt(const option_set& options);
    void warn_if_silent(const recording& sound, const char* text) const;

    [[nodiscard]] virtual std::size_t latency() = 0;
    [[nodiscard]] virtual std::size_t tail() = 0;

    const double rate;
    const unsigned channels;

protected:
    /// One piece of each channel. `dry` is to be the input with the latency of `wet`, and is null if it is not needed.
    struct piece {
        const planes& in;
        std::size_t length;
        /// Whether the caller gave no samples, as opposed to zeros.
        bool is_filler;
        planes& wet;
        planes* dry;
    };

    virtual void filter(const piece& samples) = 0;
    virtual void forget() = 0;
    /// Whether there has been a sample since the last reset. Until then, changes need no fade.
    [[nodiscard]] bool has_started() const { return has_started_; }

    const cpu::instruction_set& set_;
    const warning_list warnings_;

private:
    /// Leaves out the first `skipped` results.
    void run(audio_block block, std::span<float> samples, std::size_t skipped);
    void read(const audio_block& block);
    void mix(std::size_t length, bool has_dry);

    sample_converter converter_;
    planes in_;
    planes wet_;
    planes dry_;
    planes gains_{2, filter_piece};
    std::atomic<double> wanted_mix_ = 1;
    std::atomic<double> wanted_gain_ = 1;
    glide mix_;
    glide gain_;
    bool has_started_ = false;
    bool has_warned_ = false;
    /// The results that push() has yet to leave out, and the silence that finish() has yet to put in.
    std::size_t early_ = 0;
    std::optional<std::size_t> unfinished_;
};

}  // namespace kfft::detail
