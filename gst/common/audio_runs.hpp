#pragma once

#include "gst/common/audio_format.hpp"
#include "gst/common/outlet.hpp"
#include "gst/common/timestamp_judge.hpp"

#include <cstdint>

namespace kfft::gst {

/// Splits a stream of audio buffers into runs of samples without a break, clipped to the segment. A run's time is an
/// anchor plus a sample count, so it cannot drift. One thread at a time.
class audio_runs final : timestamp_judge::counter {
public:
    class listener {
    public:
        virtual void begin_run() {}
        /// length() does not yet count this block.
        virtual void take(audio_block) = 0;
        virtual void end_run() = 0;

    protected:
        ~listener() = default;
    };

    audio_runs(const GstAudioInfo& info, listener& target, outlet& out);

    /// A buffer whose timestamp jumps waits for the next, or for drain().
    void feed(GstBuffer* buffer) { judge_.feed(buffer); }
    /// Ends the run, if there is one.
    void drain();
    /// Forgets the run without telling the listener.
    void flush();
    /// Drains, and reads later buffers in another format.
    void set_format(const GstAudioInfo& info);
    /// Lets buffers that have no timestamp follow on from this time.
    void expect(GstClockTime time) { expected_ = time; }
    [[nodiscard]] GstClockTime expected() const { return expected_; }

    [[nodiscard]] const GstAudioInfo& info() const { return info_; }
    /// Samples in the run so far.
    [[nodiscard]] std::uint64_t length() const { return length_; }
    [[nodiscard]] GstClockTime time_of(std::uint64_t sample) const { return anchor_ + duration_of(sample); }
    [[nodiscard]] GstClockTime duration_of(std::uint64_t samples) const {
        return gst_util_uint64_scale_int(samples, GST_SECOND, info_.rate);
    }
    [[nodiscard]] std::uint64_t samples_in(GstClockTime duration) const {
        return gst_util_uint64_scale_int_round(duration, info_.rate, GST_SECOND);
    }

private:
    [[nodiscard]] bool is_out_of_place(const GstBuffer* buffer) const override;
    [[nodiscard]] GstClockTime length_of(GstBuffer* buffer) const override;
    void take_judged(GstBuffer* buffer, bool is_believed) override;
    void end_run();
    [[nodiscard]] bool breaks_run(const GstBuffer* buffer, GstClockTime time, std::size_t length, bool reverse);

    GstAudioInfo info_;
    listener& target_;
    outlet& out_;
    timestamp_judge judge_;
    std::unique_ptr<GstAudioStreamAlign, released_by<gst_audio_stream_align_free>> align_;
    GstClockTime anchor_ = 0;
    std::uint64_t length_ = 0;
    GstClockTime expected_ = GST_CLOCK_TIME_NONE;
    sample_joiner joiner_;
};

}  // namespace kfft::gst
