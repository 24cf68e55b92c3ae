// The only code that knows libsndfile.
#include <kfft/error.hpp>
#include <kfft/recording.hpp>

#ifdef KFFT_WITH_SNDFILE
#include "options/audio_parts.hpp"

#include <fcntl.h>
#include <sndfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>
#include <system_error>
#endif

namespace kfft {
namespace {

#ifdef KFFT_WITH_SNDFILE

struct open_file {
    /// A pipe would otherwise keep the caller waiting.
    explicit open_file(const std::string& path) : number(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
        if (number < 0)
            throw data_error(std::generic_category().message(errno));
    }
    ~open_file() { close(number); }
    open_file(const open_file&) = delete;
    open_file& operator=(const open_file&) = delete;

    int number;
};

/// libsndfile reads what is left of a WAV or AIFF file as if that were all.
bool is_cut_short(SNDFILE* sound, off_t file_bytes) {
    for (SF_CHUNK_INFO chunk : {SF_CHUNK_INFO{"RIFF", 4, 0, nullptr}, SF_CHUNK_INFO{"FORM", 4, 0, nullptr}}) {
        const SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(sound, &chunk);
        // A program that writes to a pipe states a size of about 2 GiB or more, and such a file is whole. GStreamer's
        // is refused all the same, since it ends with tags that would be read as loud samples.
        if (found != nullptr && sf_get_chunk_size(found, &chunk) == SF_ERR_NO_ERROR)
            return chunk.datalen > file_bytes && (chunk.datalen < 0x7f000000 || chunk.datalen >> 12 == 0x7fff0);
    }
    return false;
}

recording read_file(const std::string& path) {
    const open_file file(path);
    struct stat facts {};
    if (fstat(file.number, &facts) != 0 || !S_ISREG(facts.st_mode))
        throw data_error("it is not a plain file");
    SF_INFO info{};
    // After a failure, libsndfile closes the descriptor whatever it was told.
    const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> sound(
        sf_open_fd(fcntl(file.number, F_DUPFD_CLOEXEC, 0), SFM_READ, &info, SF_TRUE), sf_close);
    if (!sound)
        throw data_error(std::string("libsndfile says: ") + sf_strerror(nullptr) + " Save it as WAV or FLAC.");

    recording whole({info.samplerate, unsigned(info.channels), detail::native_floats});
    constexpr sf_count_t piece = 16384;
    std::vector<float> samples(piece * whole.channels());
    const void* const planes[] = {samples.data()};
    while (const sf_count_t count = sf_readf_float(sound.get(), samples.data(), piece))
        whole.append({planes, 0, std::size_t(count)});
    // The length of MPEG audio may be a guess, at which libsndfile stops even if there is more.
    const bool is_mpeg = (info.format & SF_FORMAT_TYPEMASK) >= 0x230000;
    if (is_mpeg && lseek(file.number, 0, SEEK_CUR) + 4096 < facts.st_size)
        throw data_error("libsndfile reads only a part of it; save it as WAV or FLAC");
    const bool has_length = info.frames != SF_COUNT_MAX && !is_mpeg;
    if ((has_length && sf_count_t(whole.length()) < info.frames) || is_cut_short(sound.get(), facts.st_size))
        throw data_error("the file is damaged or cut short, or was written to a pipe");
    if (whole.length() == 0)
        throw data_error("it has no samples");
    return whole;
}

#else

recording read_file(const std::string&) {
    throw data_error("this build of kfft has no libsndfile; hand over the samples instead");
}

#endif

}  // namespace

recording recording::read(const std::string& path) {
    try {
        return read_file(path);
    } catch (const error& problem) {
        throw data_error("cannot read " + path + ": " + problem.what());
    }
}

}  // namespace kfft
