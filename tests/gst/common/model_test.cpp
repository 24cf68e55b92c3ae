// Random buffers, events, property changes and state changes, against new elements that get the same sound in one
// piece.
#include "harness.hpp"

#include <gtest/gtest.h>

#include <map>
#include <optional>
#include <random>
#include <utility>

namespace kfft::test {
namespace {

using choices = std::vector<std::pair<const char*, std::vector<std::string>>>;

const choices analysis_choices{
    {"fft-size", {"128", "250", "331"}}, {"window-size", {"0", "99"}},
    {"hop-size", {"0", "37", "700"}},    {"window", {"hann", "kaiser"}},
    {"smoothing", {"0", "0.05"}},        {"freq-scale", {"linear", "mel"}},
    {"detrend", {"none", "mean"}},       {"channel-mode", {"average", "separate", "downmix"}}};

struct subject {
    std::string element;
    std::string container;
    choices own_choices;
    /// Whether its output depends on sound from before a break, as a picture's does.
    bool remembers = false;
    bool takes_video = element == "kfftspectrum";
};

/// What an element has been told, which is all that a new one needs to take its place.
struct situation {
    std::map<std::string, std::string> properties;
    int rate = 8000;
    int channels = 1;
    bool is_video = false;
    bool is_float = true;
    GstClockTime segment_start = 0;

    [[nodiscard]] std::string caps() const {
        return is_video ? video_caps("GRAY8", 4 * channels, 9, "25/1")
                        : audio_caps(rate, channels, is_float ? "F32LE" : "S32LE");
    }
};

class walk {
public:
    walk(subject tested, unsigned seed) : subject_(std::move(tested)), random_(seed), choices_(analysis_choices) {
        choices_.insert(choices_.end(), subject_.own_choices.begin(), subject_.own_choices.end());
        for (const auto& [name, values] : choices_)
            now_.properties[name] = values[pick(values.size())];
        start(element_, now_.properties);
    }

    void step() {
        if (pick(3) != 0)
            return push();
        is_stamp_exact_ = true;
        switch (pick(11)) {
        case 0: return change_caps();
        case 1: return interrupt([&](harness& each) { each.send(gst_event_new_gap(time(), GST_SECOND / 10)); });
        case 2: return interrupt([](harness& each) { each.send(gst_event_new_segment_done(GST_FORMAT_TIME, 0)); });
        case 3:
            now_.segment_start = time() + 1;
            return interrupt([&](harness& each) { each.send_segment(now_.segment_start); });
        case 4: element_->flush(); return seek();
        case 5: element_->restart(now_.caps()); return seek();
        case 6:
            gst_element_set_state(element_->get()->element, GST_STATE_PAUSED);
            gst_element_set_state(element_->get()->element, GST_STATE_PLAYING);
            return;
        case 7: return push_discont();
        default:
            const auto& [name, values] = choices_[pick(choices_.size())];
            element_->set(name, now_.properties[name] = values[pick(values.size())]);
            // Video has no run to end, so its smoothing changes without a break.
            if (model_ && (subject_.remembers || (now_.is_video && std::string(name) == "smoothing"))) {
                catch_up();
                model_->set(name, model_properties_[name] = now_.properties[name]);
            }
        }
    }

    /// Returns how many outputs there were.
    std::size_t finish_and_compare() {
        element_->send(gst_event_new_eos());
        retire_model(true);
        std::vector<output> found;
        collect(*element_, found);
        // A run's last frame can lie at its very end, and then the first of the next run comes a nanosecond later.
        for (std::size_t i = 1; i < expected_.size() && subject_.container == numbers; ++i)
            expected_[i].time += expected_[i].time == expected_[i - 1].time;
        const auto differs = std::mismatch(found.begin(), found.end(), expected_.begin(), expected_.end());
        EXPECT_TRUE(found == expected_) << "from output " << differs.first - found.begin() << " of " << found.size()
                                        << ", where " << expected_.size() << " were expected";
        return found.size();
    }

private:
    std::size_t pick(std::size_t count) { return random_() % count; }
    [[nodiscard]] GstClockTime time() const {
        return anchor_ + gst_util_uint64_scale_int(sent_, GST_SECOND, now_.rate);
    }

    void move_to(GstClockTime moment) {
        anchor_ = moment;
        sent_ = 0;
    }

    void start(std::optional<harness>& place, const std::map<std::string, std::string>& properties) const {
        std::string line = subject_.element;
        for (const auto& [name, value] : properties)
            line.append(" ").append(name).append("=").append(value);
        place.emplace(line, now_.caps(), subject_.container);
        place->send_segment(now_.segment_start);
    }

    /// What a new element makes of a fixed input.
    [[nodiscard]] std::vector<output> sample_with(const std::map<std::string, std::string>& properties) const {
        std::optional<harness> element;
        start(element, properties);
        for (unsigned i = 0; i < 2; ++i) {
            const samples data = noise(std::size_t(now_.is_video ? 9 : 1500) * now_.channels, i + 1);
            element->push(buffer_of(data.data(), 4 * data.size(), GST_CLOCK_TIME_NONE));
        }
        element->send(gst_event_new_eos());
        std::vector<output> outputs;
        collect(*element, outputs);
        return outputs;
    }

    void push(guint flags = 0) {
        // Only a change that alters some value breaks the stream.
        if (!subject_.remembers && model_ && model_properties_ != now_.properties &&
            sample_with(std::exchange(model_properties_, now_.properties)) != sample_with(now_.properties)) {
            retire_model(true);
            move_to(time());
        }
        if (!model_) {
            start(model_, now_.properties);
            model_properties_ = now_.properties;
        }
        const std::size_t length = now_.is_video ? 9 : pick(2) == 0 ? 1 + pick(9) : 1 + pick(1500);
        const bool is_gap = !now_.is_video && pick(8) == 0;
        const samples data = noise(length * now_.channels, random_());
        if (now_.is_video) {
            for (harness* each : {&*element_, &*model_})
                EXPECT_EQ(each->push(buffer_of(data.data(), 4 * data.size(), time())), GST_FLOW_OK);
            return move_to(time() + 40 * GST_MSECOND);
        }
        if (piece_.empty()) {
            piece_time_ = time();
            piece_flags_ = flags;
        }
        // What a GAP buffer holds counts as silence.
        for (const float sample : data)
            piece_.push_back(is_gap ? 0 : sample);
        const GstClockTime vague = pick(2) == 0 ? GST_CLOCK_TIME_NONE : time() + pick(9 * GST_MSECOND);
        const GstClockTime stamp = std::exchange(is_stamp_exact_, false) ? time() : vague;
        EXPECT_EQ(element_->push(flagged(data, stamp, is_gap ? flags | GST_BUFFER_FLAG_GAP : flags)), GST_FLOW_OK);
        sent_ += length;
    }

    static gst::buffer_ptr flagged(const samples& data, GstClockTime stamp, guint flags) {
        gst::buffer_ptr buffer = buffer_of(data.data(), data.size() * sizeof(float), stamp);
        GST_BUFFER_FLAG_SET(buffer.get(), flags);
        return buffer;
    }

    void push_discont() {
        if (now_.is_video)
            return;
        interrupt([](harness&) {});
        push(GST_BUFFER_FLAG_DISCONT);
    }

    void catch_up() {
        if (!piece_.empty())
            model_->push(flagged(std::exchange(piece_, {}), piece_time_, piece_flags_));
    }

    void retire_model(bool drained) {
        if (!model_)
            return;
        catch_up();
        if (drained)
            model_->send(gst_event_new_eos());
        collect(*model_, expected_);
        model_.reset();
    }

    template <class Event>
    void interrupt(Event event) {
        event(*element_);
        if (model_ && subject_.remembers) {
            catch_up();
            event(*model_);
        } else {
            retire_model(true);
        }
        move_to(time() + 1 + pick(3) * GST_SECOND / 10);
    }

    void change_caps() {
        const GstClockTime moment = time();
        for (const std::string earlier = now_.caps(); now_.caps() == earlier;) {
            now_.rate = pick(2) == 0 ? 8000 : 11025;
            now_.channels = int(1 + pick(2));
            now_.is_float = pick(2) == 0;
            now_.is_video = subject_.takes_video && pick(4) == 0;
        }
        move_to(moment);
        interrupt([&](harness& each) { each.set_input(now_.caps()); });
    }

    void seek() {
        retire_model(false);
        move_to(now_.segment_start = pick(100) * GST_SECOND);
        element_->send_segment(now_.segment_start);
    }

    void collect(harness& from, std::vector<output>& outputs) const {
        const auto buffers = from.pull();
        if (subject_.element != "kfftmeter")
            outputs.insert(outputs.end(), buffers.begin(), buffers.end());
        for (const message_ptr& message : from.messages(GstMessageType(GST_MESSAGE_ELEMENT | GST_MESSAGE_ERROR))) {
            ASSERT_EQ(message->type, GST_MESSAGE_ELEMENT);
            output& reading = outputs.emplace_back();
            GBytes* levels = nullptr;
            gst_structure_get(gst_message_get_structure(message.get()), "levels", G_TYPE_BYTES, &levels, "stream-time",
                              G_TYPE_UINT64, &reading.time, "duration", G_TYPE_UINT64, &reading.duration, nullptr);
            const gst::bytes_ptr owned(levels);
            reading.bytes.assign(static_cast<const char*>(g_bytes_get_data(levels, nullptr)), g_bytes_get_size(levels));
        }
    }

    subject subject_;
    std::minstd_rand random_;
    choices choices_;
    situation now_;
    std::optional<harness> element_;
    GstClockTime anchor_ = 0;
    std::uint64_t sent_ = 0;
    /// A buffer that may start a run has a true timestamp; the others have none, or one that jitters.
    bool is_stamp_exact_ = true;

    std::optional<harness> model_;
    std::map<std::string, std::string> model_properties_;
    /// The sound that the model has yet to get.
    samples piece_;
    GstClockTime piece_time_ = 0;
    guint piece_flags_ = 0;
    std::vector<output> expected_;
};

void check_walks(const subject& tested, unsigned count) {
    std::size_t outputs = 0;
    for (unsigned seed = 1; seed <= count && !testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        walk each(tested, seed * 7919);
        for (int step = 0; step < 80; ++step)
            each.step();
        outputs += each.finish_and_compare();
    }
    EXPECT_GT(outputs, 20 * count);
}

TEST(Model, NumbersEqualThoseOfEachRunInOnePiece) {
    check_walks({"kfftspectrum",
                 numbers,
                 {{"padding", {"zeros", "reflect", "none"}},
                  {"unit", {"db", "magnitude", "complex"}},
                  {"frames-per-buffer", {"1", "5"}},
                  {"drop-last-frame", {"false", "true"}}}},
                40);
}

TEST(Model, ReadingsEqualThoseOfEachRunInOnePiece) {
    check_walks({"kfftmeter", "audio/x-raw", {{"interval", {"10000000", "77777777"}}, {"unit", {"db", "power"}}}}, 30);
}

TEST(Model, PicturesEqualThoseOfAnElementThatNeverSoughtAndGotWholeRuns) {
    const std::string pictures = "video/x-raw,format=BGRx,width=48,height=24,framerate=25/1";
    check_walks({"kfftspectrum",
                 pictures,
                 {{"view", {"spectrogram", "line"}}, {"span", {"0.5", "2"}}, {"legend", {"false"}}},
                 true},
                20);
    check_walks({"kfftspectrum", pictures, {{"view", {"bars", "overview"}}, {"legend", {"false"}}}, true, false}, 20);
}

}  // namespace
}  // namespace kfft::test
