#include "c/handle.hpp"

#include <array>
#include <cstdio>
#include <new>

namespace kfft::detail::c {
namespace {

// A std::string would need memory to tell of a lack of it, and a destructor that outlives dlclose().
thread_local std::array<char, 1024> message{};

struct stopped {};

kfft_status note(kfft_status status, const char* text) {
    std::snprintf(message.data(), message.size(), "%s", text);
    return status;
}

kfft_status status_for(const error& failure) {
    switch (failure.kind()) {
    case error_kind::data: return KFFT_ERROR_DATA;
    case error_kind::memory: return KFFT_ERROR_MEMORY;
    case error_kind::backend: return KFFT_ERROR_BACKEND;
    case error_kind::settings: break;
    }
    return KFFT_ERROR_SETTINGS;
}

}  // namespace

handle::~handle() = default;

bool handle::should_stop() {
    is_stopped = is_stopped || (is_unwanted != nullptr && is_unwanted(user) != 0);
    return is_stopped;
}

void handle::throw_if_stopped() const {
    if (is_stopped)
        throw stopped{};
}

kfft_status note_failure() noexcept {
    try {
        throw;
    } catch (const stopped&) {
        return note(KFFT_ERROR_STOPPED, "the work was stopped; call reset() to start again");
    } catch (const error& failure) {
        return note(status_for(failure), failure.what());
    } catch (const std::bad_alloc&) {
        return note(KFFT_ERROR_MEMORY, "out of memory; push less at a time, and read the results in between");
    } catch (const std::exception& failure) {
        return note(KFFT_ERROR_OTHER, failure.what());
    } catch (...) {
        return note(KFFT_ERROR_OTHER, "an unknown exception was thrown");
    }
}

}  // namespace kfft::detail::c

using namespace kfft::detail::c;
using base = kfft::detail::c::handle;

unsigned kfft_api_version() {
    return KFFT_API_VERSION;
}

const char* kfft_error_message() {
    return message.data();
}

void kfft_free(void* handle) {
    delete static_cast<base*>(handle);
}

kfft_status kfft_reset(void* handle) {
    return status_of([&] {
        as<base>(handle).reset();
        as<base>(handle).is_stopped = false;
    });
}

const char* kfft_active_backend(void* handle) {
    return result_of([&] {
        base& self = as<base>(handle);
        self.text = self.active_backend();
        return self.text.c_str();
    });
}

const char* kfft_take_warning(void* handle) {
    return result_of([&] {
        base& self = as<base>(handle);
        self.text = self.warnings.take().value_or("");
        return self.text.empty() ? nullptr : self.text.c_str();
    });
}

kfft_status kfft_stop_when(void* handle, int (*is_unwanted)(void*), void* user) {
    return status_of([&] {
        base& self = as<base>(handle);
        self.is_unwanted = is_unwanted;
        self.user = user;
    });
}
