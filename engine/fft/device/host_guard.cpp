#include "fft/device/host_guard.hpp"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <clocale>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

namespace kfft::detail::gpu {
namespace {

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
    unsigned guards_ = 0;
    std::array<struct sigaction, standard_signals> handlers_{};
    std::string locale_;
};

process_state& process() {
    static auto* const state = new process_state;
    return *state;
}

}  // namespace

host_guard::host_guard() {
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
