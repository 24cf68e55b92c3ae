#pragma once

#include "fft/backends.hpp"

#include <kfft/backend.hpp>

#include <algorithm>
#include <complex>
#include <memory>
#include <string>
#include <vector>

namespace kfft::bench {

enum class work_kind {
    /// In place.
    complex,
    /// Out of place, to rows × (cols / 2 + 1) bins.
    real,
    /// `rows` Hann windows of `cols` samples, `hop` apart, to unnormalised dB.
    decibels,
};

struct workload {
    work_kind kind = work_kind::real;
    bool in_double = false;
    /// Complex work in which each row is a transform of its own.
    bool by_rows = false;
    std::size_t rows = 1;
    std::size_t cols = 1;
    std::size_t hop = 0;
    unsigned threads = 1;
    backend_kind backend = backend_kind::automatic;
    std::string device{};
    /// A file that keeps FFTW's measured plans between runs; may be empty.
    std::string wisdom{};

    [[nodiscard]] bool on_device() const { return detail::row_of(backend).is_device; }

    /// In Reals.
    [[nodiscard]] std::size_t input_size() const {
        return kind == work_kind::decibels ? (rows - 1) * hop + cols
                                           : rows * cols * (kind == work_kind::complex ? 2 : 1);
    }
    [[nodiscard]] std::size_t output_size() const {
        return kind == work_kind::complex ? input_size() : rows * (cols / 2 + 1) * (kind == work_kind::real ? 2 : 1);
    }
};

/// One library, planned for one workload, from host memory to host memory.
class contender {
public:
    virtual ~contender() = default;
    /// Takes input_size() values. Not timed.
    virtual void load(const std::vector<double>& input) = 0;
    /// The forward transform, finished by the time it returns.
    virtual void run() = 0;
    /// The output_size() values of the run after a load.
    [[nodiscard]] virtual std::vector<double> result() const = 0;
};

/// Gives every contender the same aligned arrays.
template <class Real>
class array_contender : public contender {
public:
    explicit array_contender(const workload& work, bool can_work_in_place = true)
        : input_(work.input_size()),
          output_(work.kind == work_kind::complex && can_work_in_place ? 0 : work.output_size()) {}

    void load(const std::vector<double>& input) override { std::copy(input.begin(), input.end(), input_.begin()); }

    [[nodiscard]] std::vector<double> result() const override {
        const auto& values = output_.empty() ? input_ : output_;
        return {values.begin(), values.end()};
    }

protected:
    [[nodiscard]] Real* in() { return input_.data(); }
    [[nodiscard]] Real* out() { return output_.empty() ? input_.data() : output_.data(); }

private:
    std::vector<Real, aligned_allocator<Real>> input_;
    std::vector<Real, aligned_allocator<Real>> output_;
};

template <template <class> class Contender>
[[nodiscard]] std::unique_ptr<contender> in_precision_of(const workload& work) {
    if (work.in_double)
        return std::make_unique<Contender<double>>(work);
    return std::make_unique<Contender<float>>(work);
}

/// A file enters its library by defining one of these. `make` returns null for work that the library does not do,
/// or if it is not installed.
struct entry {
    using factory = std::unique_ptr<contender> (*)(const workload&);

    entry(const char* label, factory maker) : name(label), make(maker) { all().push_back(this); }

    static std::vector<const entry*>& all() {
        static std::vector<const entry*> entries;
        return entries;
    }

    const char* name;
    factory make;
};

}  // namespace kfft::bench
