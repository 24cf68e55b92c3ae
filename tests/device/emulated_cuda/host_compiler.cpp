#include "host_compiler.hpp"

#include "build_settings.hpp"
#include "machine.hpp"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace emulation {
namespace {

namespace fs = std::filesystem;

void compile(std::vector<const char*> arguments) {
    arguments.insert(arguments.begin(), {host_compiler, "-std=c++20", "-w", "-xc++"});
    arguments.push_back(nullptr);
    pid_t child = 0;
    int status = 1;
    if (posix_spawnp(&child, host_compiler, nullptr, nullptr, const_cast<char**>(arguments.data()), environ) == 0)
        while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
        }
    require(status == 0, "cuModuleLoadData",
            "the host's compiler refused the kernels; language.cuh may lack something");
}

/// Replaces the words that need more than a macro, in source that has been through the preprocessor.
std::string as_host_code(std::string text) {
    constexpr auto nowhere = std::string::npos;
    constexpr std::string_view dynamic = "extern __shared__";
    for (std::size_t at = 0; (at = text.find(dynamic, at)) != nowhere;) {
        text.insert(text.find(';', at), " __asm__(\"emulated_shared_memory\")");
        text.replace(at, dynamic.size(), "extern");
    }
    std::ostringstream entries;
    for (std::size_t at = 0; (at = text.find("__global__", at)) != nowhere; ++at) {
        std::size_t open = text.find('(', at);
        std::string bounds;
        if (text.find("__launch_bounds__", at) < open) {
            std::size_t end = open + 1;
            for (int depth = 1; depth > 0; ++end)
                depth += int(text.at(end) == '(') - int(text[end] == ')');
            bounds = text.substr(open, end - open).replace(0, 1, ",");
            open = text.find('(', end);
        }
        const std::size_t last = text.find_last_not_of(" \n", open - 1);
        const std::size_t before = text.find_last_of(" \n)", last);
        const std::string name = text.substr(before + 1, last - before);
        entries << "emulation::kernel_entry entry_" << name << " = emulation::entry_of<" << name << ">(" << name
                << (bounds.empty() ? ")" : bounds) << ";\n";
    }
    return "#define __global__\n#define __shared__ static\n#define __launch_bounds__(...)\n" + text + entries.str();
}

}  // namespace

void* load_as_host_code(const std::string& source) {
    const std::string whole = language + source;
    const char* chosen = std::getenv("KFFT_EMULATOR_CACHE");
    const fs::path folder = chosen != nullptr ? chosen : default_cache;
    const fs::path library = folder / (std::to_string(std::hash<std::string>()(whole)) + ".so");
    if (!fs::exists(library)) {
        const fs::path text = library.string() + std::to_string(gettid()) + ".cu";
        const fs::path built = fs::path(text).replace_extension("part");
        fs::create_directories(folder);
        std::ofstream(text) << whole;
        compile({"-E", "-P", text.c_str(), "-o", built.c_str()});
        std::ostringstream expanded;
        expanded << std::ifstream(built).rdbuf();
        std::ofstream(text) << as_host_code(expanded.str());
        // A misaligned access is a fault on a GPU, so here it is an illegal instruction.
        compile({"-O1", "-fno-strict-aliasing", "-fsanitize=alignment", "-fsanitize-undefined-trap-on-error", "-fPIC",
                 "-shared", "-Wl,-Bsymbolic", text.c_str(), "-o", built.c_str()});
        fs::rename(built, library);
        fs::remove(text);
    }
    void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    require(handle != nullptr, "cuModuleLoadData", handle == nullptr ? dlerror() : "");
    return handle;
}

}  // namespace emulation
