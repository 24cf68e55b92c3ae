#include "gst/tool/media/raw_reader.hpp"

#include "gst/tool/media/media_file.hpp"

#include <glib.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <utility>

namespace kfft::tool {
namespace {

/// A block stays in the second cache.
constexpr std::size_t block_bytes = 1 << 17;

}  // namespace

raw_reader::raw_reader(job& work, raw_layout layout)
    : work_(work), layout_(std::move(layout)), file_(layout_.path),
      step_(std::size_t{format().sample.bytes} * format().channels),
      size_(file_.size() - std::min(file_.size(), layout_.header + layout_.trailer)),
      first_(sample_at(work.asked.range.start)), end_(sample_at(work.asked.range.end.value_or(INFINITY))),
      place_(first_ * step_), buffer_(block_bytes / step_ * step_) {
    if (file_.size() == 0)
        throw file_error("the file is empty");
    if (const std::string start = file_.text(layout_.header, 4); start == "RIFF" || start == "fLaC" || start == "OggS")
        work.warn("it starts with a header, which is read as samples; leave out --raw");
}

std::uint64_t raw_reader::sample_at(double seconds) const {
    const std::uint64_t count = size_ / step_;
    return std::min(count, static_cast<std::uint64_t>(std::min(std::round(seconds * format().rate), double(count))));
}

stream_facts raw_reader::facts() const {
    const std::uint64_t count = size_ / step_;
    return {.codec = layout_.kind,
            .bit_rate = 8 * double(step_) * format().rate,
            .depth = 8 * format().sample.bytes,
            .duration = file_.is_pipe() ? std::nullopt : std::optional(double(count) / format().rate),
            .is_piped = file_.is_pipe()};
}

bool raw_reader::read_some(const sound_taker& take) {
    const std::size_t held = place_ % step_;
    const std::size_t most = std::min<std::uint64_t>(buffer_.size() - held, end_ * step_ - place_);
    const long count = most == 0 ? 0 : file_.read(layout_.header + place_, {&buffer_[held], most});
    if (count < 0)
        throw file_error(std::string("it cannot be read: ") + g_strerror(errno));
    if (count == 0) {
        check_end();
        return false;
    }
    place_ += std::uint64_t(count);
    const std::size_t length = (held + std::size_t(count)) / step_;
    if (length != 0) {
        const void* const planes[] = {buffer_.data()};
        take({planes, 0, length});
        std::copy_n(buffer_.data() + length * step_, place_ % step_, buffer_.data());
    }
    work_.report(double(place_ - first_ * step_) / double((end_ - first_) * step_));
    return true;
}

void raw_reader::check_end() const {
    const std::uint64_t size = file_.is_pipe() ? file_.received() : size_;
    const std::uint64_t count = size / step_;
    if (place_ < (first_ + 1) * step_)
        throw empty_range(work_.asked.range, "samples", double(count) / format().rate);
    if (size % step_ != 0 && place_ >= count * step_ && !work_.asked.range.end)
        work_.warn("it ends within a sample, which is left out; check that its format and channels are right");
}

}  // namespace kfft::tool
