#include "gst/filter/filter_stage.hpp"

#include "gst/common/audio_format.hpp"
#include "gst/common/fallible_memory.hpp"
#include "gst/common/float_buffer.hpp"
#include "gst/common/timestamp_judge.hpp"
#include "gst/filter/carried_tail.hpp"

#include <algorithm>
#include <new>

namespace kfft::gst {
namespace {

class filter_stage final : public stage {
public:
    filter_stage(filter_maker maker, filter_timing timing, const stage_setup& setup, outlet& out)
        : make_filter_(std::move(maker)), filter_(make_filter_(setup)), is_aligned_(timing == filter_timing::aligned),
          info_(audio_info_of(setup.input)), out_(out), latency_(filter_->latency()) {
        warnings = filter_->warnings();
    }

    bool adapt(const stage_setup& setup) override {
        if (const GstAudioInfo info = audio_info_of(setup.input); !gst_audio_info_is_equal(&info, &info_))
            return !is_aligned_ && change_format(setup, info);
        filter_->adapt(setup.options);
        return true;
    }

    void process(GstBuffer* input) override {
        const buffer_ptr joined = joiner_.join(input, info_);
        const mapped_audio mapped(joined ? joined.get() : input, info_);
        const audio_block block = mapped.block();
        const bool is_timed = out_.is_input_timed() && GST_BUFFER_PTS_IS_VALID(input);
        if (is_timed)
            follow_time(input);
        // An empty buffer can stand for silence of any length.
        const std::size_t most = gst_buffer_get_size(input) == 0 && !joined ? piece : block.length;
        for (std::size_t done = 0; done < block.length && out_.is_open(); done += most) {
            const std::size_t held = held_;
            buffer_ptr output = filtered({block.planes, 0, std::min(most, block.length - done)});
            if (done == 0)
                copy_description(input, output.get());
            if (is_timed && most >= block.length)
                copy_place(input, output.get(), held);
            if (gst_buffer_get_size(output.get()) != 0)
                out_.push(std::move(output));
            else if (GST_BUFFER_IS_DISCONT(output.get()))
                out_.mark_discont();
        }
    }

    void drain() override {
        if (is_aligned_)
            end();
    }
    void end_segment() override { drain(); }

    void end() override {
        while (held_ != 0 && out_.is_open()) {
            float_buffer room(new_buffer(piece));
            const std::size_t length = filter_->finish(room.values());
            if (length == 0)
                break;
            buffer_ptr output = release(room, length);
            held_ -= length;
            out_.push(std::move(output));
        }
        // In reverse, a tail would lie over sound that has been played.
        while (!is_aligned_ && ringing_ != 0 && out_.is_open() && out_.segment().rate > 0)
            out_.push(filtered({{}, 0, std::min(piece, ringing_)}));
        flush();
    }

    void flush() override {
        filter_->reset();
        joiner_.reset();
        carried_ = {};
        held_ = ringing_ = 0;
    }

    GstClockTime expected_time() const override {
        return GST_CLOCK_TIME_IS_VALID(anchor_) ? anchor_ + duration_of(taken_) : anchor_;
    }
    void expect_time(GstClockTime time) override {
        anchor_ = time;
        taken_ = 0;
    }

    GstClockTime latency() const override { return duration_of(latency_); }
    bool take_move() override {
        const std::size_t before = std::exchange(latency_, filter_->latency());
        return before != latency_;
    }
    GstClockTime ringing() const override { return duration_of(ringing_); }
    std::string active_backend() const override { return {}; }

private:
    /// The samples in a buffer that has no input of its size.
    static constexpr std::size_t piece = 4096;

    [[nodiscard]] bool change_format(const stage_setup& setup, const GstAudioInfo& info) {
        std::vector<float> tail(ringing_ * info_.channels);
        filter_->process({{}, 0, ringing_}, tail);
        carried_.add_to(tail);
        try {
            filter_ = make_filter_(setup);
        } catch (const error&) {
            // The maker has let go of the old filter, so this stage must end. The next one meets the same error.
            flush();
            return false;
        }
        warnings = filter_->warnings();
        carried_ = {std::move(tail), info_, info};
        expect_time(expected_time());
        info_ = info;
        ringing_ = carried_.size() / info_.channels;
        latency_ = filter_->latency();
        joiner_.reset();
        return true;
    }

    [[nodiscard]] buffer_ptr filtered(const audio_block& block) {
        float_buffer room(new_buffer(block.length));
        std::size_t length = block.length;
        if (is_aligned_)
            length = filter_->push(block, room.values());
        else
            filter_->process(block, room.values());
        ringing_ =
            !block.planes.empty() ? filter_->latency() + filter_->tail() : ringing_ - std::min(ringing_, block.length);
        carried_.add_to(room.values());
        ringing_ = std::max(ringing_, carried_.size() / info_.channels);
        buffer_ptr output = release(room, length);
        taken_ += block.length;
        held_ += block.length - length;
        return output;
    }

    void copy_description(GstBuffer* input, GstBuffer* output) const {
        gst_buffer_copy_into(output, input, GST_BUFFER_COPY_FLAGS, 0, -1);
        GST_BUFFER_FLAG_UNSET(output, GST_BUFFER_FLAG_GAP);
        copy_sound_metas(input, output, is_aligned_);
    }

    /// The output starts so many samples `earlier`.
    void copy_place(const GstBuffer* input, GstBuffer* output, std::size_t earlier) const {
        if (!is_aligned_ && GST_BUFFER_DURATION_IS_VALID(input))
            output->duration = input->duration;
        if (!is_aligned_)
            output->dts = input->dts;
        if (GST_BUFFER_OFFSET_IS_VALID(input) && input->offset >= earlier) {
            output->offset = input->offset - earlier;
            output->offset_end = output->offset + gst_buffer_get_size(output) / info_.bpf;
        }
    }

    void follow_time(const GstBuffer* input) {
        const GstClockTime expected = expected_time();
        // After a true jump, what is held belongs to the time before it. In reverse, decoders flag only some jumps.
        if (out_.segment().rate < 0 ? GST_BUFFER_IS_DISCONT(input) || distance(input->pts, expected) > GST_MSECOND
                                    : GST_BUFFER_IS_DISCONT(input) && distance(input->pts, expected) > jump)
            drain();
        expect_time(input->pts);
    }

    [[nodiscard]] buffer_ptr new_buffer(std::size_t length) const {
        buffer_ptr buffer(gst_buffer_new_allocate(fallible_allocator(), length * info_.bpf, nullptr));
        if (!buffer)
            throw std::bad_alloc();
        return buffer;
    }

    /// Stamps it with the time of the oldest sample that has not left.
    [[nodiscard]] buffer_ptr release(float_buffer& room, std::size_t length) {
        if (!GST_CLOCK_TIME_IS_VALID(anchor_))
            expect_time(out_.segment().start);
        buffer_ptr buffer = room.release(length * info_.channels);
        const auto time_of = [&](std::uint64_t sample) {
            return sample >= held_ ? anchor_ + duration_of(sample - held_)
                                   : anchor_ - std::min(anchor_, duration_of(held_ - sample));
        };
        buffer->pts = time_of(taken_);
        buffer->duration = time_of(taken_ + length) - buffer->pts;
        return buffer;
    }

    [[nodiscard]] GstClockTime duration_of(std::uint64_t samples) const {
        return gst_util_uint64_scale_int_round(samples, GST_SECOND, info_.rate);
    }

    filter_maker make_filter_;
    std::shared_ptr<audio_filter> filter_;
    bool is_aligned_;
    GstAudioInfo info_;
    outlet& out_;
    sample_joiner joiner_;
    carried_tail carried_;
    std::size_t latency_;
    /// The latest timestamp, and the samples since.
    GstClockTime anchor_ = GST_CLOCK_TIME_NONE;
    std::uint64_t taken_ = 0;
    /// The samples that an aligned filter has yet to give, and the silence after which any has nothing left.
    std::size_t held_ = 0;
    std::size_t ringing_ = 0;
};

}  // namespace

std::unique_ptr<stage> make_filter_stage(filter_maker maker, filter_timing timing, const stage_setup& setup,
                                         outlet& out) {
    return std::make_unique<filter_stage>(std::move(maker), timing, setup, out);
}

}  // namespace kfft::gst
