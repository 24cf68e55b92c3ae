// What lies behind the handles of kfft.h, and the boundary that no exception crosses.
#pragma once

#include <kfft/error.hpp>
#include <kfft/kfft.h>
#include <kfft/option_set.hpp>
#include <kfft/warnings.hpp>

#include <string>
#include <type_traits>
#include <utility>

namespace kfft::detail::c {

/// Every opaque pointer of kfft.h, but for kfft_layout, points to one of these.
struct KFFT_EXPORT handle {
    handle() = default;
    handle(const handle&) = delete;
    handle& operator=(const handle&) = delete;
    virtual ~handle();

    virtual void reset() {}
    [[nodiscard]] virtual std::string active_backend() const { return {}; }

    /// Asks the user's function, and remembers a yes.
    bool should_stop();
    void throw_if_stopped() const;

    warning_list warnings;
    int (*is_unwanted)(void*) = nullptr;
    void* user = nullptr;
    bool is_stopped = false;
    /// Keeps the latest text that was handed out.
    std::string text;
};

/// A handle around one of the public classes.
template <class Worker>
struct handle_of : handle {
    template <class... Arguments>
    explicit handle_of(const Arguments&... arguments) : worker(arguments...) {
        warnings = worker.warnings();
        if constexpr (requires { worker.stop_when({}); })
            worker.stop_when([this] { return should_stop(); });
    }

    void reset() override {
        if constexpr (requires { worker.restart(); })
            worker.restart();
        else if constexpr (requires { worker.reset(); })
            worker.reset();
    }
    [[nodiscard]] std::string active_backend() const override {
        if constexpr (requires { worker.active_backend(); })
            return worker.active_backend();
        else
            return {};
    }

    Worker worker;
};

/// Keeps the message of the exception that is being handled, and gives its status.
KFFT_EXPORT kfft_status note_failure() noexcept;

template <class Work>
kfft_status status_of(Work work) noexcept {
    try {
        work();
        return KFFT_OK;
    } catch (...) {
        return note_failure();
    }
}

/// The result, or 0 or null after a failure.
template <class Work>
auto result_of(Work work) noexcept {
    decltype(work()) result{};
    status_of([&] { result = work(); });
    return result;
}

template <class Pointer>
Pointer required(Pointer pointer, const char* name) {
    if (pointer == nullptr)
        throw settings_error(std::string(name) + " must not be NULL");
    return pointer;
}

template <class Handle, class Opaque>
auto& as(Opaque* opaque) {
    constexpr bool is_const = std::is_const_v<Opaque>;
    auto* base = reinterpret_cast<std::conditional_t<is_const, const handle, handle>*>(required(opaque, "the handle"));
    auto* found = dynamic_cast<std::conditional_t<is_const, const Handle, Handle>*>(base);
    if (found == nullptr)
        throw settings_error("this function takes a handle of another type");
    return *found;
}

/// `make` returns a std::unique_ptr to a handle.
template <class Opaque, class Make>
kfft_status create(Opaque** opaque, Make make) noexcept {
    return status_of([&] {
        *required(opaque, "the place for the handle") = nullptr;
        handle* made = make().release();
        *opaque = reinterpret_cast<Opaque*>(made);
    });
}

/// Null stands for no options.
[[nodiscard]] KFFT_EXPORT option_set options_of(const kfft_options* options);

}  // namespace kfft::detail::c
