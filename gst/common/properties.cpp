#include "gst/common/properties.hpp"

#include "gst/common/option_spec.hpp"

#include <algorithm>
#include <utility>

namespace kfft::gst {
namespace {

enum property_id : guint { active_backend_id = 1, frequencies_id, first_option_id };

}  // namespace

void property_store::install(GObjectClass* type, job_set jobs) {
    guint id = first_option_id;
    for (const option_info& option : option_info::all(jobs))
        g_object_class_install_property(type, id++, spec_of(option));
    constexpr auto read_only = GParamFlags(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
    if (overlap(jobs, option_info(opt::backend).jobs()))
        g_object_class_install_property(
            type, active_backend_id,
            g_param_spec_string("active-backend", "Active backend", "The backend and device in use", "", read_only));
    if (overlap(jobs, job_set::audio))
        g_object_class_install_property(
            type, frequencies_id,
            g_param_spec_boxed("frequencies", "Frequencies",
                               "The centre of each bin or band in Hz, as float32. With iq, it counts from center-freq",
                               G_TYPE_BYTES, read_only));
}

std::vector<float> offsets_from(double centre, std::span<const double> frequencies) {
    std::vector<float> offsets(frequencies.size());
    std::ranges::transform(frequencies, offsets.begin(), [centre](double hertz) { return float(hertz - centre); });
    return offsets;
}

void property_store::set(const char* name, const GValue* value) {
    const std::scoped_lock lock(mutex_);
    set_option(options_, name, value);
}

void property_store::commit() {
    const std::scoped_lock lock(mutex_);
    committed_ = options_;
    changed_ = true;
}

void property_store::get(guint id, const char* name, GValue* value) const {
    const std::scoped_lock lock(mutex_);
    if (id == active_backend_id)
        g_value_set_string(value, backend_.c_str());
    else if (id == frequencies_id)
        g_value_take_boxed(value, g_bytes_new(frequencies_.data(), frequencies_.size() * sizeof(float)));
    else
        get_option(options_, name, value);
}

option_set property_store::snapshot() const {
    const std::scoped_lock lock(mutex_);
    return committed_;
}

void property_store::publish(GObject* owner, const std::string& backend, std::span<const double> frequencies) {
    const std::vector<float> narrowed = offsets_from(snapshot()[opt::center_freq], frequencies);
    std::unique_lock lock(mutex_);
    const bool new_backend = std::exchange(backend_, backend) != backend;
    const bool new_frequencies = std::exchange(frequencies_, narrowed) != narrowed;
    lock.unlock();
    if (new_backend)
        g_object_notify(owner, "active-backend");
    if (new_frequencies)
        g_object_notify(owner, "frequencies");
}

}  // namespace kfft::gst
