#pragma once

#include "gst/common/audio_runs.hpp"
#include "gst/common/report.hpp"
#include "gst/common/stage.hpp"

namespace kfft::gst {

/// A stage that gets its input as runs of samples.
class audio_stage : public stage, protected audio_runs::listener {
public:
    void process(GstBuffer* input) final { runs_.feed(input); }
    void drain() final { runs_.drain(); }
    [[nodiscard]] GstClockTime expected_time() const final { return runs_.expected(); }
    void expect_time(GstClockTime time) final { runs_.expect(time); }

protected:
    audio_stage(const stage_setup& setup, outlet& out)
        : out_(out), runs_(audio_info_of(setup.input), *this, out), checkpoint_(until_flushed(out.pad())) {}

    outlet& out_;
    audio_runs runs_;
    detail::checkpoint checkpoint_;
};

}  // namespace kfft::gst
