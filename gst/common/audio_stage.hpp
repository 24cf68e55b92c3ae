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
    audio_stage(const stage_setup& setup, outlet& out) : out_(out), runs_(audio_info_of(setup.input), *this, out) {}

    /// Pushes the whole block into one of the engine's objects, and lets `collect` take its results as they come.
    template <class Engine, class Collect>
    void push_all(Engine& engine, audio_block block, Collect collect) {
        while (block.length != 0 && out_.is_open()) {
            const std::size_t taken = engine.push(block);
            block.offset += taken;
            block.length -= taken;
            collect();
        }
    }

    [[nodiscard]] bool has_same_input(const stage_setup& setup) const {
        const GstAudioInfo info = audio_info_of(setup.input);
        return gst_audio_info_is_equal(&info, &runs_.info());
    }

    outlet& out_;
    audio_runs runs_;
};

}  // namespace kfft::gst
