#pragma once

#include "audio/numbers_plan.hpp"
#include "common/stop_request.hpp"

#include <memory>
#include <optional>

namespace kfft::detail {

class clip_runner;

/// How many threads, each with a chain of its own, a job over that many bytes can keep busy within the limit of memory.
[[nodiscard]] std::size_t useful_chains(const chain_parts& parts, std::size_t bytes);

/// Runs a chain on whole clips, each as one packet. One calling thread at a time.
class clip_analysis {
public:
    /// It borrows the request, whose user it asks if it serves the calling thread.
    clip_analysis(const option_set& options, const audio_format& format, stop_request& stop, bool asks_user = true);
    ~clip_analysis();

    /// Writes the frames of the clip and of the zeros that follow it, at the rate of the analysis, and fills the rest
    /// of `values` with frames of silence, unless the work is stopped. Returns the warning, if samples counted as
    /// silence.
    [[nodiscard]] std::optional<std::string> analyse(const audio_block& clip, std::span<float> values,
                                                     std::uint64_t zeros = 0);

    [[nodiscard]] const audio_layout& layout() const { return layout_; }
    [[nodiscard]] const numbers_plan& plan() const { return numbers_plan::of(layout_); }
    [[nodiscard]] const std::string& active_backend() const;

private:
    option_set options_;
    audio_format format_;
    audio_layout layout_;
    stop_request& stop_;
    bool asks_user_;
    std::unique_ptr<clip_runner> runner_;
};

}  // namespace kfft::detail
