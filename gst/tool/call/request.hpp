// What the user has asked for, and the two ways in which that can fail.
#pragma once

#include <kfft/option_set.hpp>

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace kfft::tool {

/// The call itself is wrong, whatever the files hold. The exit status is 2.
struct usage_error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// One file cannot be done. Its text follows the file's name, and the exit status is 1.
struct file_error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

enum class verb { draw, numbers, measure, filter, video, live, devices };
enum class medium { audio, video };

/// Seconds in the file.
struct time_range {
    double start = 0;
    std::optional<double> end{};
};

struct picture_size {
    std::size_t width = 1280;
    std::size_t height = 720;
};

/// What is said of samples that have no header.
struct raw_flags {
    /// Such as "s16", or empty.
    std::string format;
    std::optional<double> rate;
    std::optional<unsigned> channels;
};

struct request {
    verb action = verb::draw;
    std::vector<std::string> inputs;
    /// Empty if none was given.
    std::string output;
    option_set options;

    raw_flags raw;
    /// The file that each input is compared with, or empty.
    std::string reference;
    time_range range;
    picture_size size;
    /// If none is asked for, a file's sound comes before its pictures.
    std::optional<medium> media;
    /// The flag that chose it by applying to no other medium, unless --media did.
    std::string media_flag;
    /// 0 is all cores.
    unsigned jobs = 0;
    bool force = false;
    bool is_verbose = false;

    /// The extension of the outputs, without its dot.
    std::string format;
    /// Seconds for each row of measurements.
    std::optional<double> every;
    bool each_frame = false;
    std::string background;
    /// Where the noise is alone, in its own file or else in each input.
    std::optional<time_range> noise_range;
};

}  // namespace kfft::tool
