#include "device/faulty_driver.hpp"
#include "fft/device/device_provider.hpp"
#include "support/refusal.hpp"
#include "video/device/device_backend.hpp"

#include <kfft/engine.hpp>
#include <kfft/video_meter.hpp>
#include <kfft/video_stream.hpp>

#include <cfenv>
#include <clocale>
#include <csignal>
#include <future>
#include <numeric>

namespace kfft::detail {
namespace {

constexpr shape size{20, 36};

std::shared_ptr<const provider> open_opencl(const std::string& device = {}) {
    return open_device_provider(backend_kind::opencl, {.device = device});
}

std::shared_ptr<const video::backend> first_accelerator(const std::string& device) {
    std::vector<std::string> tried;
    return video::next_accelerator_backend(device, tried);
}

class Faults : public testing::Test {
protected:
    void SetUp() override {
        kfft_test_set_fault("");
        std::iota(pixels_.begin(), pixels_.end(), 0);
        try {
            (void)open_opencl();
        } catch (const backend_error& reason) {
            GTEST_SKIP() << reason.what();
        }
    }

    static video_numbers analyser(backend_kind backend) {
        return {{{opt::unit, unit::magnitude}, {opt::backend, backend}, {opt::device, "Faulty"}},
                {.width = size.cols, .height = size.rows}};
    }

    std::vector<float> analyse(video_numbers& frames) const {
        std::vector<float> magnitudes(size.size());
        frames.process({{{{pixels_.data(), size.cols}}}}, {magnitudes.data()});
        return magnitudes;
    }

    /// The frame comes out right, on the CPU, with one warning.
    void expect_fall_back(video_numbers& frames, const std::string& cause) const {
        video_numbers plain = analyser(backend_kind::software);
        const auto expected = analyse(plain);
        const auto found = analyse(frames);
        for (std::size_t i = 0; i < expected.size(); ++i)
            ASSERT_NEAR(found[i], expected[i], 1e-6) << cause;
        EXPECT_EQ(frames.active_backend().find("opencl"), std::string::npos);
        EXPECT_NE(frames.take_warning().value_or("").find(cause), std::string::npos) << cause;
        (void)analyse(frames);
        EXPECT_FALSE(frames.take_warning());
    }

    std::vector<unsigned char> pixels_ = std::vector<unsigned char>(size.size());
};

TEST_F(Faults, ADeviceIsChosenByPartOfItsNameInAnyCase) {
    EXPECT_EQ(open_opencl("ULTY gp")->description(), "opencl: Faulty GPU");
    expect_refusal<backend_error>("\"Faulty GPU\"", [] { (void)open_opencl("no such %s"); });
    EXPECT_EQ(first_accelerator("no such"), nullptr);
    EXPECT_EQ(analyser(backend_kind::automatic).active_backend(), "opencl: Faulty GPU");
}

TEST_F(Faults, AutoTakesAGpuOnlyForFramesThatPayForTheTrip) {
    const int listings = kfft_test_listings();
    EXPECT_EQ(video_numbers({}, {255, 256}).active_backend(),
              open_provider(backend_kind::automatic, {})->description());
    EXPECT_EQ(video_numbers({}, {.width = 512, .height = 512, .is_still = true}).active_backend(),
              open_provider(backend_kind::automatic, {})->description());
    EXPECT_EQ(kfft_test_listings(), listings);
    EXPECT_EQ(video_numbers({}, {256, 256}).active_backend(), "opencl: Faulty GPU");
}

TEST_F(Faults, AHealthyDevicePassesItsTrialUnderANarrowWindow) {
    for (const char* window : {"flattop", "kaiser"})
        for (const video_format& format :
             {video_format{33, 32}, video_format{44, 32}, video_format{80, 60}, video_format{160, 120}})
            EXPECT_NO_THROW(video_meter({{"backend", "opencl"}, {"window", window}, {"kaiser-beta", 100}}, format))
                << window << format.width;
}

TEST_F(Faults, NoDriverIsAnErrorOnlyForTheNamedBackend) {
    kfft_test_set_fault("no-driver");
    expect_refusal<backend_error>("no OpenCL driver", [] { (void)open_opencl(); });
    EXPECT_EQ(first_accelerator(""), nullptr);
}

TEST_F(Faults, APlanThatCannotBeMadeNamesTheCause) {
    const std::vector<std::pair<const char*, std::string>> causes{{"build", "injected compiler error"},
                                                                  {"allocation", "out of device memory"},
                                                                  {"wrong-results", "wrong results"},
                                                                  {"lost", "lost"}};
    for (const auto& [fault, cause] : causes) {
        kfft_test_set_fault(fault);
        expect_refusal<backend_error>(cause, [] { (void)open_opencl()->make_complex_float({1, 1000}); });
        expect_refusal<backend_error>(cause, [] { (void)analyser(backend_kind::opencl); });
        video_numbers frames = analyser(backend_kind::automatic);
        expect_fall_back(frames, fault == std::string("build") ? "building the kernels failed" : cause);
    }
}

TEST_F(Faults, ADeviceLostAtAnyPointOfAFrameLosesNoFrame) {
    for (const char* fault :
         {"lost-silently", "lost", "lost-after=1", "lost-after=3", "lost-after=4", "lost-after=5"}) {
        kfft_test_set_fault("");
        video_numbers named = analyser(backend_kind::opencl);
        video_numbers frames = analyser(backend_kind::automatic);
        (void)analyse(frames);
        ASSERT_EQ(frames.active_backend(), "opencl: Faulty GPU") << "a device that is back is opened afresh";
        kfft_test_set_fault(fault);
        expect_fall_back(frames, "opencl: Faulty GPU");
        expect_refusal<backend_error>("failed", [&] { (void)analyse(named); });
    }
}

TEST_F(Faults, TheGeneralKernelsAreBuiltOnceForEverySizeAndEveryUser) {
    (void)open_opencl()->make_real_float({1, 8});
    (void)analyser(backend_kind::opencl);
    const int builds = kfft_test_builds();
    (void)open_opencl()->make_complex_float({30, 683});
    (void)video_numbers({{opt::backend, backend_kind::opencl}},
                        {.width = 47, .height = 8, .word_bytes = 2, .components = {{{.step = 2}}}});
    EXPECT_EQ(kfft_test_builds(), builds);
}

TEST_F(Faults, ManyRowsAreOneLaunchButAUsersBackendGetsOneRowAtATime) {
    using value = std::complex<float>;
    std::vector<value> values(100 * 64);
    const engine<value, backend::opencl<value>> own;
    own.transform_1d({values, 100, 64});
    kfft_test_set_fault("");
    own.transform_1d({values, 100, 64});
    EXPECT_EQ(kfft_test_launches(), 1);

    struct derived : backend::software<value> {
        void transform_1d(tensor::view<value> data, direction) const { data[0] = static_cast<float>(data.rows()); }
    };
    engine<value, derived>().transform_1d({values, 100, 64});
    EXPECT_EQ(values[99 * 64], 1.0F);
}

TEST_F(Faults, TheCpuBackendsNeverAskForADriver) {
    const int listings = kfft_test_listings();
    (void)open_provider(backend_kind::automatic, {})->make_real_float({1, 2048});
    (void)analyser(backend_kind::software);
    EXPECT_EQ(kfft_test_listings(), listings);
}

volatile std::sig_atomic_t signals_seen = 0;

void count_signal(int) {
    signals_seen = signals_seen + 1;
}

TEST_F(Faults, TheHostKeepsItsSignalHandlersRoundingAndLocale) {
    std::signal(SIGUSR1, count_signal);
    const auto terminate = std::signal(SIGTERM, SIG_IGN);
    std::fesetround(FE_TOWARDZERO);
    kfft_test_set_fault("rude");
    (void)analyser(backend_kind::opencl);
    EXPECT_EQ(std::fegetround(), FE_TOWARDZERO);
    std::fesetround(FE_TONEAREST);
    EXPECT_STREQ(std::setlocale(LC_ALL, nullptr), "C");
    EXPECT_EQ(std::signal(SIGTERM, terminate), SIG_IGN);
    std::raise(SIGUSR1);
    EXPECT_EQ(signals_seen, 1);
}

TEST_F(Faults, ABuildHoldsUpNoOtherPlanAndUndoesNoHandlerSetMeanwhile) {
    auto running = open_opencl()->make_complex_float({1, 2});
    kfft_test_set_fault("slow-build");
    const int builds = kfft_test_builds();
    auto building = std::async(std::launch::async, [] { return open_opencl()->make_complex_float({1, 2}); });
    while (kfft_test_builds() == builds &&
           building.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
    }

    std::signal(SIGUSR2, count_signal);
    std::array<std::complex<float>, 2> values{1, 2};
    running->run(values.data(), direction::forward);
    running.reset();
    (void)open_opencl();
    EXPECT_EQ(values[0], 3.0F);
    EXPECT_NE(building.get(), nullptr);
    EXPECT_EQ(std::signal(SIGUSR2, SIG_DFL), count_signal);
}

}  // namespace
}  // namespace kfft::detail
