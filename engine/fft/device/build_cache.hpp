#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace kfft::detail::gpu {

/// One kernel build's file on disk. Many threads and processes may share the folder. Nothing here fails: a file that
/// is missing, damaged or not the user's own is a miss, and one that cannot be written is left out.
class cached_build {
public:
    /// The folder holds no more than this; the builds that were used longest ago go first.
    static constexpr std::size_t most_files = 256;

    /// `key` is everything that the build depends on: source, options, device, driver and compiler.
    explicit cached_build(std::string key, const std::filesystem::path& folder = default_folder());

    [[nodiscard]] std::optional<std::string> load() const;
    void store(std::string_view image) const;

    /// $KFFT_CACHE_DIR, or else kfft in the user's cache folder. An empty path turns the cache off.
    [[nodiscard]] static std::filesystem::path default_folder();

private:
    std::string key_;
    std::filesystem::path file_;
};

}  // namespace kfft::detail::gpu
