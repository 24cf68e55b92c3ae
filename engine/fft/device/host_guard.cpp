#include "fft/device/host_guard.hpp"

#include <kfft/error.hpp>

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <clocale>
#include <condition_variable>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <thread>

namespace kfft::detail::gpu {
namespace {

std::atomic<bool> started = false;
std::atomic<bool> forked = false;
std::atomic<std::thread::id> exiting_thread;

class process_state {
public:
    process_state() {
        dl_iterate_phdr(
            [](dl_phdr_info* library, std::size_t, void* names) {
                static_cast<std::set<std::string, std::less<>>*>(names)->emplace(library->dlpi_name);
                return 0;
            },
            &host_libraries_);
    }

    void enter() {
        const std::scoped_lock lock(mutex_);
        // Under the lock, so that no guard slips in behind an exit that has stopped waiting.
        require_drivers();
        if (guards_ == 0) {
            locale_ = current_locale();
            for (int signal = 1; signal < standard_signals; ++signal)
                sigaction(signal, nullptr, &handlers_[signal]);
        }
        ++guards_;
    }

    void leave() {
        const std::scoped_lock lock(mutex_);
        --guards_;
        for (int signal = 1; signal < standard_signals; ++signal) {
            struct sigaction now {};
            if (sigaction(signal, nullptr, &now) != 0 || now.sa_handler == handlers_[signal].sa_handler)
                continue;
            if (belongs_to_driver(reinterpret_cast<void*>(now.sa_handler)))
                sigaction(signal, &handlers_[signal], nullptr);
            else
                handlers_[signal] = now;
        }
        if (locale_ != current_locale())
            std::setlocale(LC_ALL, locale_.c_str());
        left_.notify_all();
    }

    void wait_for_guards() {
        std::unique_lock lock(mutex_);
        // The bound is for a driver that hangs, or that calls exit() itself.
        left_.wait_for(lock, std::chrono::seconds(30), [&] { return guards_ == 0; });
    }

private:
    static constexpr int standard_signals = 32;

    static const char* current_locale() { return std::setlocale(LC_ALL, nullptr); }

    /// Another thread of the host may set a handler during a build, and that one must stay. A driver's lies in a
    /// library that came after the first guard, or in one that the host's own use of GL or OpenCL loaded before.
    [[nodiscard]] bool belongs_to_driver(void* handler) const {
        Dl_info symbol{};
        void* library = nullptr;
        if (dladdr1(handler, &symbol, &library, RTLD_DL_LINKMAP) == 0)
            return false;
        const std::string_view name = static_cast<const link_map*>(library)->l_name;
        const auto is = [&](const char* start) { return name.find(start) != std::string_view::npos; };
        return !host_libraries_.contains(name) || is("/libLLVM") || is("/libpocl") || is("/libOpenCL");
    }

    std::set<std::string, std::less<>> host_libraries_;
    std::mutex mutex_;
    std::condition_variable left_;
    unsigned guards_ = 0;
    std::array<struct sigaction, standard_signals> handlers_{};
    std::string locale_;
};

process_state& process() {
    static auto* const state = new process_state;
    return *state;
}

void prepare_for_exit() {
    exiting_thread = std::this_thread::get_id();
    if (started && !forked)
        process().wait_for_guards();
}

/// A compiler registers destructors for its statics as it goes, and exit() runs the newest first, so an atexit handler
/// would come too late. Only the exiting thread's own objects go earlier, and a main thread's go at no other time.
void watch_for_exit() {
    struct watcher {
        ~watcher() { prepare_for_exit(); }
    };
    if (gettid() == getpid()) {
        thread_local const watcher main_thread;
    }
}

// Streaming threads do the building, so loading may be kfft's only moment on the main thread.
[[gnu::constructor]] void watch_the_process() {
    watch_for_exit();
    pthread_atfork(nullptr, nullptr, [] { forked = started.load(); });
}

}  // namespace

bool drivers_lost_in_fork() {
    return forked;
}

bool drivers_usable() {
    const std::thread::id exiting = exiting_thread;
    return !forked && (exiting == std::thread::id() || exiting == std::this_thread::get_id());
}

void require_drivers() {
    if (forked)
        throw backend_error(
            "a device cannot be used in a forked child once its parent has loaded a driver; start the worker afresh "
            "(in Python, with the spawn method), or choose a CPU backend");
    if (!drivers_usable())
        throw backend_error("the process is exiting; stop its pipelines and threads first");
}

host_guard::host_guard() {
    started = true;
    require_drivers();
    watch_for_exit();
    process().enter();
    sigaltstack(nullptr, &signal_stack_);
    // The driver's threads inherit this mode, and the tables are rounded in it.
    std::fegetenv(&floating_point_);
    std::fesetenv(FE_DFL_ENV);
}

host_guard::~host_guard() {
    std::fesetenv(&floating_point_);
    sigaltstack(&signal_stack_, nullptr);
    process().leave();
}

}  // namespace kfft::detail::gpu
