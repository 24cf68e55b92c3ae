// Every backend against the definition, and the laws that any Fourier transform obeys.
#include "fft/every_backend.hpp"

#include <map>
#include <numbers>
#include <numeric>

namespace kfft::test {
namespace {

using detail::shape;
using std::size_t;

/// Complex noise and some bins of its exact transform, which are also those of its real part at no further cost.
struct known_answer {
    std::vector<exact> signal;
    std::vector<size_t> bins;
    std::vector<exact> values;
    std::vector<exact> mirrored_values;
};

known_answer work_out(shape size) {
    known_answer answer{.signal = noise(size.size(), static_cast<unsigned>(size.size())),
                        .bins = {},
                        .values = {},
                        .mirrored_values = {}};
    const auto mirror = [&](size_t bin) {
        return (size.rows - bin / size.cols) % size.rows * size.cols + (size.cols - bin % size.cols) % size.cols;
    };
    // A long double wider than x86's is done in software, hundreds of times more slowly.
    constexpr size_t affordable_terms = std::numeric_limits<long double>::digits > 64 ? 40'000 : 25'000'000;
    if (size.size() * (size.rows + size.cols) <= affordable_terms) {
        answer.bins.resize(size.size());
        std::iota(answer.bins.begin(), answer.bins.end(), 0);
        answer.values = dft_2d(answer.signal, size.rows);
        for (const size_t bin : answer.bins)
            answer.mirrored_values.push_back(answer.values[mirror(bin)]);
        return answer;
    }
    // The round trip covers the other bins: an error in any of them spreads over the whole signal.
    std::mt19937 random(1);
    std::vector<size_t> both;
    for (size_t i = 0; i < std::clamp<size_t>(affordable_terms / size.size(), 8, 32); ++i) {
        answer.bins.push_back(random() % size.rows * size.cols + random() % (size.cols / 2 + 1));
        both.insert(both.end(), {answer.bins.back(), mirror(answer.bins.back())});
    }
    const std::vector<exact> values = dft_bins(answer.signal, size.rows, both);
    for (size_t i = 0; i < values.size(); ++i)
        (i % 2 == 0 ? answer.values : answer.mirrored_values).push_back(values[i]);
    return answer;
}

/// Worked out once for all backends. The signal is cheap to make again, and too large to keep.
known_answer answer_for(shape size) {
    static std::map<shape, known_answer> known;
    auto found = known.find(size);
    if (found == known.end()) {
        found = known.emplace(size, work_out(size)).first;
        found->second.signal = std::vector<exact>();
    }
    known_answer answer = found->second;
    answer.signal = noise(size.size(), static_cast<unsigned>(size.size()));
    return answer;
}

template <class Real>
void check_complex(const any_engine<Real>& fft, shape size, const known_answer& answer) {
    using complex = std::complex<Real>;
    auto plan = fft.make_plan_2d(size.rows, size.cols);
    std::vector<complex> data = converted<complex>(answer.signal);
    const tensor::view<complex> view{std::span(data), size.rows, size.cols};
    plan.execute(view);
    std::vector<exact> chosen;
    for (const size_t bin : answer.bins)
        chosen.emplace_back(data[bin]);
    EXPECT_LE(relative_error(chosen, answer.values), error_bound<Real>(size.size())) << "complex forward";

    plan.execute(view, direction::inverse);
    EXPECT_LE(relative_error(converted<exact>(data), answer.signal),
              error_bound<Real>(size.size()) * std::numbers::sqrt2)
        << "complex round trip";
}

template <class Real>
void check_real(const any_engine<Real>& fft, shape size, const known_answer& answer) {
    auto plan = fft.make_real_plan_2d(size.rows, size.cols);
    const std::vector<Real> samples = converted<Real>(answer.signal);
    std::vector<std::complex<Real>> bins(plan.bin_count());
    plan.forward(samples, bins);
    std::vector<exact> chosen;
    std::vector<exact> expected;
    for (size_t i = 0; i < answer.bins.size(); ++i) {
        if (const size_t col = answer.bins[i] % size.cols; col <= size.cols / 2) {
            chosen.emplace_back(bins[answer.bins[i] / size.cols * (size.cols / 2 + 1) + col]);
            expected.push_back((answer.values[i] + std::conj(answer.mirrored_values[i])) / 2.0L);
        }
    }
    EXPECT_LE(relative_error(chosen, expected), error_bound<Real>(size.size())) << "real forward";

    bins[0].imag(bins[0].imag() + 1);
    const auto before = bins;
    std::vector<Real> back(samples.size());
    plan.inverse(bins, back);
    EXPECT_TRUE(bins == before) << "the inverse changed its input";
    EXPECT_LE(relative_error(converted<exact>(back), converted<exact>(samples)),
              error_bound<Real>(size.size()) * std::numbers::sqrt2)
        << "real round trip";
}

class Accuracy : public EveryBackend {
protected:
    static void check(const std::vector<shape>& sizes) {
        const auto single = open<float>();
        const auto twice = open<double>();
        for (const shape size : sizes) {
            SCOPED_TRACE(std::to_string(size.rows) + " × " + std::to_string(size.cols));
            const known_answer answer = answer_for(size);
            check_complex(single, size, answer);
            check_real(single, size, answer);
            SCOPED_TRACE("in double");
            check_complex(twice, size, answer);
            check_real(twice, size, answer);
        }
    }

    static void check_lengths(const std::vector<size_t>& lengths) {
        std::vector<shape> sizes;
        sizes.reserve(lengths.size());
        for (const size_t length : lengths)
            sizes.push_back({1, length});
        check(sizes);
    }

    /// Calls law(transform, n, seed) for seeded lengths, where transform maps exact values through the float engine.
    template <class Law>
    static void for_random_lengths(Law law) {
        const auto fft = open<float>();
        const auto transform = [&](const std::vector<exact>& signal, direction way = direction::forward) {
            auto data = converted<std::complex<float>>(signal);
            fft.transform_1d({std::span(data)}, way);
            return converted<exact>(data);
        };
        std::mt19937 random(20);
        for (unsigned seed = 0; seed < (on_device() ? 6U : 60U); ++seed) {
            const size_t n = 1 + random() % 6000;
            SCOPED_TRACE("length " + std::to_string(n));
            law(transform, n, seed);
        }
    }
};

TEST_P(Accuracy, EveryLengthUpTo512MatchesTheDefinition) {
    std::vector<size_t> lengths(512);
    std::iota(lengths.begin(), lengths.end(), 1);
    check_lengths(lengths);
}

TEST_P(Accuracy, LongerLinesMatchTheDefinition) {
    check_lengths({683, 960, 1009, 1024, 2048, 4096, 4410, 8192, 11182, 11200, 65536, 65537, 96000});
    if (!on_device())
        check_lengths({625,  640,  729,  768,  800,   1001,  1023,  1280,  1331,  1920,  2047,  2197, 2401,
                       3003, 3840, 4800, 6561, 40960, 15625, 16384, 30030, 32768, 44100, 59049, 78125});
}

TEST_P(Accuracy, SmallPlanesMatchTheDefinition) {
    check({{1, 1}, {2, 1}, {97, 1}, {2, 2}, {3, 3}, {9, 15}, {17, 19}, {16, 32}, {64, 64}, {35, 130}, {300, 451}});
}

TEST_P(Accuracy, LargeSizesMatchTheDefinition) {
    check({{480, 854}, {768, 1366}, {1, 531441}, {1, 1 << 20}});
}

TEST_P(Accuracy, RoundTripReturnsTheSignal) {
    for_random_lengths([](auto transform, size_t n, unsigned seed) {
        const auto signal = noise(n, seed);
        EXPECT_LE(relative_error(transform(transform(signal), direction::inverse), signal), 2 * error_bound<float>(n));
    });
}

TEST_P(Accuracy, IsLinear) {
    for_random_lengths([](auto transform, size_t n, unsigned seed) {
        const auto mix = [](std::vector<exact> a, const std::vector<exact>& b) {
            for (size_t i = 0; i < a.size(); ++i)
                a[i] = a[i] * exact(0.3L, -2) + b[i] * 1.7L;
            return a;
        };
        const auto a = noise(n, seed);
        const auto b = noise(n, seed + 1000);
        EXPECT_LE(relative_error(transform(mix(a, b)), mix(transform(a), transform(b))), 2 * error_bound<float>(n));
    });
}

TEST_P(Accuracy, KeepsEnergy) {
    for_random_lengths([](auto transform, size_t n, unsigned seed) {
        const auto energy = [](const std::vector<exact>& values) {
            return std::accumulate(values.begin(), values.end(), 0.0L,
                                   [](long double sum, exact v) { return sum + std::norm(v); });
        };
        const auto signal = noise(n, seed);
        EXPECT_NEAR(static_cast<double>(energy(transform(signal)) / energy(signal)) / static_cast<double>(n), 1,
                    2 * error_bound<float>(n));
    });
}

TEST_P(Accuracy, ShiftTurnsThePhase) {
    for_random_lengths([](auto transform, size_t n, unsigned seed) {
        auto signal = noise(n, seed);
        auto expected = transform(signal);
        const size_t shift = (seed * 37 + 1) % n;
        for (size_t k = 0; k < n; ++k)
            expected[k] *= std::polar(1.0L, 2 * std::numbers::pi_v<long double> *
                                                static_cast<long double>(k * shift % n) / static_cast<long double>(n));
        std::rotate(signal.begin(), signal.begin() + static_cast<std::ptrdiff_t>(shift), signal.end());
        EXPECT_LE(relative_error(transform(signal), expected), 2 * error_bound<float>(n));
    });
}

INSTANTIATE_TEST_SUITE_P(On, Accuracy, all_backends, backend_label);

}  // namespace
}  // namespace kfft::test
