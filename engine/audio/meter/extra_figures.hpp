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
    extra_figures(const meter_parts& parts, const warning_list& warnings)
        : warnings_(warnings), interval_(stored_interval(parts)) {
        adapt(parts, 0);
    }

    /// Takes parts with the same input and interval, where the meter has given this many readings. An analysis starts
    /// afresh only if it must. If it throws, nothing has changed.
    void adapt(const meter_parts& parts, std::uint64_t readings);
    /// Takes the whole block.
    void push(audio_block block);
    void end_channel(unsigned channel);
    void finish();
    void reset();
    void stop_when(std::function<bool()> is_unwanted);

    /// Moves on to the meter's next reading.
    void next(bool is_last);
    /// Valid until then. Before the first reading, none of them can be had.
    [[nodiscard]] std::span<const figure> figures() const {
        return current_ ? current_->rows : std::span<const figure>();
    }

private:
    [[nodiscard]] static double stored_interval(const meter_parts& parts);
    void end_reading();
    void start_at(std::uint64_t reading);

    warning_list warnings_;
    /// In stored samples.
    double interval_;
    /// There is one of these at most.
    std::unique_ptr<tone_finder> tone_;
    std::unique_ptr<transfer_analysis> transfer_;
    std::function<bool()> is_unwanted_;
    std::uint64_t length_ = 0;
    std::uint64_t readings_ = 0;
    /// Readings that are shorter than a hop share one list.
    std::shared_ptr<const figure_list> latest_;
    std::uint64_t version_ = 0;
    std::deque<std::shared_ptr<const figure_list>> waiting_;
    std::shared_ptr<const figure_list> current_;
};

}  // namespace kfft::detail
