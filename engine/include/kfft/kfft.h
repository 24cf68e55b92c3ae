/* kfft for C99, and for any language that can call C. The manual's page on C has examples.
 *
 * Link with `pkg-config --libs kfft`, or with kfft-draw for the functions under "Drawing".
 *
 * - No exception leaves these functions. One that returns a kfft_status tells of a failure with it. The others return
 *   0 or NULL, as for a handle that is NULL or of another type. kfft_error_message() then gives the cause.
 * - A function named *_new writes a handle, or NULL if it fails. It copies the options, and NULL stands for no options.
 * - A handle serves one thread at a time. Different handles are independent.
 * - No pointer to your samples or pixels is kept after a call.
 */
#ifndef KFFT_H
#define KFFT_H

#include <stddef.h>
#include <stdint.h>

#define KFFT_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Versions and errors ---- */

/** Rises when something is added here. */
#define KFFT_API_VERSION 7

/** The KFFT_API_VERSION of the library that is running. */
KFFT_API unsigned kfft_api_version(void);
/** The release, such as "0.1.0". */
KFFT_API const char* kfft_version(void);

typedef enum kfft_status {
    KFFT_OK = 0,
    /** Options or arguments that cannot work. */
    KFFT_ERROR_SETTINGS = 1,
    /** Samples, frames or values that are not what they claim to be. */
    KFFT_ERROR_DATA = 2,
    KFFT_ERROR_MEMORY = 3,
    /** No such instruction set, no driver, or a device that failed. */
    KFFT_ERROR_BACKEND = 4,
    /** The function given to kfft_stop_when() ended the work. */
    KFFT_ERROR_STOPPED = 5,
    KFFT_ERROR_OTHER = 6
} kfft_status;

/** The cause of this thread's latest failure and, where there is one, the way out. Valid until its next failure. */
KFFT_API const char* kfft_error_message(void);

/* ---- Any handle ---- */

/** NULL is allowed. */
KFFT_API void kfft_free(void* handle);
/** Forgets the stream, and all that is waiting to be read, ready for another stream. */
KFFT_API kfft_status kfft_reset(void* handle);
/** The backend and, if it has one, its device. Valid until the next call on the handle. */
KFFT_API const char* kfft_active_backend(void* handle);
/** Something that the user should hear of, such as samples that were not finite, or NULL. Each is given once, and is
 *  valid until the next call on the handle. */
KFFT_API const char* kfft_take_warning(void* handle);
/** Long work on audio calls `is_unwanted` every few hundredths of a second, on the calling thread. Once that returns
 *  other than 0, calls give KFFT_ERROR_STOPPED until kfft_reset(). NULL turns it off. */
KFFT_API kfft_status kfft_stop_when(void* handle, int (*is_unwanted)(void* user), void* user);

/* ---- Options ---- */

/** Values for any of the options. One that is not set takes its preset's value, or else its default. */
typedef struct kfft_options kfft_options;

KFFT_API kfft_status kfft_options_new(kfft_options** options);
/** Takes a number, "true" or "false", the name of a choice, or any UTF-8 text, as the option's type demands. NULL
 *  unsets it. A name may have _ for -. */
KFFT_API kfft_status kfft_options_set(kfft_options* options, const char* name, const char* value);
KFFT_API kfft_status kfft_options_set_number(kfft_options* options, const char* name, double value);
/** Writes the value in force, as kfft_options_set() takes it, into `size` bytes. NULL options give the default. */
KFFT_API kfft_status kfft_options_get(const kfft_options* options, const char* name, char* value, size_t size);
/** A handle ignores the options that do not apply to it. This gives KFFT_ERROR_SETTINGS if one of those is set, for a
 *  job such as "audio-numbers", "audio-pictures", "audio-meter" or "audio-inverse", the same with "video", or
 *  "convolution" or "denoising". */
KFFT_API kfft_status kfft_options_require_applicable(const kfft_options* options, const char* job);

/* These describe the options, for a program that offers all of them. Their texts last as long as the process. */

/** NULL after the last option. */
KFFT_API const char* kfft_option_name(size_t index);
KFFT_API const char* kfft_option_help(const char* name);
/** The heading under which the manual lists it. */
KFFT_API const char* kfft_option_group(const char* name);
/** "flag", "count", "number", "choice" or "text". */
KFFT_API const char* kfft_option_type(const char* name);
/** The range of a count or a number, both ends included. */
KFFT_API double kfft_option_lowest(const char* name);
KFFT_API double kfft_option_highest(const char* name);
/** NULL after the last choice. */
KFFT_API const char* kfft_option_choice(const char* name, size_t index);
/** The jobs that it applies to; NULL after the last. */
KFFT_API const char* kfft_option_job(const char* name, size_t index);

/* ---- Audio ---- */

/** In the CPU's byte order. Full scale is 1 for floats and the whole range for integers. KFFT_S24 has three bytes. */
enum kfft_sample_type { KFFT_F32, KFFT_F64, KFFT_S8, KFFT_S16, KFFT_S24, KFFT_S32, KFFT_U8, KFFT_U16, KFFT_U32 };

typedef struct kfft_audio_format {
    /** In Hz, and not necessarily whole. */
    double rate;
    unsigned channels;
    /** A kfft_sample_type. */
    int sample_type;
    /** If 0, `samples` below points to interleaved samples; if not, to an array with a pointer for each channel. A
     *  `length` always counts the samples of one channel. */
    int is_planar;
} kfft_audio_format;

/** The shape and the times of an analyser's frames. It belongs to the analyser. */
typedef struct kfft_layout kfft_layout;

/** The sample rate of the analysis: `input-rate`, or else the format's. */
KFFT_API double kfft_layout_rate(const kfft_layout* layout);
KFFT_API size_t kfft_layout_channels(const kfft_layout* layout);
/** How many bins or bands each channel has, and their centres in Hz. Cepstra and energies have NaN. */
KFFT_API size_t kfft_layout_bins(const kfft_layout* layout);
KFFT_API const double* kfft_layout_frequencies(const kfft_layout* layout);
/** The floats in a frame: channels × bins, twice over for complex values. */
KFFT_API size_t kfft_layout_frame_size(const kfft_layout* layout);
/** How many frames a whole stream has, of this length as it is pushed. */
KFFT_API uint64_t kfft_layout_frame_count(const kfft_layout* layout, uint64_t length);
/** The sample on which a frame is centred, at kfft_layout_rate(). Frames are evenly spaced. */
KFFT_API uint64_t kfft_layout_centre(const kfft_layout* layout, uint64_t frame);
/** The most bytes that one thread's analysis takes, beside its results. */
KFFT_API size_t kfft_layout_memory(const kfft_layout* layout);

/** Analyses clips that are whole in memory, on `n-threads` threads. What spans a buffer in a pipeline, such as
 *  Whisper's clamp, spans the clip. */
typedef struct kfft_clip_analyser kfft_clip_analyser;

KFFT_API kfft_status kfft_clip_analyser_new(const kfft_options* options, kfft_audio_format format,
                                            kfft_clip_analyser** analyser);
KFFT_API const kfft_layout* kfft_clip_analyser_layout(const kfft_clip_analyser* analyser);
/** Writes kfft_layout_frame_count() frames to `values`, which has room for `room` floats. */
KFFT_API kfft_status kfft_clip_analyser_run(kfft_clip_analyser* analyser, const void* samples, size_t length,
                                            float* values, size_t room);

/** Turns clips of any lengths into one padded batch, laid out as the model of the `preset` takes it. Each is analysed
 *  by itself, and they are shared among `n-threads` threads. */
typedef struct kfft_batch_analyser kfft_batch_analyser;

KFFT_API kfft_status kfft_batch_analyser_new(const kfft_options* options, kfft_audio_format format,
                                             kfft_batch_analyser** analyser);
KFFT_API const kfft_layout* kfft_batch_analyser_layout(const kfft_batch_analyser* analyser);
/** The frames that each clip of a batch needs, if the longest has this length. */
KFFT_API size_t kfft_batch_analyser_frames(const kfft_batch_analyser* analyser, uint64_t longest);
/** 1 if a clip has a row for each of a frame's values, and 0 if it has one for each frame. */
KFFT_API int kfft_batch_analyser_has_bands_first(const kfft_batch_analyser* analyser);
/** `clips` has a pointer for each of `count` clips or, if they are planar, for each channel of each in turn. It writes
 *  `frames` frames for each clip to `values`, which has room for `room` floats. */
KFFT_API kfft_status kfft_batch_analyser_run(kfft_batch_analyser* analyser, const void* const* clips,
                                             const size_t* lengths, size_t count, size_t frames, float* values,
                                             size_t room);

/** Takes whole clips to another sample rate. Of the options, it reads only `resampler`. */
typedef struct kfft_resampler kfft_resampler;

KFFT_API kfft_status kfft_resampler_new(const kfft_options* options, kfft_audio_format format, double new_rate,
                                        kfft_resampler** resampler);
/** The length that a clip of this length becomes. */
KFFT_API uint64_t kfft_resampler_length(const kfft_resampler* resampler, uint64_t length);
/** Writes that many samples of each channel, interleaved, to `resampled`, which has room for `room` floats. */
KFFT_API kfft_status kfft_resampler_run(kfft_resampler* resampler, const void* samples, size_t length, float* resampled,
                                        size_t room);

/** Turns a stream of samples into frames. They become ready `frames-per-buffer` at a time, and wait until they are
 *  read. How the stream is cut into blocks changes no byte. */
typedef struct kfft_analyser kfft_analyser;

KFFT_API kfft_status kfft_analyser_new(const kfft_options* options, kfft_audio_format format, kfft_analyser** analyser);
KFFT_API const kfft_layout* kfft_analyser_layout(const kfft_analyser* analyser);
KFFT_API kfft_status kfft_analyser_push(kfft_analyser* analyser, const void* samples, size_t length);
/** Pads the stream's end, so that its last frames become ready. Call kfft_reset() before pushing again. */
KFFT_API kfft_status kfft_analyser_finish(kfft_analyser* analyser);
/** How many frames are waiting. */
KFFT_API size_t kfft_analyser_ready(const kfft_analyser* analyser);
/** Moves up to `most` frames to `values`, and returns their count. */
KFFT_API size_t kfft_analyser_read(kfft_analyser* analyser, float* values, size_t most);

/** Gives a reading for each `interval` of a stream: its mean spectrum and a few figures on it, as kfftmeter does. */
typedef struct kfft_meter kfft_meter;

KFFT_API kfft_status kfft_meter_new(const kfft_options* options, kfft_audio_format format, kfft_meter** meter);
/** The same for a whole file: the bass is on time, and a reading waits for its windows. */
KFFT_API kfft_status kfft_meter_new_centred(const kfft_options* options, kfft_audio_format format, kfft_meter** meter);
/** That, with the choices of `kfft measure`: one reading, in thirds of an octave, unless the options say otherwise. */
KFFT_API kfft_status kfft_meter_new_for_clip(const kfft_options* options, kfft_audio_format format, kfft_meter** meter);
KFFT_API size_t kfft_meter_channels(const kfft_meter* meter);
KFFT_API size_t kfft_meter_bins(const kfft_meter* meter);
KFFT_API const double* kfft_meter_frequencies(const kfft_meter* meter);
KFFT_API kfft_status kfft_meter_push(kfft_meter* meter, const void* samples, size_t length);
/** Makes the last part of an interval count as one. Call kfft_reset() before pushing again. */
KFFT_API kfft_status kfft_meter_finish(kfft_meter* meter);
/** Moves to the oldest reading that is waiting and returns 1, or returns 0 if there is none. */
KFFT_API int kfft_meter_next(kfft_meter* meter);
/** That reading's channels × bins values. Valid until the next call of kfft_meter_next() or kfft_reset(). */
KFFT_API const float* kfft_meter_levels(const kfft_meter* meter);
/** That reading's "start" or "end" in seconds, or a figure by its name in kfftmeter's messages, such as "level" or
 *  "peak-frequency". A figure that cannot be had is NaN, and a flag is 0 or 1. */
KFFT_API kfft_status kfft_meter_figure(const kfft_meter* meter, const char* name, double* value);
/** The names that it takes; NULL after the last. */
KFFT_API const char* kfft_meter_figure_name(const kfft_meter* meter, size_t index);
/** All their values, in that order. Valid as long as the levels. */
KFFT_API const double* kfft_meter_figures(const kfft_meter* meter);
/** That reading's curve, such as "gain" or "harmonics", which is valid as long as the levels. With separate channels,
 *  each figure of a tone is a curve over them. */
KFFT_API kfft_status kfft_meter_curve(const kfft_meter* meter, const char* name, const float** values, size_t* count);
/** The names that it takes; NULL after the last. */
KFFT_API const char* kfft_meter_curve_name(const kfft_meter* meter, size_t index);

/** Rebuilds sound from the frames of `unit=complex`. */
typedef struct kfft_inverse kfft_inverse;

/** Takes the options of the analysis, its sample rate, and the count of channels in a frame. */
KFFT_API kfft_status kfft_inverse_new(const kfft_options* options, double rate, unsigned channels,
                                      kfft_inverse** inverse);
/** Tells the length of the whole stream, at the latest before its last frames are pushed. Without it, the sound runs on
 *  to where another frame would be centred. */
KFFT_API kfft_status kfft_inverse_set_length(kfft_inverse* inverse, uint64_t length);
/** The floats in a frame. */
KFFT_API size_t kfft_inverse_frame_size(const kfft_inverse* inverse);
KFFT_API kfft_status kfft_inverse_push(kfft_inverse* inverse, const float* values, size_t frames);
/** No more frames come, so the rest becomes ready. Call kfft_reset() before pushing again. */
KFFT_API kfft_status kfft_inverse_finish(kfft_inverse* inverse);
/** How many samples of each channel are waiting. */
KFFT_API size_t kfft_inverse_ready(const kfft_inverse* inverse);
/** Moves up to `most` samples of each channel to `samples`, interleaved, and returns their count. */
KFFT_API size_t kfft_inverse_read(kfft_inverse* inverse, float* samples, size_t most);

/* ---- Filters ---- */

/** A convolver or a denoiser. It writes interleaved floats with the channels of its input, and how the stream is cut
 *  into blocks changes no byte. kfft_reset() keeps its response or its noise. */
typedef struct kfft_filter kfft_filter;

/** Reads the file `response`, if that option is set. It has no latency, unless the response has another rate. */
KFFT_API kfft_status kfft_convolver_new(const kfft_options* options, kfft_audio_format format, kfft_filter** filter);
/** A quicker one for sound that is not live, whose latency grows with the `length` of this response. */
KFFT_API kfft_status kfft_convolver_new_for_clips(const kfft_options* options, kfft_audio_format format,
                                                  kfft_audio_format response_format, const void* response,
                                                  size_t length, kfft_filter** filter);
/** Reads the file `noise`, if that option is set. */
KFFT_API kfft_status kfft_denoiser_new(const kfft_options* options, kfft_audio_format format, kfft_filter** filter);

/* Any thread may call these three, also during a block. The filter moves to what they give with no click, and after a
 * failure it stays as it was. */

/** A response has one channel for all, or one for each, or for stereo four: left to left, left to right, right to left
 *  and right to right. */
KFFT_API kfft_status kfft_convolver_set_response(kfft_filter* filter, kfft_audio_format format, const void* response,
                                                 size_t length);
/** Takes the noise alone, with one channel for all or one for each. */
KFFT_API kfft_status kfft_denoiser_set_noise(kfft_filter* filter, kfft_audio_format format, const void* noise,
                                             size_t length);
/** Takes `mix`, `input-gain`, `reduction` and `learn` anew. */
KFFT_API kfft_status kfft_filter_adapt(kfft_filter* filter, const kfft_options* options);

/** The samples by which kfft_filter_process() is late, and those by which the sound becomes longer. */
KFFT_API size_t kfft_filter_latency(const kfft_filter* filter);
KFFT_API size_t kfft_filter_tail(const kfft_filter* filter);
/** Writes `length` samples of each channel, which may replace interleaved floats in place. It neither allocates nor
 *  locks. NULL `samples` are silence, of which latency + tail bring out the end of a stream. */
KFFT_API kfft_status kfft_filter_process(kfft_filter* filter, const void* samples, size_t length, float* filtered);
/** Filters a whole clip as a stream of its own. It writes length + tail samples of each channel, on time, to
 *  `filtered`, which has room for `room` floats. */
KFFT_API kfft_status kfft_filter_run(kfft_filter* filter, const void* samples, size_t length, float* filtered,
                                     size_t room);

/* ---- Video ---- */

/** A pixel's components in the order of memory. For planar YUV, give the Y plane as KFFT_GRAY. */
enum kfft_pixel_type { KFFT_GRAY, KFFT_RGB, KFFT_BGR, KFFT_RGBA, KFFT_BGRA };

/** The whole range of floats is from 0 to 1. A frame with one that is NaN, or beyond a million times the range, gives
 *  KFFT_ERROR_DATA. */
#define KFFT_FLOAT_COMPONENTS 0x104U

/** Colours are weighted as in BT.709, and alpha is ignored. A `stride` below counts the bytes from one row to the next,
 *  and is negative for a frame that is stored from the bottom up. */
typedef struct kfft_video_format {
    size_t width;
    size_t height;
    /** A kfft_pixel_type. */
    int pixel_type;
    /** A component is an unsigned integer of 1, 2 or 4 bytes in the CPU's byte order. 0 stands for 1, and
     *  KFFT_FLOAT_COMPONENTS for floats. */
    unsigned component_bytes;
    /** The values that stand for black and white, such as 16 and 235. If both are 0, it is the whole range. */
    double black;
    double white;
} kfft_video_format;

/** Turns each frame of a video, or a single picture, into its 2D spectrum. */
typedef struct kfft_video_analyser kfft_video_analyser;

KFFT_API kfft_status kfft_video_analyser_new(const kfft_options* options, kfft_video_format format,
                                             kfft_video_analyser** analyser);
/** The same for a single picture, for which backend=auto starts no GPU. */
KFFT_API kfft_status kfft_video_analyser_new_for_still(const kfft_options* options, kfft_video_format format,
                                                       kfft_video_analyser** analyser);
/** The floats in a spectrum: height rows of width values with DC at (height / 2, width / 2), or for `unit=complex` the
 *  unshifted half plane, with width / 2 + 1 pairs in a row. */
KFFT_API size_t kfft_video_analyser_frame_size(const kfft_video_analyser* analyser);
/** `values` has room for `room` floats. Only `smoothing` reads `elapsed`, the seconds since the frame before. */
KFFT_API kfft_status kfft_video_analyser_run(kfft_video_analyser* analyser, const void* frame, ptrdiff_t stride,
                                             double elapsed, float* values, size_t room);

/** Gives a few figures on each video frame and on its motion, as kfftvideometer does. */
typedef struct kfft_video_meter kfft_video_meter;

KFFT_API kfft_status kfft_video_meter_new(const kfft_options* options, kfft_video_format format,
                                          kfft_video_meter** meter);
KFFT_API kfft_status kfft_video_meter_run(kfft_video_meter* meter, const void* frame, ptrdiff_t stride, double elapsed);
/** A figure of the latest frame, by its name in kfftvideometer's messages, such as "sharpness" or "shift-x". */
KFFT_API kfft_status kfft_video_meter_figure(const kfft_video_meter* meter, const char* name, double* value);
/** The same for a curve, such as "radial", which is valid until the next frame or kfft_reset(). */
KFFT_API kfft_status kfft_video_meter_curve(const kfft_video_meter* meter, const char* name, const float** values,
                                            size_t* count);
/** The names that those two take; NULL after the last. */
KFFT_API const char* kfft_video_meter_figure_name(const kfft_video_meter* meter, size_t index);
KFFT_API const char* kfft_video_meter_curve_name(const kfft_video_meter* meter, size_t index);

/** Turns the half planes of `unit=complex` back into grey frames. */
typedef struct kfft_video_inverse kfft_video_inverse;

/** Takes the options of the analysis. */
KFFT_API kfft_status kfft_video_inverse_new(const kfft_options* options, size_t width, size_t height,
                                            kfft_video_inverse** inverse);
/** Reads `count` floats. It writes integers of 1 or 2 bytes, which are clamped to black and white, or floats of 4 bytes
 *  with white at 1, which are not. */
KFFT_API kfft_status kfft_video_inverse_run(kfft_video_inverse* inverse, const float* values, size_t count, void* frame,
                                            ptrdiff_t stride, unsigned pixel_bytes);

/* ---- The bare FFT ---- */

/** A complex number is a real part and then an imaginary one. A row of `length` real numbers has length / 2 + 1 bins,
 *  and KFFT_REAL_INVERSE ignores the imaginary parts that a real signal cannot have. */
enum kfft_transform { KFFT_FORWARD, KFFT_INVERSE, KFFT_REAL_FORWARD, KFFT_REAL_INVERSE };

/** Where the results are divided by the count n of a transform's points: in the inverse, by √n both ways, in the
 * forward transform, or, as in FFTW, nowhere. */
enum kfft_norm { KFFT_NORM_BACKWARD, KFFT_NORM_ORTHO, KFFT_NORM_FORWARD, KFFT_NORM_NONE };

/** Input and output are arrays of [batch][rows][length][channels], with no gaps. For all counts but the length, 0
 * stands for 1. */
typedef struct kfft_plan_format {
    /** A kfft_transform. */
    int transform;
    /** KFFT_F32 or KFFT_F64. */
    int sample_type;
    /** Any length works. */
    size_t length;
    /** With more than 1, the transform has two dimensions. */
    size_t rows;
    /** These two count transforms that are independent of each other. */
    size_t batch;
    size_t channels;
    /** A kfft_norm. */
    int norm;
    /** The most threads to use. The results do not depend on it. */
    unsigned threads;
} kfft_plan_format;

/** A transform of one size, on the CPU. */
typedef struct kfft_plan kfft_plan;

KFFT_API kfft_status kfft_plan_new(kfft_plan_format format, kfft_plan** plan);
/** Takes any arrays of the plan's size, and allocates nothing. The input is left as it was. The two must not overlap,
 *  except that a complex transform may work in place. */
KFFT_API kfft_status kfft_plan_run(kfft_plan* plan, const void* in, void* out);

/* ---- Drawing: these are in libkfft-draw ---- */

/** A `picture` below is aligned to 4 bytes, and its `picture_stride` counts bytes and is a multiple of 4. */
typedef struct kfft_picture_format {
    size_t width;
    size_t height;
    /** KFFT_RGBA or KFFT_BGRA, with a byte for each component. */
    int pixel_type;
} kfft_picture_format;

/** 0 in a build without Pango and Cairo, where pictures have no legend. */
KFFT_API int kfft_can_draw_legend(void);

/** Analyses a stream of samples and shows it in the option `view`. */
typedef struct kfft_painter kfft_painter;

KFFT_API kfft_status kfft_painter_new(const kfft_options* options, kfft_audio_format format,
                                      kfft_picture_format picture, kfft_painter** painter);
/** The same for one picture of `length` samples, with the view, window and range that `kfft draw` would choose. */
KFFT_API kfft_status kfft_painter_new_for_clip(const kfft_options* options, kfft_audio_format format,
                                               kfft_picture_format picture, uint64_t length, kfft_painter** painter);
KFFT_API kfft_status kfft_painter_push(kfft_painter* painter, const void* samples, size_t length);
/** Pads the stream's end, so that its last samples show. */
KFFT_API kfft_status kfft_painter_finish(kfft_painter* painter);
/** Paints every pixel, with all that has been pushed. Call it as often as you like. */
KFFT_API kfft_status kfft_painter_paint(kfft_painter* painter, void* picture, size_t picture_stride);

/** Shows each video frame's 2D spectrum. */
typedef struct kfft_video_painter kfft_video_painter;

KFFT_API kfft_status kfft_video_painter_new(const kfft_options* options, kfft_video_format format,
                                            kfft_picture_format picture, kfft_video_painter** painter);
/** The same for a single picture, for which backend=auto starts no GPU. */
KFFT_API kfft_status kfft_video_painter_new_for_still(const kfft_options* options, kfft_video_format format,
                                                      kfft_picture_format picture, kfft_video_painter** painter);
/** Takes a frame and paints every pixel. A view that gathers frames, such as `overview`, shows all that it has so far,
 *  and takes NULL for `picture` where you want none yet. */
KFFT_API kfft_status kfft_video_painter_paint(kfft_video_painter* painter, const void* frame, ptrdiff_t stride,
                                              double elapsed, void* picture, size_t picture_stride);

#ifdef __cplusplus
}
#endif

#endif
