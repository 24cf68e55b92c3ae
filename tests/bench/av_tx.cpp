#include "bench/contender.hpp"

#include <stdexcept>

extern "C" {
#include <libavutil/tx.h>
}

namespace kfft::bench {
namespace {

template <class Real>
class av_tx final : public array_contender<Real> {
public:
    explicit av_tx(const workload& work)
        : array_contender<Real>(work, false), stride_((work.kind == work_kind::real ? 1 : 2) * sizeof(Real)) {
        const AVTXType type = work.kind == work_kind::real ? (work.in_double ? AV_TX_DOUBLE_RDFT : AV_TX_FLOAT_RDFT)
                                                           : (work.in_double ? AV_TX_DOUBLE_FFT : AV_TX_FLOAT_FFT);
        const Real scale = 1;
        if (av_tx_init(&context_, &transform_, type, 0, static_cast<int>(work.cols), &scale, 0) < 0)
            throw std::runtime_error("av_tx has no such transform");
    }
    ~av_tx() override { av_tx_uninit(&context_); }

    void run() override { transform_(context_, this->out(), this->in(), stride_); }

private:
    AVTXContext* context_ = nullptr;
    av_tx_fn transform_ = nullptr;
    std::ptrdiff_t stride_;
};

/// At other lengths it falls back to the plain sum, which would take minutes.
bool has_fast_path(const workload& work) {
    std::size_t odd = work.cols;
    while (odd % 2 == 0)
        odd /= 2;
    const bool even_enough = work.kind == work_kind::complex || work.cols % 4 == 0;
    return even_enough && work.cols <= 131072 && (odd <= 9 || odd == 15);
}

const entry rival("av_tx", [](const workload& work) {
    const bool offered = !work.on_device() && work.kind != work_kind::decibels && work.rows == 1 && has_fast_path(work);
    return offered ? in_precision_of<av_tx>(work) : nullptr;
});

}  // namespace
}  // namespace kfft::bench
