#include "audio/steps/frame_store.hpp"

#include "options/limits.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace kfft::detail {
namespace {

/// One huge page.
constexpr std::size_t slab_bytes = std::size_t{2} << 20;
/// Minutes of a model's features, so that most clips need no file.
constexpr std::size_t unfiled_bytes = 8 * slab_bytes;

}  // namespace

frame_store::frame_store(std::size_t frame_size, std::size_t expected, std::string folder)
    : frame_size_(frame_size), slab_frames_(std::clamp<std::size_t>(slab_bytes / frame_bytes(), 1, expected)),
      folder_(std::move(folder)),
      first_filed_(folder_.empty() ? SIZE_MAX : unfiled_bytes / (slab_frames_ * frame_bytes())), loaded_(first_filed_),
      saved_(first_filed_) {}

std::span<float> frame_store::room(std::size_t most) {
    return frames_at(size_, most);
}

std::span<float> frame_store::read(std::size_t first, std::size_t most) {
    return frames_at(first, std::min(most, size_ - first));
}

std::span<float> frame_store::take(std::size_t most) {
    // The first slab stays for the next packet.
    if (const std::size_t index = taken_ / slab_frames_; index > 1 && index <= first_filed_ && !is_lent())
        slabs_[index - 1] = {};
    const std::span<float> frames = read(taken_, most);
    taken_ += frames.size() / frame_size_;
    return frames;
}

void frame_store::clear() {
    slabs_.resize(std::min<std::size_t>(slabs_.size(), 1));
    size_ = taken_ = 0;
    loaded_ = saved_ = first_filed_;
    file_.reset();
}

std::span<float> frame_store::frames_at(std::size_t first, std::size_t most) {
    if (is_lent())
        return lent_.subspan(first * frame_size_, most * frame_size_);
    const std::size_t place = first % slab_frames_;
    return {slab(first / slab_frames_) + place * frame_size_, std::min(most, slab_frames_ - place) * frame_size_};
}

float* frame_store::slab(std::size_t index) {
    const std::size_t place = std::min(index, first_filed_);
    if (place == slabs_.size())
        with_memory("the levels of a clip", [&] { slabs_.emplace_back(slab_frames_ * frame_size_); });
    if (index >= first_filed_ && index != loaded_)
        exchange_with_file(index);
    return slabs_[place].data();
}

void frame_store::exchange_with_file(std::size_t index) {
    float* values = slabs_[first_filed_].data();
    if (loaded_ == saved_) {
        if (std::fwrite(values, frame_bytes(), slab_frames_, file_at(loaded_)) != slab_frames_)
            fail();
        ++saved_;
    }
    if (index < saved_ && std::fread(values, frame_bytes(), slab_frames_, file_at(index)) != slab_frames_)
        fail();
    loaded_ = index;
}

std::FILE* frame_store::file_at(std::size_t index) {
    if (!file_) {
        std::string path = folder_ + "/.kfft-XXXXXX";
        const int descriptor = mkostemp(path.data(), O_CLOEXEC);
        if (descriptor < 0)
            fail();
        unlink(path.c_str());
        file_.reset(fdopen(descriptor, "w+b"));
        if (!file_) {
            close(descriptor);
            fail();
        }
    }
    const auto place = static_cast<off_t>(index - first_filed_) * static_cast<off_t>(slab_frames_ * frame_bytes());
    if (fseeko(file_.get(), place, SEEK_SET) != 0)
        fail();
    return file_.get();
}

void frame_store::fail() const {
    const std::string cause = std::generic_category().message(errno);
    throw memory_error("cannot keep the levels of a long clip in the folder " + folder_ + ": " + cause);
}

}  // namespace kfft::detail
