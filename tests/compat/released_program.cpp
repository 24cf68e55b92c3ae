// A user's program, written against release 0.1.0. It must compile and run with today's kfft, so adapt it only by an
// upgrade step of the changelog.
#include <kfft/kfft.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <numbers>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

int failures = 0;

void expect(bool holds, int line = __builtin_LINE()) {
    if (!holds) {
        std::fprintf(stderr, "released_program.cpp:%d failed\n", line);
        ++failures;
    }
}

template <class Error, class Action>
bool throws(Action action) {
    try {
        action();
    } catch (const Error& failure) {
        return failure.what()[0] != '\0';
    }
    return false;
}

/// A user's own backend, for which the released headers implement the vtables.
template <class T>
struct own_backend {
    using allocator_type = kfft::aligned_allocator<T>;
    void transform_1d(kfft::tensor::view<T> data, kfft::direction way) const { inner.transform_1d(data, way); }
    void transform_2d(kfft::tensor::view<T> data, kfft::direction way) const { inner.transform_2d(data, way); }
    kfft::backend::software<T> inner;
};

template <class T, class Backend>
void use_engine(const kfft::engine<T, Backend>& fft) {
    const auto near = [](T got, double wanted) { return std::abs(std::complex<double>(got) - wanted) < 1e-4; };
    std::vector<T, kfft::aligned_allocator<T>> data(48, T(1));
    const kfft::tensor::view<T> line{std::span(data)};
    const kfft::tensor::view<T> plane{std::span(data), 6, 8};

    fft.transform_1d(plane);
    expect(near(plane(5, 0), 8) && near(plane(5, 1), 0));
    fft.transform_1d(plane, kfft::direction::inverse);
    fft.transform_2d(plane);
    expect(near(plane[0], 48) && near(plane[8], 0));
    auto plane_plan = fft.make_plan_2d(6, 8);
    plane_plan.execute(plane, kfft::direction::inverse);
    expect(near(plane[47], 1) && plane_plan.rows() == 6 && plane_plan.cols() == 8);
    fft.make_plan(48).execute(line);
    expect(near(line[0], 48));

    for (const std::size_t rows : {1, 6}) {
        auto plan = rows == 1 ? fft.make_real_plan(48) : fft.make_real_plan_2d(6, 8);
        std::vector<typename T::value_type> samples(48, 1);
        std::vector<T> bins(plan.bin_count());
        plan.forward(samples, bins);
        expect(near(bins[0], 48) && near(bins[1], 0));
        bins[0] = 96;
        plan.inverse(bins, samples);
        expect(near(samples[47], 2));
    }

    expect(throws<kfft::error>([&] { plane_plan.execute(line); }));
    expect(throws<kfft::error>([&] { (void)fft.make_plan(0); }));
    expect(throws<std::runtime_error>([&] { (void)kfft::tensor::view<T>(std::span(data), 5, 5); }));
}

template <class T>
void use_engines() {
    using dynamic = kfft::backend::dynamic<T>;
    use_engine(kfft::engine<T>());
    use_engine(kfft::engine<T, own_backend<T>>());
    use_engine(kfft::engine<T>({.threads = 2}));
    const kfft::engine<T, dynamic> chosen{dynamic(kfft::backend_kind::software, {1, ""})};
    use_engine(chosen);
    expect(chosen.backend().description() == kfft::name_of(kfft::backend_kind::software));
    // No CPU has both.
    expect(throws<kfft::backend_error>([] {
        const kfft::backend::neon<T> arm;
        const kfft::backend::avx2<T> x86;
    }));
}

void use_audio_analyser() {
    std::vector<float> sound(1024);
    for (std::size_t index = 0; index < sound.size(); ++index)
        sound[index] = static_cast<float>(std::sin(std::numbers::pi * static_cast<double>(index) / 4));
    sound.back() = NAN;

    kfft::audio_analyser analyser({}, {});
    kfft::audio_analyser other({{"fft-size", 256}}, {.rate = 8000, .channels = 1});
    kfft::audio_analyser moved(std::move(other));
    analyser = std::move(moved);
    expect(analyser.channels() == 1 && analyser.frame_size() == 129 && analyser.frequencies()[32] == 1000);
    expect(analyser.first_centre() == 0 && analyser.lookahead() == 128 && !analyser.active_backend().empty());
    expect(analyser.layout().options().number("hop-size") == 64);

    std::vector<float> levels(analyser.frame_size());
    std::vector<float> tone;
    const std::array<const void*, 1> planes{sound.data()};
    for (std::size_t done = 0; done < sound.size();) {
        done += analyser.push({.planes = planes, .offset = done, .length = sound.size() - done});
        while (analyser.next(levels))
            tone.push_back(levels[32]);
    }
    analyser.finish();
    while (analyser.next(levels))
        tone.push_back(levels[32]);
    expect(tone.size() == 17 && std::abs(tone[8]) < 1e-3);
    expect(analyser.take_warning().has_value() && !analyser.take_warning());

    analyser.reset();
    expect(analyser.push({{}, 0, 16}) == 16);

    const kfft::audio_analyser whisper({{"preset", "whisper"}},
                                       {16000, 2, {kfft::sample_encoding::signed_integer, 2, 16, false}});
    expect(whisper.frame_size() == 80);
    expect(throws<kfft::error>([] { const kfft::audio_analyser bad({{"fft-size", 64}, {"window-size", 65}}, {}); }));
}

void use_video_numbers() {
    std::vector<std::uint8_t> pixels(16UL * 8);
    for (std::size_t index = 0; index < pixels.size(); ++index)
        pixels[index] = index % 4 < 2 ? 255 : 0;
    kfft::video_frame frame;
    frame.components[0] = {.first = pixels.data(), .stride = 16};

    kfft::video_numbers analyser({}, {.width = 32, .height = 24});
    expect(analyser.result_rows() == 24);
    kfft::video_numbers other({{"window", "rectangular"}, {"backend", "software"}},
                              {16, 8, 1, false, 1, {{{1, 0, 0xff, 1.0F / 255}}}, 0});
    kfft::video_numbers moved(std::move(other));
    analyser = std::move(moved);

    std::vector<float> levels(pixels.size());
    analyser.process(frame, {levels.data()});
    analyser.reset();
    analyser.process(frame, {levels.data()}, 0.04);
    const float stripes = levels[4 * 16 + 12];
    expect(stripes > -10 && stripes >= *std::max_element(levels.begin(), levels.end()) - 1e-3);
    expect(analyser.active_backend() == "software" && !analyser.take_warning());

    std::size_t rows = 0;
    const kfft::stripe_taker count = [&](const void*, std::size_t, std::size_t, std::size_t more) { rows += more; };
    const std::size_t stride = pixels.size() / 8;
    analyser.send({{{{pixels.data(), stride}}}}, {.first = levels.data(), .taker = &count});
    expect(analyser.pending() == 1 && analyser.delay() == 0);
    analyser.receive();
    expect(rows == 8);
    expect(throws<kfft::error>([] { const kfft::video_numbers bad({}, {}); }));
}

}  // namespace

int main() try {
    use_engines<std::complex<float>>();
    use_engines<std::complex<double>>();
    use_audio_analyser();
    use_video_numbers();
    return failures == 0 ? 0 : 1;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
