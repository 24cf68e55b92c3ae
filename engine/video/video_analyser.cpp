#include <kfft/video_analyser.hpp>

#include "video/frame_analyser.hpp"

#include "fft/errors.hpp"

namespace kfft {
namespace {

const video_format& checked(const video_format& format) {
    if (format.word_bytes != 1 && format.word_bytes != 2 && format.word_bytes != 4)
        throw detail::settings_error("word_bytes is " + std::to_string(format.word_bytes) + ", but must be 1, 2 or 4");
    if (format.component_count != 1 && format.component_count != 3)
        throw detail::settings_error("component_count is " + std::to_string(format.component_count) +
                                     ", but must be 1 or 3");
    for (unsigned i = 0; i < format.component_count; ++i)
        if (format.components[i].step < format.word_bytes || format.components[i].shift >= 8 * format.word_bytes)
            throw detail::settings_error("component " + std::to_string(i) +
                                         " needs a step of a word or more, and a shift within one");
    return format;
}

}  // namespace

struct video_analyser::state {
    video_format format;
    detail::frame_analyser frames;
};

video_analyser::video_analyser(const analysis_settings& settings, const video_format& format)
    : state_(new state{format, {settings, checked(format)}}) {}
video_analyser::video_analyser(video_analyser&&) noexcept = default;
video_analyser& video_analyser::operator=(video_analyser&&) noexcept = default;
video_analyser::~video_analyser() = default;

void video_analyser::analyse(const video_frame& frame, std::span<float> values, double elapsed) {
    if (values.size() < frame_size())
        throw detail::settings_error("a frame's spectrum has " + std::to_string(frame_size()) +
                                     " values, but the span holds " + std::to_string(values.size()));
    if (!(elapsed >= 0))
        throw detail::settings_error("the time since the frame before is negative or not a number");
    const video_format& format = state_->format;
    for (unsigned i = 0; i < format.component_count; ++i)
        if (frame.components[i].first == nullptr ||
            frame.components[i].stride < (format.width - 1) * format.components[i].step + format.word_bytes)
            throw detail::settings_error("component " + std::to_string(i) +
                                         " has no pixels, or a stride that is shorter than a row");
    state_->frames.load(frame, elapsed);
    state_->frames.read_numbers(settings().unit, values.data());
}

void video_analyser::reset() {
    state_->frames.reset();
}

std::size_t video_analyser::frame_size() const {
    return state_->frames.value_count(settings().unit);
}

const analysis_settings& video_analyser::settings() const {
    return state_->frames.settings();
}

std::string video_analyser::active_backend() const {
    return state_->frames.active_backend();
}

std::optional<std::string> video_analyser::take_warning() {
    return state_->frames.take_warning();
}

}  // namespace kfft
