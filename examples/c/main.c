/* Analyses a tone that glides upward, measures it, rebuilds it from its spectrum, and draws it.
 * Build it with: cc -std=c99 main.c $(pkg-config --cflags --libs kfft-draw) -lm
 * Usage: kfft-c [PICTURE.ppm] */
#include <kfft/kfft.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { rate = 16000, length = 3 * rate, block = 1000, width = 800, height = 400 };
static const kfft_audio_format format = {.rate = rate, .channels = 1, .sample_type = KFFT_F32};
static float sound[length];

static void check(kfft_status status) {
    if (status != KFFT_OK) {
        fprintf(stderr, "%s\n", kfft_error_message());
        exit(EXIT_FAILURE);
    }
}

static void* allocate(size_t count, size_t size) {
    void* memory = calloc(count, size);
    if (memory == NULL) {
        fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static kfft_options* options_with(const char* name, const char* value) {
    kfft_options* options;
    check(kfft_options_new(&options));
    check(kfft_options_set(options, name, value));
    return options;
}

static void make_features(void) {
    kfft_options* options = options_with("preset", "whisper");
    kfft_clip_analyser* analyser;
    check(kfft_clip_analyser_new(options, format, &analyser));

    const kfft_layout* layout = kfft_clip_analyser_layout(analyser);
    const size_t frames = kfft_layout_frame_count(layout, length);
    const size_t count = frames * kfft_layout_frame_size(layout);
    float* values = allocate(count, sizeof *values);
    check(kfft_clip_analyser_run(analyser, sound, length, values, count));
    printf("features: %zu frames of %zu bands\n", frames, kfft_layout_bins(layout));

    free(values);
    kfft_free(analyser);
    kfft_free(options);
}

static void measure(void) {
    kfft_options* options = options_with("interval", "1000000000");
    kfft_meter* meter;
    check(kfft_meter_new(options, format, &meter));
    check(kfft_meter_push(meter, sound, length));
    check(kfft_meter_finish(meter));
    while (kfft_meter_next(meter)) {
        double start, centroid;
        check(kfft_meter_figure(meter, "start", &start));
        check(kfft_meter_figure(meter, "centroid", &centroid));
        printf("meter: from %.0f s, around %.1f kHz\n", start, centroid / 1000);
    }
    kfft_free(meter);
    kfft_free(options);
}

/* Block by block, as a program that edits live sound would. */
static void rebuild(void) {
    kfft_options* options = options_with("unit", "complex");
    kfft_analyser* analyser;
    kfft_inverse* inverse;
    check(kfft_analyser_new(options, format, &analyser));
    check(kfft_inverse_new(options, rate, 1, &inverse));
    check(kfft_inverse_set_length(inverse, length));

    float* frame = allocate(kfft_inverse_frame_size(inverse), sizeof *frame);
    float* rebuilt = allocate(length, sizeof *rebuilt);
    size_t done = 0;
    for (size_t at = 0; at <= length; at += block) {
        check(at < length ? kfft_analyser_push(analyser, sound + at, block) : kfft_analyser_finish(analyser));
        while (kfft_analyser_read(analyser, frame, 1))
            check(kfft_inverse_push(inverse, frame, 1));
        if (at == length)
            check(kfft_inverse_finish(inverse));
        done += kfft_inverse_read(inverse, rebuilt + done, length - done);
    }

    float error = 0;
    for (size_t i = 0; i < done; ++i)
        error = fmaxf(error, fabsf(rebuilt[i] - sound[i]));
    printf("inverse: %zu samples, off by %.5f at most\n", done, error);

    free(rebuilt);
    free(frame);
    kfft_free(inverse);
    kfft_free(analyser);
    kfft_free(options);
}

static void find_stripes(void) {
    enum { side = 64 };
    static unsigned char pixels[side][side];
    static float levels[side * side];
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x)
            pixels[y][x] = x % 8 < 4 ? 200 : 50;

    kfft_video_analyser* analyser;
    check(kfft_video_analyser_new(NULL, (kfft_video_format){.width = side, .height = side}, &analyser));
    check(kfft_video_analyser_run(analyser, pixels, side, 0, levels, side * side));
    int highest = 0;
    for (int i = 0; i < side * side; ++i)
        highest = levels[i] > levels[highest] ? i : highest;
    printf("picture: %d stripes across\n", abs(highest % side - side / 2));
    kfft_free(analyser);
}

static void draw(const char* path) {
    kfft_options* options = options_with("view", "overview");
    check(kfft_options_set(options, "title", "A glide"));
    check(kfft_options_set_number(options, "fft-size", 512));
    kfft_painter* painter;
    check(kfft_painter_new(options, format, (kfft_picture_format){width, height, KFFT_RGBA}, &painter));
    check(kfft_painter_push(painter, sound, length));
    check(kfft_painter_finish(painter));
    uint32_t* pixels = allocate(width * height, sizeof *pixels);
    check(kfft_painter_paint(painter, pixels, width * sizeof *pixels));

    FILE* file = fopen(path, "wb");
    int is_written = file != NULL && fprintf(file, "P6 %d %d 255\n", width, height) > 0;
    for (int i = 0; is_written && i < width * height; ++i)
        is_written = fwrite(&pixels[i], 3, 1, file) == 1;
    if (!is_written || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }

    free(pixels);
    kfft_free(painter);
    kfft_free(options);
}

int main(int argc, char** argv) {
    /* From 1 kHz, and 2 kHz higher each second. */
    for (int i = 0; i < length; ++i) {
        const double seconds = (double)i / rate;
        sound[i] = (float)(0.5 * sin(2 * acos(-1) * 1000 * (seconds + seconds * seconds)));
    }
    make_features();
    measure();
    rebuild();
    find_stripes();
    if (argc > 1)
        draw(argv[1]);
    return 0;
}
