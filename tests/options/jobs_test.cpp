// The table's claims about where each option applies, against what the jobs do.
#include <kfft/draw.hpp>
#include <kfft/kfft.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>

namespace kfft {
namespace {

constexpr audio_format stereo{8000, 2};
constexpr std::size_t side = 16;
constexpr std::size_t picture_width = 320;
constexpr std::size_t picture_height = 200;

/// A sweep that dies away. Its bytes also serve as pixels.
const std::vector<float> signal = [] {
    std::vector<float> values(2 * 800);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = float((0.1 + std::sin(1e-3 * double(i * i))) * std::exp(-double(i) / 500));
    return values;
}();
const void* const planes[] = {signal.data()};
const audio_block clip{planes, 0, signal.size() / 2};

using result = std::vector<float>;

template <class Worker, class Collect>
void run_clip(Worker& worker, Collect collect) {
    for (audio_block rest = clip; rest.length != 0; collect()) {
        const std::size_t taken = worker.push(rest);
        rest.offset += taken;
        rest.length -= taken;
    }
    worker.finish();
    collect();
}

/// Two frames, since smoothing starts at the first.
void run_frames(const std::function<void(const video_frame&)>& take) {
    for (const std::size_t first : {0, 500})
        take(video_frame{{{{&signal[first], side}}}});
}

result audio_numbers_of(const option_set& options) {
    audio_packer packer(options, stereo);
    result all;
    result packet(packer.packet_size());
    run_clip(packer, [&] {
        while (packer.next(packet)) {
            all.push_back(float(packer.frame_count()));
            all.insert(all.end(), packet.begin(), packet.begin() + std::ptrdiff_t(packer.value_count()));
        }
    });
    return all;
}

result audio_meter_of(const option_set& options) {
    audio_meter meter(options, stereo);
    result all;
    run_clip(meter, [&] {
        while (meter.next()) {
            all.insert(all.end(), meter.levels().begin(), meter.levels().end());
            for (const figure& each : meter.figures())
                all.push_back(float(each.value));
        }
    });
    return all;
}

result audio_inverse_of(const option_set& options) {
    audio_inverse inverse(options, stereo.rate, 1);
    result frame = signal;
    frame.resize(inverse.frame_size());
    inverse.add(frame);
    inverse.finish();
    frame.resize(inverse.read(frame));
    return frame;
}

result filtered_by(audio_filter& filter) {
    result samples(signal.size());
    filter.process(clip, samples);
    filter.process(clip, samples);
    return samples;
}

// A file that an option names does not exist, so it is refused.
result convolution_of(const option_set& options) {
    audio_convolver convolver(options, stereo);
    convolver.set_response(recording(stereo, clip));
    return filtered_by(convolver);
}

result denoising_of(const option_set& options) {
    audio_denoiser denoiser(options, stereo);
    denoiser.set_noise(recording(stereo, clip));
    return filtered_by(denoiser);
}

result live_denoising_of(const option_set& options) {
    audio_denoiser denoiser(option_set().set(opt::learn, options[opt::learn]), stereo);
    filtered_by(denoiser);
    denoiser.adapt({});
    return filtered_by(denoiser);
}

result video_numbers_of(const option_set& options) {
    video_numbers numbers(options, {side, side});
    result values(2 * side * side);
    run_frames([&](const video_frame& frame) { numbers.process(frame, {values.data()}); });
    return values;
}

result video_meter_of(const option_set& options) {
    video_meter meter(options, {side, side});
    run_frames([&](const video_frame& frame) { meter.measure(frame); });
    return {meter.radial().begin(), meter.radial().end()};
}

result video_inverse_of(const option_set& options) {
    video_inverse inverse(options, side, side);
    result pixels(side * side);
    inverse.invert(std::as_bytes(std::span(signal)).first(inverse.frame_bytes()), pixels.data(), 4 * side, 4);
    return pixels;
}

template <class Paint>
result painted(Paint paint) {
    std::vector<std::uint32_t> pixels(picture_width * picture_height);
    paint(canvas{pixels.data(), picture_width});
    result bits(pixels.size());
    std::memcpy(bits.data(), pixels.data(), pixels.size() * sizeof(float));
    return bits;
}

result audio_pictures_of(const option_set& options) {
    audio_painter painter(options, stereo, {picture_width, picture_height});
    run_clip(painter, [] {});
    return painted([&](canvas picture) { painter.paint(picture); });
}

result video_pictures_of(const option_set& options) {
    video_painter painter(options, {side, side}, {picture_width, picture_height});
    return painted([&](canvas picture) {
        run_frames([&](const video_frame& frame) { painter.paint(frame, picture); });
        if (painter.shows_whole_stream())
            painter.paint_whole_stream(picture);
    });
}

struct job_case {
    job_set job;
    result (*run)(const option_set&);
    /// Many options need another to have an effect. Each has one under some of these.
    std::vector<option_set> starts;
};

std::vector<job_case> job_cases() {
    const option_set mel{{"window", "kaiser"},
                         {"fft-size", 64},
                         {"freq-scale", "mel"},
                         {"bands", 8},
                         {"input-rate", 4000},
                         {"pre-emphasis", 0.5},
                         {"cepstra", 4},
                         {"energy", "raw"},
                         {"band-sum", "magnitude"},
                         {"normalization", "none"},
                         {"frames-per-buffer", 4},
                         {"log-floor", 0.01},
                         {"span", 0.2}};
    const option_set bars{{"window", "blackman"}, {"transform", "cqt"}, {"min-freq", 2000},
                          {"hop-size", 100},      {"view", "bars"},     {"peak-hold", 0.01}};
    // Only this leaves the transform to be chosen.
    const option_set log{{"freq-scale", "log"}, {"bands", 16}, {"min-freq", 5}, {"max-window", 0.6}, {"view", "line"}};
    const option_set pair{{"figures", "transfer"}, {"fft-size", 64}, {"view", "transfer"}};
    const option_set tone{{"view", "average"}};
    const option_set image{{"window", "kaiser"}, {"kaiser-beta", 1}};
    return {{job_set::audio_numbers, audio_numbers_of, {mel, bars, log}},
            {job_set::audio_pictures, audio_pictures_of, {mel, bars, log, tone, pair}},
            {job_set::audio_meter, audio_meter_of, {mel, bars, log, pair}},
            {job_set::audio_inverse, audio_inverse_of, {{{"window", "blackman"}, {"fft-size", 64}}, image}},
            {job_set::convolution, convolution_of, {{}}},
            {job_set::denoising, denoising_of, {{}}},
            {job_set::live_denoising, live_denoising_of, {{}}},
            {job_set::video_numbers, video_numbers_of, {image}},
            {job_set::video_pictures, video_pictures_of, {image}},
            {job_set::video_meter, video_meter_of, {image}},
            {job_set::video_inverse, video_inverse_of, {image}}};
}

std::vector<option_set> variants_of(option_set start, const option_info& option, job_set job) {
    std::vector<option_set> variants;
    for (const char* choice : option.choices())
        if (choice != start.text(option.name()))
            variants.push_back(option_set(start).set(option.name(), choice));
    if (option.type() == option_type::text) {
        variants.push_back(start.set(option.name(), "#204060"));
    } else if (option.type() != option_type::choice) {
        const double present = start.number(option.name());
        const double near = option.type() == option_type::flag ? 1 - present
                            : present == 0                     ? 1
                                                               : std::floor(present / 2);
        for (const double value : {near, 2 * present + 24})
            variants.push_back(start.set(option.name(), std::clamp(value, option.lowest(), option.highest())));
    }
    // One is enough where nothing should read the option at all.
    variants.resize(overlap(option.jobs(), job) ? variants.size() : 1);
    return variants;
}

enum class effect { none, refusal, change };

effect effect_of(const job_case& tested, const option_set& options, const result& before) {
    try {
        const result after = tested.run(options);
        return std::ranges::equal(std::as_bytes(std::span(after)), std::as_bytes(std::span(before))) ? effect::none
                                                                                                     : effect::change;
    } catch (const settings_error&) {
        return effect::refusal;
    } catch (const data_error&) {
        return effect::refusal;
    }
}

TEST(Jobs, AnOptionHasAnEffectOnAJobIfAndOnlyIfItAppliesToIt) {
    for (const job_case& tested : job_cases()) {
        std::vector<result> results;
        std::ranges::transform(tested.starts, std::back_inserter(results), tested.run);
        for (const option_info& option : option_info::all()) {
            const std::string name = option.name();
            // A backend changes only the rounding, and a preset only other options.
            if (option.group() == std::string("Backend") || name == opt::preset.name)
                continue;
            // Without text, a chart has nothing for these to change.
            bool has_effect = !can_draw_legend() && option.group() == std::string("Views");
            for (std::size_t index = 0; index < results.size(); ++index)
                for (const option_set& options : variants_of(tested.starts[index], option, tested.job))
                    if (!overlap(option.jobs(options), tested.job))
                        EXPECT_NE(effect_of(tested, options, results[index]), effect::change)
                            << name << "=" << options.text(name) << " changes " << in_words(tested.job);
                    else if (!has_effect)
                        has_effect = effect_of(tested, options, results[index]) != effect::none;
            EXPECT_TRUE(has_effect || !overlap(option.jobs(), tested.job))
                << name << " does nothing to " << in_words(tested.job);
        }
    }
}

TEST(Jobs, APresetIsNeverRefusedForWhatItSupplies) {
    for (const char* preset : option_info(opt::preset).choices())
        EXPECT_NO_THROW(require_applicable({{"preset", preset}}, job_set::audio_pictures)) << preset;
    EXPECT_THROW(require_applicable({{"preset", "mfcc"}, {"cepstra", 20}}, job_set::audio_pictures), settings_error);
}

}  // namespace
}  // namespace kfft
