// MKL is loaded at run time, from $MKLROOT or the library path. Linked, it could stand in for FFTW unnoticed, since
// it exports FFTW's function names too.
#include "bench/contender.hpp"
#include "fft/vector_math.hpp"

#include <cmath>
#include <cstdlib>
#include <dlfcn.h>
#include <numbers>
#include <stdexcept>

#ifdef __x86_64__
#define KFFT_WIDEST_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define KFFT_WIDEST_VECTORS
#endif

namespace kfft::bench {
namespace {

void* library() {
    static void* const handle = [] {
        const char* root = std::getenv("MKLROOT");
        return dlopen((root != nullptr ? std::string(root) + "/lib/libmkl_rt.so" : "libmkl_rt.so").c_str(), RTLD_NOW);
    }();
    return handle;
}

template <class Signature>
Signature* function(const char* name) {
    void* address = dlsym(library(), name);
    if (address == nullptr)
        throw std::runtime_error(std::string("MKL has no ") + name);
    return reinterpret_cast<Signature*>(address);
}

/// The values of mkl_dfti.h and mkl_service.h that are needed.
enum : int {
    sequential_layer = 1,
    gnu_layer = 3,
    conjugate_even_storage = 10,
    placement = 11,
    output_strides = 13,
    complex_domain = 32,
    real_domain = 33,
    single_precision = 35,
    double_precision = 36,
    complex_complex = 39,
    not_in_place = 44,
};

class descriptor {
public:
    descriptor(const workload& work, std::size_t rows) {
        function<int(int)>("MKL_Set_Threading_Layer")(work.threads == 1 ? sequential_layer : gnu_layer);
        function<void(int)>("MKL_Set_Num_Threads")(static_cast<int>(work.threads));
        const bool real = work.kind != work_kind::complex;
        const int precision = work.in_double ? double_precision : single_precision;
        const long sides[] = {static_cast<long>(rows), static_cast<long>(work.cols)};
        const auto create = function<long(void**, int, int, long, ...)>("DftiCreateDescriptor");
        const int domain = real ? real_domain : complex_domain;
        check(rows == 1 ? create(&handle_, precision, domain, 1, sides[1])
                        : create(&handle_, precision, domain, 2, sides));
        if (real) {
            const auto set = function<long(void*, int, ...)>("DftiSetValue");
            check(set(handle_, placement, not_in_place));
            check(set(handle_, conjugate_even_storage, complex_complex));
            const long strides[] = {0, sides[1] / 2 + 1, 1};
            if (rows > 1)
                check(set(handle_, output_strides, strides));
        }
        check(function<long(void*)>("DftiCommitDescriptor")(handle_));
    }
    descriptor(const descriptor&) = delete;
    descriptor& operator=(const descriptor&) = delete;
    ~descriptor() { free_(&handle_); }

    void forward(void* in, void* out) const { check(forward_(handle_, in, out)); }

private:
    static void check(long status) {
        if (status != 0)
            throw std::runtime_error("MKL failed with status " + std::to_string(status));
    }

    void* handle_ = nullptr;
    long (*forward_)(void*, void*, ...) = function<long(void*, void*, ...)>("DftiComputeForward");
    long (*free_)(void**) = function<long(void**)>("DftiFreeDescriptor");
};

template <class Real>
class mkl final : public array_contender<Real> {
public:
    explicit mkl(const workload& work) : array_contender<Real>(work), transform_(work, work.rows) {}
    void run() override { transform_.forward(this->in(), this->out()); }

private:
    descriptor transform_;
};

KFFT_WIDEST_VECTORS void apply_window(const float* samples, const float* window, std::size_t count,
                                      float* __restrict out) {
    for (std::size_t i = 0; i < count; ++i)
        out[i] = samples[i] * window[i];
}

KFFT_WIDEST_VECTORS void take_power(const float* bins, std::size_t count, float* __restrict out) {
    for (std::size_t i = 0; i < count; ++i)
        out[i] = bins[2 * i] * bins[2 * i] + bins[2 * i + 1] * bins[2 * i + 1];
}

/// MKL's transform between a vectorised window loop and kfft's own vector logarithm.
class decibels_mkl final : public array_contender<float> {
public:
    explicit decibels_mkl(const workload& work)
        : array_contender(work), work_(work), transform_(work, 1), window_(work.cols), weighted_(work.cols),
          bins_(work.cols + 2) {
        for (std::size_t i = 0; i < work.cols; ++i)
            window_[i] = static_cast<float>(
                std::pow(std::sin(std::numbers::pi * static_cast<double>(i) / static_cast<double>(work.cols)), 2));
    }

    void run() override {
        const std::size_t count = work_.cols / 2 + 1;
        for (std::size_t frame = 0; frame < work_.rows; ++frame) {
            float* levels = out() + frame * count;
            apply_window(in() + frame * work_.hop, window_.data(), work_.cols, weighted_.data());
            transform_.forward(weighted_.data(), bins_.data());
            take_power(bins_.data(), count, weighted_.data());
            detail::power_to_decibels({weighted_.data(), count}, levels);
        }
    }

private:
    using floats = std::vector<float, aligned_allocator<float>>;

    workload work_;
    descriptor transform_;
    floats window_;
    floats weighted_;
    floats bins_;
};

const entry rival("mkl", [](const workload& work) -> std::unique_ptr<contender> {
    if (work.on_device() || work.by_rows || library() == nullptr)
        return nullptr;
    return work.kind == work_kind::decibels ? std::make_unique<decibels_mkl>(work) : in_precision_of<mkl>(work);
});

}  // namespace
}  // namespace kfft::bench
