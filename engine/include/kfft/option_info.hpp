// What each option is, and which jobs it applies to.
#pragma once

#include <kfft/option_set.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kfft {

namespace detail {
struct option_row;
}

/// Some of the jobs that kfft does. An option applies to the jobs whose result or backend it can change.
enum class job_set : unsigned {
    none = 0,
    audio_numbers = 1U << 0,
    audio_pictures = 1U << 1,
    audio_meter = 1U << 2,
    audio_inverse = 1U << 3,
    video_numbers = 1U << 4,
    video_pictures = 1U << 5,
    video_meter = 1U << 6,
    video_inverse = 1U << 7,
    // Only elements do these.
    gl_pictures = 1U << 8,
    audio_tensors = 1U << 9,
    video_streaming = 1U << 10,
    meter_messages = 1U << 11,
    /// The inverse that learns the analysis from the caps.
    caps_inverse = 1U << 12,
    // The filters. A denoiser that is live can also learn from its stream.
    convolution = 1U << 13,
    denoising = 1U << 14,
    live_denoising = 1U << 15,

    /// The analyses of sound, and their inverse.
    audio = audio_numbers | audio_pictures | audio_meter | audio_inverse | audio_tensors,
    video = video_numbers | video_pictures | video_meter | video_inverse | gl_pictures | video_streaming,
    numbers = audio_numbers | video_numbers | audio_tensors,
    pictures = audio_pictures | video_pictures | gl_pictures,
    filters = convolution | denoising | live_denoising,
    all = ~0U
};

[[nodiscard]] constexpr job_set operator|(job_set first, job_set second) {
    return job_set{static_cast<unsigned>(first) | static_cast<unsigned>(second)};
}
[[nodiscard]] constexpr job_set operator&(job_set first, job_set second) {
    return job_set{static_cast<unsigned>(first) & static_cast<unsigned>(second)};
}
[[nodiscard]] constexpr bool overlap(job_set first, job_set second) {
    return (first & second) != job_set::none;
}
/// As in "audio pictures, video pictures and GL pictures".
[[nodiscard]] KFFT_EXPORT std::string in_words(job_set jobs, std::string_view conjunction = "and");

/// The classes ignore an option that does not apply to them. This throws settings_error instead, with the name of one
/// that is set and applies to none of these jobs. What a preset supplies is never refused.
KFFT_EXPORT void require_applicable(const option_set& options, job_set jobs);

enum class option_type { flag, count, number, choice, text };

/// Describes one option, for a program that offers all of them. Its texts last as long as the process.
class KFFT_EXPORT option_info {
public:
    /// Throws kfft::error for a name that is unknown.
    explicit option_info(std::string_view name);
    /// Those that apply to any of these jobs.
    [[nodiscard]] static std::vector<option_info> all(job_set jobs = job_set::all);

    [[nodiscard]] const char* name() const;
    /// A label for a user interface.
    [[nodiscard]] const char* title() const;
    [[nodiscard]] const char* help() const;
    /// The heading under which the manual lists it.
    [[nodiscard]] const char* group() const;
    [[nodiscard]] option_type type() const;
    /// The range of a count or a number, both ends included.
    [[nodiscard]] double lowest() const;
    [[nodiscard]] double highest() const;
    /// Those that apply to any of these jobs.
    [[nodiscard]] std::vector<const char*> choices(job_set jobs = job_set::all) const;
    [[nodiscard]] const char* help_of_choice(std::string_view choice) const;

    [[nodiscard]] job_set jobs() const;
    /// With the value that it has in these options. Some choices, such as view=bars, apply to fewer jobs.
    [[nodiscard]] job_set jobs(const option_set& options) const;

    /// Whether a user may want to change it smoothly while a stream plays.
    [[nodiscard]] bool is_animated() const;
    /// Whether the caps of audio numbers have a field for it wherever it is not at its default.
    [[nodiscard]] bool is_in_caps() const;
    /// Whether a property takes a value outside its range, with set_unchecked().
    [[nodiscard]] bool is_refused_late() const;
    /// For a caller that cannot report a fault. Whatever uses the options then refuses a number that is out of range.
    void set_unchecked(option_set& options, double number) const;

private:
    explicit option_info(const detail::option_row* row) : row_(row) {}

    const detail::option_row* row_;
};

struct spelling {
    std::string_view name;
    /// How many letters must be added, dropped or changed.
    std::size_t distance = 0;
};

/// The name that a user has most likely meant, out of one or more. `_` may stand for `-`, and a keyword of librosa or
/// torchaudio for kfft's option.
[[nodiscard]] KFFT_EXPORT spelling nearest_spelling(std::string_view given, std::span<const std::string_view> known);

}  // namespace kfft
