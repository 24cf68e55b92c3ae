#include "fft/fork.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>

namespace kfft::detail {
namespace {

constinit std::mutex listing;
constinit fork_safe_mutex* newest = nullptr;

/// The kernel's own record, PF_FORKNOEXEC, in the ninth field of proc_pid_stat(5).
bool kernel_saw_fork() {
    std::array<char, 256> text{};
    const int file = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool was_read = read(file, text.data(), text.size() - 1) > 0;
    close(file);
    // The second field is a name in brackets, which may itself hold brackets and spaces.
    const char* rest = was_read ? std::strrchr(text.data(), ')') : nullptr;
    constexpr unsigned fork_without_exec = 0x40;
    unsigned flags = 0;
    return rest != nullptr && std::sscanf(rest, ") %*s %*s %*s %*s %*s %*s %u", &flags) == 1 &&
           (flags & fork_without_exec) != 0;
}

const pid_t process_at_load = getpid();

}  // namespace

bool thread_came_through_fork() {
    const pid_t process = getpid();
    // The thread that forked becomes the child's main thread.
    if (gettid() != process)
        return false;
    if (process != process_at_load)
        return true;
    static const bool was_loaded_in_child = kernel_saw_fork();
    return was_loaded_in_child;
}

fork_safe_mutex::fork_safe_mutex() {
    // Unlike a static's guard, pthread_once survives a fork.
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, [] { pthread_atfork(lock_all, unlock_all, unlock_all); });
    const std::scoped_lock lock(listing);
    older_ = newest;
    if (older_ != nullptr)
        older_->newer_ = this;
    newest = this;
}

fork_safe_mutex::~fork_safe_mutex() {
    const std::scoped_lock lock(listing);
    if (older_ != nullptr)
        older_->newer_ = newer_;
    (newer_ != nullptr ? newer_->older_ : newest) = older_;
}

void fork_safe_mutex::lock_all() {
    listing.lock();
    for (fork_safe_mutex* each = newest; each != nullptr; each = each->older_)
        each->lock();
}

void fork_safe_mutex::unlock_all() {
    for (fork_safe_mutex* each = newest; each != nullptr; each = each->older_)
        each->unlock();
    listing.unlock();
}

}  // namespace kfft::detail
