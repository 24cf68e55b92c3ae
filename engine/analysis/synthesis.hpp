// The way back: from complex spectra to samples and pixels.
#pragma once

#include "analysis/framer.hpp"
#include "fft/provider.hpp"

#include <kfft/backend.hpp>

#include <optional>
#include <string>
#include <vector>

namespace kfft::detail {

/// Transforms stored bins back to real values, on the backend that the settings name. One thread at a time.
class inverse_transform {
public:
    /// The stored bins are too large by 1 / `scale`, and for a line those without a mirror image by 1 / `edge_scale`.
    inverse_transform(shape size, double scale, double edge_scale, const analysis_settings& settings);

    void use_backend(const analysis_settings& settings);
    /// Reads stored_size() bytes at any alignment. The result is valid until the next call.
    [[nodiscard]] std::span<const float> run(const std::byte* stored);

    [[nodiscard]] std::size_t stored_size() const { return bins_.size() * sizeof bins_[0]; }
    [[nodiscard]] const std::string& active_backend() const { return backend_name_; }
    /// Tells, once, that values which were not finite or far too large were counted as 0.
    [[nodiscard]] std::optional<std::string> take_warning();

private:
    shape size_;
    float scale_;
    float edge_scale_;
    std::vector<std::complex<float>, aligned_allocator<std::complex<float>>> bins_;
    aligned_floats values_;
    std::unique_ptr<real_transform<float>> transform_;
    std::string backend_name_;
    bool all_valid_ = true;
    bool warned_ = false;
};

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

/// Rebuilds grey frames from the half planes of frame_analyser. One thread at a time.
class frame_synthesiser {
public:
    /// Takes the settings of the analysis. Throws kfft::error if the window leaves pixels with no weight.
    frame_synthesiser(const analysis_settings& settings, std::size_t width, std::size_t height);

    /// Reads frame_bytes() bytes, and writes pixels of 1 or 2 bytes, little-endian. `stride` counts bytes.
    void run(const std::byte* frame, std::uint8_t* pixels, std::size_t stride, unsigned pixel_bytes);

    [[nodiscard]] std::size_t frame_bytes() const { return transform_->stored_size(); }
    [[nodiscard]] inverse_transform& transform() { return *transform_; }

private:
    std::vector<float> column_factors_;
    std::vector<float> row_factors_;
    float mean_;
    std::optional<inverse_transform> transform_;
};

}  // namespace kfft::detail
