#pragma once

#include "fft/backends.hpp"
#include "support/exact_dft.hpp"

#include <kfft/engine.hpp>

#include <gtest/gtest.h>

namespace kfft::test {

template <class Real>
using any_engine = engine<std::complex<Real>, backend::dynamic<std::complex<Real>>>;

/// Runs a test on each backend, and skips those that cannot run here.
class EveryBackend : public testing::TestWithParam<backend_kind> {
protected:
    void SetUp() override {
        try {
            std::ignore = open<float>();
        } catch (const backend_error& reason) {
            GTEST_SKIP() << reason.what();
        }
    }

    template <class Real>
    [[nodiscard]] static any_engine<Real> open(const engine_options& options = {}) {
        return any_engine<Real>(backend::dynamic<std::complex<Real>>(GetParam(), options));
    }

    [[nodiscard]] static bool on_device() { return detail::row_of(GetParam()).is_device; }
};

inline const auto all_backends = [] {
    std::vector<backend_kind> kinds;
    for (const detail::backend_row& row : detail::backends())
        if (row.kind != backend_kind::automatic)
            kinds.push_back(row.kind);
    return testing::ValuesIn(kinds);
}();

inline std::string backend_label(const testing::TestParamInfo<backend_kind>& info) {
    return std::string(name_of(info.param));
}

/// The relative L2 error allowed at that many elements: twice as much where Bluestein's algorithm is needed.
template <class Real>
[[nodiscard]] double error_bound(std::size_t count) {
    for (std::size_t factor = 2; factor <= 13; ++factor)
        while (count % factor == 0)
            count /= factor;
    return (sizeof(Real) == sizeof(float) ? 5e-7 : 1e-15) * (count == 1 ? 1 : 2);
}

}  // namespace kfft::test
