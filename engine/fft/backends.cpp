#include "fft/backends.hpp"

#include "fft/cpu/cpu_provider.hpp"
#include "fft/device/device_provider.hpp"
#include "fft/device/drivers.hpp"

#include <kfft/devices.hpp>
#include <kfft/error.hpp>

namespace kfft::detail {
namespace {

constexpr backend_row table[] = {
    {backend_kind::automatic, "auto", "The fastest that suits the medium", open_cpu_provider},
    {backend_kind::software, "software", "Any CPU", open_cpu_provider},
    {backend_kind::avx2, "avx2", "AVX2 with FMA", open_cpu_provider},
    {backend_kind::avx512, "avx512", "AVX-512", open_cpu_provider},
    {backend_kind::neon, "neon", "Arm NEON", open_cpu_provider},
    {backend_kind::opencl, "opencl", "An OpenCL device", open_device_provider, true},
    {backend_kind::cuda, "cuda", "An NVIDIA GPU", open_device_provider, true},
};

}  // namespace

std::span<const backend_row> backends() {
    return table;
}

const backend_row& row_of(backend_kind kind) {
    for (const backend_row& row : table)
        if (row.kind == kind)
            return row;
    throw settings_error("there is no backend number " + std::to_string(static_cast<int>(kind)));
}

std::shared_ptr<const provider> open_provider(backend_kind kind, const engine_options& options) {
    return row_of(kind).open(kind, options);
}

}  // namespace kfft::detail

std::string_view kfft::name_of(backend_kind kind) {
    return detail::row_of(kind).name;
}

std::vector<std::string> kfft::devices_of(backend_kind backend) {
    if (!detail::row_of(backend).is_device) {
        detail::row_of(backend).open(backend, {});
        return {""};
    }
    const detail::gpu::device_list found = detail::gpu::list_devices(backend);
    if (found.entries.empty())
        throw backend_error(found.why_none);
    std::vector<std::string> names;
    names.reserve(found.entries.size());
    for (const detail::gpu::device_entry& entry : found.entries)
        names.push_back(entry.name);
    return names;
}
