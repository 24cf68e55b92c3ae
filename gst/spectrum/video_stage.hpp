#pragma once

#include "gst/common/cuda_memory.hpp"
#include "gst/common/float_buffer.hpp"
#include "gst/common/frame_timer.hpp"
#include "gst/common/stage.hpp"
#include "gst/common/video_format.hpp"

#include <kfft/limits.hpp>

#include <array>
#include <utility>

namespace kfft::gst {

/// Makes one buffer of each video frame within the segment, with the frame's own times, unless the stream gathers them
/// for one result. It keeps the frames in flight mapped, and pushes their results in order.
class video_stage : public stage {
public:
    bool adapt(const stage_setup&) final;
    void process(GstBuffer* input) final;
    void catch_up() final;
    void drain() final;
    void flush() override;

    void propose_allocation(GstQuery* query) final;
    void decide_allocation(GstQuery* query) final;
    [[nodiscard]] GstClockTime latency() const final;
    [[nodiscard]] std::string active_backend() const final { return stream_->active_backend(); }
    [[nodiscard]] bool take_move() final { return std::exchange(has_moved_, false); }

protected:
    /// All that the stream is made from.
    struct plan {
        option_set options;
        GstVideoInfo input;
        std::shared_ptr<GstCaps> output;
        cuda_place cuda;

        [[nodiscard]] bool writes_cuda() const { return is_in_cuda_memory(output.get()); }
        [[nodiscard]] cuda_context context() const { return cuda.for_engine(writes_cuda()); }
    };

    /// An output buffer while it is written. The maps go before the buffer does.
    struct result {
        buffer_ptr buffer;
        std::optional<float_buffer> numbers;
        std::optional<mapped_frame> picture;
        /// For a picture that is converted. It stays from frame to frame.
        std::shared_ptr<void> staging;
        std::size_t staging_bytes = 0;
        stripe_taker converter;
        /// Whether the picture is left in the staging memory, to be converted whole.
        bool is_staged = false;
    };

    video_stage(const stage_setup&, outlet&, bool may_skip);
    /// A derived class calls this once its stream is made.
    void start(std::shared_ptr<video_stream> stream);

    [[nodiscard]] const plan& current() const { return plan_; }

    outlet& out_;

private:
    struct held_frame {
        buffer_ptr input;
        std::optional<mapped_frame> pixels;
        result output;
        double elapsed = 0;
        bool is_discont = false;
    };

    /// Changes nothing if it throws.
    virtual void reconfigure(const plan& next) = 0;
    /// Maps the result's buffer, on the device if `in_place`.
    [[nodiscard]] virtual video_target open(result&, bool in_place) = 0;
    /// Completes the buffer. It is unmapped afterwards.
    virtual void complete(result&) {}
    /// For a stream that gathers its frames: notes one, and gives the seconds since the one before.
    [[nodiscard]] virtual double gather(const GstBuffer*) { return 0; }

    [[nodiscard]] bool gathers() const { return stream_->result_rows() == 0; }
    void break_stream();
    [[nodiscard]] plan plan_for(const stage_setup&) const;
    void take_plan(plan next);
    void follow_backend();
    [[nodiscard]] bool is_wanted(GstBuffer* input);
    [[nodiscard]] std::size_t delay() const;
    [[nodiscard]] held_frame& held(std::size_t age) { return frames_[(oldest_ + age) % ring_size_]; }
    void send(held_frame&);
    void push_oldest();
    template <class Step>
    void surviving_the_device(Step step);
    static void unmap(held_frame&);

    bool may_skip_;
    plan plan_{};
    frame_timer timer_;
    /// Null on the CPU, and made for the backend of this name.
    object_ptr<GstAllocator> pinned_;
    std::string backend_;
    bool has_moved_ = false;
    std::array<held_frame, limits::frames_in_flight> frames_;
    /// Only this many of them are in use, since each may keep memory for staging.
    std::size_t ring_size_ = 1;
    std::size_t oldest_ = 0;
    std::size_t held_count_ = 0;
    /// It goes before the frames do, since its work uses their memory.
    std::shared_ptr<video_stream> stream_;
};

}  // namespace kfft::gst
