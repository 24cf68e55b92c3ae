#include "fft/device/device_provider.hpp"

#include <kfft/error.hpp>

namespace kfft::detail {

std::shared_ptr<const provider> open_device_provider(backend_kind kind, const engine_options&) {
    const std::string name = kind == backend_kind::cuda ? "cuda" : "opencl";
    throw backend_error("this kfft was built without the " + name + " backend; choose another backend");
}

std::shared_ptr<const provider> find_accelerator(const engine_options&) {
    return nullptr;
}

}  // namespace kfft::detail
