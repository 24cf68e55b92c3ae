// Which metas and tags reach the output.
#include "harness.hpp"

#include <gst/video/video.h>
#include <gtest/gtest.h>

namespace kfft::test {
namespace {

constexpr GstClockTime epoch = 1000 * GST_SECOND;
const std::string pictures = "video/x-raw,format=BGRx,width=32,height=16";

gst::buffer_ptr with_reference(gst::buffer_ptr buffer) {
    const gst::caps_ptr clock(gst_caps_new_empty_simple("timestamp/x-ntp"));
    gst_buffer_add_reference_timestamp_meta(buffer.get(), clock.get(), epoch + buffer->pts, GST_CLOCK_TIME_NONE);
    return buffer;
}

std::vector<gst::buffer_ptr> all_buffers(harness& element) {
    element.send(gst_event_new_eos());
    std::vector<gst::buffer_ptr> buffers;
    while (GstBuffer* buffer = gst_harness_try_pull(element.get()))
        buffers.emplace_back(buffer);
    return buffers;
}

void expect_one_true_reference(const std::vector<gst::buffer_ptr>& buffers) {
    ASSERT_FALSE(buffers.empty());
    for (const gst::buffer_ptr& buffer : buffers) {
        ASSERT_EQ(gst_buffer_get_n_meta(buffer.get(), GST_REFERENCE_TIMESTAMP_META_API_TYPE), 1U) << buffer->pts;
        EXPECT_EQ(gst_buffer_get_reference_timestamp_meta(buffer.get(), nullptr)->timestamp, epoch + buffer->pts);
    }
}

TEST(Metas, ReferenceTimestampOfAudioFitsEachOutputsOwnTime) {
    const samples sound = noise(2400);
    for (const auto& [line, container] :
         std::vector<std::pair<std::string, std::string>>{{"kfftspectrum", numbers},
                                                          {"kfftspectrum frames-per-buffer=20 padding=none", numbers},
                                                          {"kfftspectrum legend=false", pictures},
                                                          {"kfftspectrum legend=false view=overview", pictures}}) {
        SCOPED_TRACE(line);
        harness element(line, audio_caps(), container);
        for (GstClockTime time = 0; time < GST_SECOND; time += 50 * GST_MSECOND)
            element.push(with_reference(buffer_of(sound.data(), 9600, time)));
        expect_one_true_reference(all_buffers(element));
    }
}

TEST(Metas, InverseCarriesThemToo) {
    const samples data = noise(2400);
    for (const std::string& caps : {audio_caps(), video_caps("GRAY8", 96, 100, "20/1")}) {
        harness forward("kfftspectrum unit=complex window=hamming", caps);
        for (GstClockTime time = 0; time < GST_SECOND; time += 50 * GST_MSECOND)
            forward.push(with_reference(buffer_of(data.data(), 9600, time)));
        const gst::caps_ptr made(gst_pad_get_current_caps(forward.get()->sinkpad));
        harness inverse("kfftinverse", gst::text_ptr(gst_caps_to_string(made.get())).get(), "ANY");
        for (gst::buffer_ptr& buffer : all_buffers(forward))
            inverse.push(std::move(buffer));
        expect_one_true_reference(all_buffers(inverse));
    }
}

TEST(Metas, EachVideoFrameKeepsItsOwnButNoneOfGeometryOrMemory) {
    const samples data = noise(64);
    for (const std::string& container : {numbers, pictures}) {
        harness element("kfftspectrum legend=false", video_caps("GRAY8", 16, 16), container);
        const gst::buffer_ptr parent(gst_buffer_new());
        for (guint frame = 0; frame < 6; ++frame) {
            gst::buffer_ptr buffer = buffer_of(data.data(), 256, frame * GST_SECOND / 30);
            buffer->duration = GST_SECOND / 30 + 1;
            if (frame % 3 != 1)
                gst_buffer_add_video_time_code_meta_full(buffer.get(), 30, 1, nullptr, GST_VIDEO_TIME_CODE_FLAGS_NONE,
                                                         0, 0, 0, frame, 0);
            gst_buffer_add_video_crop_meta(buffer.get());
            gst_buffer_add_video_region_of_interest_meta(buffer.get(), "face", 1, 1, 4, 4);
            gst_buffer_add_parent_buffer_meta(buffer.get(), parent.get());
            element.push(std::move(buffer));
        }
        const auto outputs = all_buffers(element);
        ASSERT_EQ(outputs.size(), 6U);
        for (guint frame = 0; frame < 6; ++frame) {
            GstBuffer* buffer = outputs[frame].get();
            const GstVideoTimeCodeMeta* code = gst_buffer_get_video_time_code_meta(buffer);
            EXPECT_EQ(code != nullptr ? int(code->tc.frames) : -1, frame % 3 != 1 ? int(frame) : -1);
            for (const GType api : {GST_VIDEO_CROP_META_API_TYPE, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE,
                                    GST_PARENT_BUFFER_META_API_TYPE})
                EXPECT_EQ(gst_buffer_get_meta(buffer, api), nullptr) << g_type_name(api);
        }
    }
}

TEST(Tags, OrientationReachesNumbersButNotPictures) {
    const samples data = noise(64);
    harness element("kfftspectrum legend=false", video_caps("GRAY8", 16, 16), pictures);
    element.send(
        gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, "rotate-90", GST_TAG_TITLE, "Phone", nullptr)));
    for (const std::string& container : {pictures, numbers, pictures}) {
        element.set_output(container);
        element.push(buffer_of(data.data(), 256, GST_CLOCK_TIME_NONE));
        const gst::event_ptr event(gst_pad_get_sticky_event(element.get()->sinkpad, GST_EVENT_TAG, 0));
        GstTagList* tags = nullptr;
        gst_event_parse_tag(event.get(), &tags);
        EXPECT_EQ(gst_tag_list_get_tag_size(tags, GST_TAG_TITLE), 1U);
        EXPECT_EQ(gst_tag_list_get_tag_size(tags, GST_TAG_IMAGE_ORIENTATION), container == numbers ? 1U : 0U);
    }
}

}  // namespace
}  // namespace kfft::test
