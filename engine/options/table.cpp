// To add an option, give it a key in <kfft/option_keys.hpp> and a row here. New choices go last.
#include "options/table.hpp"

#include "common/frequency_scale.hpp"
#include "common/windows.hpp"
#include "fft/backends.hpp"
#include "options/limits.hpp"
#include "options/presets.hpp"

#include <climits>

namespace kfft::detail {
namespace {

using enum job_set;

constexpr job_row jobs[] = {
    {audio_numbers, "audio-numbers", "audio numbers"},
    {audio_pictures, "audio-pictures", "audio pictures"},
    {audio_meter, "audio-meter", "the audio meter"},
    {audio_inverse, "audio-inverse", "the audio inverse"},
    {video_numbers, "video-numbers", "video numbers"},
    {video_pictures, "video-pictures", "video pictures"},
    {video_meter, "video-meter", "the video meter"},
    {video_inverse, "video-inverse", "the video inverse"},
    {gl_pictures, "gl-pictures", "GL pictures"},
    {audio_tensors, "audio-tensors", "audio tensors in a pipeline"},
    {video_streaming, "video-streaming", "video in kfftspectrum"},
    {meter_messages, "meter-messages", "the meters in a pipeline"},
    {caps_inverse, "caps-inverse", "kfftinverse"},
    {convolution, "convolution", "convolution"},
    {denoising, "denoising", "denoising"},
    {live_denoising, "live-denoising", "live denoising"},
};

constexpr job_set sound = audio_numbers | audio_pictures | audio_meter;
constexpr job_set frames = video_numbers | video_pictures | video_meter;
constexpr job_set analyses = sound | frames | gl_pictures;
constexpr job_set meters = audio_meter | video_meter;
constexpr job_set inverses = audio_inverse | video_inverse;
/// The pictures that can have a legend.
constexpr job_set charts = audio_pictures | video_pictures;
constexpr job_set with_backend = sound | frames | inverses | caps_inverse;

/// The part of a row that depends on the option's type.
struct domain {
    option_type type;
    option_value initial;
    double low = 0;
    double high = 0;
    std::vector<option_choice> choices{};
};

domain flag(bool initial) {
    return {option_type::flag, initial ? 1.0L : 0.0L, 0, 1};
}

domain count(long double initial, double low, double high) {
    return {option_type::count, initial, low, high};
}

domain number(double initial, double low, double high) {
    return {option_type::number, static_cast<long double>(initial), low, high};
}

domain text() {
    return {option_type::text, std::string()};
}

/// The first is the default.
domain choice(std::vector<option_choice> choices) {
    const auto last = static_cast<double>(choices.size() - 1);
    return {option_type::choice, 0.0L, 0, last, std::move(choices)};
}

template <class Rows>
domain choice_of(const Rows& rows) {
    std::vector<option_choice> choices;
    choices.reserve(rows.size());
    for (const auto& row : rows)
        choices.push_back({row.name, row.help});
    return choice(std::move(choices));
}

std::vector<option_row> make_table() {
    constexpr double day = 86400;
    const domain any_frequency = number(0, -limits::radio_frequency, limits::radio_frequency);
    std::vector<option_row> rows;
    const char* group = nullptr;
    const auto row = [&](auto key, const char* title, job_set applies_to, domain values, const char* help,
                         unsigned traits = 0) {
        rows.push_back({key.name, title, group, applies_to, help, values.type, std::move(values.initial), values.low,
                        values.high, std::move(values.choices), traits});
    };

    group = "Spectrum";
    row(opt::window, "Window", analyses | inverses, choice_of(windows()),
        "The shape of the window. Video gets it along both sides.");
    row(opt::kaiser_beta, "Kaiser beta", analyses | inverses, number(14, 0, limits::kaiser_beta),
        "A higher value gives the Kaiser window lower sidelobes and a wider peak.");
    row(opt::detrend, "Remove the mean", analyses | video_inverse,
        choice({{"auto", "Mean for video, none for audio"}, {"none", "Leave the mean"}, {"mean", "Remove the mean"}}),
        "Whether each audio window or video frame loses its mean before the transform.");
    row(opt::normalization, "Normalization", analyses | inverses,
        choice({{"amplitude", "A full-scale sine reads 0 dB"},
                {"density", "Power per hertz"},
                {"none", "The plain transform"}}),
        "What a level of 0 dB means.");
    row(opt::unit, "Unit", analyses,
        choice({{"db", "Decibels"},
                {"magnitude", "Magnitude", numbers | meters},
                {"power", "Power", numbers | meters},
                {"phase", "Phase in radians", numbers | pictures},
                {"complex", "Real and imaginary parts", numbers}}),
        "The unit of the numbers. Phase and complex values are given for every bin, are not smoothed, and keep "
        "channels apart unless they are downmixed. A picture shows phase, or else decibels.");
    row(opt::smoothing, "Smoothing", analyses, number(0, 0, limits::smoothing),
        "The time constant, in seconds, with which power follows the signal. Audio rises from silence, and video "
        "starts at its first frame.",
        animated);

    group = "Audio";
    row(opt::fft_size, "FFT size", sound | audio_inverse, count(2048, 2, limits::fft_size),
        "The length of the transform in samples. Any length works.", refused_late);
    row(opt::window_size, "Window size", sound | audio_inverse, count(0, 0, limits::fft_size),
        "The length of the window in samples; 0 is fft-size. A shorter window is centred between zeros.", refused_late);
    row(opt::hop_size, "Hop size", sound | audio_inverse, count(0, 0, limits::hop_size),
        "The samples from one window to the next; 0 follows overlap.", refused_late);
    row(opt::overlap, "Overlap", sound | audio_inverse, number(0.75, 0, 0.999),
        "The share of a window that the next one repeats, where hop-size is 0. The hop is rounded down, but for an "
        "overlap of 0.5 it is rounded up, as in SciPy.");
    row(opt::channel_mode, "Channel mode", sound,
        choice({{"average", "The mean power of the channels"},
                {"separate", "A spectrum per channel"},
                {"downmix", "The spectrum of the mean of the samples"}}),
        "How channels are combined. Opposite phases cancel in a downmix, but not in an average.");
    row(opt::transform, "Transform", sound | audio_inverse,
        choice({{"auto", "What suits the scale and the view"},
                {"stft", "One window size for all frequencies"},
                {"multi", "Each band from a window long enough to resolve it"},
                {"cqt", "Constant-Q on the note scale"}}),
        "How the spectrum is computed. The automatic choice is cqt for chroma and multi for octave bands. The log and "
        "note scales and bars take multi too, unless an option such as fft-size asks for one window. The rest take "
        "stft.",
        in_caps);
    row(opt::max_window, "Longest window", sound, number(1, 0.001, 60),
        "The longest window of multi and cqt, in seconds. A shorter one lowers the latency and blurs the bass.",
        in_caps);
    row(opt::freq_scale, "Frequency scale", sound,
        choice({{"linear", "Linear"},
                {"log", "Logarithmic"},
                {"mel", "Mel"},
                {"note", "One band per semitone"},
                {"octave", "The bands of IEC 61260"},
                {"chroma", "Twelve pitch classes from C"}}),
        "The spacing of the bands, and of a picture's frequency axis. Bars use log unless this is set. Numbers of "
        "phase or complex values have no bands, except with transform=cqt.");
    row(opt::bands, "Bands", sound, count(0, 0, limits::bands),
        "How many bands the bins are summed into. With 0, numbers have every bin on the linear scale and 128 bands "
        "on log and mel, and a picture has what fits.",
        refused_late);
    row(opt::bands_per_octave, "Bands per octave", sound, count(0, 0, 192),
        "The bands in each octave of freq-scale=octave and of transform=cqt; 0 is 3 and 12, or 36 in a picture of "
        "notes that has room for them. Chroma takes a multiple of 12. The note scale follows it only with "
        "transform=cqt.",
        in_caps);
    row(opt::tuning, "Tuning", sound, number(concert_pitch, 100, 1000),
        "The frequency of A4 in Hz, for notes and chroma.", in_caps);
    row(opt::min_freq, "Lowest frequency", sound, any_frequency,
        "The lowest frequency in Hz; 0 is 20 Hz for log and octave, A0 for note, C1 for chroma, and otherwise 0 Hz. "
        "At rates under 8 kHz, log and octave start at 1/400 of the rate. With iq, it lies on the axis about "
        "center-freq and may be negative, and a 0 that is set counts.",
        animated);
    row(opt::max_freq, "Highest frequency", sound, any_frequency,
        "The highest frequency in Hz, which is clamped to half the sample rate; 0 is 20 kHz for octave, C8 for note, "
        "B7 for chroma, and otherwise half the rate. With iq, it lies on the same axis as min-freq.",
        animated);
    row(opt::mel_style, "Mel style", sound,
        choice({{"slaney", "Slaney's scale"},
                {"htk", "HTK's scale, triangles straight in hertz"},
                {"kaldi", "HTK's scale, triangles straight in mels"}}),
        "Which mel scale is used, and the shape of its triangles.", in_caps);
    row(opt::input_gain, "Input gain", sound | audio_inverse | convolution | denoising,
        number(1, 1 / limits::input_gain, limits::input_gain), "A factor on the samples, whose full scale is 1.",
        in_caps);
    row(opt::weighting, "Weighting", sound,
        choice({{"none", "No weighting"}, {"a", "The A curve of IEC 61672"}, {"c", "The C curve of IEC 61672"}}),
        "The curve by which levels are weighted. Phase and complex values ignore it, as they do tilt and calibration.",
        in_caps);
    row(opt::tilt, "Tilt", sound, number(0, -12, 12),
        "A slope in dB per octave about 1 kHz. With 3, pink noise is level in a spectrum of bins.", in_caps);
    row(opt::calibration, "Calibration", sound, number(0, 0, 200),
        "The dB SPL that a full-scale sine stands for. It is added to the levels, which are then labelled dB SPL.",
        in_caps);
    row(opt::iq, "I and Q", sound, flag(false),
        "Takes two channels for the I and Q of one complex signal, whose spectrum has both sides. Its scale is linear.",
        in_caps);
    row(opt::center_freq, "Centre frequency", sound, any_frequency,
        "With iq, the frequency in Hz in the middle of the axis, to which the receiver was tuned.", in_caps);

    group = "Model features";
    row(opt::preset, "Preset", sound | audio_inverse, choice_of(presets()),
        "Supplies the values of a model's front end for the options that are not set.");
    row(opt::padding, "Padding", audio_numbers | audio_pictures | audio_inverse,
        choice({{"zeros", "Silence beyond the ends"},
                {"reflect", "The mirror image beyond the ends"},
                {"none", "Whole windows only"},
                {"symmetric", "A mirror image that repeats the edge sample"}}),
        "What stands in for the samples beyond the ends of the stream.");
    row(opt::framing, "Framing", audio_numbers | audio_pictures | audio_inverse,
        choice({{"default", "Window k is centred on sample k × hop-size, or starts there with padding=none"},
                {"librosa", "The same, but with padding=none the whole transform starts there"},
                {"kaldi", "With padding, a window is centred in each hop, also in a last half of one"},
                {"hifigan", "With padding, a window is centred in each whole hop; without, as librosa"}}),
        "Whose rule places and counts the windows.", in_caps);
    row(opt::symmetric_window, "Symmetric window", sound | audio_inverse, flag(false),
        "Gives audio a window whose last weight equals its first, instead of a periodic one. Povey's always is.",
        in_caps);
    row(opt::blackman_coefficient, "Blackman coefficient", sound | audio_inverse, number(0.42, 0, 10),
        "The constant c of the Blackman window for audio, c − 0.5 cos x + (0.5 − c) cos 2x.", in_caps);
    row(opt::frames_per_buffer, "Frames per buffer", audio_numbers, count(1, 1, limits::frames_per_buffer),
        "How many audio frames each buffer of numbers holds. If it is set, peak-clamp and band-norm work on each "
        "buffer by itself.",
        refused_late);
    row(opt::input_rate, "Input rate", sound, count(0, 0, INT_MAX),
        "The sample rate at which audio is analysed. Any other is converted to it; 0 keeps the input's.");
    row(opt::resampler, "Resampler", sound,
        choice({{"soxr", "libsoxr's high quality, as librosa uses it"},
                {"ffmpeg", "FFmpeg's default, whose downmix also weights the channels by their positions"},
                {"torchaudio", "torchaudio's default"}}),
        "Whose filter converts audio to input-rate.");
    row(opt::input_channel, "Input channel", sound, count(0, 0, limits::channels),
        "The one channel to analyse, counted from 1, whatever channel-mode says; 0 is all of them.", in_caps);
    row(opt::pre_emphasis, "Pre-emphasis", sound | audio_inverse, number(0, 0, 1),
        "The factor a of the filter y[n] = x[n] − a·x[n−1].", in_caps);
    row(opt::pre_emphasis_span, "Span of pre-emphasis", sound,
        choice({{"window", "Each window, whose first sample stands in for the one before it"},
                {"stream", "The stream, before it is padded and cut into windows"}}),
        "What the filter of pre-emphasis runs over.", in_caps);
    row(opt::drop_last_frame, "Drop the last frame", audio_numbers | audio_pictures, flag(false),
        "Leaves out the last audio frame of the stream.");
    row(opt::mel_norm, "Mel normalization", sound,
        choice({{"none", "Triangles of height 1"}, {"area", "Triangles of area 1"}}), "The size of the mel triangles.",
        in_caps);
    row(opt::band_sum, "Band sum", audio_numbers, choice({{"power", "Power"}, {"magnitude", "Magnitudes"}}),
        "What a band adds up. With magnitudes, smoothing, log-kind and log-floor work on that sum in place of power, "
        "and decibels are 20 log10 of it. Bands of magnitudes need normalization=none.",
        in_caps);
    row(opt::root_guard, "Guard under the root", audio_numbers, number(0, 0, 1),
        "What band-sum=magnitude adds to a bin's power before it takes the square root.");
    row(opt::log_kind, "Logarithm", audio_numbers | audio_meter,
        choice({{"db", "10 log10 of power"}, {"log10", "log10 of power"}, {"ln", "The natural logarithm of power"}}),
        "The logarithm that unit=db takes.", in_caps);
    row(opt::log_floor, "Logarithm's floor", audio_numbers | audio_meter,
        number(1e-20, limits::log_floor, 1 / limits::log_floor),
        "The least power that enters the logarithm. Unless it is set, it lies 200 dB under the peak of a whole array "
        "that stays under 1e-5.");
    row(opt::log_guard, "Logarithm's guard", audio_numbers | audio_meter,
        choice({{"max", "log(max(power, log-floor))"}, {"add", "log(power + log-floor)"}}),
        "How log-floor keeps the logarithm finite.");
    row(opt::log_scale, "Logarithm's scale", audio_numbers | audio_meter,
        number(1, 1 / limits::log_factor, limits::log_factor), "A factor on the logarithm.", in_caps);
    row(opt::log_offset, "Logarithm's offset", audio_numbers | audio_meter,
        number(0, -limits::log_factor, limits::log_factor), "What is added to the logarithm after log-scale.", in_caps);
    row(opt::peak_clamp, "Peak clamp", audio_numbers, number(0, 0, limits::log_factor),
        "Raises values that lie more than this many dB under their channel's highest in the buffer or the clip; 0 is "
        "off.");
    row(opt::cepstra, "Cepstral coefficients", audio_numbers, count(0, 0, limits::bands),
        "Replaces the bands with this many coefficients of their orthonormal DCT-II; 0 is off.", in_caps);
    row(opt::lifter, "Lifter", audio_numbers, number(0, 0, limits::log_factor),
        "The L in the factor 1 + L/2 · sin(πn/L) on cepstral coefficient n; 0 is off.", in_caps);
    row(opt::energy, "Energy", audio_numbers,
        choice({{"none", "No energy"},
                {"raw", "After detrend, but before a window is pre-emphasised and weighted"},
                {"windowed", "After all three"}}),
        "Adds the natural logarithm of each window's sum of squares: beside the bands, or in place of cepstral "
        "coefficient 0.",
        in_caps);
    row(opt::energy_floor, "Energy's floor", audio_numbers, number(0, 0, 1 / limits::log_floor),
        "The least energy that enters its logarithm. Below 2⁻²³, that is the floor.");
    row(opt::cepstral_style, "Cepstral style", audio_numbers,
        choice({{"kaldi", "The energy or coefficient 0 comes first"},
                {"htk", "It comes last, and coefficient 0 is √2 times as large"},
                {"librosa", "As kaldi, but the lifter counts n from 1"}}),
        "Whose conventions the cepstra and the energy follow.", in_caps);
    row(opt::band_norm, "Band normalization", audio_numbers,
        choice({{"none", "Leave the values"},
                {"mean", "x − mean"},
                {"mean-std", "(x − mean) / (deviation + 1e-5), with the variance over N − 1"}}),
        "Normalizes each band or coefficient over the frames of its buffer or its clip.", in_caps);
    row(opt::tensor_fill, "Tensor fill", audio_tensors,
        choice({{"silence", "Frames of silence"},
                {"samples", "The frames of zeros that are appended to the samples"},
                {"constant", "Values of log-offset, as if each logarithm were 0"}}),
        "What fills up a stream's last tensor. Plain numbers are never filled.");

    group = "Views";
    row(opt::view, "View", charts | audio_numbers,
        choice({{"spectrogram", "Scrolling spectrogram, or a frame's 2D spectrum"},
                {"overview", "The whole stream, at its end", charts},
                {"bars", "Bars", audio_pictures},
                {"line", "A line", charts},
                {"average", "The whole stream's mean spectrum, at its end"},
                {"transfer", "The gain and phase of channel 2 against channel 1", audio_pictures}}),
        "What the picture shows. With average, audio numbers are one frame too, which comes at the end.", in_caps);
    row(opt::span, "Time span", audio_pictures, number(10, 0.001, day), "The seconds across a scrolling spectrogram.",
        animated);
    row(opt::time_axis, "Time axis", audio_pictures,
        choice({{"age", "Seconds before the present"},
                {"time", "The time in the stream, which scrolls with the picture"}}),
        "What the labels under a scrolling spectrogram count.");
    row(opt::legend, "Legend", charts, flag(true),
        "Draws axes, a colour bar, the title and a caption. Without them, the data fills the picture.");
    row(opt::title, "Title", charts, text(),
        "Plain text above the picture, in any script. It is never read as markup.");
    row(opt::caption, "Caption", charts, flag(true),
        "Draws the line of facts about the source and the analysis. Without it, the rest of the legend stays.");
    row(opt::caption_prefix, "Caption prefix", charts, text(),
        "Plain text that starts the caption, such as a file's codec and bit rate.");
    row(opt::signal_unit, "Signal unit", audio_pictures, text(),
        "What a sample of 1 stands for, such as µV or 20 µPa. Levels are then labelled dB re 1 µV, and not dBFS.");
    row(opt::auto_range, "Automatic range", charts, flag(false),
        "Lets min-db and max-db follow the signal, unless they are set.");
    row(opt::reassign, "Reassign", audio_pictures, flag(false),
        "Sharpens tones and clicks in a spectrogram or an overview of audio.");
    row(opt::peak_hold, "Peak hold", audio_pictures, number(1, 0, day),
        "The seconds for which bars and lines mark a peak before it falls; 0 shows no marks.", animated);
    row(opt::fall_time, "Fall time", audio_pictures, number(1.5, 0, day),
        "The seconds that a bar or a line takes to fall from max-db to min-db; 0 follows the signal.", animated);

    group = "Colours";
    row(opt::min_db, "Lowest level", pictures, number(-120, -1000, 1000),
        "The level at the bottom of the scale. Unless it is set, it suits the view, the medium and the normalization.",
        animated);
    row(opt::max_db, "Highest level", pictures, number(0, -1000, 1000),
        "The level at the top of the scale. Unless it is set, it suits the view, the medium and the normalization.",
        animated);
    row(opt::colormap, "Colour map", pictures,
        choice({{"inferno", "Inferno"},
                {"magma", "Magma"},
                {"viridis", "Viridis"},
                {"cividis", "Cividis"},
                {"turbo", "Turbo"},
                {"gray", "Grey, linear in dB"}}),
        "The colours for the levels.", animated);
    row(opt::colors, "Colours", pictures, text(),
        "Colours from quiet to loud, such as #001122,#ff8800,#ffffff, to use instead of colormap. They are spread "
        "evenly over the range, and one is enough.");
    row(opt::theme, "Theme", pictures,
        choice({{"dark", "A dark page, for screens"}, {"light", "A white page with axis titles and type for print"}}),
        "The look of the page. With light, the colour map gray runs from white to black.");
    row(opt::transparent, "Transparent", pictures, flag(false),
        "Gives the background and a spectrogram's quiet end no opacity, in formats with alpha.");

    group = "Meter";
    row(opt::interval, "Interval", audio_meter, count(100e6, 1, 365 * day * 1e9),
        "The nanoseconds of audio in each reading. The automatic hop is never longer than this.");
    row(opt::figures, "Figures", audio_meter | audio_pictures,
        choice({{"spectrum", "Only those of the spectrum"},
                {"tone", "The distortion and noise of a test tone"},
                {"transfer", "The delay, gain, phase and coherence of channel 2 against channel 1"}}),
        "What a meter reports besides the spectrum's figures. With tone, view=average labels the tone and its "
        "harmonics.");
    row(opt::max_delay, "Longest delay", audio_meter | audio_pictures, number(1, 0, 3600),
        "The seconds, either way, within which figures=transfer and view=transfer look for the delay.");

    group = "Messages";
    row(opt::post_messages, "Post messages", meter_messages, flag(true),
        "Whether readings are posted on the bus. Without them, nothing is analysed.");

    group = "Filters";
    row(opt::response, "Response", convolution, text(),
        "A sound file with the impulse response. With none, the sound is not convolved.");
    row(opt::noise, "Noise", denoising, text(),
        "A sound file of the noise alone. With none, and nothing learnt, the sound keeps its noise.");
    row(opt::learn, "Learn", live_denoising, flag(false),
        "While this is on, the stream is taken for the noise alone. What was learnt applies once it is turned off.",
        animated);
    row(opt::reduction, "Reduction", denoising, number(20, 0, 100), "The dB by which the noise falls.", animated);
    row(opt::mix, "Mix", convolution | denoising, number(1, 0, 1), "The share of filtered sound in the output.",
        animated);

    group = "Video";
    row(opt::frames_in_flight, "Frames in flight", video_streaming, count(1, 1, limits::frames_in_flight),
        "How many video frames are on a device at once, so that their uploads, kernels and readbacks overlap. Each one "
        "past the first adds a frame of latency. The CPU ignores it.");

    group = "Backend";
    row(opt::backend, "Backend", with_backend, choice_of(backends()), "Where the transforms run.");
    row(opt::device, "Device", with_backend, text(), "A part of the name of the OpenCL or CUDA device to use.");
    row(opt::n_threads, "Threads", with_backend, count(1, 0, limits::threads),
        "CPU threads for video frames, whole clips and very long transforms; 0 is all cores. The results do not depend "
        "on it.");
    return rows;
}

}  // namespace

std::span<const option_row> option_table() {
    // Never destroyed, since a host's threads may still be streaming at exit.
    static const auto* const rows = new std::vector(make_table());
    return *rows;
}

std::span<const job_row> job_table() {
    return jobs;
}

}  // namespace kfft::detail
