// What the library does to the process around it: its threads, its children and its memory.
#include "fft/fork.hpp"
#include "render/chart/text.hpp"
#include "support/count_allocations.hpp"

#include <kfft/kfft.hpp>

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <chrono>
#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace kfft::test {
namespace {

using cf = std::complex<float>;
constexpr std::size_t long_enough_for_threads = 262144;

/// A child that hangs is ended by its alarm.
bool holds_in_child(const std::function<bool()>& check) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(check() ? 0 : 1);
    }
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

std::vector<cf> ramp(std::size_t size) {
    std::vector<cf> data(size);
    for (std::size_t index = 0; index < size; ++index)
        data[index] = static_cast<float>(index % 1000) / 999;
    return data;
}

template <class Engine>
std::vector<cf> spectrum_of_ramp(const Engine& fft, std::size_t size = long_enough_for_threads) {
    std::vector<cf> data = ramp(size);
    fft.transform_1d(std::span(data));
    return data;
}

TEST(Fork, ChildOfAThreadedParentGetsTheSameBytes) {
    const engine<cf> inherited({.threads = 2});
    const auto expected = spectrum_of_ramp(inherited);
    const auto both_agree = [&] {
        return spectrum_of_ramp(inherited) == expected && spectrum_of_ramp(engine<cf>({.threads = 2})) == expected;
    };
    EXPECT_TRUE(holds_in_child([&] { return both_agree() && holds_in_child(both_agree); }));
    EXPECT_TRUE(both_agree());
}

TEST(Fork, ChildsNewThreadsMayHaveWorkersAgain) {
    const engine<cf> fft({.threads = 2});
    const auto expected = spectrum_of_ramp(fft);
    EXPECT_FALSE(detail::thread_came_through_fork());
    EXPECT_TRUE(holds_in_child([&] {
        bool works = false;
        std::thread([&] { works = !detail::thread_came_through_fork() && spectrum_of_ramp(fft) == expected; }).join();
        return works;
    }));
}

TEST(Fork, WaitsForTheHolderOfALock) {
    detail::fork_safe_mutex mutex;
    std::atomic<int> step = 0;
    const std::jthread holder([&] {
        const std::scoped_lock lock(mutex);
        step = 1;
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        step = 2;
    });
    while (step == 0)
        std::this_thread::yield();
    EXPECT_TRUE(holds_in_child([&] {
        const std::scoped_lock lock(mutex);
        return step == 2;
    }));
}

TEST(Fork, ChildSharesAnEngineThatAnotherThreadWasUsing) {
    if (dlsym(RTLD_DEFAULT, "__asan_init") != nullptr)
        GTEST_SKIP() << "the sanitizer's own allocator does not survive this";
    const engine<cf> fft;
    const auto expected = spectrum_of_ramp(fft, 16);
    const std::jthread busy([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            spectrum_of_ramp(fft, 16);
            (void)fft.make_plan(16);
        }
    });
    for (int trial = 0; trial < 100; ++trial)
        ASSERT_TRUE(holds_in_child([&] { return spectrum_of_ramp(fft, 16) == expected && fft.make_plan(16).cols(); }));
}

TEST(Fork, ChildIsToldThatItsParentsDeviceIsGoneAndAutoTakesTheCpu) {
    using on_device = engine<cf, backend::opencl<cf>>;
    std::optional<on_device> inherited;
    try {
        spectrum_of_ramp(inherited.emplace(), 16);
    } catch (const backend_error& absent) {
        GTEST_SKIP() << absent.what();
    }
    const auto is_refused = [](const std::function<void()>& use) {
        try {
            use();
        } catch (const backend_error& failure) {
            return std::string(failure.what()).find("forked child") != std::string::npos;
        }
        return false;
    };
    EXPECT_TRUE(holds_in_child([&] { return is_refused([] { const on_device fresh; }); }));
    EXPECT_TRUE(holds_in_child([&] {
        const bool refused = is_refused([&] { spectrum_of_ramp(*inherited, 16); });
        inherited.reset();
        return refused;
    }));
    EXPECT_TRUE(holds_in_child([] {
        return video_numbers({}, {64, 64}).active_backend() == engine<cf>().backend().description();
    }));
    EXPECT_NO_THROW(spectrum_of_ramp(*inherited, 16));
}

TEST(Fork, ChildDrawsTextWithoutItsParentsFontThread) {
    const auto drawn = render::draw_text("1 kHz", {}).coverage;
    if (drawn.empty())
        GTEST_SKIP() << "there is no legend or no font";
    EXPECT_TRUE(holds_in_child([&] {
        // A new size and a new script each make Pango look for fonts again.
        return render::draw_text("1 kHz", {}).coverage == drawn &&
               !render::draw_text("Ω 音", {.size = 31, .bold = true}).coverage.empty();
    }));
}

#ifdef _OPENMP
/// Runs on the calling thread and on one worker of its pool.
void on_both_threads(const std::function<void()>& action) {
#pragma omp parallel num_threads(2)
    action();
}

/// A new thread has no pool of workers yet.
void on_new_thread(const std::function<void()>& action) {
    std::thread(action).join();
}

TEST(Fork, ChildWorksWhenOnlyTheHostHasUsedOpenMp) {
    const auto expected = spectrum_of_ramp(engine<cf>());
    on_new_thread([&] {
        on_both_threads([] {});
        EXPECT_TRUE(holds_in_child([&] { return spectrum_of_ramp(engine<cf>({.threads = 2})) == expected; }));
    });
}

TEST(Workers, ThatKfftStartedKeepDenormalsForTheHost) {
    on_new_thread([] {
        audio_analyser analyser({{opt::fft_size, long_enough_for_threads}, {opt::n_threads, 2}}, {});
        std::vector<float> levels(analyser.frame_size());
        while (!analyser.next(levels))
            ASSERT_GT(analyser.push({.length = long_enough_for_threads}), 0U);
        on_both_threads([] {
            const volatile float least = std::numeric_limits<float>::min();
            EXPECT_GT(least / 4, 0);
        });
    });
}

TEST(Workers, ThatTheHostStartedKeepTheirModeAndChangeNoByte) {
    const auto expected = spectrum_of_ramp(engine<cf>());
    on_new_thread([&] {
        on_both_threads([] { std::fesetround(FE_UPWARD); });
        std::fesetround(FE_TONEAREST);
        EXPECT_TRUE(spectrum_of_ramp(engine<cf>({.threads = 2})) == expected);
        const auto caller = std::this_thread::get_id();
        on_both_threads(
            [&] { EXPECT_EQ(std::fegetround(), std::this_thread::get_id() == caller ? FE_TONEAREST : FE_UPWARD); });
    });
}
#endif

TEST(Memory, AnyFailedAllocationOfAPlanIsAKfftError) {
    std::vector<cf> data(6UL * 34);
    const std::vector<std::function<void(const engine<cf>&)>> uses{
        [](const engine<cf>& fft) { (void)fft.make_plan(34); },
        [](const engine<cf>& fft) { (void)fft.make_plan_2d(6, 34); },
        [](const engine<cf>& fft) { (void)fft.make_real_plan(34); },
        [](const engine<cf>& fft) { (void)fft.make_real_plan_2d(6, 34); },
        [&](const engine<cf>& fft) { fft.transform_1d(std::span(data)); },
        [&](const engine<cf>& fft) {
            fft.transform_2d({std::span(data), 6, 34});
        }};
    for (const auto& use : uses) {
        std::size_t spared = 0;
        for (bool has_failed = true; has_failed; ++spared) {
            const engine<cf> fft;
            std::string text;
            fail_allocation_after(spared);
            try {
                use(fft);
            } catch (const error& failure) {
                text = failure.what();
            }
            has_failed = end_failing_allocation();
            ASSERT_EQ(text.find("not enough memory") != std::string::npos, has_failed) << "allocation " << spared;
        }
        EXPECT_GT(spared, 2U);
    }
}

}  // namespace
}  // namespace kfft::test
