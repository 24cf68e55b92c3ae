#pragma once

#include "render/chart/picture.hpp"

#include <kfft/media.hpp>
#include <kfft/option_set.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace kfft::render {

/// Feeds the spectra of a stream to a view, and replaces either when the options change. It is an audio_painter without
/// the pace, and shares its methods' meanings. One thread at a time.
class audio_display {
public:
    struct setup {
        option_set options{};
        audio_format input{};
        std::vector<std::string> channel_names{};
        picture_format output{};

        friend bool operator==(const setup&, const setup&) = default;
    };

    explicit audio_display(const setup&);
    /// Starts where another has got to, with what it can take over of its picture. The other is left as it is.
    audio_display(const setup&, const audio_display& earlier);
    ~audio_display();

    void reconfigure(const setup&);
    void stop_when(std::function<bool()> is_unwanted);
    [[nodiscard]] bool is_stopped() const;

    /// Analyses the whole block.
    void push(const audio_block&);
    void finish();
    /// Between runs. It takes little time, however long the silence is.
    void add_silence(double seconds);
    void reset(double start = 0);
    picture_map paint(canvas);

    [[nodiscard]] const setup& current() const;
    /// The bytes that it takes at most, with its pictures.
    [[nodiscard]] double memory() const;
    [[nodiscard]] view_kind view() const;
    /// Whether no sample has come since the last reset.
    [[nodiscard]] bool is_empty() const;
    /// The seconds of silence after which nothing earlier is on show.
    [[nodiscard]] double reach() const;
    /// How many samples past a moment have to be pushed before that moment shows.
    [[nodiscard]] std::size_t lookahead() const;
    [[nodiscard]] std::vector<double> frequencies() const;
    [[nodiscard]] std::string active_backend() const;
    [[nodiscard]] std::optional<std::string> take_warning();

private:
    struct state;
    std::unique_ptr<state> state_;
};

}  // namespace kfft::render
