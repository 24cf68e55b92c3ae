#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kfft::detail::gpu {

struct nvrtc_api;

/// Versions are numbered as CUDA does it, so 12040 is 12.4, and 87 is compute capability 8.7.
struct cuda_target {
    int driver_version = 0;
    int architecture = 0;
};

/// The architecture that this NVRTC should build for, or none if the driver could not load what it builds.
[[nodiscard]] std::optional<int> suitable_architecture(cuda_target, int nvrtc_version, std::span<const int> known);

/// An NVRTC that suits a driver and a GPU. It needs neither to be there. Safe to share between threads.
class cuda_compiler {
public:
    /// The newest that is installed and suits.
    [[nodiscard]] static std::optional<cuda_compiler> find(cuda_target);
    /// What to tell a user if there is none.
    [[nodiscard]] static std::string advice(cuda_target);

    /// Its version and what it builds for.
    [[nodiscard]] const std::string& description() const { return description_; }
    /// What cuModuleLoadData takes: machine code, or PTX for a GPU that is newer than NVRTC.
    [[nodiscard]] std::string compile(const std::string& source, std::vector<std::string> options) const;

private:
    cuda_compiler(const nvrtc_api& api, int version, int architecture, bool native);

    const nvrtc_api* api_;
    bool native_;
    std::string target_option_;
    std::string description_;
};

}  // namespace kfft::detail::gpu
