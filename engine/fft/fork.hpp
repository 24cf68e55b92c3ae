// A forked child has only the thread that forked. It inherits the locks and thread pools of the others as they were.
#pragma once

#include <kfft/export.hpp>

#include <mutex>

namespace kfft::detail {

/// Whether this thread came through a fork() with no exec() since, even one from before kfft was loaded.
[[nodiscard]] bool thread_came_through_fork();

/// A mutex that fork() waits for, so that the child finds it free and its data whole. Its holder must not lock, make
/// or destroy another of its kind.
class KFFT_EXPORT fork_safe_mutex {
public:
    fork_safe_mutex();
    ~fork_safe_mutex();
    fork_safe_mutex(const fork_safe_mutex&) = delete;
    fork_safe_mutex& operator=(const fork_safe_mutex&) = delete;

    void lock() { mutex_.lock(); }
    void unlock() { mutex_.unlock(); }

private:
    static void lock_all();
    static void unlock_all();

    std::mutex mutex_;
    fork_safe_mutex* older_ = nullptr;
    fork_safe_mutex* newer_ = nullptr;
};

}  // namespace kfft::detail
