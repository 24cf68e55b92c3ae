#pragma once

#include <kfft/audio_layout.hpp>
#include <kfft/warnings.hpp>

#include <functional>
#include <optional>
#include <string>

namespace kfft {

/// Whether a stream's last packet is as short as its frames, or is filled up to the size of the others, as
/// `tensor-fill` says.
enum class packing { trimmed, filled };

/// Turns a stream of samples into packets of `frames-per-buffer` frames, with all that spans a packet applied: the
/// buffers of kfftspectrum, byte for byte. One thread at a time.
///
/// Unless `frames-per-buffer` is set, the presets `nemo` and `mfcc` span the whole stream, as `band-norm` does where no
/// preset gives a size. Every packet then comes after finish(), and next() throws kfft::error once the frames that wait
/// outgrow the limit of memory.
class KFFT_EXPORT audio_packer : public warning_source {
public:
    /// Throws kfft::error for options that contradict each other and for a backend that cannot run.
    audio_packer(const option_set& options, const audio_format& format, packing last_packet = packing::trimmed);
    /// Unless `frames-per-buffer` is set, the stream is one clip under any options: all that spans a packet spans the
    /// stream, and packets have a size that suits the work. Memory does not grow with the clip, since the frames of a
    /// long one wait in `folder`, in a file that has no name.
    [[nodiscard]] static audio_packer for_long_clip(option_set options, const audio_format& format,
                                                    const std::string& folder);
    audio_packer(audio_packer&&) noexcept;
    audio_packer& operator=(audio_packer&&) noexcept;
    ~audio_packer();

    /// Goes on with the stream under other options and returns true, if they leave the values as they are or change
    /// only the backend, `log-guard` or the amount of smoothing. Otherwise, and if it throws, nothing changes.
    [[nodiscard]] bool adapt(const option_set& options, const audio_format& format);
    /// Long work calls this every few hundredths of a second. Once it returns true, all is dropped until reset().
    void stop_when(std::function<bool()> is_unwanted);

    /// Takes as much of the block as there is room for and returns that length. Call next() until it returns false,
    /// then push the rest.
    [[nodiscard]] std::size_t push(const audio_block& block);
    /// Pads the stream's end, so that next() gives the last packets. Call reset() before pushing again.
    void finish();
    /// Adds the frames that are ready to `values`, which has room for packet_size() floats, and returns true once they
    /// make a packet. Until then, keep them as they are and pass them again.
    [[nodiscard]] bool next(std::span<float> values);
    /// Whether the samples so far are sure to give another packet, so that it is worth finding memory for one.
    [[nodiscard]] bool has_frames() const;
    /// Forgets the stream, ready for another.
    void reset();

    // These describe the packet that next() has just given.
    /// How many floats it has.
    [[nodiscard]] std::size_t value_count() const;
    /// The number of its first frame in the stream, and how many frames it has without any fill.
    [[nodiscard]] std::uint64_t first_frame() const;
    [[nodiscard]] std::size_t frame_count() const;
    /// Whether it ends a padded stream. That is always known for complex values, and otherwise where the packet was
    /// still open at finish().
    [[nodiscard]] bool ends_stream() const;
    /// It lasts from the centre of its first frame to this sample, at layout().rate(): the next packet's start, or the
    /// stream's end.
    [[nodiscard]] std::uint64_t end_sample() const;

    [[nodiscard]] const audio_layout& layout() const;
    /// The floats in a whole packet.
    [[nodiscard]] std::size_t packet_size() const;
    /// The most samples, from a packet's start on and at layout().rate(), that it waits for.
    [[nodiscard]] std::uint64_t latency() const;
    /// The backend and, if it has one, its device.
    [[nodiscard]] std::string active_backend() const;

private:
    struct state;
    audio_packer(const audio_layout& layout, packing last_packet, const std::optional<std::string>& folder);

    std::unique_ptr<state> state_;
};

}  // namespace kfft
