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
class rows_kfft final : public array_contender<Real> {
public:
    explicit rows_kfft(const workload& work)
        : array_contender<Real>(work), engine_(open_engine<Real>(work)),
          data_(std::span(reinterpret_cast<std::complex<Real>*>(this->in()), work.rows * work.cols), work.rows,
                work.cols) {}

    void run() override { engine_.transform_1d(data_); }

private:
    decltype(open_engine<Real>({})) engine_;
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
    decibels_kfft(const workload& work, std::size_t frames_at_once)
        : array_contender(work), length_(work.input_size()), frames_at_once_(frames_at_once),
          analyser_({{opt::fft_size, work.cols},
                     {opt::hop_size, work.hop},
                     {opt::padding, padding::none},
                     {opt::normalization, normalization::none},
                     {opt::backend, work.backend}},
                    {}),
          output_size_(work.output_size()) {}

    void run() override {
        analyser_.reset();
        const void* const planes[] = {in()};
        const std::size_t size = analyser_.frame_size();
        std::span<float> room(out(), output_size_);
        for (std::size_t done = 0; done < length_;) {
            done += analyser_.push({planes, done, length_ - done});
            for (std::size_t count = 1; count != 0 && !room.empty(); room = room.subspan(count * size))
                count = analyser_.next_frames(room.first(std::min(room.size(), frames_at_once_ * size)));
        }
    }

private:
    std::size_t length_;
    std::size_t frames_at_once_;
    audio_analyser analyser_;
    std::size_t output_size_;
};

std::unique_ptr<contender> make(const workload& work) {
    if (work.kind == work_kind::decibels)
        return std::make_unique<decibels_kfft>(work, work.rows);
    if (work.by_rows)
        return in_precision_of<rows_kfft>(work);
    return work.kind == work_kind::real ? in_precision_of<real_kfft>(work) : in_precision_of<complex_kfft>(work);
}

const entry ours("kfft", make);

/// Shows what asking for many frames at once gains.
const entry singly("kfft-singly", [](const workload& work) -> std::unique_ptr<contender> {
    return work.kind == work_kind::decibels ? std::make_unique<decibels_kfft>(work, 1) : nullptr;
});

/// Shows what threads gain, within one run.
const entry serial("kfft-serial", [](const workload& work) {
    workload alone = work;
    alone.threads = 1;
    return work.threads > 1 ? make(alone) : nullptr;
});

}  // namespace
}  // namespace kfft::bench
