#include "gst/tool/files/output_file.hpp"

#include "gst/common/handles.hpp"
#include "gst/tool/call/request.hpp"
#include "gst/tool/files/console.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <set>
#include <thread>
#include <tuple>
#include <utility>

namespace kfft::tool {
namespace {

struct hidden_files {
    std::mutex mutex;
    std::set<std::string> paths;
};

/// Never destroyed, since a signal can come while the process exits.
hidden_files& unfinished() {
    static auto* const all = new hidden_files;
    return *all;
}

std::array<int, 2> signal_pipe{};

void pass_on(int number) {
    const int saved = errno;
    [[maybe_unused]] const ssize_t written = write(signal_pipe[1], &number, sizeof number);
    errno = saved;
}

void await_signal() {
    int number = 0;
    while (read(signal_pipe[0], &number, sizeof number) != sizeof number)
        if (errno != EINTR)
            return;
    // The lock is kept, so that no other file starts or appears.
    unfinished().mutex.lock();
    for (const std::string& path : unfinished().paths)
        unlink(path.c_str());
    end_progress();
    // A shell stops its loop only if the signal itself ends us.
    std::signal(number, SIG_DFL);
    std::raise(number);
}

}  // namespace

void clean_up_on_signals() {
    // A limit on the size of files then gives an error, as a full disk does.
    std::signal(SIGXFSZ, SIG_IGN);
    if (pipe(signal_pipe.data()) != 0)
        return;
    std::thread(await_signal).detach();
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
        if (std::signal(number, pass_on) == SIG_IGN)
            std::signal(number, SIG_IGN);
}

void require_free(const std::string& path, bool may_replace) {
    struct stat found {};
    if (stat(path.c_str(), &found) != 0 && lstat(path.c_str(), &found) != 0)
        return;
    if (!S_ISREG(found.st_mode) && !S_ISLNK(found.st_mode))
        throw file_error(path + " exists and is not a plain file; choose another output");
    if (!may_replace)
        throw file_error(path + " exists; --force replaces it");
}

output_file::output_file(std::string path, bool may_replace) : path_(std::move(path)), may_replace_(may_replace) {
    const gst::text_ptr folder(g_path_get_dirname(path_.c_str()));
    if (g_mkdir_with_parents(folder.get(), 0777) != 0)
        fail(g_strerror(errno));
    hidden_path_ = std::string(folder.get()) + "/.kfft-XXXXXX.part";
    const std::lock_guard lock(unfinished().mutex);
    // What replaces a private file is never open to others.
    const int mode = replaced_file() ? 0600 : 0666;
    const int descriptor = g_mkstemp_full(hidden_path_.data(), O_RDWR | O_CLOEXEC, mode);
    if (descriptor < 0)
        fail(g_strerror(errno));
    file_ = fdopen(descriptor, "wb");
    if (file_ == nullptr) {
        close(descriptor);
        unlink(hidden_path_.c_str());
        fail(g_strerror(ENOMEM));
    }
    unfinished().paths.insert(hidden_path_);
}

output_file::~output_file() {
    if (file_ != nullptr)
        std::fclose(file_);
    const std::lock_guard lock(unfinished().mutex);
    unlink(hidden_path_.c_str());
    unfinished().paths.erase(hidden_path_);
}

void output_file::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size())
        fail(g_strerror(errno));
}

void output_file::move_to(std::uint64_t place) {
    if (fseeko(file_, off_t(place), SEEK_SET) != 0)
        fail(g_strerror(errno));
}

std::optional<struct stat> output_file::replaced_file() const {
    struct stat found {};
    return may_replace_ && stat(path_.c_str(), &found) == 0 ? std::optional(found) : std::nullopt;
}

void output_file::commit() {
    // Not every user may give a file away, and not every file system has modes.
    if (const std::optional<struct stat> old = replaced_file()) {
        if (fchown(fileno(file_), old->st_uid, old->st_gid) != 0)
            std::ignore = fchown(fileno(file_), uid_t(-1), old->st_gid);
        fchmod(fileno(file_), old->st_mode & ACCESSPERMS);
    }
    if (std::fclose(std::exchange(file_, nullptr)) != 0)
        fail(g_strerror(errno));
    const std::lock_guard lock(unfinished().mutex);
    // A link cannot replace a file that has appeared meanwhile, but not every file system has links.
    if (!may_replace_ && link(hidden_path_.c_str(), path_.c_str()) == 0)
        return;
    require_free(path_, may_replace_);
    if (std::rename(hidden_path_.c_str(), path_.c_str()) != 0)
        fail(g_strerror(errno));
}

void output_file::fail(const std::string& cause) const {
    throw file_error("cannot write " + path_ + ": " + cause);
}

}  // namespace kfft::tool
