#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <stdexcept>

namespace kfft::bench {

/// What `call` returns, a plain struct, in a child process whose drivers find no kernels cached.
template <class Call>
auto in_cold_process(Call call) {
    std::string caches = std::filesystem::temp_directory_path() / "kfft-cold-XXXXXX";
    std::array<int, 2> ends{};
    if (mkdtemp(caches.data()) == nullptr || pipe(ends.data()) != 0)
        throw std::runtime_error("cannot prepare a cold start in " + caches);
    decltype(call()) result{};
    const pid_t child = fork();
    if (child == 0) {
        for (const char* name :
             {"XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR", "NEO_CACHE_DIR"})
            setenv(name, caches.c_str(), 1);
        try {
            result = call();
            _exit(write(ends[1], &result, sizeof result) < 0 ? 1 : 0);
        } catch (const std::exception& failure) {
            std::fprintf(stderr, "%s\n", failure.what());
            _exit(1);
        }
    }
    close(ends[1]);
    const bool answered = read(ends[0], &result, sizeof result) == sizeof result;
    close(ends[0]);
    waitpid(child, nullptr, 0);
    std::filesystem::remove_all(caches);
    if (!answered)
        throw std::runtime_error("a cold start failed");
    return result;
}

}  // namespace kfft::bench
