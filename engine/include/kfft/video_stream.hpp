// Video frames in, one result each out, with several frames on their way at once.
#pragma once

#include <kfft/media.hpp>
#include <kfft/option_set.hpp>
#include <kfft/warnings.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace kfft {

namespace detail::video {
class readout;
struct rows;
struct stream_setup;
}  // namespace detail::video

enum class memory_place { host, cuda };

/// A CUDA context of yours to work in, so that frames and results can stay on the card.
struct cuda_context {
    /// The CUcontext, or null for none.
    void* handle = nullptr;
    /// Held for as long as kfft uses the context.
    std::shared_ptr<void> owner{};
    /// Whether results go to the context's memory too.
    bool takes_results = false;
};

/// Takes some rows of a result, which lie `stride` bytes apart and last only for the call. `first_row` is even, and so
/// is `row_count` but at the result's end. Several threads may call it at once, and it must not throw.
using stripe_taker =
    std::function<void(const void* rows, std::size_t stride, std::size_t first_row, std::size_t row_count)>;

/// Borrowed memory for one frame's result, aligned to 4 bytes.
struct video_target {
    void* first = nullptr;
    /// Bytes from one row to the next; 0 for rows with no gaps.
    std::size_t stride = 0;
    memory_place place = memory_place::host;
    /// For a result that you convert: this gets every row, where it can while that is still in the cache. The memory
    /// must then be the host's, and is only scratch.
    const stripe_taker* taker = nullptr;
};

/// Gives that many bytes of pinned host memory, or null. Any thread may call it, also after its stream is gone.
using pinned_allocator = std::function<std::shared_ptr<void>(std::size_t bytes)>;

/// What video_numbers, video_meter and video_painter share. Every call throws kfft::error for what it cannot do. A
/// warning tells why `backend=auto` left its device for the CPU. One thread at a time.
class KFFT_EXPORT video_stream : public warning_source {
public:
    /// Starts on a frame. Its pixels and the target must stay until it has been received. At most delay() + 1 frames
    /// can be pending. Only `smoothing` reads `elapsed`, the seconds since the frame before.
    void send(const video_frame& frame, video_target target, double elapsed = 1.0 / 30,
              memory_place frame_place = memory_place::host);
    /// Sleeps until the oldest pending frame's target is written.
    ///
    /// If its device fails, `backend=auto` moves to the CPU and does the pending frames again. It cannot do that for
    /// frames or targets in CUDA memory: then send() or receive() throws backend_error and drops all that is pending,
    /// and you may send those frames again in host memory.
    void receive();
    /// Sends a frame, and receives all that are pending.
    void process(const video_frame& frame, video_target target, double elapsed = 1.0 / 30);

    [[nodiscard]] std::size_t pending() const;
    /// How many frames to leave pending for the best speed: `frames-in-flight` - 1 on a device, and 0 on the CPU.
    [[nodiscard]] std::size_t delay() const;

    /// The next frame is smoothed with nothing.
    void reset();
    /// The same, and gives up the pending frames. Their memory is no longer in use when it returns.
    void flush() noexcept;

    /// A result has this many rows of this many bytes. With no rows, the target is ignored.
    [[nodiscard]] std::size_t result_rows() const;
    [[nodiscard]] std::size_t result_row_bytes() const;

    /// Whether it works in the given CUDA context, and so takes memory_place::cuda.
    [[nodiscard]] bool uses_cuda_memory() const;
    /// For frames and targets that reach the device at the speed of the bus. Empty on the CPU.
    [[nodiscard]] pinned_allocator pinned_memory() const;
    /// The backend and, if it has one, its device.
    [[nodiscard]] std::string active_backend() const;

protected:
    /// configure() must follow.
    video_stream();
    video_stream(video_stream&&) noexcept;
    video_stream& operator=(video_stream&&) noexcept;
    ~video_stream();

    /// Takes on a setup and a readout while no frame is pending. If they are refused, nothing has changed.
    void configure(const detail::video::stream_setup&, std::unique_ptr<detail::video::readout>);
    /// Takes on a setup with the same spectrum and the same readout, or returns false if that needs another spectrum.
    [[nodiscard]] bool adapt(const detail::video::stream_setup&);
    /// send() for any memory that the backend takes, with no checks of it.
    void send_rows(const std::array<detail::video::rows, 3>& frame, const detail::video::rows& target, double elapsed);
    /// Null before configure().
    [[nodiscard]] detail::video::readout* result() const;

private:
    struct state;
    std::unique_ptr<state> state_;
};

/// Each frame's 2D spectrum as floats: height rows of width values with DC at (height / 2, width / 2), or for
/// `unit=complex` the unshifted half plane, with width / 2 + 1 pairs in a row.
class KFFT_EXPORT video_numbers : public video_stream {
public:
    video_numbers(const option_set& options, const video_format& format, const cuda_context& context = {}) {
        reconfigure(options, format, context);
    }

    /// The options that decide what the values mean, and no others, with each automatic value filled in. Store them
    /// beside the values. It plans no transform, and throws kfft::error if the analysis and one result would need more
    /// memory than the limit.
    [[nodiscard]] static option_set resolve(const option_set& options, const video_format& format);

    /// Takes other options or another format while no frame is pending. The smoothing goes on unless the values that it
    /// averages change. If the options are refused, nothing has changed.
    void reconfigure(const option_set& options, const video_format& format, const cuda_context& context = {});
};

}  // namespace kfft
