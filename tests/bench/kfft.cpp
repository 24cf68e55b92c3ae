#include "bench/contender.hpp"

#include <kfft/kfft.hpp>

namespace kfft::bench {
namespace {

template <class Real>
auto open_engine(const workload& work) {
    using chosen = backend::dynamic<std::complex<Real>>;
    return engine<std::complex<Real>, chosen>(chosen(work.backend, {.threads = work.threads, .device = work.device}));
}

template <class Real>
class complex_kfft final : public array_contender<Real> {
public:
    explicit complex_kfft(const workload& work)
        : array_contender<Real>(work), plan_(open_engine<Real>(work).make_plan_2d(work.rows, work.cols)),
          data_(std::span(reinterpret_cast<std::complex<Real>*>(this->in()), work.rows * work.cols), work.rows,
                work.cols) {}

    void run() override { plan_.execute(data_); }

private:
    plan<std::complex<Real>> plan_;
    tensor::view<std::complex<Real>> data_;
};

template <class Real>
class real_kfft final : public array_contender<Real> {
public:
    explicit real_kfft(const workload& work)
        : array_contender<Real>(work), plan_(open_engine<Real>(work).make_real_plan_2d(work.rows, work.cols)) {}

    void run() override {
        plan_.forward({this->in(), plan_.rows() * plan_.cols()},
                      {reinterpret_cast<std::complex<Real>*>(this->out()), plan_.bin_count()});
    }

private:
    real_plan<std::complex<Real>> plan_;
};

/// The public analyser, with its input checks and framing.
class decibels_kfft final : public array_contender<float> {
public:
    explicit decibels_kfft(const workload& work)
        : array_contender(work), length_(work.input_size()), analyser_({.fft_size = work.cols,
                                                                        .hop_size = work.hop,
                                                                        .padding = padding::none,
                                                                        .normalization = normalization::none,
                                                                        .backend = work.backend},
                                                                       {}) {}

    void run() override {
        analyser_.reset();
        const void* const planes[] = {in()};
        std::span<float> frame(out(), analyser_.frame_size());
        for (std::size_t done = 0; done < length_;) {
            done += analyser_.push({planes, done, length_ - done});
            while (analyser_.next(frame))
                frame = {frame.data() + frame.size(), frame.size()};
        }
    }

private:
    std::size_t length_;
    audio_analyser analyser_;
};

std::unique_ptr<contender> make(const workload& work) {
    if (work.kind == work_kind::decibels)
        return std::make_unique<decibels_kfft>(work);
    return work.kind == work_kind::real ? in_precision_of<real_kfft>(work) : in_precision_of<complex_kfft>(work);
}

const entry ours("kfft", make);

/// Shows what threads gain, within one run.
const entry serial("kfft-serial", [](const workload& work) {
    workload alone = work;
    alone.threads = 1;
    return work.threads > 1 ? make(alone) : nullptr;
});

}  // namespace
}  // namespace kfft::bench
