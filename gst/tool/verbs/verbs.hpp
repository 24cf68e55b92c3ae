#pragma once

#include "gst/tool/files/batch.hpp"

namespace kfft::tool {

// Each does one file, and throws if it cannot.
void draw(job& work);
void write_numbers(job& work);
void measure(job& work);
void write_video(job& work);
/// With no input, it shows the microphone.
void show_live(job& work);

/// Does all the files, with one reading of the response and the noise, and gives the exit status.
[[nodiscard]] int filter_files(const request& asked);

/// Gives false if a device that is present fails its test.
[[nodiscard]] bool list_devices();

}  // namespace kfft::tool
