#pragma once

#include "audio/framer.hpp"
#include "common/inverse_transform.hpp"

namespace kfft::detail {

/// Rebuilds sound from the frames of audio_analyser by weighted overlap-add. One thread at a time.
class audio_synthesiser {
public:
    /// Takes the settings of the analysis. Throws kfft::error if they leave samples with no weight.
    audio_synthesiser(const analysis_settings& settings, const audio_format& format);

    /// Takes frame_bytes() bytes. Call read() until it returns 0 before adding another.
    void add(const std::byte* frame);
    /// Tells how many samples the whole stream has. Without that, it runs on to where another frame would be centred.
    void set_length(std::uint64_t length) { end_ = length + layout_.lead; }
    /// No more frames come, so the rest is ready. Call reset() before adding again.
    void finish();
    /// Writes interleaved samples that are ready, and returns how many a channel has.
    [[nodiscard]] std::size_t read(std::span<float> samples);
    void reset();

    [[nodiscard]] const framing& layout() const { return layout_; }
    [[nodiscard]] std::uint64_t frames() const { return frames_; }
    [[nodiscard]] std::size_t frame_bytes() const { return channels_ * transform_->stored_size(); }
    [[nodiscard]] inverse_transform& transform() { return *transform_; }
    [[nodiscard]] std::optional<std::string> take_warning();

private:
    audio_synthesiser(const audio_format& format, const analysis_settings& resolved);
    [[nodiscard]] std::span<double> row(std::size_t index) {
        return std::span(sums_).subspan(index * window_.size(), window_.size());
    }

    framing layout_;
    std::size_t channels_;
    bool padded_;
    std::vector<double> window_;
    std::optional<inverse_transform> transform_;
    /// A row for each channel and one for the squared weights, over the span of the latest window. Floats would fall
    /// short of -120 dB where thousands of windows overlap.
    std::vector<double> sums_;
    std::uint64_t frames_ = 0;
    // Positions count from the start of the padding before the stream.
    std::uint64_t read_ = 0;
    std::uint64_t ready_ = 0;
    std::optional<std::uint64_t> end_;
    bool lost_samples_ = false;
    bool warned_ = false;
};

}  // namespace kfft::detail
