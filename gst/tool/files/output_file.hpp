#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <cstdio>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace kfft::tool {

/// Makes Ctrl-C and the like remove the unfinished outputs before they end the process. Call it once.
void clean_up_on_signals();

/// Throws file_error if the path is taken and may not be replaced.
void require_free(const std::string& path, bool may_replace);

/// A file that is written under a hidden name beside its place, and appears there only at commit(). Every call throws
/// file_error. One thread at a time.
class output_file {
public:
    /// Creates the folders above it. It gets the mode of the file that it is to replace.
    output_file(std::string path, bool may_replace);
    ~output_file();
    output_file(const output_file&) = delete;
    output_file& operator=(const output_file&) = delete;

    void write(std::string_view bytes);
    void write(std::span<const float> values) {
        write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    }
    /// Later bytes replace those from this place on.
    void move_to(std::uint64_t place);
    void commit();

    /// For a writer that opens the file by itself. By the hidden name, it could create anew what a signal has removed.
    [[nodiscard]] std::string descriptor_path() const { return "/dev/fd/" + std::to_string(fileno(file_)); }
    [[noreturn]] void fail(const std::string& cause) const;

private:
    [[nodiscard]] std::optional<struct stat> replaced_file() const;

    std::string path_;
    std::string hidden_path_;
    bool may_replace_;
    std::FILE* file_ = nullptr;
};

}  // namespace kfft::tool
