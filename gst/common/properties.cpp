#include "gst/common/properties.hpp"

#include "gst/common/option_spec.hpp"

#include <algorithm>
#include <utility>

namespace kfft::gst {
namespace {

enum property_id : guint { active_backend_id = 1, frequencies_id, first_row_id };

}  // namespace

void property_store::install(GObjectClass* type, std::span<const option_group> groups) {
    const auto takes = [&](option_group group) {
        return std::find(groups.begin(), groups.end(), group) != groups.end();
    };
    guint id = first_row_id;
    for (const detail::option_row& row : detail::option_table()) {
        if (takes(row.group))
            g_object_class_install_property(type, id, spec_of(row));
        ++id;
    }
    constexpr auto read_only = GParamFlags(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
    if (takes(option_group::backend))
        g_object_class_install_property(
            type, active_backend_id,
            g_param_spec_string("active-backend", "Active backend", "The backend and device in use", "", read_only));
    if (takes(option_group::audio))
        g_object_class_install_property(type, frequencies_id,
                                        g_param_spec_boxed("frequencies", "Frequencies",
                                                           "The centre of each bin or band in Hz, as float32",
                                                           G_TYPE_BYTES, read_only));
}

void property_store::set(guint id, const GValue* value) {
    const std::scoped_lock lock(mutex_);
    detail::option_access::put(options_, detail::option_table()[id - first_row_id], option_value_of(value));
}

void property_store::commit() {
    const std::scoped_lock lock(mutex_);
    committed_ = options_;
    changed_ = true;
}

void property_store::get(guint id, GValue* value) const {
    const std::scoped_lock lock(mutex_);
    if (id == active_backend_id)
        g_value_set_string(value, backend_.c_str());
    else if (id == frequencies_id)
        g_value_take_boxed(value, g_bytes_new(frequencies_.data(), frequencies_.size() * sizeof(float)));
    else
        store(detail::option_access::get(options_, detail::option_table()[id - first_row_id]), value);
}

option_set property_store::snapshot() const {
    const std::scoped_lock lock(mutex_);
    return committed_;
}

void property_store::publish(GObject* owner, const std::string& backend, std::span<const double> frequencies) {
    const std::vector<float> narrowed(frequencies.begin(), frequencies.end());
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
