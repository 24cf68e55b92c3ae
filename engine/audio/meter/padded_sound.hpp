#pragma once

#include "audio/meter/meter_parts.hpp"
#include "audio/samples/channel_mixer.hpp"
#include "audio/samples/sample_line.hpp"

namespace kfft::detail {

/// The latest samples of the channels that are transformed, as floats that all parts of a meter share. Before sample 0
/// and after the last lies the sound as it would have gone on, so the ends are no clicks. One thread at a time.
class padded_sound {
public:
    /// The most samples that may be pushed between two calls of drop_before().
    static constexpr std::size_t longest_push = 8192;

    padded_sound(const input_part& input, const padding_sizes& sizes, const warning_list& warnings);
    /// The input of an analysis that takes the blocks of read().
    [[nodiscard]] static input_part as_read(input_part input);
    /// The bytes that it takes.
    [[nodiscard]] static double memory(const input_part& input, const padding_sizes& sizes);

    /// Takes the whole block.
    void push(const audio_block& block);
    void finish();
    void reset();
    /// No reader needs the samples before this one any more.
    void drop_before(std::int64_t number);

    /// What has come from this sample on, which may be nothing. A finished stream goes on without end, in silence after
    /// the padding or in its place. Valid until the next call that is not const.
    [[nodiscard]] audio_block read(std::int64_t first, bool with_padding);
    [[nodiscard]] const float* at(std::size_t channel, std::int64_t number) { return lines_[channel].at(number); }
    /// Without the padding.
    [[nodiscard]] std::int64_t length() const { return length_; }
    [[nodiscard]] bool is_finished() const { return is_finished_; }

private:
    [[nodiscard]] std::vector<std::vector<float>> predicted(bool at_start);
    void predict_start();

    padding_sizes sizes_;
    bool is_iq_;
    channel_mixer mixer_;
    std::vector<sample_line> lines_;
    std::vector<const void*> planes_;
    std::int64_t length_ = 0;
    bool has_start_ = false;
    bool is_finished_ = false;
};

}  // namespace kfft::detail
