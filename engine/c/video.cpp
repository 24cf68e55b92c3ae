#include <kfft/video_inverse.hpp>
#include <kfft/video_meter.hpp>
#include <kfft/video_stream.hpp>

#include "c/figures.hpp"
#include "c/formats.hpp"
#include "options/limits.hpp"

#include <memory>

using namespace kfft;
using namespace kfft::detail::c;

namespace {

using analyser_handle = media_handle<video_numbers, kfft_video_format>;
using meter_handle = media_handle<video_meter, kfft_video_format>;
using inverse_handle = handle_of<video_inverse>;

std::size_t frame_size_of(const video_numbers& numbers) {
    return numbers.result_rows() * numbers.result_row_bytes() / sizeof(float);
}

}  // namespace

kfft_status kfft_video_analyser_new(const kfft_options* options, kfft_video_format format,
                                    kfft_video_analyser** analyser) {
    return create(analyser, [&] { return std::make_unique<analyser_handle>(options, format); });
}

kfft_status kfft_video_analyser_new_for_still(const kfft_options* options, kfft_video_format format,
                                              kfft_video_analyser** analyser) {
    return create(analyser, [&] { return std::make_unique<analyser_handle>(options, still_format{format}); });
}

size_t kfft_video_analyser_frame_size(const kfft_video_analyser* analyser) {
    return result_of([&] { return frame_size_of(as<analyser_handle>(analyser).worker); });
}

kfft_status kfft_video_analyser_run(kfft_video_analyser* analyser, const void* frame, ptrdiff_t stride, double elapsed,
                                    float* values, size_t room) {
    return status_of([&] {
        auto& self = as<analyser_handle>(analyser);
        detail::require_room("the spectrum", frame_size_of(self.worker), room);
        self.worker.process(frame_of(self.format, frame, stride), {required(values, "the values")}, elapsed);
    });
}

kfft_status kfft_video_meter_new(const kfft_options* options, kfft_video_format format, kfft_video_meter** meter) {
    return create(meter, [&] { return std::make_unique<meter_handle>(options, format); });
}

kfft_status kfft_video_meter_run(kfft_video_meter* meter, const void* frame, ptrdiff_t stride, double elapsed) {
    return status_of([&] {
        auto& self = as<meter_handle>(meter);
        self.worker.measure(frame_of(self.format, frame, stride), elapsed);
    });
}

kfft_status kfft_video_meter_figure(const kfft_video_meter* meter, const char* name, double* value) {
    return status_of([&] {
        *required(value, "the place for the value") = as<meter_handle>(meter).worker.value(required(name, "the name"));
    });
}

kfft_status kfft_video_meter_curve(const kfft_video_meter* meter, const char* name, const float** values,
                                   size_t* count) {
    return status_of([&] { give_curve(as<meter_handle>(meter).worker.figures(), name, values, count); });
}

const char* kfft_video_meter_figure_name(const kfft_video_meter* meter, size_t index) {
    return result_of([&] { return name_at(as<meter_handle>(meter).worker.figures(), false, index); });
}

const char* kfft_video_meter_curve_name(const kfft_video_meter* meter, size_t index) {
    return result_of([&] { return name_at(as<meter_handle>(meter).worker.figures(), true, index); });
}

kfft_status kfft_video_inverse_new(const kfft_options* options, size_t width, size_t height,
                                   kfft_video_inverse** inverse) {
    return create(inverse, [&] { return std::make_unique<inverse_handle>(options_of(options), width, height); });
}

kfft_status kfft_video_inverse_run(kfft_video_inverse* inverse, const float* values, size_t count, void* frame,
                                   ptrdiff_t stride, unsigned pixel_bytes) {
    return status_of([&] {
        const std::span spectrum(required(values, "the values"), count);
        as<inverse_handle>(inverse).worker.invert(std::as_bytes(spectrum), frame, stride, pixel_bytes);
    });
}
