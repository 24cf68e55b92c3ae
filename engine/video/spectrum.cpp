#include "video/spectrum.hpp"

#include <kfft/error.hpp>

#include <string>

namespace kfft::detail::video {
namespace {

[[noreturn]] void refuse(const char* job) {
    throw backend_error(std::string("this backend cannot ") + job + "; choose another backend");
}

}  // namespace

std::vector<float> spectrum::smoothed_power() {
    refuse("hand over the smoothing");
}
void spectrum::restore_power(const float*) {
    refuse("take over the smoothing");
}
void spectrum::prepare_numbers(unit) {
    refuse("give numbers");
}
void spectrum::present_numbers(rows) {
    refuse("give numbers");
}
void spectrum::present_page(const page&, rows) {
    refuse("compose a page");
}
void spectrum::present_stripes(const page&, const std::function<void(const stripe&)>&) {
    refuse("give a picture in stripes");
}
void spectrum::prepare_means(const bin_groups&) {
    refuse("average power");
}
void spectrum::mean_power(float*) {
    refuse("average power");
}
void spectrum::mean_luma(float*) {
    refuse("measure brightness");
}
void spectrum::prepare_correlation(const correlation_weights&) {
    refuse("correlate frames");
}
void spectrum::cross_power() {
    refuse("correlate frames");
}
void spectrum::find_peak(correlation_peak*) {
    refuse("correlate frames");
}
void spectrum::sum_correlation(float, float, correlation_sums*, float) {
    refuse("correlate frames");
}
void spectrum::prepare_inverse() {
    refuse("invert a spectrum");
}
void spectrum::inverse(const float*, float*) {
    refuse("invert a spectrum");
}
void spectrum::copy(rows, rows, std::size_t, std::size_t) {
    refuse("copy pictures");
}

}  // namespace kfft::detail::video
