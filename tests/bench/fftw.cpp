#include "bench/contender.hpp"

#include <fftw3.h>

namespace kfft::bench {
namespace {

template <class Real>
struct api;

#define KFFT_FFTW_API(Real, prefix)                                                                                    \
    template <>                                                                                                        \
    struct api<Real> {                                                                                                 \
        using plan = prefix##plan;                                                                                     \
        using complex = prefix##complex;                                                                               \
        static constexpr auto plan_complex = prefix##plan_dft_2d;                                                      \
        static constexpr auto plan_real = prefix##plan_dft_r2c_2d;                                                     \
        static constexpr auto plan_many = prefix##plan_many_dft;                                                       \
        static constexpr auto execute = prefix##execute;                                                               \
        static constexpr auto destroy = prefix##destroy_plan;                                                          \
        static constexpr auto init_threads = prefix##init_threads;                                                     \
        static constexpr auto use_threads = prefix##plan_with_nthreads;                                                \
        static constexpr auto read_wisdom = prefix##import_wisdom_from_filename;                                       \
        static constexpr auto write_wisdom = prefix##export_wisdom_to_filename;                                        \
    }
KFFT_FFTW_API(float, fftwf_);
KFFT_FFTW_API(double, fftw_);

template <class Real>
class fftw final : public array_contender<Real> {
public:
    using library = api<Real>;

    explicit fftw(const workload& work) : array_contender<Real>(work) {
        library::init_threads();
        library::use_threads(static_cast<int>(work.threads));
        const std::string wisdom = work.wisdom + (work.in_double ? ".double" : ".float");
        if (!work.wisdom.empty())
            library::read_wisdom(wisdom.c_str());

        const auto rows = static_cast<int>(work.rows);
        const auto cols = static_cast<int>(work.cols);
        auto* bins = reinterpret_cast<typename library::complex*>(this->out());
        if (work.kind == work_kind::real)
            plan_ = library::plan_real(rows, cols, this->in(), bins, FFTW_MEASURE);
        else if (work.by_rows)
            plan_ = library::plan_many(1, &cols, rows, bins, nullptr, 1, cols, bins, nullptr, 1, cols, FFTW_FORWARD,
                                       FFTW_MEASURE);
        else
            plan_ = library::plan_complex(rows, cols, bins, bins, FFTW_FORWARD, FFTW_MEASURE);
        if (!work.wisdom.empty())
            library::write_wisdom(wisdom.c_str());
    }
    ~fftw() override { library::destroy(plan_); }

    void run() override { library::execute(plan_); }

private:
    typename library::plan plan_;
};

const entry rival("fftw", [](const workload& work) {
    return work.on_device() || work.kind == work_kind::decibels ? nullptr : in_precision_of<fftw>(work);
});

}  // namespace
}  // namespace kfft::bench
