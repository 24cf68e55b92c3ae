#include "gst/videometer/video_messages.hpp"

#include "gst/common/cuda_memory.hpp"
#include "gst/common/frame_timer.hpp"
#include "gst/common/luma_layout.hpp"
#include "gst/common/reading_message.hpp"
#include "gst/common/video_format.hpp"

#include <kfft/video_meter.hpp>

#include <utility>

namespace kfft::gst {
namespace {

class video_messages final : public stage {
public:
    video_messages(const stage_setup& setup, outlet& out)
        : out_(out), options_(setup.options), info_(video_info_of(setup.input)), cuda_(producers_place(setup.input)),
          meter_(options_, format_of(info_), cuda_.for_engine(false)) {
        warnings = meter_.warnings();
    }

    bool adapt(const stage_setup& setup) override {
        const GstVideoInfo info = video_info_of(setup.input);
        move_to(setup.options, info, cuda_ && is_in_cuda_memory(setup.input) ? cuda_ : producers_place(setup.input));
        return true;
    }

    void process(GstBuffer* input) override {
        if (GST_BUFFER_IS_DISCONT(input))
            flush();
        if (!is_shown(input, out_.segment()))
            return;
        // Frames are measured in their own context, wherever the stream began.
        if (cuda_place place = cuda_.holds(input) ? cuda_place() : cuda_place::of(input)) {
            move_to(options_, info_, std::move(place));
            has_moved_ = true;
        }
        const frame_times times = clock_.advance(input, info_, out_.segment());
        measure(input, timer_.advance(times.start, info_));
        post_reading(times);
    }

    void drain() override { flush(); }
    void flush() override {
        meter_.reset();
        timer_.reset();
    }

    [[nodiscard]] GstClockTime expected_time() const override { return clock_.next; }
    void expect_time(GstClockTime time) override { clock_.next = time; }
    [[nodiscard]] std::string active_backend() const override { return meter_.active_backend(); }
    [[nodiscard]] bool take_move() override { return std::exchange(has_moved_, false); }

private:
    [[nodiscard]] cuda_place producers_place(const GstCaps* input) const {
        // Nothing is written, so no context is made for the sake of downstream.
        return cuda_place::for_caps(GST_BASE_TRANSFORM(out_.element()), input, caps_ptr(gst_caps_new_empty()).get());
    }

    void move_to(const option_set& options, const GstVideoInfo& info, cuda_place place) {
        meter_.reconfigure(options, format_of(info), place.for_engine(false));
        options_ = options;
        info_ = info;
        cuda_ = std::move(place);
    }

    void measure(GstBuffer* input, double elapsed) {
        if (meter_.uses_cuda_memory() && cuda_.holds(input) && luma_layout_of(info_.finfo)) {
            try {
                const mapped_frame frame(input, info_, cuda_place::device_access(input, GST_MAP_READ));
                return meter_.measure(frame.luma(), elapsed, memory_place::cuda);
            } catch (const backend_error&) {
                // If `auto` has left the device, GStreamer's own download brings the frame to the CPU.
                if (meter_.uses_cuda_memory())
                    throw;
            }
        }
        meter_.measure(mapped_frame(input, info_, GST_MAP_READ).luma(), elapsed);
    }

    void post_reading(frame_times times) {
        reading_message message("kfftvideometer", out_.segment(), times.start, times.duration);
        message.set(meter_.figures());
        message.post(out_.element());
    }

    outlet& out_;
    option_set options_;
    GstVideoInfo info_;
    cuda_place cuda_;
    video_meter meter_;
    frame_clock clock_;
    frame_timer timer_;
    bool has_moved_ = false;
};

}  // namespace

std::unique_ptr<stage> make_video_messages(const stage_setup& setup, outlet& out) {
    return std::make_unique<video_messages>(setup, out);
}

}  // namespace kfft::gst
