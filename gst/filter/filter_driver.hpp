#pragma once

#include "gst/common/stream_driver.hpp"
#include "gst/filter/filter_stage.hpp"

#include <mutex>
#include <optional>

namespace kfft::gst {

/// The skeleton of a filter. It keeps the recording that the filter works with, a response or a noise, which comes from
/// a file or from the application, and loads a new one while the stream goes on.
class filter_driver : public stream_driver {
public:
    /// `Element` also has a `file_option`, whose name is that of the recording.
    template <class Element>
    static void describe_filter(GstBaseTransformClass* type) {
        using glue = element_type<Element>;
        add_pad(type, GST_PAD_SINK, float_caps());
        add_pad(type, GST_PAD_SRC, float_caps());
        describe_converter<Element>(type);
        type->start = glue::template call<&filter_driver::start, FALSE>;
        type->set_caps = glue::template call<&filter_driver::set_caps, FALSE>;
        gboolean (*const take)(GstBaseTransform*, GBytes*, guint, guint) =
            glue::template call<&filter_driver::take_samples, FALSE>;
        g_signal_new_class_handler((std::string("set-") + Element::file_option.name).c_str(), G_TYPE_FROM_CLASS(type),
                                   GSignalFlags(G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION), G_CALLBACK(take), nullptr,
                                   nullptr, nullptr, G_TYPE_BOOLEAN, 3, G_TYPE_BYTES, G_TYPE_UINT, G_TYPE_UINT);
    }

    /// The stage allocates each buffer at its input's size.
    gboolean decide_allocation(GstQuery*) { return has_stage(); }
    gboolean stop();
    void note_change(std::string_view name);

protected:
    filter_driver(GstBaseTransform* base, option_key<std::string> file_option, filter_timing timing, stage_maker maker);

    template <class Element>
    [[nodiscard]] static std::unique_ptr<stage> stage_of(const stage_setup& setup, outlet& out) {
        filter_driver& self = element_type<Element>::of(out.element());
        return make_filter_stage(std::bind_front(&filter_driver::filter_for, &self), self.timing_, setup, out);
    }

    /// 0 while there is no recording.
    [[nodiscard]] unsigned recording_channels() const { return recording_channels_; }

    [[nodiscard]] virtual std::shared_ptr<audio_filter> make(const option_set&, const audio_format&) const = 0;
    /// With null, the filter is to pass the sound through.
    virtual void give(audio_filter& filter, const recording* sound) const = 0;

private:
    [[nodiscard]] static caps_ptr float_caps();
    gboolean start();
    gboolean set_caps(GstCaps* input, GstCaps* output);
    gboolean take_samples(GBytes* samples, guint channels, guint rate);
    bool apply_properties() override;
    bool match_properties();
    [[nodiscard]] std::shared_ptr<audio_filter> filter_for(const stage_setup& setup);
    /// A failure becomes a warning.
    void reload();
    /// These two need the lock, and throw kfft::error with nothing changed.
    void read_file();
    void use(std::optional<recording> sound);

    const option_key<std::string> file_option_;
    const filter_timing timing_;
    const stage_maker make_stage_;
    caps_ptr caps_;
    std::atomic<GThread*> streaming_thread_ = nullptr;
    std::atomic<bool> is_started_ = false;
    /// Whether the property has been set since the application last handed over samples.
    std::atomic<bool> follows_file_ = false;
    /// Such a filter outlives its stream, since nothing else holds what it knows.
    std::atomic<bool> has_learnt_ = false;
    std::atomic<unsigned> recording_channels_ = 0;

    /// Guards the rest. The streaming thread takes it only for new caps.
    std::mutex loading_;
    std::optional<recording> recording_;
    std::shared_ptr<audio_filter> filter_;
    audio_format format_;
    /// Whether a stage uses that filter.
    bool is_streaming_ = false;
};

}  // namespace kfft::gst
