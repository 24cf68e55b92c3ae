// Keeps track of a spectrum's frames in flight, and of the memory that each is using.
#pragma once

#include "fft/device/device.hpp"
#include "video/spectrum.hpp"

#include <functional>

namespace kfft::detail::video {

/// A queue whose work is cut into numbered epochs, each ended by a fence. One thread at a time, like all below.
class timeline {
public:
    /// Runs in the host once an epoch is done, to turn what was read back into the caller's result.
    using delivery = std::function<void(const std::byte* read_back, void* target)>;

    timeline(gpu::device& owner, unsigned frames_in_flight);

    [[nodiscard]] gpu::device& owner() const { return owner_; }
    [[nodiscard]] const std::shared_ptr<gpu::queue>& work() const { return work_; }
    [[nodiscard]] std::size_t depth() const { return marks_.size(); }

    /// Books something for the present epoch. `epoch` tells which used it last, and that is waited for if need be.
    void claim(std::uint64_t& epoch);
    void deliver_later(const delivery& how, const std::byte* read_back, void* target);

    [[nodiscard]] fence submit();
    void wait(fence);
    /// Waits for all work, submitted or not. Outstanding fences stay valid.
    void settle();

private:
    struct mark {
        std::unique_ptr<gpu::fence> point;
        std::uint64_t epoch = 0;
    };
    struct pending_delivery {
        std::uint64_t epoch;
        const delivery* how;
        const std::byte* read_back;
        void* target;
    };

    void passed(std::uint64_t epoch);

    gpu::device& owner_;
    std::shared_ptr<gpu::queue> work_;
    std::vector<mark> marks_;
    std::vector<pending_delivery> deliveries_;
    fence submitted_ = 0;
    std::uint64_t present_epoch_ = 1;
    std::uint64_t done_epoch_ = 0;
};

/// A buffer on the device for each frame in flight, so that one is being transferred while kernels use another.
class staging_ring {
public:
    explicit staging_ring(timeline& time) : time_(time), slots_(time.depth()) {}

    void reserve(std::size_t bytes);
    /// The next buffer, which is the caller's until the present epoch is done.
    [[nodiscard]] const gpu::buffer& take(std::size_t bytes);

private:
    struct slot {
        std::unique_ptr<gpu::buffer> memory;
        std::uint64_t epoch = 0;
    };

    timeline& time_;
    std::vector<slot> slots_;
    std::size_t capacity_ = 0;
    std::size_t next_ = 0;
};

/// A few numbers that kernels write and the host finishes. They come back through pinned memory, so that asking for
/// them holds nobody up.
class small_result {
public:
    small_result(timeline& time, std::size_t bytes, timeline::delivery how);

    /// Where the kernels write.
    [[nodiscard]] const gpu::buffer& memory() const { return *memory_; }
    /// Has the target written when the present epoch is waited for.
    void fetch(void* target);

private:
    timeline& time_;
    std::size_t bytes_;
    timeline::delivery how_;
    std::unique_ptr<gpu::buffer> memory_;
    std::unique_ptr<gpu::pinned_memory> pinned_;
    /// Serves where nothing more can be pinned.
    std::vector<std::byte> pageable_;
    std::vector<std::uint64_t> epochs_;
    std::size_t next_ = 0;
};

}  // namespace kfft::detail::video
