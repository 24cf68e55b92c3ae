#pragma once

#include "render/audio/audio_display.hpp"

namespace kfft::render {

/// The display on show, and behind it those of earlier views that have a history. They go on hearing the stream, each
/// through its own analysis, so a view comes back as if it had never been away. The methods are audio_display's.
class display_stack {
public:
    explicit display_stack(const audio_display::setup&);

    [[nodiscard]] audio_display& shown() { return *displays_.front(); }
    [[nodiscard]] const audio_display& shown() const { return *displays_.front(); }

    void reconfigure(const audio_display::setup&);
    void stop_when(std::function<bool()> is_unwanted);
    void push(const audio_block&);
    void finish();
    void add_silence(double seconds);
    void reset(double start);
    [[nodiscard]] double reach() const;

private:
    void bring_forward(const audio_display::setup&);
    /// Lets the hidden ones follow the input's format, and drops those that cannot, or that pass the memory limit.
    void keep_hidden_ones_in_step();

    /// The one on show comes first, and the one that has been hidden longest comes last.
    std::vector<std::unique_ptr<audio_display>> displays_;
    std::function<bool()> is_unwanted_;
};

}  // namespace kfft::render
