#include "audio/framer.hpp"
#include "gst/common/audio_stage.hpp"
#include "gst/common/float_buffer.hpp"
#include "gst/common/numbers_caps.hpp"
#include "gst/spectrum/spectrum_stages.hpp"

#include <kfft/audio_analyser.hpp>

#include <algorithm>
#include <utility>

namespace kfft::gst {
namespace {

/// Has the analyser write each frame straight into the buffer that carries it.
class audio_numbers final : public audio_stage {
public:
    audio_numbers(const stage_setup& setup, outlet& out)
        : audio_stage(setup, out), asked_(setup.settings.analysis), output_(gst_caps_copy(setup.output)),
          analyser_(asked_, format_of(runs_.info())), layout_(analyser_.settings()),
          frame_size_(analyser_.frame_size()), full_shape_(has_media_type(setup.output, tensors_media_type)),
          padded_(asked_.padding != padding::none), marks_every_end_(padded_ && asked_.unit == unit::complex) {}

    bool adapt(const stage_setup& setup) override {
        const GstAudioInfo info = audio_info_of(setup.input);
        return setup.settings.analysis == asked_ && gst_audio_info_is_equal(&info, &runs_.info()) &&
               gst_caps_is_equal(setup.output, output_.get());
    }

    void flush() override {
        runs_.flush();
        forget_run();
    }

    [[nodiscard]] std::size_t buffer_size() const override {
        return asked_.frames_per_buffer * frame_size_ * sizeof(float);
    }
    [[nodiscard]] bool reaches_segment_stop() const override { return true; }
    [[nodiscard]] GstClockTime latency() const override {
        const std::size_t wait =
            std::max(layout_.steady_lookahead, marks_every_end_ ? layout_.hop_size + layout_.shortest : 0);
        const std::uint64_t to_last_frame = (asked_.frames_per_buffer - 1) * std::uint64_t{layout_.hop_size};
        return runs_.duration_of(std::max<std::uint64_t>(to_last_frame + wait, layout_.lookahead));
    }
    [[nodiscard]] std::vector<double> frequencies() const override {
        return {analyser_.frequencies().begin(), analyser_.frequencies().end()};
    }
    [[nodiscard]] std::string active_backend() const override { return analyser_.active_backend(); }
    [[nodiscard]] std::optional<std::string> take_warning() override { return analyser_.take_warning(); }

private:
    void begin_run() override { out_.mark_discont(); }

    void take(audio_block block) override {
        while (block.length != 0 && out_.is_open()) {
            const std::size_t taken = analyser_.push(block);
            block.offset += taken;
            block.length -= taken;
            samples_ += taken;
            checkpoint_.pass(taken * runs_.info().channels);
            do
                if (is_full() && may_send())
                    send(false);
            while (!is_full() && add_frame());
        }
    }

    void end_run() override {
        analyser_.finish();
        for (const std::uint64_t total = layout_.count(samples_); sent_ + held_ < total && out_.is_open(); add_frame())
            if (is_full())
                send(false);
        if (held_ != 0 && out_.is_open())
            send(true);
        forget_run();
    }

    [[nodiscard]] bool is_full() const { return held_ == asked_.frames_per_buffer; }

    /// The inverse needs the last buffer marked, so complex values wait until another frame is sure to follow.
    [[nodiscard]] bool may_send() const { return !marks_every_end_ || layout_.count(samples_) > sent_ + held_; }

    bool add_frame() {
        if (!pending_) {
            buffer_ptr buffer = out_.acquire();
            if (!buffer)
                return false;
            pending_.emplace(std::move(buffer));
        }
        const bool added = analyser_.next(pending_->values().subspan(held_ * frame_size_, frame_size_));
        held_ += added;
        checkpoint_.pass(asked_.fft_size * runs_.info().channels);
        return added;
    }

    void send(bool is_last) {
        const auto values = pending_->values().first((full_shape_ ? asked_.frames_per_buffer : held_) * frame_size_);
        if (values.size() > held_ * frame_size_)
            analyser_.fill_with_silence(values.subspan(held_ * frame_size_));
        analyser_.clamp_under_peak(values);
        buffer_ptr buffer = pending_->release(values.size());
        pending_.reset();

        const auto centre_of = [&](std::uint64_t frame) { return layout_.first_centre + frame * layout_.hop_size; };
        const GstClockTime start = runs_.time_of(centre_of(sent_));
        const bool marks_end = is_last && padded_;
        GST_BUFFER_DURATION(buffer.get()) = runs_.time_of(marks_end ? samples_ : centre_of(sent_ + held_)) - start;
        GST_BUFFER_PTS(buffer.get()) = out_.rising_time(start, GST_BUFFER_DURATION(buffer.get()));
        if (marks_end)
            GST_BUFFER_FLAG_SET(buffer.get(), GST_BUFFER_FLAG_MARKER);
        GST_BUFFER_OFFSET(buffer.get()) = sent_;
        sent_ += std::exchange(held_, 0);
        GST_BUFFER_OFFSET_END(buffer.get()) = sent_;
        out_.push(std::move(buffer));
    }

    void forget_run() {
        analyser_.reset();
        pending_.reset();
        samples_ = sent_ = held_ = 0;
    }

    analysis_settings asked_;
    caps_ptr output_;
    audio_analyser analyser_;
    detail::framing layout_;
    std::size_t frame_size_;
    bool full_shape_;
    bool padded_;
    bool marks_every_end_;

    std::optional<float_buffer> pending_;
    // Counted from the start of the run: samples analysed, frames pushed, and frames in the pending buffer.
    std::uint64_t samples_ = 0;
    std::uint64_t sent_ = 0;
    std::size_t held_ = 0;
};

}  // namespace

std::unique_ptr<stage> make_audio_numbers(const stage_setup& setup, outlet& out) {
    return std::make_unique<audio_numbers>(setup, out);
}

}  // namespace kfft::gst
