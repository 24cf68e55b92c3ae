// The values that kfftspectrum emits, in every input format, and its refusals.
#include "harness.hpp"

#include <gst/audio/audio.h>
#include <gst/video/video.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>
#include <utility>

namespace kfft::test {
namespace {

constexpr double half_scale_db = -6.0206;

std::vector<std::string> accepted_formats(const char* media_type) {
    const harness element("kfftspectrum", audio_caps());
    const gst::caps_ptr all(gst_pad_template_get_caps(gst_element_get_pad_template(element.get()->element, "sink")));
    const gst::caps_ptr medium(gst_caps_from_string(media_type));
    const gst::caps_ptr caps(gst_caps_intersect(all.get(), medium.get()));
    const GValue* list = gst_structure_get_value(gst_caps_get_structure(caps.get(), 0), "format");
    std::vector<std::string> formats;
    for (guint i = 0; i < gst_value_list_get_size(list); ++i)
        formats.emplace_back(g_value_get_string(gst_value_list_get_value(list, i)));
    return formats;
}

/// Stores samples by GStreamer's own packing, one byte off any alignment.
gst::buffer_ptr packed(const samples& sound, const std::string& format) {
    const GstAudioFormatInfo* info = gst_audio_format_get_info(gst_audio_format_from_string(format.c_str()));
    const std::vector<double> doubles(sound.begin(), sound.end());
    std::vector<gint32> integers;
    integers.reserve(doubles.size());
    for (const double sample : doubles)
        integers.push_back(gint32(std::ldexp(std::round(std::ldexp(sample, info->depth - 1)), 32 - info->depth)));
    std::string bytes(1 + sound.size() * info->width / 8, '\0');
    std::vector<double> aligned(sound.size());
    const bool is_float = GST_AUDIO_FORMAT_INFO_IS_FLOAT(info);
    info->pack_func(info, GST_AUDIO_PACK_FLAG_NONE, is_float ? gconstpointer(doubles.data()) : integers.data(),
                    aligned.data(), int(sound.size()));
    // GStreamer 1.28.3 packs its formats of 20 bits in 32 three bytes apart, against their own definition.
    for (std::size_t i = 0; info->depth == 20 && info->width == 32 && i < integers.size(); ++i) {
        const guint32 word =
            GST_AUDIO_FORMAT_INFO_IS_SIGNED(info) ? integers[i] >> 12 : (integers[i] >> 12) + (1 << 19);
        const guint32 stored = info->endianness == G_BIG_ENDIAN ? GUINT32_TO_BE(word) : GUINT32_TO_LE(word);
        std::memcpy(reinterpret_cast<char*>(aligned.data()) + 4 * i, &stored, 4);
    }
    std::copy_n(reinterpret_cast<const char*>(aligned.data()), bytes.size() - 1, bytes.begin() + 1);
    gst::buffer_ptr buffer = buffer_of(bytes.data(), bytes.size());
    gst_buffer_resize(buffer.get(), 1, -1);
    return buffer;
}

TEST(AudioNumbers, HalfScaleSineReadsMinusSixInEveryFormatAndLayout) {
    const auto formats = accepted_formats("audio/x-raw");
    EXPECT_GE(formats.size(), 30U);
    for (const auto& format : formats)
        for (const int channels : {1, 2, 3})
            for (const bool planar : {false, true}) {
                SCOPED_TRACE(format + " x" + std::to_string(channels) + (planar ? " planar" : ""));
                samples sound(1024 * channels);
                for (int channel = 0; channel < channels; ++channel) {
                    const samples tone = sine(1024, (101.0 + 2 * channel) / 1024, 0.5);
                    for (std::size_t i = 0; i < tone.size(); ++i)
                        sound[planar ? channel * 1024 + i : i * channels + channel] = tone[i];
                }
                harness element("kfftspectrum fft-size=1024 padding=none channel-mode=separate",
                                audio_caps(48000, channels, format, planar ? "non-interleaved" : "interleaved"));
                element.push(packed(sound, format));
                const samples levels = element.finish().at(0).values();
                const double tolerance = format == "S8" || format == "U8" ? 0.05 : 0.001;
                for (int channel = 0; channel < channels; ++channel) {
                    EXPECT_NEAR(levels.at(channel * 513 + 101 + 2 * channel), half_scale_db, tolerance);
                    EXPECT_LT(levels.at(channel * 513), -60);
                }
            }
}

TEST(AudioNumbers, HalfScaleSineReadsMinusSixWithEveryWindowAndSize) {
    for (const std::size_t size : {1024, 65536, 96000}) {
        const samples tone = sine(size, 101.0 / double(size), 0.5);
        for (const std::string window :
             {"hann", "hamming", "blackman", "blackman-harris", "flattop", "kaiser", "rectangular", "povey"}) {
            const auto frames = analyse("padding=none window=" + window + " fft-size=" + std::to_string(size), tone);
            EXPECT_NEAR(frames.at(0).values().at(101), half_scale_db, 0.001) << window << " " << size;
        }
    }
}

TEST(AudioNumbers, OppositePhasesReadAsLoudAsEqualOnes) {
    const auto level = [](float right, const std::string& mode) {
        samples sound;
        for (const float sample : sine(2048, 0.125, 0.5))
            sound.insert(sound.end(), {sample, right * sample});
        harness element("kfftspectrum padding=none " + mode, audio_caps(48000, 2));
        element.push(sound);
        return element.finish().at(0).values().at(256);
    };
    EXPECT_NEAR(level(1, ""), half_scale_db, 0.001);
    EXPECT_EQ(level(-1, ""), level(1, ""));
    EXPECT_EQ(level(-1, "channel-mode=downmix"), -200);
}

TEST(AudioNumbers, FrameCountsFollowThePadding) {
    EXPECT_EQ(analyse("fft-size=400 hop-size=160", noise(16000)).size(), 101U);
    EXPECT_EQ(analyse("fft-size=400 hop-size=160 padding=none", noise(16000)).size(), 98U);
    for (const std::string padding : {"padding=zeros", "padding=reflect", "fft-size=401"}) {
        EXPECT_EQ(analyse(padding, noise(1)).size(), 1U);
        EXPECT_TRUE(analyse(padding, {}).empty());
    }
}

TEST(AudioNumbers, ClickInTheLastSampleShows) {
    for (const std::size_t length : {5119, 5120, 5121, 5400}) {
        samples sound(length);
        sound.back() = 1;
        EXPECT_GT(analyse("", sound).back().values().at(100), -61) << length;
    }
}

TEST(AudioNumbers, SilenceGivesTheFloor) {
    EXPECT_EQ(analyse("", samples(100)).at(0).values(), samples(1025, -200));
    EXPECT_EQ(analyse("unit=phase", samples(100)).at(0).values(), samples(1025, 0));
}

TEST(AudioNumbers, WildSamplesCountAsSilenceWithOneWarning) {
    samples clean = noise(9000);
    samples wild = clean;
    std::size_t place = 0;
    for (const float sample : {NAN, INFINITY, -INFINITY, 2e16F, -1e30F, 1e-42F}) {
        place += 1234;
        wild[place] = sample;
        clean[place] = 0;
    }
    harness element("kfftspectrum smoothing=0.1", audio_caps());
    element.push(wild, 0, 1000);
    EXPECT_TRUE(element.finish() == analyse("smoothing=0.1", clean));
    EXPECT_EQ(element.messages(GST_MESSAGE_WARNING).size(), 1U);
}

TEST(AudioNumbers, TonesAtTheCentresOfLogBandsKeepTheirLevel) {
    harness element("kfftspectrum fft-size=65536 padding=none freq-scale=log bands=32", audio_caps());
    GBytes* bytes = nullptr;
    g_object_get(element.get()->element, "frequencies", &bytes, nullptr);
    const gst::bytes_ptr owned(bytes);
    ASSERT_EQ(g_bytes_get_size(bytes), 32 * sizeof(float));
    const auto* centres = static_cast<const float*>(g_bytes_get_data(bytes, nullptr));
    for (std::size_t band = 0; band < 32; ++band) {
        element.send_segment(band * 10 * GST_SECOND);
        element.push(sine(65536, centres[band] / 48000.0, 0.5), band * 10 * GST_SECOND);
        EXPECT_NEAR(element.pull().at(0).values().at(band), half_scale_db, 0.5) << "band " << band;
    }
}

TEST(AudioNumbers, NoLogBandIsEmpty) {
    const samples levels = analyse("fft-size=512 freq-scale=log bands=256", noise(512)).at(2).values();
    ASSERT_EQ(levels.size(), 256U);
    EXPECT_GT(*std::min_element(levels.begin(), levels.end()), -100);
}

TEST(AudioNumbers, SmoothingFallsByItsTimeConstantAtAnyHop) {
    samples sound = sine(48000, 0.125);
    sound.resize(72000);
    for (const std::size_t hop : {240, 960}) {
        const auto frames = analyse("unit=power smoothing=0.1 hop-size=" + std::to_string(hop), sound);
        EXPECT_NEAR(frames.at(57600 / hop).values()[256] / frames.at(52800 / hop).values()[256], std::exp(-1), 1e-5);
    }
}

TEST(AudioNumbers, CapsDescribeTheValues) {
    harness element("kfftspectrum unit=complex window-size=1000 frames-per-buffer=3",
                    audio_caps(44100, 2) + ",channel-mask=(bitmask)3");
    for (const auto& field : std::vector<std::pair<const char*, const char*>>{{"version", "1"},
                                                                              {"media", "audio"},
                                                                              {"unit", "complex"},
                                                                              {"normalization", "amplitude"},
                                                                              {"window", "hann"},
                                                                              {"kaiser-beta", "14"},
                                                                              {"detrend", "none"},
                                                                              {"frames", "3"},
                                                                              {"channels", "2"},
                                                                              {"bins", "1025"},
                                                                              {"rate", "44100"},
                                                                              {"fft-size", "2048"},
                                                                              {"window-size", "1000"},
                                                                              {"hop-size", "250"},
                                                                              {"padding", "zeros"},
                                                                              {"freq-scale", "linear"},
                                                                              {"min-freq", "0"},
                                                                              {"max-freq", "22050"},
                                                                              {"channel-mask", "0x0000000000000003"}})
        EXPECT_EQ(element.field(field.first), field.second) << field.first;
}

TEST(Refusal, NamesTheCause) {
    struct refused {
        std::string properties, input, output, cause;
    };
    const std::string grey = video_caps("GRAY8", 8, 8);
    for (const refused& each : std::vector<refused>{
             {"window-size=4096", audio_caps(), numbers, "window-size (4096) is larger than fft-size (2048)"},
             {"window-size=4096", audio_caps(), "video/x-raw", "window-size (4096)"},
             {"min-freq=30000", audio_caps(), numbers, "min-freq"},
             {"min-freq=30 max-freq=40", audio_caps(), numbers, "no bin"},
             {"fft-size=4194304 frames-per-buffer=1000", audio_caps(), numbers, "frames-per-buffer (1000)"},
             {"fft-size=4194304 unit=complex", audio_caps(48000, 64), numbers, "2 GiB"},
             {"", audio_caps(48000, 65), numbers, "65 channels"},
             {"", audio_caps(), numbers + ",unit=power", "set the properties"},
             {"", audio_caps(), "video/x-raw,width=16385", "picture width (16385)"},
             {"", video_caps("GRAY8", 8, 16385), numbers, "frame height (16385)"},
             {"", grey + ",interlace-mode=alternate", numbers, "alternate"},
             {"view=bars", grey, "video/x-raw", "view"},
             {"input-rate=16", audio_caps(), numbers, "input-rate (16)"},
             {"preset=whisper", grey, numbers, "preset"},
             {"backend=opencl device=no-such-device", grey, numbers, "pen"},
         }) {
        harness element("kfftspectrum " + each.properties, each.input, each.output);
        const std::string text = element.error();
        EXPECT_NE(text.find(each.cause), std::string::npos) << "'" << each.cause << "' is not in: " << text;
        EXPECT_NE(element.push(noise(6500)), GST_FLOW_OK);
    }
}

TEST(Refusal, ShortVideoBufferIsAnError) {
    harness element("kfftspectrum", video_caps("GRAY8", 64, 64));
    EXPECT_EQ(element.push(buffer_of("short", 5)), GST_FLOW_ERROR);
    EXPECT_NE(element.error().find("5 bytes"), std::string::npos);
}

/// A grey frame whose rows are longer than they need to be.
template <class Pixel>
samples spectrum_of_grey(const std::string& properties, int width, int height, Pixel pixel_at) {
    const gint stride = width + 37;
    std::vector<guint8> pixels(stride * height, 99);
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            pixels[y * stride + x] = guint8(pixel_at(x));
    harness element("kfftspectrum " + properties, video_caps("GRAY8", width, height));
    gst::buffer_ptr buffer = buffer_of(pixels.data(), pixels.size());
    gsize offsets[GST_VIDEO_MAX_PLANES]{};
    gint strides[GST_VIDEO_MAX_PLANES]{stride};
    gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, width, height, 1,
                                   offsets, strides);
    element.push(std::move(buffer));
    return element.pull().at(0).values();
}

TEST(VideoNumbers, FlatFrameHasOnlyDC) {
    samples levels = spectrum_of_grey("window=rectangular detrend=none", 15, 9, [](int) { return 255; });
    ASSERT_EQ(levels.size(), 15U * 9);
    EXPECT_NEAR(std::exchange(levels[4 * 15 + 7], -200), 0, 0.001);
    EXPECT_LT(levels[peak_of(levels)], -130);
}

TEST(VideoNumbers, HundredCyclesAcrossPeakHundredColumnsFromTheCentre) {
    const samples levels = spectrum_of_grey("window=rectangular", 1366, 768, [](int x) {
        return 128 + 100 * std::cos(2 * std::numbers::pi * 100 * x / 1366);
    });
    const std::span all(levels);
    const std::size_t centre = 384 * 1366 + 683;
    EXPECT_EQ(peak_of(all.first(centre)), centre - 100);
    EXPECT_EQ(peak_of(all.subspan(centre)), 100U);
}

TEST(VideoNumbers, BlackFrameGivesTheFloor) {
    EXPECT_EQ(spectrum_of_grey("detrend=none", 16, 9, [](int) { return 0; }), samples(16 * 9, -200));
}

/// Luma as GStreamer's own unpacking gives it, with 8 or 16 bits a component.
samples unpacked_luma(GstBuffer* buffer, const GstVideoInfo& info) {
    GstVideoFrame frame;
    EXPECT_TRUE(gst_video_frame_map(&frame, &info, buffer, GST_MAP_READ));
    const unsigned depth = std::max(8U, info.finfo->depth[0]);
    const double step = 1 << (depth - 8);
    samples luma;
    std::vector<guint16> line(4 * (info.width + 8));
    for (int y = 0; y < info.height; ++y) {
        info.finfo->unpack_func(info.finfo, GST_VIDEO_PACK_FLAG_NONE, line.data(), frame.data, frame.info.stride, 0, y,
                                info.width);
        const auto at = [&](int i) {
            return depth > 8 ? line[i] >> (16 - depth) : reinterpret_cast<guint8*>(line.data())[i];
        };
        for (int x = 0; x < 4 * info.width; x += 4) {
            const double stored =
                GST_VIDEO_INFO_IS_RGB(&info) ? 0.2126 * at(x + 1) + 0.7152 * at(x + 2) + 0.0722 * at(x + 3) : at(x + 1);
            luma.push_back(
                float(GST_VIDEO_INFO_IS_YUV(&info) ? (stored / step - 16) / 219 : stored / (256 * step - 1)));
        }
    }
    gst_video_frame_unmap(&frame);
    return luma;
}

TEST(VideoNumbers, EveryRawFormatOfThisGStreamerLinksAndI420ComesFirst) {
    const auto accepted = accepted_formats("video/x-raw");
    EXPECT_EQ(accepted.front(), "I420");
    guint count = 0;
    const GstVideoFormat* table = gst_video_formats_raw(&count);
    for (const GstVideoFormat format : std::span(table, count))
        EXPECT_EQ(std::count(accepted.begin(), accepted.end(), gst_video_format_to_string(format)), 1)
            << gst_video_format_to_string(format);
}

TEST(VideoNumbers, EveryFormatGivesTheLumaThatGStreamerUnpacks) {
    constexpr int width = 7;
    constexpr int height = 5;
    for (const auto& format : accepted_formats("video/x-raw")) {
        GstVideoInfo info;
        gst_video_info_set_format(&info, gst_video_format_from_string(format.c_str()), width, height);
        // Packed from noise by GStreamer too, so that spare bits hold what they would in a real frame.
        gst::buffer_ptr buffer(gst_buffer_new_allocate(nullptr, info.size, nullptr));
        GstVideoFrame frame;
        ASSERT_TRUE(gst_video_frame_map(&frame, &info, buffer.get(), GST_MAP_WRITE));
        std::iota(frame.map[0].data, frame.map[0].data + info.size, guint8{0});  // for a palette
        for (int y = 0; y < height; ++y) {
            std::vector<guint16> line;
            for (const float value : noise(4 * (width + 8), y + 1))
                line.push_back(guint16((value + 0.5F) * 65535));
            info.finfo->pack_func(info.finfo, GST_VIDEO_PACK_FLAG_NONE, line.data(), 0, frame.data, frame.info.stride,
                                  info.chroma_site, y, width);
        }
        gst_video_frame_unmap(&frame);
        const samples luma = unpacked_luma(buffer.get(), info);

        harness element("kfftspectrum window=rectangular detrend=none normalization=none unit=complex",
                        video_caps(format, width, height));
        element.push(std::move(buffer));
        const samples bins = element.pull().at(0).values();
        for (const int bin : {0, 1}) {
            double expected = 0;
            for (int i = 0; i < width * height; ++i)
                expected += luma[i] * std::cos(2 * std::numbers::pi * bin * (i % width) / width);
            EXPECT_NEAR(bins.at(2 * bin), expected, 2e-5) << format;
        }
    }
}

}  // namespace
}  // namespace kfft::test
