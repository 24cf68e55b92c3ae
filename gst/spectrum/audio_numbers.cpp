#include "gst/common/audio_stage.hpp"
#include "gst/common/float_buffer.hpp"
#include "gst/common/numbers_caps.hpp"
#include "gst/spectrum/spectrum_stages.hpp"

#include <kfft/audio_packer.hpp>

#include <algorithm>
#include <utility>

namespace kfft::gst {
namespace {

packing packing_of(const stage_setup& setup) {
    return has_media_type(setup.output, tensors_media_type) ? packing::filled : packing::trimmed;
}

/// Has the packer write each frame straight into the buffer that carries it.
class audio_numbers final : public audio_stage {
public:
    audio_numbers(const stage_setup& setup, outlet& out)
        : audio_stage(setup, out), packing_(packing_of(setup)),
          packer_(setup.options, format_of(runs_.info()), packing_),
          order_(tensor_sizes_of(packer_.layout()), setup.output) {
        warnings = packer_.warnings();
        packer_.stop_when(out.interruption());
    }

    bool adapt(const stage_setup& setup) override {
        tensor_order order(tensor_sizes_of(packer_.layout()), setup.output);
        if (!has_same_input(setup) || packing_of(setup) != packing_ ||
            !packer_.adapt(setup.options, format_of(runs_.info())))
            return false;
        order_ = std::move(order);
        return true;
    }

    void flush() override {
        runs_.flush();
        forget_run();
    }

    [[nodiscard]] std::size_t buffer_size() const override { return packer_.packet_size() * sizeof(float); }
    [[nodiscard]] bool reaches_segment_stop() const override { return true; }
    [[nodiscard]] GstClockTime latency() const override { return duration_of(packer_.latency()); }
    [[nodiscard]] std::vector<double> frequencies() const override {
        const auto centres = packer_.layout().frequencies();
        return {centres.begin(), centres.end()};
    }
    [[nodiscard]] std::string active_backend() const override { return packer_.active_backend(); }

private:
    // These two take samples at the rate of the analysis.
    [[nodiscard]] GstClockTime duration_of(std::uint64_t samples) const {
        return gst_util_uint64_scale(samples, GST_SECOND, guint64(packer_.layout().rate()));
    }
    [[nodiscard]] GstClockTime time_of(std::uint64_t sample) const { return runs_.time_of(0) + duration_of(sample); }

    void begin_run() override { out_.mark_discont(); }

    void take(audio_block block) override {
        push_all(packer_, block, [this] { send_packets(); });
    }

    void end_run() override {
        packer_.finish();
        send_packets();
        forget_run();
    }

    void send_packets() {
        while (has_buffer() && packer_.next(pending_->values()))
            send();
    }

    [[nodiscard]] bool has_buffer() {
        if (!pending_ && packer_.has_frames())
            if (buffer_ptr buffer = out_.acquire())
                pending_.emplace(std::move(buffer));
        return pending_ && out_.is_open();
    }

    void send() {
        order_.apply(pending_->values().first(packer_.value_count()));
        buffer_ptr buffer = pending_->release(packer_.value_count());
        pending_.reset();
        // A tensor of nothing but fill can have its first centre after the stream's end.
        const GstClockTime start = time_of(std::min(packer_.layout().centre_of(packer_.first_frame()),
                                                    packer_.end_sample() - (packer_.frame_count() == 0 ? 1 : 0)));
        buffer->duration = time_of(packer_.end_sample()) - start;
        buffer->pts = out_.rising_time(start, buffer->duration);
        buffer->offset = packer_.first_frame();
        buffer->offset_end = buffer->offset + packer_.frame_count();
        if (packer_.ends_stream())
            GST_BUFFER_FLAG_SET(buffer.get(), GST_BUFFER_FLAG_MARKER);
        out_.push(std::move(buffer));
    }

    void forget_run() {
        packer_.reset();
        pending_.reset();
    }

    packing packing_;
    audio_packer packer_;
    tensor_order order_;
    std::optional<float_buffer> pending_;
};

}  // namespace

std::unique_ptr<stage> make_audio_numbers(const stage_setup& setup, outlet& out) {
    return std::make_unique<audio_numbers>(setup, out);
}

}  // namespace kfft::gst
