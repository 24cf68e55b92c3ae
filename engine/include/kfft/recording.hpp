#pragma once

#include <kfft/export.hpp>
#include <kfft/media.hpp>

#include <span>
#include <string>
#include <vector>

namespace kfft {

/// A sound that is whole in memory, such as an impulse response or a stretch of noise. Each call throws kfft::error for
/// samples that are not finite, or more of them than the memory limit allows.
class KFFT_EXPORT recording {
public:
    /// Copies the samples.
    explicit recording(const audio_format& format, const audio_block& samples = {});
    /// Reads a file in one of libsndfile's formats.
    [[nodiscard]] static recording read(const std::string& path);

    /// Takes more samples in the format that it was made with.
    void append(const audio_block& samples);

    [[nodiscard]] double rate() const { return format_.rate; }
    [[nodiscard]] unsigned channels() const { return format_.channels; }
    [[nodiscard]] std::size_t length() const { return planes_.front().size(); }
    /// With full scale at 1.
    [[nodiscard]] std::span<const float> channel(unsigned index) const { return planes_.at(index); }

private:
    audio_format format_;
    std::vector<std::vector<float>> planes_;
};

}  // namespace kfft
