#include "fft/device/build_cache.hpp"

#include "fft/log.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

namespace kfft::detail::gpu {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view name_start = "kernels-";
constexpr std::size_t digest_size = 16;
constexpr off_t largest_file = 64 << 20;

/// FNV-1a. It only has to notice damage, as a file holds its whole key.
std::string digest_of(std::string_view bytes) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : bytes)
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    std::string digits;
    for (; digits.size() < digest_size; hash >>= 4)
        digits += "0123456789abcdef"[hash & 15];
    return digits;
}

/// What a file starts with. The image and then its digest follow.
std::string heading_for(const std::string& key) {
    return std::to_string(key.size()) + "\n" + key;
}

/// Empty unless it is a plain file of this user's: a driver runs what it is given.
std::string read_own_file(const fs::path& path) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return {};
    std::string bytes;
    struct stat facts {};
    if (fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_uid == geteuid() &&
        facts.st_size <= largest_file) {
        bytes.resize(facts.st_size);
        if (read(file, bytes.data(), bytes.size()) != facts.st_size)
            bytes.clear();
        futimens(file, nullptr);
    }
    close(file);
    return bytes;
}

bool write_atomically(const fs::path& path, const std::string& bytes) {
    // A write past this limit would end the host with a signal.
    if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes.size() > limit.rlim_cur)
        return false;
    std::string draft = path.string() + ".XXXXXX";
    const int file = mkostemp(draft.data(), O_CLOEXEC);
    if (file < 0)
        return false;
    const bool whole = write(file, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
    if (close(file) == 0 && whole && rename(draft.c_str(), path.c_str()) == 0)
        return true;
    unlink(draft.c_str());
    return false;
}

void remove_oldest(const fs::path& folder) {
    std::vector<std::pair<fs::file_time_type, fs::path>> files;
    std::error_code failure;
    std::error_code ignored;
    for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::directory_iterator();
         entry.increment(failure))
        if (entry->path().filename().string().starts_with(name_start))
            files.emplace_back(entry->last_write_time(ignored), entry->path());
    std::sort(files.begin(), files.end());
    for (std::size_t i = 0; i + cached_build::most_files < files.size(); ++i)
        unlink(files[i].second.c_str());
}

}  // namespace

cached_build::cached_build(std::string key, const fs::path& folder)
    : key_(std::move(key)), file_(folder.empty() ? folder : folder / (std::string(name_start) + digest_of(key_))) {}

std::optional<std::string> cached_build::load() const {
    const std::string heading = heading_for(key_);
    const std::string bytes = read_own_file(file_);
    if (bytes.size() <= heading.size() + digest_size || !bytes.starts_with(heading))
        return std::nullopt;
    std::string image = bytes.substr(heading.size(), bytes.size() - heading.size() - digest_size);
    if (!bytes.ends_with(digest_of(image)))
        return std::nullopt;
    log_line(log_level::debug, "found built kernels in " + file_.string());
    return image;
}

void cached_build::store(std::string_view image) const {
    if (file_.empty() || image.empty())
        return;
    std::error_code ignored;
    fs::create_directories(file_.parent_path(), ignored);
    if (write_atomically(file_, heading_for(key_).append(image).append(digest_of(image))))
        remove_oldest(file_.parent_path());
    else
        log_line(log_level::info, "cannot write " + file_.string() + ", so the next run will build its kernels again");
}

fs::path cached_build::default_folder() {
    if (const char* chosen = secure_getenv("KFFT_CACHE_DIR"))
        return chosen;
    if (const char* caches = secure_getenv("XDG_CACHE_HOME"); caches != nullptr && caches[0] == '/')
        return fs::path(caches) / "kfft";
    if (const char* home = secure_getenv("HOME"); home != nullptr && home[0] == '/')
        return fs::path(home) / ".cache" / "kfft";
    return {};
}

}  // namespace kfft::detail::gpu
