// A step changes a batch of frames. To add one, write it with a function that makes it, and give that a place in
// step.cpp.
#pragma once

#include "audio/chain_parts.hpp"
#include "common/float_lanes.hpp"

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace kfft::detail {

/// What a step's result for one frame depends on.
enum class step_reach { frame, earlier_frames, packet };

/// How the frames are cut into calls changes no byte. One thread at a time.
class audio_step {
public:
    explicit audio_step(step_reach how_far, std::optional<std::size_t> size = {}) : reach(how_far), new_size(size) {}
    virtual ~audio_step() = default;

    /// A step that spans a packet is shown all its frames before it is applied to any. Those after the first `own` only
    /// fill a tensor.
    virtual void note(std::span<const float> /*frames*/, std::size_t /*own*/) {}
    /// Without a new size, it works in place.
    virtual void apply(std::span<float> frames, float* out) = 0;
    /// Forgets the frames so far.
    virtual void reset() {}

    const step_reach reach;
    /// The floats in each frame that it writes to `out`.
    const std::optional<std::size_t> new_size;
};

using step_ptr = std::unique_ptr<audio_step>;

/// Steps that run one after another. One thread at a time.
class step_row {
public:
    /// Sizes count the floats in a frame.
    explicit step_row(std::size_t input_size) : sizes_{input_size} {}
    void add(step_ptr step);

    /// Where to put up to largest_batch() frames whose results are to go to `out`.
    [[nodiscard]] float* input_for(float* out) { return place_before(0, out); }
    /// Runs the steps before `end` on those frames, and returns them as they are then.
    std::span<float> run(std::size_t count, float* out, std::size_t end = SIZE_MAX);
    void reset();

    [[nodiscard]] std::size_t size() const { return steps_.size(); }
    [[nodiscard]] audio_step& operator[](std::size_t index) { return *steps_[index]; }
    /// That of the step which reaches furthest.
    [[nodiscard]] step_reach reach() const { return reach_; }
    [[nodiscard]] std::size_t input_size() const { return sizes_.front(); }
    [[nodiscard]] std::size_t output_size() const { return sizes_.back(); }
    [[nodiscard]] bool is_in_place() const { return is_in_place_; }
    /// How many frames stay in the cache from step to step.
    [[nodiscard]] std::size_t cached_batch() const;
    [[nodiscard]] std::size_t largest_batch() const { return is_in_place_ ? SIZE_MAX : cached_batch(); }

private:
    [[nodiscard]] float* place_before(std::size_t index, float* out);

    std::vector<step_ptr> steps_;
    /// Before each step, and after the last.
    std::vector<std::size_t> sizes_;
    /// For each step that does not work in place, room for its input.
    std::vector<aligned_floats> rooms_;
    step_reach reach_ = step_reach::frame;
    bool is_in_place_ = true;
};

/// The steps that follow a source, cut before the first that spans a packet.
struct chain_steps {
    step_row for_frames;
    step_row for_packets;
};

/// The steps borrow all three, and follow the parts if those are adapted.
[[nodiscard]] chain_steps steps_for(const chain_parts& parts, const window_stream& windows, checkpoint& progress);

struct step_setting {
    const chain_parts& parts;
    /// Until a step has spanned a packet, its latest windows are those of the batch.
    const window_stream& windows;
    checkpoint& progress;
    /// The floats in a frame as it comes to the step.
    std::size_t size;
};

// Each gives null where the parts leave it nothing to do.
[[nodiscard]] step_ptr make_phases(const step_setting&);
[[nodiscard]] step_ptr make_pitch_classes(const step_setting&);
[[nodiscard]] step_ptr make_smoothing(const step_setting&);
[[nodiscard]] step_ptr make_unit(const step_setting&);
[[nodiscard]] step_ptr make_energy(const step_setting&);
[[nodiscard]] step_ptr make_peak_clamp(const step_setting&);
[[nodiscard]] step_ptr make_cepstrum(const step_setting&);
[[nodiscard]] step_ptr make_band_norm(const step_setting&);

/// The layout of a source's frames once its bands have been folded, if they are.
[[nodiscard]] source_layout with_pitch_classes(source_layout layout, const band_part& bands);
/// The bytes that the cepstrum takes.
[[nodiscard]] double cepstrum_memory(const chain_parts& parts);

}  // namespace kfft::detail
