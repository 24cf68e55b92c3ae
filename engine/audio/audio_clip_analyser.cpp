#include <kfft/audio_clip_analyser.hpp>

#include "audio/clip_analysis.hpp"
#include "options/limits.hpp"

#include <utility>

namespace kfft {

using namespace detail;

struct audio_clip_analyser::state {
    state(const option_set& options, const audio_format& format) : analysis(options, format, stop) {}

    stop_request stop;
    clip_analysis analysis;
};

audio_clip_analyser::audio_clip_analyser(const option_set& options, const audio_format& format)
    : state_(with_memory("this audio analysis", [&] { return std::make_unique<state>(options, format); })) {
    state_->analysis.plan().warn(warnings());
}
audio_clip_analyser::audio_clip_analyser(audio_clip_analyser&&) noexcept = default;
audio_clip_analyser& audio_clip_analyser::operator=(audio_clip_analyser&&) noexcept = default;
audio_clip_analyser::~audio_clip_analyser() = default;

void audio_clip_analyser::stop_when(std::function<bool()> is_unwanted) {
    state_->stop.is_unwanted = std::move(is_unwanted);
}

bool audio_clip_analyser::analyse(const audio_block& stored, std::span<float> values) {
    state& self = *state_;
    const std::size_t frames = layout().frame_count(stored.length);
    require_room("the clip's spectrum", frames * layout().frame_size(), values.size());
    if (frames == 0)
        return true;
    values = values.first(frames * layout().frame_size());
    self.stop.is_stopped = false;
    if (auto warning = with_memory("this audio analysis", [&] { return self.analysis.analyse(stored, values); }))
        warnings().add(*warning);
    return !self.stop.is_stopped;
}

const audio_layout& audio_clip_analyser::layout() const {
    return state_->analysis.layout();
}

std::string audio_clip_analyser::active_backend() const {
    return state_->analysis.active_backend();
}

}  // namespace kfft
