#pragma once

#include <kfft/error.hpp>

#include <dlfcn.h>

#include <initializer_list>
#include <string>

namespace kfft::detail::gpu {

/// A driver's library, loaded on demand so that kfft runs without it. Never unloaded, as drivers leave threads behind.
class shared_library {
public:
    /// Tools such as Oclgrind step in as with linking, where the process's symbols come first. For a library of which
    /// the host may have loaded another version, that would give the wrong one.
    enum class lookup { process_first, library_only };

    /// Loads the first of `names` that is there, or throws backend_error with `advice`.
    shared_library(std::initializer_list<const char*> names, const std::string& advice,
                   lookup order = lookup::process_first)
        : order_(order) {
        for (const char* name : names)
            if (handle_ == nullptr)
                handle_ = dlopen(name, RTLD_NOW | RTLD_LOCAL);
        if (handle_ == nullptr)
            throw backend_error(advice + " (" + dlerror() + ")");
    }

    /// Whether the constructor would find it. A missing driver is too ordinary for an exception.
    [[nodiscard]] static bool is_installed(const char* name) { return dlopen(name, RTLD_NOW | RTLD_LOCAL) != nullptr; }

    /// Converts to a pointer to any function.
    struct symbol {
        void* address;
        template <class Function>
        operator Function*() const {
            return reinterpret_cast<Function*>(address);
        }
    };

    [[nodiscard]] symbol operator[](const char* name) const {
        for (void* scope : {order_ == lookup::process_first ? RTLD_DEFAULT : handle_, handle_})
            if (void* address = dlsym(scope, name))
                return {address};
        throw backend_error(std::string("the driver has no ") + name + "; update it or choose another backend");
    }

private:
    lookup order_;
    void* handle_ = nullptr;
};

}  // namespace kfft::detail::gpu
