// The public interface: views, plans, backends of the user's own, threads and allocation.
#include "fft/every_backend.hpp"
#include "support/count_allocations.hpp"
#include "support/refusal.hpp"

#include <thread>

namespace kfft::test {
namespace {

using cf = std::complex<float>;
using std::size_t;

/// The least that a user's backend has to offer.
struct by_definition {
    using allocator_type = std::allocator<cf>;

    static void transform_1d(tensor::view<cf> data, direction way) { transform_2d(data, way); }

    static void transform_2d(tensor::view<cf> data, direction way) {
        const bool inverse = way == direction::inverse;
        std::vector<exact> values;
        for (const cf value : data)
            values.emplace_back(inverse ? std::conj(value) : value);
        values = dft_2d(values, data.rows());
        for (size_t i = 0; i < data.size(); ++i)
            data[i] = cf(inverse ? std::conj(values[i]) / static_cast<long double>(data.size()) : values[i]);
    }
};

static_assert(fft_backend<by_definition> && fft_backend<backend::avx2<cf>> && !fft_backend<int>);
static_assert(!std::is_copy_constructible_v<engine<cf>> && std::is_move_constructible_v<engine<cf>>);

/// Both kinds of plan, there and back, against the definition for each array.
template <class Engine>
void expect_exact_batches(const Engine& fft) {
    for (const plan_shape size : {plan_shape{1, 60, 5}, {1, 67, 3}, {1, 1, 2}, {6, 9, 3}, {17, 4, 2}}) {
        SCOPED_TRACE(std::to_string(size.rows) + " × " + std::to_string(size.cols));
        const auto signal = noise(size.size(), 1, false);
        std::vector<exact> expected;
        std::vector<exact> expected_bins;
        for (auto first = signal.begin(); first != signal.end(); first += size.rows * size.cols)
            std::ranges::copy(dft_2d({first, first + size.rows * size.cols}, size.rows), std::back_inserter(expected));
        for (size_t i = 0; i < expected.size(); ++i)
            if (i % size.cols <= size.cols / 2)
                expected_bins.push_back(expected[i]);

        auto data = converted<cf>(signal);
        fft.make_plan(size).execute({std::span(data), size.all_rows(), size.cols});
        EXPECT_LE(relative_error(converted<exact>(data), expected), error_bound<float>(size.rows * size.cols));

        auto plan = fft.make_real_plan(size);
        std::vector<cf> bins(plan.bin_count());
        plan.forward(converted<float>(signal), bins);
        EXPECT_LE(relative_error(converted<exact>(bins), expected_bins), error_bound<float>(size.rows * size.cols));
        std::vector<float> samples(size.size());
        plan.inverse(converted<cf>(expected_bins), samples);
        EXPECT_LE(relative_error(converted<exact>(samples), signal), error_bound<float>(size.rows * size.cols));
    }
}

TEST(Engine, UsersBackendGetsComplexAndRealPlans) {
    const engine<cf, by_definition> theirs;
    const auto signal = noise(size_t{6} * 9, 1, false);
    auto data = converted<cf>(signal);
    theirs.make_plan_2d(6, 9).execute({std::span(data), 6, 9});
    EXPECT_LE(relative_error(converted<exact>(data), dft_2d(signal, 6)), 1e-7);

    std::vector<cf> bins(size_t{6} * 5);
    std::vector<cf> our_bins(bins.size());
    auto samples = converted<float>(signal);
    auto plan = theirs.make_real_plan_2d(6, 9);
    plan.forward(samples, bins);
    engine<cf>().make_real_plan_2d(6, 9).forward(samples, our_bins);
    EXPECT_LE(relative_error(converted<exact>(bins), converted<exact>(our_bins)), 5e-7);
    plan.inverse(our_bins, samples);
    EXPECT_LE(relative_error(converted<exact>(samples), signal), 5e-7);
    expect_exact_batches(theirs);
}

TEST(Engine, LineTransformOfAnImageTakesEachRow) {
    std::vector<cf> data{1, 1, 1, 2, 2, 2};
    engine<cf>().transform_1d({std::span(data), 2, 3});
    EXPECT_EQ(data, (std::vector<cf>{3, 0, 0, 6, 0, 0}));
}

TEST(Engine, WrongSizesAreRefusedByName) {
    const engine<cf> fft;
    std::vector<cf> data(12);
    std::vector<float> samples(24);
    EXPECT_EQ(refusal_of([&] {
                  fft.transform_2d({std::span(data), 5, 2});
              }),
              "a view of 5 rows and 2 columns does not match its 12 elements");
    EXPECT_EQ(refusal_of([&] { fft.make_plan(16).execute({std::span(data)}); }),
              "the plan is for 16 columns, but was given 12");
    EXPECT_EQ(refusal_of([&] { fft.make_real_plan(24).forward(samples, data); }),
              "the plan is for 13 bins, but was given 12");
    EXPECT_EQ(refusal_of([&] { std::ignore = fft.make_plan(0); }), "a transform of length 0 has no elements");
    EXPECT_EQ(refusal_of([&] { std::ignore = fft.make_plan_2d(size_t{1} << 33, size_t{1} << 33); }),
              "a transform of 8589934592 rows and 8589934592 columns is past the limit of 2^30 elements");
    EXPECT_EQ(refusal_of([&] { std::ignore = fft.make_plan({.cols = 4, .batch = 0}); }),
              "a transform of length 4 in a batch of 0 has no elements");
    EXPECT_EQ(refusal_of([&] { fft.transform_1d({std::span<cf>()}); }), "accepted");
}

TEST(Engine, InstructionSetOfAnotherProcessorIsRefused) {
#ifdef __x86_64__
    EXPECT_THROW((engine<cf, backend::neon<cf>>()), backend_error);
#else
    EXPECT_THROW((engine<cf, backend::avx2<cf>>()), backend_error);
#endif
}

class Plans : public EveryBackend {};

TEST_P(Plans, TransformEachArrayOfABatchByItself) {
    expect_exact_batches(open<float>());
}

TEST_P(Plans, AllocateNothingAsTheyRun) {
    const auto fft = open<float>();
    for (const detail::shape size : {detail::shape{1, 400}, {1, 1009}, {1, 96000}, {9, 15}, {17, 19}, {64, 64}}) {
        auto plan = fft.make_plan_2d(size.rows, size.cols);
        auto real = fft.make_real_plan_2d(size.rows, size.cols);
        std::vector<cf> data(size.size(), 1);
        std::vector<float> samples(size.size(), 1);
        std::vector<cf> bins(size.half_size());
        const auto run_all = [&] {
            plan.execute({std::span(data), size.rows, size.cols});
            plan.execute({std::span(data), size.rows, size.cols}, direction::inverse);
            real.forward(samples, bins);
            real.inverse(bins, samples);
        };
        // A driver may still compile at its first launch.
        if (on_device())
            run_all();
        EXPECT_EQ(count_allocations(run_all), 0U) << size.rows << " × " << size.cols;
    }
    EXPECT_GT(count_allocations([&] { std::ignore = fft.make_plan(400); }), 0U);
}

TEST_P(Plans, GiveTheSameBytesAtAnyAlignmentAndStayInsideTheirData) {
    const auto fft = open<float>();
    for (const size_t n : {30, 400, 1024, 4410}) {
        auto plan = fft.make_real_plan(n);
        const auto signal = converted<float>(noise(n, 2));
        std::vector<cf> expected(plan.bin_count());
        plan.forward(signal, expected);
        for (size_t offset = 1; offset < 9; ++offset) {
            std::vector<float> samples(offset, NAN);
            samples.insert(samples.end(), signal.begin(), signal.end());
            std::vector<cf> fenced(offset, 7);
            fenced.insert(fenced.end(), expected.begin(), expected.end());
            fenced.resize(fenced.size() + 16, 7);
            std::vector<cf> bins(fenced.size(), 7);
            plan.forward(std::span(samples).subspan(offset), std::span(bins).subspan(offset, expected.size()));
            EXPECT_TRUE(bins == fenced) << "length " << n << ", offset " << offset;
        }
    }
}

TEST_P(Plans, OutliveTheirEngine) {
    auto plan = open<float>().make_plan(4);
    std::vector<cf> data{1, 1, 1, 1};
    plan.execute({std::span(data)});
    EXPECT_EQ(data, (std::vector<cf>{4, 0, 0, 0}));
}

TEST_P(Plans, OneEngineServesManyThreads) {
    const auto fft = open<float>();
    const auto spectra = [&] {
        std::vector<std::vector<cf>> results;
        for (size_t n = 100; n < 140; ++n) {
            results.push_back(converted<cf>(noise(n, 3)));
            fft.transform_1d({std::span(results.back())});
        }
        return results;
    };
    std::vector<std::vector<std::vector<cf>>> results(6);
    {
        std::vector<std::jthread> threads;
        threads.reserve(results.size());
        for (auto& result : results)
            threads.emplace_back([&] { result = spectra(); });
    }
    const auto expected = spectra();
    for (const auto& result : results)
        EXPECT_TRUE(result == expected);
}

TEST_P(Plans, ResultsDoNotDependOnTheThreadCount) {
    if (on_device())
        GTEST_SKIP() << "the thread count is for the CPU";
    for (const detail::shape size : {detail::shape{1, 1 << 19}, {1, 531441}, {1, 200003}, {720, 1280}, {683, 601}}) {
        const auto signal = noise(size.size(), 4);
        const auto spectra = [&](unsigned threads) {
            const auto fft = open<float>({.threads = threads});
            auto data = converted<cf>(signal);
            fft.transform_2d({std::span(data), size.rows, size.cols});
            std::vector<cf> bins(size.half_size());
            fft.make_real_plan_2d(size.rows, size.cols).forward(converted<float>(signal), bins);
            return std::pair(data, bins);
        };
        const auto expected = spectra(1);
        for (const unsigned threads : {0, 3})
            EXPECT_TRUE(spectra(threads) == expected) << size.rows << " × " << size.cols << ", " << threads;
    }
}

INSTANTIATE_TEST_SUITE_P(On, Plans, all_backends, backend_label);

}  // namespace
}  // namespace kfft::test
