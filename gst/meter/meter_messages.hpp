#pragma once

#include "audio/level_meter.hpp"
#include "gst/common/audio_runs.hpp"
#include "gst/common/properties.hpp"

namespace kfft::gst {

/// Measures audio buffers and posts a message for each interval. Used on the streaming thread.
class meter_messages final : private audio_runs::listener {
public:
    /// Borrows the segment, which is in time. Throws kfft::error for settings that cannot work.
    meter_messages(GstElement* element, const element_settings& settings, const GstAudioInfo& info,
                   const GstSegment& segment);

    void process(GstBuffer* buffer);
    void flush();

    [[nodiscard]] audio_runs& runs() { return runs_; }
    [[nodiscard]] const detail::level_meter& meter() const { return meter_; }

private:
    void take(audio_block block) override;
    void end_run() override;
    void post_readings();

    GstElement* element_;
    const GstSegment& segment_;
    audio_runs runs_;
    detail::level_meter meter_;
    bytes_ptr frequencies_;
};

}  // namespace kfft::gst
