#pragma once

#include "fft/cpu/parallel.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>

namespace kfft::detail {

/// The user's wish to stop, as every thread sees it.
struct stop_request {
    /// Only the calling thread may ask the user.
    [[nodiscard]] bool is_made(bool asks_user) {
        if (asks_user && is_unwanted && is_unwanted())
            is_stopped = true;
        return is_stopped;
    }

    /// As cpu::parallel_for, until the work is stopped. The first exception stops it, and is thrown again here.
    template <class Body>
    void share_out(std::size_t count, std::size_t workers, Body body) {
        std::atomic_flag has_failed;
        std::exception_ptr failure;
        const auto guarded = [&](auto work) {
            try {
                work();
            } catch (...) {
                if (!has_failed.test_and_set())
                    failure = std::current_exception();
                is_stopped = true;
            }
        };
        std::mutex lock;
        std::condition_variable all_done;
        std::size_t left = count;
        const auto take = [&](std::size_t item, unsigned worker) {
            if (!is_stopped)
                guarded([&] { body(item, worker); });
            const std::lock_guard held(lock);
            if (--left == 0)
                all_done.notify_one();
        };
        const auto is_done_soon = [&] {
            std::unique_lock held(lock);
            return all_done.wait_for(held, std::chrono::milliseconds(50), [&] { return left == 0; });
        };
        // The calling thread goes on asking while the others end their items.
        cpu::parallel_for(count, workers, take, [&](unsigned worker) {
            while (worker == 0 && !is_stopped && !is_done_soon())
                guarded([&] { static_cast<void>(is_made(true)); });
        });
        if (failure)
            std::rethrow_exception(failure);
    }

    std::function<bool()> is_unwanted;
    std::atomic<bool> is_stopped = false;
};

}  // namespace kfft::detail
