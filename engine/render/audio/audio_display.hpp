#pragma once

#include "render/audio/audio_view.hpp"
#include "render/audio/display_plan.hpp"

#include <memory>
#include <string>
#include <vector>

namespace kfft::render {

/// One view of an audio_painter, with the analysis that feeds it. Times are seconds since the last restart. One thread
/// at a time.
class audio_display {
public:
    struct setup {
        option_set options{};
        audio_format input{};
        std::vector<std::string> channel_names{};
        picture_format output{};

        friend bool operator==(const setup&, const setup&) = default;
    };

    explicit audio_display(const setup& wanted, const warning_list& warnings = {}) : warnings_(warnings) {
        rebuild(wanted);
    }
    /// Starts where another has got to, with what it can take over of its picture. The other is left as it is.
    audio_display(const setup&, const audio_display& earlier);
    audio_display(const audio_display&) = delete;
    audio_display& operator=(const audio_display&) = delete;

    /// Replaces the view, and the analysis if that cannot adapt. If it throws, nothing has changed.
    void configure(const setup&);
    /// Analyses the whole block.
    void feed(const audio_block&);
    void end_run();
    /// Between runs. It takes little time, however long the silence is.
    void add_silence(double seconds);
    void restart();

    [[nodiscard]] const setup& current() const { return wanted_; }
    [[nodiscard]] const display_plan& plan() const { return *plan_; }
    [[nodiscard]] detail::audio_chain& chain() const { return *chain_; }
    [[nodiscard]] audio_view& view() const { return *view_; }
    /// The bytes that it takes at most, with its pictures.
    [[nodiscard]] double memory() const;
    /// How many samples past a moment have to be fed before that moment shows.
    [[nodiscard]] std::size_t lookahead() const { return lookahead_; }
    /// The end of the samples, and the moment up to which they have been analysed.
    [[nodiscard]] double end() const { return time_of(run_length_); }
    [[nodiscard]] double now() const { return time_of(run_length_ - std::min<std::uint64_t>(run_length_, lookahead_)); }

private:
    void rebuild(const setup&);
    void replace_parts(setup next);
    void replace_chain(const detail::chain_parts&, bool starts_afresh);
    void show_spectra();
    void start_run(double time);
    [[nodiscard]] double time_of(std::uint64_t sample) const {
        return run_start_ + (sample > 0 ? static_cast<double>(sample) / wanted_.input.rate : 0);
    }

    warning_list warnings_;
    setup wanted_;
    std::unique_ptr<display_plan> plan_;
    std::unique_ptr<detail::audio_chain> chain_;
    std::size_t lookahead_ = 0;
    std::unique_ptr<audio_view> view_;
    std::vector<float> spectrum_;
    rate_range rates_;
    /// Their names. An overview keeps those of the widest part of its stream.
    std::vector<std::string> panels_;
    double run_start_ = 0;
    std::uint64_t run_length_ = 0;
    std::uint64_t run_spectra_ = 0;
};

/// In seconds. Shorter silence goes through the analysis, like any other sound.
inline constexpr double long_silence = 600;

}  // namespace kfft::render
