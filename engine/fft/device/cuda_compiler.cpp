#include "fft/device/cuda_compiler.hpp"

#include "fft/device/cuda_api.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

namespace kfft::detail::gpu {
namespace {

constexpr int major_of(int version) {
    return version / 1000;
}

std::string version_text(int version) {
    return std::to_string(major_of(version)) + "." + std::to_string(version % 1000 / 10);
}

/// Newest first. A toolkit's link with no version may be all that the loader can find.
std::vector<std::string> library_names(int driver_version) {
    std::vector<std::string> names;
    for (int major = major_of(driver_version); major >= 12; --major)
        names.push_back("libnvrtc.so." + std::to_string(major));
    names.insert(names.end(), {"libnvrtc.so.11.2", "libnvrtc.so"});
    return names;
}

const nvrtc_api& loaded(const std::string& name) {
    static std::mutex mutex;
    // Never destroyed, since a host's threads may still be building at exit.
    static auto* const libraries = new std::map<std::string, nvrtc_api>;
    const std::scoped_lock lock(mutex);
    const nvrtc_api api{
        {{name.c_str()}, "NVRTC cannot be loaded; choose another backend", shared_library::lookup::library_only}};
    return libraries->try_emplace(name, api).first->second;
}

std::string fetch(cuda_handle program, cuda_status (*get_size)(cuda_handle, std::size_t*),
                  cuda_status (*get)(cuda_handle, char*)) {
    std::size_t size = 0;
    get_size(program, &size);
    std::string bytes(size, '\0');
    if (size == 0 || get(program, bytes.data()) != 0)
        return {};
    return bytes;
}

}  // namespace

std::optional<int> suitable_architecture(cuda_target target, int nvrtc_version, std::span<const int> known) {
    // Machine code loads on any driver of the same major version or later, but PTX on none older than its compiler.
    const bool machine_code_loads = major_of(nvrtc_version) <= major_of(target.driver_version);
    const bool ptx_loads = nvrtc_version <= target.driver_version;
    std::optional<int> best;
    for (const int each : known)
        if (each == target.architecture ? machine_code_loads : each < target.architecture && ptx_loads)
            best = std::max(each, best.value_or(0));
    return best;
}

std::optional<cuda_compiler> cuda_compiler::find(cuda_target target) {
    for (const std::string& name : library_names(target.driver_version)) {
        if (!shared_library::is_installed(name.c_str()))
            continue;
        const nvrtc_api& api = loaded(name);
        int major = 0;
        int minor = 0;
        int count = 0;
        api.nvrtcVersion(&major, &minor);
        api.nvrtcGetNumSupportedArchs(&count);
        std::vector<int> known(count);
        api.nvrtcGetSupportedArchs(known.data());
        const int version = 1000 * major + 10 * minor;
        if (const auto architecture = suitable_architecture(target, version, known))
            return cuda_compiler(api, version, *architecture, *architecture == target.architecture);
    }
    return std::nullopt;
}

std::string cuda_compiler::advice(cuda_target target) {
    // NVRTC 13 starts at compute capability 7.5.
    const int major = std::min(major_of(target.driver_version), target.architecture < 75 ? 12 : 99);
    return "CUDA builds its kernels with NVRTC, and none was found that suits a driver for CUDA " +
           version_text(target.driver_version) + " and a GPU of compute capability " +
           std::to_string(target.architecture / 10) + "." + std::to_string(target.architecture % 10) +
           "; install the NVRTC of CUDA " + (major > 11 ? std::to_string(major) : "11.2 or later") +
           " where the dynamic loader finds it, or choose another backend";
}

cuda_compiler::cuda_compiler(const nvrtc_api& api, int version, int architecture, bool native)
    : api_(&api), native_(native), target_option_((native ? "--gpu-architecture=sm_" : "--gpu-architecture=compute_") +
                                                  std::to_string(architecture)),
      description_("NVRTC " + version_text(version) + " " + target_option_) {}

std::string cuda_compiler::compile(const std::string& source, std::vector<std::string> options) const {
    options.push_back(target_option_);
    std::vector<const char*> arguments(options.size());
    std::ranges::transform(options, arguments.begin(), [](const std::string& option) { return option.c_str(); });

    cuda_handle program = nullptr;
    if (api_->nvrtcCreateProgram(&program, source.c_str(), "kfft.cu", 0, nullptr, nullptr) != 0)
        throw backend_error("NVRTC could not create a program");
    const std::unique_ptr<cuda_handle, decltype(nvrtc_api::nvrtcDestroyProgram)> cleanup(&program,
                                                                                         api_->nvrtcDestroyProgram);
    if (const cuda_status status = api_->nvrtcCompileProgram(program, arguments.size(), arguments.data())) {
        std::string log = fetch(program, api_->nvrtcGetProgramLogSize, api_->nvrtcGetProgramLog);
        std::erase(log, '\0');
        throw backend_error("building the CUDA kernels failed (NVRTC error " + std::to_string(status) + ")\n" + log);
    }
    return native_ ? fetch(program, api_->nvrtcGetCUBINSize, api_->nvrtcGetCUBIN)
                   : fetch(program, api_->nvrtcGetPTXSize, api_->nvrtcGetPTX);
}

}  // namespace kfft::detail::gpu
