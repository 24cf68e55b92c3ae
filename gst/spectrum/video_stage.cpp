#include "gst/spectrum/video_stage.hpp"

#include "gst/common/luma_layout.hpp"
#include "gst/common/pinned_memory.hpp"
#include "gst/common/video_allocation.hpp"

#include <utility>

namespace kfft::gst {

video_stage::video_stage(const stage_setup& setup, outlet& out, bool may_skip) : out_(out), may_skip_(may_skip) {
    plan_ = plan_for(setup);
}

video_stage::plan video_stage::plan_for(const stage_setup& setup) const {
    plan next{setup.options, video_info_of(setup.input), {gst_caps_copy(setup.output), gst_caps_unref}, {}};
    // The context that the frames have shown holds until they show another.
    const bool keeps_context = plan_.cuda && (is_in_cuda_memory(setup.input) || next.writes_cuda());
    next.cuda = keeps_context ? plan_.cuda
                              : cuda_place::for_caps(GST_BASE_TRANSFORM(out_.element()), setup.input, setup.output);
    return next;
}

bool video_stage::adapt(const stage_setup& setup) {
    take_plan(plan_for(setup));
    return true;
}

void video_stage::take_plan(plan next) {
    const std::size_t earlier_delay = delay();
    reconfigure(next);
    const bool has_moved = next.cuda != plan_.cuda;
    plan_ = std::move(next);
    if (has_moved)
        backend_.clear();
    if (delay() != earlier_delay || active_backend() != backend_) {
        follow_backend();
        gst_pad_mark_reconfigure(out_.pad());
        gst_base_transform_reconfigure_sink(GST_BASE_TRANSFORM(out_.element()));
    }
}

void video_stage::start(std::shared_ptr<video_stream> stream) {
    stream_ = std::move(stream);
    warnings = stream_->warnings();
    follow_backend();
}

void video_stage::follow_backend() {
    backend_ = active_backend();
    pinned_ = make_pinned_allocator(stream_->pinned_memory());
    for (held_frame& frame : frames_)
        frame.output.staging.reset();
}

/// With no frame rate the next frame may be minutes away, and no latency could be stated, so none is held back.
std::size_t video_stage::delay() const {
    return plan_.input.fps_n > 0 ? stream_->delay() : 0;
}

GstClockTime video_stage::latency() const {
    return delay() > 0 && !gathers()
               ? gst_util_uint64_scale_ceil(delay() * GST_SECOND, plan_.input.fps_d, plan_.input.fps_n)
               : 0;
}

void video_stage::propose_allocation(GstQuery* query) {
    propose_video_allocation(query, guint(delay()), pinned_.get());
}

void video_stage::decide_allocation(GstQuery* query) {
    const object_ptr<GstBufferPool> pool = plan_.writes_cuda() ? plan_.cuda.make_pool() : nullptr;
    decide_video_allocation(query, guint(delay()), pool.get(), pinned_.get());
}

bool video_stage::is_wanted(GstBuffer* input) {
    if (gathers() && out_.segment().rate < 0) {
        out_.warn_once("a view of the whole stream, such as view=overview, leaves out what is played in reverse");
        return false;
    }
    return is_shown(input, out_.segment()) &&
           (!may_skip_ || gathers() || !out_.skips_late(input->pts, input->duration));
}

void video_stage::process(GstBuffer* input) {
    if (GST_BUFFER_IS_DISCONT(input))
        drain();
    if (!is_wanted(input))
        return catch_up();
    // Frames are worked on in their own context, wherever the stream began.
    if (const cuda_place place = plan_.cuda.holds(input) ? cuda_place() : cuda_place::of(input)) {
        catch_up();
        if (!out_.is_open())
            return;
        plan next = plan_;
        next.cuda = place;
        take_plan(std::move(next));
        has_moved_ = true;
    }

    buffer_ptr output = gathers() ? nullptr : out_.acquire();
    if (!output && !gathers())
        return;
    const double elapsed = gathers() ? gather(input) : timer_.advance(GST_BUFFER_PTS(input), plan_.input);
    if (held_count_ == 0) {
        oldest_ = 0;
        ring_size_ = delay() + 1;
    }
    held_frame& frame = held(held_count_++);
    frame.input.reset(gst_buffer_ref(input));
    frame.output.buffer = std::move(output);
    frame.elapsed = elapsed;
    frame.is_discont = !gathers() && out_.take_discont();
    surviving_the_device([&] { send(frame); });
    while (held_count_ > delay() && out_.is_open())
        push_oldest();
}

void video_stage::send(held_frame& frame) {
    const auto stays_on_device = [this](GstBuffer* buffer) {
        return stream_->uses_cuda_memory() && plan_.cuda.holds(buffer);
    };
    GstBuffer* input = frame.input.get();
    const bool in_place = stays_on_device(input) && luma_layout_of(plan_.input.finfo);
    frame.pixels.emplace(input, plan_.input, in_place ? cuda_place::device_access(input, GST_MAP_READ) : GST_MAP_READ);
    const video_target target =
        gathers() ? video_target{}
                  : open(frame.output, plan_.writes_cuda() && stays_on_device(frame.output.buffer.get()));
    stream_->send(frame.pixels->luma(), target, frame.elapsed, in_place ? memory_place::cuda : memory_place::host);
}

/// When `auto` leaves a device, the stream does its pending frames again, but for those in the device's memory. These
/// go again from here, through GStreamer's own download and upload, which work unless the context is lost.
template <class Step>
void video_stage::surviving_the_device(Step step) {
    const bool used_cuda_memory = stream_->uses_cuda_memory();
    try {
        step();
    } catch (const backend_error& failure) {
        if (!used_cuda_memory || stream_->uses_cuda_memory())
            throw;
        try {
            for (std::size_t age = 0; age < held_count_; ++age) {
                unmap(held(age));
                send(held(age));
            }
        } catch (const data_error&) {
            // The stream is not carrying on, whatever its warning says.
            while (warnings.take()) {
            }
            throw backend_error(std::string(failure.what()) + "; the frames in its memory are lost with it");
        }
    }
}

void video_stage::push_oldest() {
    while (stream_->pending() == held_count_)
        surviving_the_device([this] { stream_->receive(); });
    held_frame& frame = held(0);
    complete(frame.output);
    unmap(frame);
    buffer_ptr output = std::move(frame.output.buffer);
    if (output)
        gst_buffer_copy_into(output.get(), frame.input.get(), GST_BUFFER_COPY_TIMESTAMPS, 0, gsize(-1));
    // A decoder has few surfaces, so this one goes back before downstream can block.
    frame.input.reset();
    oldest_ = (oldest_ + 1) % ring_size_;
    --held_count_;
    if (!output)
        return;

    // A break that was noted since belongs to a later frame.
    const bool has_later_break = out_.take_discont();
    if (frame.is_discont)
        out_.mark_discont();
    out_.push(std::move(output));
    if (has_later_break)
        out_.mark_discont();
}

void video_stage::unmap(held_frame& frame) {
    frame.pixels.reset();
    if (auto& numbers = frame.output.numbers)
        frame.output.buffer = numbers->release(numbers->values().size());
    frame.output.numbers.reset();
    frame.output.picture.reset();
}

void video_stage::catch_up() {
    while (held_count_ > 0 && out_.is_open())
        push_oldest();
}

void video_stage::drain() {
    catch_up();
    break_stream();
}

void video_stage::flush() {
    break_stream();
}

void video_stage::break_stream() {
    stream_->flush();
    for (held_frame& frame : frames_) {
        unmap(frame);
        frame.input.reset();
        frame.output.buffer.reset();
        frame.output.is_staged = false;
    }
    held_count_ = 0;
    timer_.reset();
    out_.mark_discont();
}

}  // namespace kfft::gst
