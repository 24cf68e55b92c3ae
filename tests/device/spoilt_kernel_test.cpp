// A driver that miscompiles any one video kernel must not get past a stream's trial.
#include "device/device_fixture.hpp"
#include "video/device/video_kernels.hpp"
#include "video/motion.hpp"
#include "video/profiles.hpp"
#include "video/stream_setup.hpp"

#include <numeric>
#include <regex>

namespace kfft::detail::gpu {
namespace {

enum class result { decibels, power, phase, complex, smoothed, colours, scaled_colours, meter };

struct spoilt_line {
    std::string kernel;
    result needed_by;
    std::string right;
    std::string wrong;
    bool is_fused = true;
};

std::vector<spoilt_line> spoilt_lines() {
    using enum result;
    return {
        {"frame_columns", decibels, "stored[0] >> SHIFT_0 & MASK_0", "stored[0] & 128 ? 255 : 0"},
        {"frame_columns", decibels, "2 * column_pair() + 1, y)", "2 * column_pair(), y)"},
        {"frame_columns", meter, "= total * gain;", "= total * gain * 1.01F;"},
        {"frame_rows", decibels, "3.01029996F * quick_log2", "3.02F * quick_log2"},
        {"frame_rows", power, "sqrt(power) : power;", "sqrt(power) : power * 1.1F;"},
        {"frame_rows", complex, "= conjugated(v[turn * LAST_RADIX + r]);", "= v[turn * LAST_RADIX + r];"},
        {"frame_rows", smoothed, "keep * earlier + (1 - keep) * levels", "earlier + (1 - keep) * levels"},
        {"frame_rows", colours, "steps_per_unit + 0.5F", "steps_per_unit"},
        {"weigh_pixels", decibels, "found >> component.shift & component.mask", "found & 0xf0", false},
        {"transform_lines", decibels, "along] = value.lane[l];", "along] = conjugated(value.lane[l]);", false},
        {"smooth_power", smoothed, "job.keep * power[i] +", "power[i] +", false},
        {"present_levels", scaled_colours, "i < job->widest", "i < 1"},
        {"present_levels", colours, "job->page.pitch + x]", "job->page.pitch]"},
        {"present_phases", phase, "? -bin.y : bin.y", "? bin.y : bin.y"},
        {"sum_power", meter, "across < limits[1]", "across + 1 < limits[1]"},
        {"add_parts", meter, "down_count] = sum;", "down_count] = sum * 1.1F;"},
        {"cross_power", meter, "weights[x] * row_weight", "weights[x]"},
        {"find_highest", meter, "value > a.value ||", "value < a.value ||"},
        {"sum_correlation", meter, "sums[2] += by_v.y;", "sums[2] -= by_v.y;"},
    };
}

/// A real device whose compiler changes one line.
class miscompiling_device final : public device {
public:
    miscompiling_device(std::shared_ptr<device> real, spoilt_line line)
        : device(real->description(), real->limits()), real_(std::move(real)), line_(std::move(line)) {}

    std::unique_ptr<pinned_memory> allocate_pinned(std::size_t bytes) override { return real_->allocate_pinned(bytes); }
    std::unique_ptr<queue> make_queue() override { return real_->make_queue(); }

private:
    struct borrowed final : program {
        explicit borrowed(const program& built) : real(built) {}
        std::unique_ptr<kernel> find(const char* name) const override { return real.find(name); }
        const program& real;
    };

    std::unique_ptr<program> build(std::string_view given, const std::vector<std::string>& options) override {
        std::string text(given);
        if (const auto at = text.find(line_.right);
            at != std::string::npos && text.find("KERNEL " + line_.kernel) != std::string::npos)
            text.replace(at, line_.right.size(), line_.wrong);
        return std::make_unique<borrowed>(real_->compiled(text, options));
    }
    std::unique_ptr<buffer> make_buffer(std::size_t bytes, const void* contents) override {
        return real_->allocate(bytes, contents);
    }

    std::shared_ptr<device> real_;
    spoilt_line line_;
};

constexpr std::size_t width = 40;
constexpr std::size_t height = 32;

struct meter_readout final : video::readout {
    [[nodiscard]] video::result_shape shape() const override { return {}; }
    [[nodiscard]] bool measures_luma() const override { return true; }
    void prepare(const video::workplace& place) override {
        curves.prepare(place);
        moved.prepare(place);
    }
    void start(video::spectrum&, video::rows, unsigned) override {}

    video::profiles curves{width, height};
    video::motion moved{width, height};
};

std::unique_ptr<video::readout> readout_for(result wanted) {
    if (wanted == result::meter)
        return std::make_unique<meter_readout>();
    if (wanted <= result::smoothed) {
        constexpr std::array units{unit::db, unit::power, unit::phase, unit::complex, unit::db};
        return std::make_unique<video::numbers_readout>(units.at(std::size_t(wanted)), video_format{width, height});
    }
    const auto ranges = [bins = wanted == result::scaled_colours ? 2U : 1U](std::size_t side) {
        std::vector<video::bin_range> all;
        for (std::uint32_t first = 0; first < side; first += bins)
            all.push_back({first, bins});
        return all;
    };
    std::vector<std::uint32_t> palette(256);
    std::iota(palette.begin(), palette.end(), 0);
    // All of the trial's noise lies below this range.
    return std::make_unique<video::colours_readout>(
        video::colouring{ranges(width), ranges(height), false, -10, 0, palette});
}

class SpoiltKernels : public OnDevice {
protected:
    /// The error with which a stream refuses to start, if it does.
    std::string refusal(const std::shared_ptr<device>& on, const spoilt_line& line) const {
        tuning tuned = tuned_;
        tuned.fused_group_size = line.is_fused ? tuned.fused_group_size : 0;
        try {
            const video::custom_stream frames({.settings = {.smoothing = line.needed_by == result::smoothed ? 1.0 : 0},
                                               .format = {width, height},
                                               .given_backend = video::make_device_backend(on, tuned),
                                               .may_fall_back = false},
                                              readout_for(line.needed_by));
            return {};
        } catch (const backend_error& reason) {
            return reason.what();
        }
    }
};

TEST_P(SpoiltKernels, EachIsCaughtBeforeTheFirstFrame) {
    if (device_->limits().simd_floats != 0)
        GTEST_SKIP() << "a CPU's driver takes seconds for each build";
    for (const spoilt_line& line : spoilt_lines()) {
        EXPECT_EQ(refusal(device_, line), "") << line.kernel;
        EXPECT_NE(refusal(std::make_shared<miscompiling_device>(device_, line), line).find("wrong results"),
                  std::string::npos)
            << line.kernel << " with " << line.wrong;
    }
}

TEST(SpoiltLines, CoverEveryVideoKernel) {
    using namespace video::kernel_text;
    const std::regex declaration("KERNEL (\\w+)");
    for (const std::string_view text : {frame_columns, frame_rows, pixels, present, measure})
        for (std::cregex_iterator each(text.begin(), text.end(), declaration), end; each != end; ++each)
            EXPECT_GT(std::ranges::count(spoilt_lines(), each->str(1), &spoilt_line::kernel), 0) << each->str(1);
}

INSTANTIATE_TEST_SUITE_P(Trial, SpoiltKernels,
                         testing::Values(device_setting{"opencl", backend_kind::opencl, std::nullopt},
                                         device_setting{"cuda", backend_kind::cuda, std::nullopt}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace kfft::detail::gpu
