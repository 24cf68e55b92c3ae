#include "gst/filter/filter_driver.hpp"

#include "gst/common/audio_format.hpp"

#include <bit>

namespace kfft::gst {

filter_driver::filter_driver(GstBaseTransform* base, option_key<std::string> file_option, filter_timing timing,
                             stage_maker maker)
    : stream_driver(base, role::converter), file_option_(file_option), timing_(timing), make_stage_(maker) {}

caps_ptr filter_driver::float_caps() {
    return caps_ptr(gst_caps_from_string(GST_AUDIO_CAPS_MAKE(GST_AUDIO_NE(F32)) ", layout = (string) interleaved"));
}

gboolean filter_driver::start() {
    try {
        const std::scoped_lock lock(loading_);
        is_started_ = true;
        read_file();
        return TRUE;
    } catch (const error& problem) {
        is_started_ = false;
        GST_ELEMENT_ERROR(element(), RESOURCE, OPEN_READ, ("%s: %s", file_option_.name, problem.what()), (nullptr));
        return FALSE;
    }
}

gboolean filter_driver::stop() {
    is_started_ = false;
    streaming_thread_ = nullptr;
    caps_.reset();
    const std::scoped_lock lock(loading_);
    is_streaming_ = false;
    if (!has_learnt_)
        filter_.reset();
    return stream_driver::stop();
}

void filter_driver::note_change(std::string_view name) {
    if (name != file_option_.name)
        return;
    follows_file_ = true;
    if (!is_started_)
        return;
    if (g_thread_self() != streaming_thread_)
        return reload();
    // A probe or a callback has set it.
    const auto later = [](GstElement* owner, gpointer self) {
        guarded(owner, [&] { static_cast<filter_driver*>(self)->reload(); });
    };
    gst_element_call_async(element(), later, this, nullptr);
}

void filter_driver::reload() {
    try {
        const std::scoped_lock lock(loading_);
        read_file();
    } catch (const error& problem) {
        post_warning(element(), problem.what() + std::string("; the old ") + file_option_.name + " stays");
    }
}

void filter_driver::read_file() {
    if (!follows_file_)
        return;
    const std::string path = properties.snapshot()[file_option_];
    use(path.empty() ? std::nullopt : std::optional(recording::read(path)));
    // A file is read again at each start, but a path that was emptied has been dealt with.
    if (path.empty() && properties.snapshot()[file_option_].empty())
        follows_file_ = false;
}

gboolean filter_driver::take_samples(GBytes* samples, guint channels, guint rate) {
    try {
        gsize size = 0;
        const void* const first[] = {samples != nullptr ? g_bytes_get_data(samples, &size) : nullptr};
        recording sound({rate, channels, {.big_endian = std::endian::native == std::endian::big}});
        if (size == 0 || size % (channels * sizeof(float)) != 0)
            throw data_error(std::to_string(size) + " bytes are not one or more float32 samples of " +
                             std::to_string(channels) + " channels");
        sound.append({first, 0, size / (channels * sizeof(float))});
        const std::scoped_lock lock(loading_);
        use(std::move(sound));
        follows_file_ = false;
        return TRUE;
    } catch (const error& problem) {
        post_warning(element(), problem.what() + std::string("; the old ") + file_option_.name + " stays");
        return FALSE;
    }
}

void filter_driver::use(std::optional<recording> sound) {
    if (is_streaming_)
        give(*filter_, sound ? &*sound : nullptr);
    else
        filter_.reset();
    recording_channels_ = sound ? sound->channels() : 0;
    recording_ = std::move(sound);
    has_learnt_ = properties.snapshot()[opt::learn] && is_streaming_;
}

std::shared_ptr<audio_filter> filter_driver::filter_for(const stage_setup& setup) {
    const GstAudioInfo info = audio_info_of(setup.input);
    const audio_format format{info.rate, unsigned(info.channels), format_of(info).sample};
    const std::scoped_lock lock(loading_);
    is_streaming_ = false;
    if (filter_ && format == format_) {
        filter_->reset();
        filter_->adapt(setup.options);
    } else {
        filter_.reset();
        const std::shared_ptr<audio_filter> made = make(option_set(setup.options).unset(file_option_), format);
        if (recording_)
            give(*made, &*recording_);
        if (has_learnt_.exchange(false))
            made->warnings().add("the sound has another rate or other channels now, so the noise that was learnt is "
                                 "forgotten; learn it again, or convert the sound to one format");
        filter_ = made;
        format_ = format;
    }
    is_streaming_ = true;
    return filter_;
}

gboolean filter_driver::set_caps(GstCaps* input, GstCaps*) {
    caps_.reset(gst_caps_ref(input));
    static_cast<void>(properties.take_change());
    return match_properties();
}

bool filter_driver::apply_properties() {
    streaming_thread_.store(g_thread_self(), std::memory_order_relaxed);
    return !caps_ || !properties.take_change() || match_properties();
}

bool filter_driver::match_properties() {
    const option_set settings = properties.snapshot();
    const bool is_configured = configure({settings, caps_.get(), caps_.get()}, make_stage_);
    has_learnt_ = has_learnt_ || settings[opt::learn];
    return is_configured;
}

}  // namespace kfft::gst
