#include "render/video/view_stack.hpp"

#include "render/chart/views.hpp"

#include <algorithm>

namespace kfft::render {

namespace video = detail::video;

namespace {

whole_stream_view* as_whole(video::readout& view) {
    return dynamic_cast<whole_stream_view*>(&view);
}

}  // namespace

double view_memory(const video_view_setup& wanted) {
    const view_kind view = wanted.options[opt::view];
    double frame_bytes = row_of(view).frame_bytes;
    if (wanted.options[opt::auto_range] && view == view_kind::spectrogram)
        frame_bytes += row_of(view_kind::line).frame_bytes;
    if (view == view_kind::average)
        frame_bytes += static_cast<double>(sizeof(float) * wanted.analysis.frames_in_flight);
    // An average has the mean of earlier frame sizes, and the levels that it is painting.
    const std::size_t floats = view == view_kind::overview  ? overview_cells_per_column
                               : view == view_kind::average ? 2
                                                            : 0;
    return frame_bytes * static_cast<double>(wanted.input.width * wanted.input.height) +
           static_cast<double>(floats * sizeof(float) * wanted.output.width * wanted.output.height);
}

view_stack::view_stack(const video_view_setup& wanted, const view_stack* earlier, double spare_bytes) {
    layers_.push_back({wanted, make_video_view(wanted)});
    if (earlier != nullptr)
        take_over(*earlier, spare_bytes);
}

void view_stack::take_over(const view_stack& earlier, double spare_bytes) {
    time_ = earlier.time_;
    step_ = earlier.step_;
    if (whole() != nullptr)
        whole()->restart(time_ + step_);
    const video_view_setup wanted = layers_.front().setup;
    for (const layer& other : earlier.layers_) {
        const whole_stream_view* gathered = as_whole(*other.view);
        const bool is_shown = other.setup.options[opt::view] == wanted.options[opt::view];
        if (is_shown && gathered != nullptr) {
            whole()->adopt(*gathered);
        } else if (is_shown) {
            dynamic_cast<frame_view&>(shown()).glide() = dynamic_cast<frame_view&>(*other.view).glide();
        } else if (gathered != nullptr && step_ > 0) {
            video_view_setup hidden = other.setup;
            hidden.input = wanted.input;
            hidden.analysis.frames_in_flight = wanted.analysis.frames_in_flight;
            if (view_memory(hidden) > spare_bytes)
                continue;
            spare_bytes -= view_memory(hidden);
            layers_.push_back({hidden, make_video_view(hidden)});
            as_whole(*layers_.back().view)->adopt(*gathered);
        }
    }
}

whole_stream_view* view_stack::whole() const {
    return as_whole(shown());
}

picture_map view_stack::map() const {
    return whole() != nullptr ? whole_map_ : dynamic_cast<const frame_view&>(shown()).map();
}

void view_stack::restart(double origin) {
    time_ = origin;
    step_ = 0;
    for (const layer& each : layers_)
        if (whole_stream_view* gathering = as_whole(*each.view))
            gathering->restart(origin);
}

picture_map view_stack::paint(canvas picture) {
    return whole_map_ = whole()->paint(picture);
}

bool view_stack::makes_round_trips(bool has_device_targets) const {
    return shown().makes_round_trips(has_device_targets);
}

void view_stack::prepare(const video::workplace& place) {
    for (const layer& each : layers_)
        each.view->prepare(place);
}

void view_stack::start(video::spectrum& frame, video::rows target, unsigned slot) {
    for (const layer& each : layers_)
        each.view->start(frame, target, slot);
}

void view_stack::advance(double elapsed) {
    constexpr double longest = 86400;
    const double step = elapsed > shortest_step ? std::min(elapsed, longest) : shortest_step;
    time_ += step_ > 0 ? step : 0;
    step_ = step;
    for (const layer& each : layers_)
        each.view->advance(step);
}

void view_stack::finish(video::spectrum& frame, video::rows target, unsigned slot) {
    for (const layer& each : layers_)
        each.view->finish(frame, target, slot);
}

}  // namespace kfft::render
