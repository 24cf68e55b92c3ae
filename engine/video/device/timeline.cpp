#include "video/device/timeline.hpp"

#include <algorithm>

namespace kfft::detail::video {

timeline::timeline(gpu::device& owner, unsigned frames_in_flight)
    : owner_(owner), work_(owner.make_queue()), marks_(std::max(frames_in_flight, 1U)) {
    for (mark& each : marks_)
        each.point = work_->make_fence();
    constexpr std::size_t kinds_of_result = 4;
    deliveries_.reserve(kinds_of_result * depth());
}

void timeline::claim(std::uint64_t& epoch) {
    // Only a caller that asks for more than one of a kind in a frame comes back to memory that is still in use.
    if (epoch > done_epoch_)
        settle();
    epoch = present_epoch_;
}

void timeline::deliver_later(const delivery& how, const std::byte* read_back, void* target) {
    deliveries_.push_back({present_epoch_, &how, read_back, target});
}

fence timeline::submit() {
    mark& next = marks_[++submitted_ % depth()];
    work_->mark(*next.point);
    next.epoch = present_epoch_++;
    return submitted_;
}

void timeline::wait(fence number) {
    const mark& awaited = marks_[number % depth()];
    if (awaited.epoch <= done_epoch_)
        return;
    work_->host_awaits(*awaited.point);
    passed(awaited.epoch);
}

void timeline::settle() {
    work_->finish();
    passed(present_epoch_++);
}

void timeline::passed(std::uint64_t epoch) {
    done_epoch_ = epoch;
    const auto later = std::ranges::upper_bound(deliveries_, epoch, {}, &pending_delivery::epoch);
    for (const pending_delivery& each : std::span(deliveries_.begin(), later))
        (*each.how)(each.read_back, each.target);
    deliveries_.erase(deliveries_.begin(), later);
}

void staging_ring::reserve(std::size_t bytes) {
    if (bytes <= capacity_)
        return;
    time_.settle();
    capacity_ = 0;
    for (slot& each : slots_) {
        each.memory.reset();
        each.memory = time_.owner().allocate(bytes);
    }
    capacity_ = bytes;
}

const gpu::buffer& staging_ring::take(std::size_t bytes) {
    reserve(bytes);
    slot& taken = slots_[next_++ % slots_.size()];
    time_.claim(taken.epoch);
    return *taken.memory;
}

small_result::small_result(timeline& time, std::size_t bytes, timeline::delivery how)
    : time_(time), bytes_(bytes), how_(std::move(how)), memory_(time.owner().allocate(bytes)),
      pinned_(time.owner().allocate_pinned(bytes * time.depth())), pageable_(pinned_ ? 0 : bytes * time.depth()),
      epochs_(time.depth()) {}

void small_result::fetch(void* target) {
    const std::size_t slot = next_++ % epochs_.size();
    time_.claim(epochs_[slot]);
    std::byte* read_back = (pinned_ ? pinned_->data() : pageable_.data()) + slot * bytes_;
    // In turn with the kernels, so that the next frame's can write the same buffer.
    time_.work()->copy({{memory_.get()}, gpu::location::on_host(read_back), bytes_});
    time_.deliver_later(how_, read_back, target);
}

}  // namespace kfft::detail::video
