// The figures that the option `figures` adds to a meter. Their analyses read the stored samples, which come ahead of
// the meter's readings, so each result waits for its reading.
#pragma once

#include "audio/meter/figure_table.hpp"

#include <deque>
#include <memory>

namespace kfft::detail {

/// One thread at a time.
class extra_figures {
public:
    /// Null if the parts ask for none.
    [[nodiscard]] static std::unique_ptr<extra_figures> make(const meter_parts& parts);
    explicit extra_figures(const meter_parts& parts);

    /// Takes the whole block.
    void push(audio_block block);
    void end_channel(unsigned channel);
    void finish();
    void reset();
    void stop_when(const std::function<bool()>& is_unwanted);

    /// Moves on to the meter's next reading.
    void next(bool is_last);
    /// Valid until then. Before the first reading, none of them can be had.
    [[nodiscard]] std::span<const figure> figures() const { return current_->rows; }

private:
    void end_reading();

    /// In stored samples.
    double interval_;
    std::optional<tone_finder> tone_;
    std::optional<transfer_analysis> transfer_;
    std::uint64_t length_ = 0;
    std::uint64_t readings_ = 0;
    /// Readings that are shorter than a hop share one list.
    std::shared_ptr<const figure_list> latest_;
    std::uint64_t version_ = 0;
    std::deque<std::shared_ptr<const figure_list>> waiting_;
    std::shared_ptr<const figure_list> current_;
};

}  // namespace kfft::detail
