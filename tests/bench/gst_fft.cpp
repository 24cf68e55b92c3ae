#include "bench/contender.hpp"

#include <gst/fft/gstfftf32.h>

namespace kfft::bench {
namespace {

class gst_fft final : public array_contender<float> {
public:
    explicit gst_fft(const workload& work)
        : array_contender(work), plan_(gst_fft_f32_new(static_cast<int>(work.cols), FALSE), gst_fft_f32_free) {}

    void run() override { gst_fft_f32_fft(plan_.get(), in(), reinterpret_cast<GstFFTF32Complex*>(out())); }

private:
    std::unique_ptr<GstFFTF32, decltype(&gst_fft_f32_free)> plan_;
};

const entry rival("gstfft", [](const workload& work) -> std::unique_ptr<contender> {
    if (work.on_device() || work.kind != work_kind::real || work.in_double || work.rows != 1 || work.cols % 2 != 0)
        return nullptr;
    return std::make_unique<gst_fft>(work);
});

}  // namespace
}  // namespace kfft::bench
