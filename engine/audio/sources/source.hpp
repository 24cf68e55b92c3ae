// A source turns windows of samples into frames of power or of complex values. To add one, give `transform` a choice,
// write its two functions, and give them a row in source.cpp.
#pragma once

#include "common/checkpoint.hpp"
#include "fft/window_transform.hpp"
#include "options/audio_parts.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace kfft::detail {

class window_stream;

/// What a source's frames are wanted for. The defaults are those of numbers.
struct source_use {
    bool has_phases = false;
    /// The scale, in place of `freq-scale`. The constant-Q transform keeps its own.
    std::optional<freq_scale> scale{};
    /// Whether transform=auto treats every scale as it does log.
    bool prefers_multi = false;
    /// Whether it keeps to one window for all bands on those scales.
    bool prefers_one_window = false;
    /// Whether windows of different lengths end together, so that the short ones need not wait for the long ones.
    bool ends_together = false;
    /// Whether every sample must count, even where a window is shorter than the hop.
    bool skips_nothing = false;
    /// Whether the padding must add no click at the ends.
    bool has_smooth_ends = false;
    /// Whether only the mean of the stream's frames is wanted.
    bool averages = false;
};

/// The transform and the bands that some options ask for. This alone chooses the transform. A consumer may fit the
/// bands to its room before it makes source_parts of them.
struct KFFT_EXPORT source_request {
    /// Throws kfft::error for a scale that the transform cannot have.
    explicit source_request(const option_set& options, const source_use& wanted = {});

    source_use use;
    /// Never `automatic`.
    transform_kind transform;
    band_part bands;
    /// Asks for every bin of the plain transform instead.
    bool takes_every_bin;
    /// Asks for the plain transform's power to be reassigned into cells that fill this.
    std::optional<frequency_extent> reassigned_into{};
};

/// Where the bins of a transform lie. Those of complex samples rise from the lowest negative frequency.
struct bin_grid {
    double rate;
    std::size_t fft_size;
    std::optional<double> centre;

    [[nodiscard]] std::size_t count() const { return centre ? fft_size : fft_size / 2 + 1; }
    [[nodiscard]] double step() const { return rate / static_cast<double>(fft_size); }
    /// The bin of DC.
    [[nodiscard]] double origin() const { return static_cast<double>(centre ? fft_size / 2 : 0); }
    // Both take and give places between bins too.
    [[nodiscard]] double hz_at(double bin) const {
        return centre.value_or(0) + (bin - origin()) * rate / static_cast<double>(fft_size);
    }
    [[nodiscard]] double bin_at(double hz) const { return (hz - centre.value_or(0)) / step() + origin(); }
};

/// All that decides a source's values. Equal parts give equal frames.
struct KFFT_EXPORT source_parts {
    source_parts(const option_set& options, const audio_format& format, const source_request& request);

    transform_kind transform = transform_kind::stft;
    input_part input;
    framing_part framing;
    window_part window;
    kfft::normalization normalization;
    band_part bands;
    std::optional<frequency_extent> reassigned_into;
    weighting_part weighting{};
    /// Whether there is one frame, at the stream's end, which is the mean of all that there would have been.
    bool averages;
    bool has_phases;

    // These are for windows of several lengths, and otherwise 0.
    /// Seconds.
    double max_window = 0;
    /// How many samples after a frame's centre its windows end; 0 centres them all.
    std::size_t common_end = 0;
    /// Whether a window that is short for the hop is read several times in each.
    bool covers_hops = false;
    /// Whether the bands of windows of fft-size are left at 0, for a consumer that has those bins already.
    bool omits_shortest = false;

    [[nodiscard]] double rate() const { return input.format.rate; }
    [[nodiscard]] bin_grid bins(std::size_t fft_size) const { return {rate(), fft_size, bands.centre}; }
    [[nodiscard]] bin_grid bins() const { return bins(framing.fft_size); }
    /// Whether its values are the bins of one window, or sums of neighbouring ones.
    [[nodiscard]] bool is_plain() const { return transform == transform_kind::stft && !bands.is_folded(); }
    /// Such as "fft-size (2048) with 2 channels".
    [[nodiscard]] std::string size_text() const;
    /// About the level of a full-scale sine, in dB.
    [[nodiscard]] double full_scale_level() const;
    friend bool operator==(const source_parts&, const source_parts&) = default;
};

/// When a source's frames lie and when they are ready. All in samples.
struct frame_timing {
    /// Frame k is centred on sample first_centre + k × hop_size.
    std::size_t first_centre = 0;
    std::size_t hop_size = 1;
    /// The shortest stream that has a frame.
    std::size_t shortest = 0;
    /// How many samples, from its centre on, a frame waits for.
    std::size_t lookahead = 0;
    /// The same once the stream's start has been mirrored.
    std::size_t steady_lookahead = 0;
    std::uint64_t most_frames = UINT64_MAX;

    [[nodiscard]] std::uint64_t centre_of(std::uint64_t frame) const { return first_centre + frame * hop_size; }
    /// The shortest stream that has this many frames, which are at least one.
    [[nodiscard]] std::uint64_t length_for(std::uint64_t frames) const { return shortest + (frames - 1) * hop_size; }
    /// How many frames a whole stream of this length has.
    [[nodiscard]] std::uint64_t count(std::uint64_t length) const {
        return length == 0 || length < shortest ? 0 : std::min((length - shortest) / hop_size + 1, most_frames);
    }
};

/// The shape of a source's frames. Caps, latency, memory and a picture's grid all follow from it. It is known before
/// the source is made, which can take seconds.
struct source_layout {
    std::size_t channels = 1;
    /// The centre of each of a channel's bins or bands, in Hz.
    std::vector<double> frequencies{};
    /// They are cells of equal width along this.
    frequency_extent extent{};
    /// Whether a value holds across its cell, as a band's does, or is a sample of a smooth curve.
    bool is_stepped = false;
    frame_timing timing{};
    /// The windows that are cut for it, and whether it has room for larger samples, as window_stream takes them.
    framing_part windows{};
    bool has_headroom = false;
    /// The bytes that the source takes at most.
    double memory = 0;
    /// In samples.
    std::size_t longest_window = 0;
    /// The lengths of the FFTs that each channel takes for each of those windows.
    std::vector<std::size_t> transforms{};

    /// The count of bins or bands in a frame, over all its channels.
    [[nodiscard]] std::size_t cell_count() const { return channels * frequencies.size(); }
};

/// How the stream is cut into blocks, and how many frames are asked for at once, changes no byte. One thread at a time.
class audio_source {
public:
    virtual ~audio_source() = default;

    /// Writes up to `most` frames and returns their count, which is 0 only if none is ready or the work was stopped.
    [[nodiscard]] virtual std::size_t next(spectrum_form form, std::size_t most, float* frames) = 0;
    virtual void reset() {}

    /// Whether it can give spectrum_form::decibels.
    [[nodiscard]] virtual bool fuses_decibels() const { return false; }
    /// Plans the transforms, without disturbing the stream, and returns the backend's description. It is called before
    /// the first frame. If it throws, nothing has changed.
    virtual std::string use_backend(const backend_part& backend) = 0;
};

/// Throws kfft::error for parts that cannot work, before anything large is allocated.
[[nodiscard]] KFFT_EXPORT source_layout layout_of(const source_parts& parts);
/// The source of each frame, before any mean. It borrows the stream that it reads, and `progress`, which it tells of
/// its work.
[[nodiscard]] std::unique_ptr<audio_source> make_source(const source_parts&, window_stream&, checkpoint&);

// These three wrap the others.
[[nodiscard]] std::unique_ptr<audio_source> make_batched_source(std::unique_ptr<audio_source> each, std::size_t cells,
                                                                window_stream&);
[[nodiscard]] source_layout mean_layout(source_layout each);
[[nodiscard]] std::unique_ptr<audio_source> make_mean_source(std::unique_ptr<audio_source> each, std::size_t size,
                                                             const window_stream&, const checkpoint&);
[[nodiscard]] source_layout stft_layout(const source_parts& parts);
[[nodiscard]] std::unique_ptr<audio_source> make_stft_source(const source_parts&, window_stream&, checkpoint&);
[[nodiscard]] source_layout reassigned_layout(const source_parts& parts);
[[nodiscard]] std::unique_ptr<audio_source> make_reassigned_source(const source_parts&, window_stream&, checkpoint&);
/// If no band does, several resolutions are the plain transform.
[[nodiscard]] bool needs_longer_windows(const source_parts& parts);
/// The length of each band's window, in samples.
[[nodiscard]] std::vector<std::size_t> multi_window_sizes(const source_parts& parts);
[[nodiscard]] source_layout multi_layout(const source_parts& parts);
[[nodiscard]] std::unique_ptr<audio_source> make_multi_source(const source_parts&, window_stream&, checkpoint&);
[[nodiscard]] source_layout cqt_layout(const source_parts& parts);
[[nodiscard]] std::unique_ptr<audio_source> make_cqt_source(const source_parts&, window_stream&, checkpoint&);

}  // namespace kfft::detail
