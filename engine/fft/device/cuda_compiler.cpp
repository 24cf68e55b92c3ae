#include "fft/device/cuda_api.hpp"
#include "fft/device/kernel_text.hpp"
#include "fft/errors.hpp"

#include <algorithm>
#include <memory>

namespace kfft::detail::gpu {
namespace {

const nvrtc_api& nvrtc() {
    static const nvrtc_api api;
    return api;
}

/// The newest that NVRTC knows and the GPU can run.
int nearest_architecture(int wanted) {
    int count = 0;
    nvrtc().nvrtcGetNumSupportedArchs(&count);
    std::vector<int> known(count);
    nvrtc().nvrtcGetSupportedArchs(known.data());
    std::erase_if(known, [&](int each) { return each > wanted; });
    if (known.empty())
        throw backend_failure("this NVRTC cannot build for compute capability " + std::to_string(wanted / 10) + "." +
                              std::to_string(wanted % 10) + "; install an older one or choose another backend");
    return *std::ranges::max_element(known);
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

std::string compile_for_cuda(std::string_view text, std::vector<std::string> options, int architecture) {
    // Machine code loads on a driver older than NVRTC, which PTX does not; PTX serves a GPU newer than NVRTC.
    const int nearest = nearest_architecture(architecture);
    const bool native = nearest == architecture;
    options.push_back((native ? "--gpu-architecture=sm_" : "--gpu-architecture=compute_") + std::to_string(nearest));
    std::vector<const char*> arguments(options.size());
    std::ranges::transform(options, arguments.begin(), [](const std::string& option) { return option.c_str(); });

    const std::string source = std::string(kernel_text::cuda_prelude).append(text);
    cuda_handle program = nullptr;
    if (nvrtc().nvrtcCreateProgram(&program, source.c_str(), "kfft.cu", 0, nullptr, nullptr) != 0)
        throw backend_failure("NVRTC could not create a program");
    const std::unique_ptr<cuda_handle, decltype(nvrtc_api::nvrtcDestroyProgram)> cleanup(&program,
                                                                                         nvrtc().nvrtcDestroyProgram);
    if (const cuda_status status = nvrtc().nvrtcCompileProgram(program, arguments.size(), arguments.data())) {
        std::string log = fetch(program, nvrtc().nvrtcGetProgramLogSize, nvrtc().nvrtcGetProgramLog);
        std::erase(log, '\0');
        throw backend_failure("building the CUDA kernels failed (NVRTC error " + std::to_string(status) + "): " + log);
    }
    return native ? fetch(program, nvrtc().nvrtcGetCUBINSize, nvrtc().nvrtcGetCUBIN)
                  : fetch(program, nvrtc().nvrtcGetPTXSize, nvrtc().nvrtcGetPTX);
}

}  // namespace kfft::detail::gpu
