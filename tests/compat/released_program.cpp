// A user's program, written against release 0.1.0. It is built with that release's headers and with today's, and both
// builds run on today's library. Do not adapt it to a change: users cannot adapt theirs.
#include <kfft/kfft.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <exception>
#include <initializer_list>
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
    kfft::audio_analyser other({.fft_size = 256, .peak_clamp = 40}, {.rate = 8000, .channels = 1});
    kfft::audio_analyser moved(std::move(other));
    analyser = std::move(moved);
    expect(analyser.channels() == 1 && analyser.frame_size() == 129 && analyser.frequencies()[32] == 1000);
    expect(analyser.first_centre() == 0 && analyser.lookahead() == 128 && !analyser.active_backend().empty());
    expect(analyser.settings().hop_size == 64 && analyser.settings().peak_clamp == 40);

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
    analyser.fill_with_silence(levels);
    expect(std::abs(levels[0] + 200) < 1e-3);
    levels[1] = 0;
    analyser.clamp_under_peak(levels);
    expect(levels[0] == -40);

    const kfft::audio_analyser whisper(kfft::settings_of(kfft::preset::whisper),
                                       {16000, 2, {kfft::sample_encoding::signed_integer, 2, 16, false}});
    expect(whisper.frame_size() == 80 && whisper.settings().fft_size == 400);
    expect(kfft::settings_of(kfft::preset::none) == kfft::analysis_settings{});
    expect(throws<kfft::error>([] { const kfft::audio_analyser bad({.fft_size = 64, .window_size = 65}, {}); }));
}

void use_video_analyser() {
    std::vector<std::uint8_t> pixels(16UL * 8);
    for (std::size_t index = 0; index < pixels.size(); ++index)
        pixels[index] = index % 4 < 2 ? 255 : 0;
    kfft::video_frame frame;
    frame.components[0] = {.first = pixels.data(), .stride = 16};

    kfft::video_analyser analyser({}, {.width = 32, .height = 24});
    expect(analyser.frame_size() == 32UL * 24);
    kfft::video_analyser other({.window = kfft::window_shape::rectangular, .backend = kfft::backend_kind::software},
                               {16, 8, 1, false, 1, {{{1, 0, 0xff, 1.0F / 255}}}, 0});
    kfft::video_analyser moved(std::move(other));
    analyser = std::move(moved);

    std::vector<float> levels(analyser.frame_size());
    analyser.analyse(frame, levels);
    analyser.reset();
    analyser.analyse(frame, levels, 0.04);
    const float stripes = levels[4 * 16 + 12];
    expect(stripes > -10 && stripes >= *std::max_element(levels.begin(), levels.end()) - 1e-3);
    expect(analyser.settings().detrend == kfft::detrend::mean);
    expect(analyser.active_backend() == "software" && !analyser.take_warning());
    expect(throws<kfft::error>([] { const kfft::video_analyser bad({}, {}); }));
}

template <class Struct, class... Field>
void print_layout(const char* name, const Struct& whole, const Field&... fields) {
    std::printf("%s: %zu bytes, aligned to %zu;", name, sizeof whole, alignof(Struct));
    const auto* start = reinterpret_cast<const char*>(&whole);
    (std::printf(" %zu@%td", sizeof fields, reinterpret_cast<const char*>(&fields) - start), ...);
    std::puts("");
}

template <class Enum>
void print_values(const char* name, std::initializer_list<Enum> values) {
    std::printf("%s: %zu bytes;", name, sizeof(Enum));
    for (const Enum value : values)
        std::printf(" %d", static_cast<int>(value));
    std::puts("");
}

/// In the Itanium ABI, a pointer to a virtual function starts with that function's place in the vtable.
template <class Base>
void print_vtable(const char* name) {
    struct longer : Base {
        virtual void added() = 0;
    };
    const auto added = &longer::added;
    std::size_t place = 0;
    std::memcpy(&place, &added, sizeof place);
    std::printf("%s: %zu bytes, vtable ends at %zu\n", name, sizeof(Base), place);
}

// A structured binding compiles only while the count of fields holds, even if a new field would fit in the padding.
#define PRINT_STRUCT(type, ...)                                                                                        \
    {                                                                                                                  \
        const type whole{};                                                                                            \
        const auto& [__VA_ARGS__] = whole;                                                                             \
        print_layout(#type, whole, __VA_ARGS__);                                                                       \
    }

void print_structs() {
    PRINT_STRUCT(kfft::analysis_settings, fft_size, window_size, hop_size, window, kaiser_beta, padding, channel_mode,
                 detrend, normalization, unit, freq_scale, bands, min_freq, max_freq, smoothing, backend, device,
                 n_threads, frames_per_buffer, input_rate, input_gain, pre_emphasis, drop_last_frame, mel_style,
                 mel_norm, log_kind, log_floor, log_scale, log_offset, peak_clamp)
    PRINT_STRUCT(kfft::engine_options, threads, device)
    PRINT_STRUCT(kfft::sample_format, encoding, bytes, depth, big_endian)
    PRINT_STRUCT(kfft::audio_format, rate, channels, sample)
    PRINT_STRUCT(kfft::audio_block, planes, offset, length)
    PRINT_STRUCT(kfft::luma_component, step, shift, mask, weight)
    PRINT_STRUCT(kfft::video_format, width, height, word_bytes, big_endian, component_count, components, black)
    PRINT_STRUCT(kfft::video_frame::component, first, stride)
    PRINT_STRUCT(kfft::video_frame, components)
    PRINT_STRUCT(kfft::detail::shape, rows, cols)

    const kfft::analysis_settings s;
    print_layout("analysis_settings by name", s, s.fft_size, s.window_size, s.hop_size, s.window, s.kaiser_beta,
                 s.padding, s.channel_mode, s.detrend, s.normalization, s.unit, s.freq_scale, s.bands, s.min_freq,
                 s.max_freq, s.smoothing, s.backend, s.device, s.n_threads, s.frames_per_buffer, s.input_rate,
                 s.input_gain, s.pre_emphasis, s.drop_last_frame, s.mel_style, s.mel_norm, s.log_kind, s.log_floor,
                 s.log_scale, s.log_offset, s.peak_clamp);
}

void print_classes() {
    std::printf("classes: %zu %zu %zu %zu bytes\n", sizeof(kfft::audio_analyser), sizeof(kfft::video_analyser),
                sizeof(kfft::backend::dynamic<std::complex<float>>), sizeof(kfft::tensor::view<float>));
    print_vtable<kfft::detail::complex_transform<float>>("complex_transform");
    print_vtable<kfft::detail::real_transform<float>>("real_transform");
    print_vtable<kfft::error>("error");
    print_vtable<kfft::backend_error>("backend_error");
}

#define PRINT_ENUM(type, ...)                                                                                          \
    {                                                                                                                  \
        using enum kfft::type;                                                                                         \
        print_values<kfft::type>(#type, {__VA_ARGS__});                                                                \
    }

void print_enums() {
    PRINT_ENUM(direction, forward, inverse)
    PRINT_ENUM(backend_kind, automatic, software, avx2, avx512, neon, opencl, cuda)
    PRINT_ENUM(sample_encoding, signed_integer, unsigned_integer, floating_point)
    PRINT_ENUM(window_shape, hann, hamming, blackman, blackman_harris, flattop, kaiser, rectangular, povey)
    PRINT_ENUM(padding, zeros, reflect, none)
    PRINT_ENUM(channel_mode, average, separate, downmix)
    PRINT_ENUM(detrend, automatic, none, mean)
    PRINT_ENUM(normalization, amplitude, density, none)
    PRINT_ENUM(unit, db, magnitude, power, phase, complex)
    PRINT_ENUM(freq_scale, linear, log, mel, note)
    PRINT_ENUM(mel_style, slaney, htk, kaldi)
    PRINT_ENUM(mel_norm, none, area)
    PRINT_ENUM(log_kind, db, log10, ln)
    PRINT_ENUM(preset, none, whisper, whisper_128, kaldi, librosa, torchaudio)
}

}  // namespace

/// Prints all that the headers compile into a program, which must be the same for both builds.
int main() try {
    use_engines<std::complex<float>>();
    use_engines<std::complex<double>>();
    use_audio_analyser();
    use_video_analyser();
    print_structs();
    print_classes();
    print_enums();
    return failures == 0 ? 0 : 1;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
