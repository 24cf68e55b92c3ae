#include "render/video/video_painter.hpp"

#include "options/resolve.hpp"
#include "render/chart/allocation.hpp"
#include "render/video/video_view.hpp"

namespace kfft::render {

struct video_painter::state {
    void configure(const setup& next) {
        detail::require_size(next.output.width, next.output.height, "picture");
        const analysis_settings resolved = detail::resolve(next.analysis, next.input);
        const std::string frame_size = detail::size_text("frame", next.input.width, next.input.height);
        const double view_bytes =
            row_of(next.picture.view).frame_bytes * static_cast<double>(next.input.width * next.input.height);
        detail::require_frame_memory(resolved, next.input, view_bytes + picture_memory(next.output, next.picture.view),
                                     size_text(next.output) + " with ");
        with_named_allocation(next.output, frame_size, [&] {
            auto next_view = make_video_view(next);
            if (!analyser || analyser->settings() != resolved || input != next.input)
                analyser = std::make_unique<detail::frame_analyser>(next.analysis, next.input);
            view = std::move(next_view);
            input = next.input;
        });
    }

    video_format input;
    std::unique_ptr<detail::frame_analyser> analyser;
    std::unique_ptr<video_view> view;
};

video_painter::video_painter(const setup& wanted) : state_(std::make_unique<state>()) {
    state_->configure(wanted);
}

video_painter::~video_painter() = default;

void video_painter::reconfigure(const setup& wanted) {
    state_->configure(wanted);
}

void video_painter::paint(const video_frame& frame, double elapsed, canvas picture) {
    state_->analyser->load(frame, elapsed);
    state_->view->paint(*state_->analyser, picture);
}

void video_painter::reset() {
    state_->analyser->reset();
}

std::string video_painter::active_backend() const {
    return state_->analyser->active_backend();
}

std::optional<std::string> video_painter::take_warning() {
    return state_->analyser->take_warning();
}

}  // namespace kfft::render
