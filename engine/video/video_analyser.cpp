#include <kfft/video_analyser.hpp>

#include "fft/errors.hpp"

#include <kfft/video_stream.hpp>

namespace kfft {

struct video_analyser::state {
    video_numbers numbers;
    analysis_settings settings;
};

video_analyser::video_analyser(const analysis_settings& settings, const video_format& format)
    : state_(new state{{option_set(settings), format}, settings}) {
    if (settings.detrend == detrend::automatic)
        state_->settings.detrend = detrend::mean;
}
video_analyser::video_analyser(video_analyser&&) noexcept = default;
video_analyser& video_analyser::operator=(video_analyser&&) noexcept = default;
video_analyser::~video_analyser() = default;

void video_analyser::analyse(const video_frame& frame, std::span<float> values, double elapsed) {
    if (values.size() < frame_size())
        throw detail::settings_error("a frame's spectrum has " + std::to_string(frame_size()) +
                                     " values, but the span holds " + std::to_string(values.size()));
    state_->numbers.process(frame, {values.data()}, elapsed);
}

void video_analyser::reset() {
    state_->numbers.reset();
}

std::size_t video_analyser::frame_size() const {
    return state_->numbers.result_rows() * state_->numbers.result_row_bytes() / sizeof(float);
}

const analysis_settings& video_analyser::settings() const {
    return state_->settings;
}

std::string video_analyser::active_backend() const {
    return state_->numbers.active_backend();
}

std::optional<std::string> video_analyser::take_warning() {
    return state_->numbers.take_warning();
}

}  // namespace kfft
