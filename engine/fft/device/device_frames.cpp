#include "fft/device/device_frames.hpp"

#include <algorithm>
#include <numeric>

namespace kfft::detail::gpu {
namespace {

/// With zeros after the values, since the kernels read whole vectors.
std::unique_ptr<buffer> padded_buffer(const plan_context& context, std::span<const float> values) {
    std::vector<float> padded(values.size() + context.tuned.vector_floats);
    std::ranges::copy(values, padded.begin());
    return context.owner->allocate(padded.size() * sizeof(float), padded.data());
}

double sum_of(std::span<const float> values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
}

std::uint32_t word_at(const std::byte* bytes, const pixel_job& format) {
    std::uint32_t word = 0;
    for (unsigned i = 0; i < format.word_bytes; ++i)
        word = word << 8 | std::to_integer<std::uint32_t>(bytes[format.big_endian ? i : format.word_bytes - 1 - i]);
    return word;
}

bool one_bin_each(std::span<const bin_range> ranges) {
    std::uint32_t index = 0;
    return std::ranges::all_of(ranges, [&](bin_range range) { return range == bin_range{index++, 1}; });
}

spectrum_unit kernel_unit(unit wanted) {
    switch (wanted) {
    case unit::magnitude: return in_magnitude;
    case unit::power: return in_power;
    case unit::phase: return in_phase;
    default: return in_decibels;
    }
}

}  // namespace

device_frames::device_frames(const std::shared_ptr<plan_context>& context, const frame_setup& setup)
    : context_(context),
      kernels_(new kernel_set(*context->owner, context->tuned, precision::f32,
                              {line_kernels(), {"", {"weigh_pixels", "smooth_power", "present_spectrum"}}})),
      work_(context->owner->make_queue()),
      transform_(context, kernels_, work_, {setup.format.height, setup.format.width}, transform_kind::real),
      column_weights_(padded_buffer(*context, setup.column_weights)),
      row_weights_(padded_buffer(*context, setup.row_weights)),
      row_sums_(padded_buffer(*context, std::vector<float>(setup.format.height))) {
    const video_format& format = setup.format;
    pixel_job_.width = spectrum_job_.width = spectrum_job_.columns = format.width;
    pixel_job_.height = spectrum_job_.height = format.height;
    pixel_job_.word_bytes = format.word_bytes;
    pixel_job_.big_endian = format.big_endian;
    pixel_job_.component_count = format.component_count;
    for (unsigned c = 0; c < format.component_count; ++c) {
        const luma_component& from = format.components[c];
        pixel_job_.components[c] = {0, 0, from.step, from.shift, from.mask, 0, from.weight};
    }
    pixel_job_.black = format.black;
    pixel_job_.remove_mean = setup.remove_mean;
    const double total_weight = sum_of(setup.column_weights) * sum_of(setup.row_weights);
    pixel_job_.mean_scale = total_weight != 0 ? static_cast<float>(1 / total_weight) : 0;

    spectrum_job_.smoothed = setup.smoothed;
    if (setup.smoothed)
        power_ = context->owner->allocate(transform_.size().half_size() * sizeof(float));
}

/// Components of one packed pixel share a plane, which then travels once.
std::span<device_frames::plane> device_frames::find_planes(const video_frame& frame) {
    const auto address = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
    std::array<unsigned, 3> order{0, 1, 2};
    std::ranges::sort(order, {}, [&](unsigned c) {
        return std::pair(c >= pixel_job_.component_count, address(frame.components[c].first));
    });

    std::size_t count = 0;
    for (const unsigned c : std::span(order).first(pixel_job_.component_count)) {
        pixel_component& component = pixel_job_.components[c];
        const auto* first = static_cast<const std::byte*>(frame.components[c].first);
        const std::size_t stride = frame.components[c].stride;
        std::size_t offset = count > 0 ? address(first) - address(planes_[count - 1].first) : SIZE_MAX;
        if (offset >= component.step || stride != planes_[count - 1].stride) {
            plane& added = planes_[count++];
            added.first = first;
            added.stride = stride;
            added.row_bytes = offset = 0;
        }
        plane& home = planes_[count - 1];
        home.row_bytes = std::max(home.row_bytes,
                                  offset + std::size_t{pixel_job_.width - 1} * component.step + pixel_job_.word_bytes);
        plane_of_component_[c] = &home;
        component.start = offset;
        component.pitch = stride;
        // Differences from the first pixel, taken in integers, make a flat frame exactly 0.
        component.origin = pixel_job_.remove_mean ? word_at(first, pixel_job_) >> component.shift & component.mask : 0;
    }
    return std::span(planes_).first(count);
}

void device_frames::make_room(plane& stored) {
    const std::size_t bytes = stored.bytes(transform_.stripes().front().rows);
    if (bytes <= stored.capacity)
        return;
    stored.capacity = 0;
    stored.stripes.clear();
    for (std::size_t i = 0; i < transform_.stripes().size(); ++i)
        stored.stripes.push_back(context_->owner->allocate(bytes));
    stored.capacity = bytes;
}

void device_frames::weigh(std::size_t stripe_index, bool sums_only) {
    const stripe& rows = transform_.stripes()[stripe_index];
    const std::size_t group_size = kernels_->tuned.group_size;
    pixel_job job = pixel_job_;
    job.first_row = rows.first_row;
    job.sums_only = sums_only;
    const auto stored = [&](unsigned c) {
        return plane_of_component_[c % job.component_count]->stripes[stripe_index].get();
    };
    work_->launch((*kernels_)["weigh_pixels"], {rows.rows, group_size, group_size * sizeof(float)}, job,
                  {stored(0), stored(1), stored(2), column_weights_.get(), row_weights_.get(), row_sums_.get(),
                   rows.memory.get()});
    if (!sums_only)
        transform_.enqueue_rows(stripe_index, transform_.bins());
}

void device_frames::load(const video_frame& frame, float keep) {
    queue& work = *work_;
    const auto planes = find_planes(frame);
    for (plane& each : planes)
        make_room(each);
    const std::vector<stripe>& stripes = transform_.stripes();
    const bool needs_mean = pixel_job_.remove_mean != 0;
    for (std::size_t i = 0; i < stripes.size(); ++i) {
        for (const plane& each : planes)
            work.upload({location::on_host(each.first + stripes[i].first_row * each.stride),
                         {each.stripes[i].get()},
                         each.bytes(stripes[i].rows)});
        weigh(i, needs_mean);
    }
    for (std::size_t i = 0; needs_mean && i < stripes.size(); ++i)
        weigh(i, false);
    transform_.enqueue_columns(transform_.bins());

    if (power_) {
        spectrum_job job = spectrum_job_;
        job.keep = has_power_ ? keep : 0;
        work.launch((*kernels_)["smooth_power"], {job.height, kernels_->tuned.group_size}, job,
                    {&transform_.bins(), power_.get()});
        has_power_ = true;
    }
    // A lost device shows here, while the caller still has the frame for another backend.
    work.finish();
}

void device_frames::present(spectrum_job job, const std::vector<stripe>& stripes, void* output, std::size_t stride) {
    constexpr std::size_t value_bytes = 4;
    queue& work = *work_;
    const buffer* bins = &transform_.bins();
    for (const stripe& each : stripes) {
        job.first_row = each.first_row;
        work.launch((*kernels_)["present_spectrum"], {each.rows, kernels_->tuned.group_size}, job,
                    {bins, power_ ? power_.get() : bins, colours_ ? colours_.get() : bins, each.memory.get()});
        work.download({{each.memory.get()},
                       location::on_host(static_cast<std::byte*>(output) + each.first_row * stride * value_bytes,
                                         stride * value_bytes),
                       job.columns * value_bytes,
                       each.rows});
    }
    work.finish();
}

void device_frames::read_numbers(unit wanted, float* values) {
    if (wanted == unit::complex) {
        work_->download({{&transform_.bins()}, location::on_host(values), transform_.size().half_size() * 8});
        return work_->finish();
    }
    spectrum_job job = spectrum_job_;
    job.unit = kernel_unit(wanted);
    // The samples are spent, and their stripes have the right size.
    present(job, transform_.stripes(), values, job.width);
}

void device_frames::update_colour_table(const colouring& how) {
    colour_table_.assign(how.palette.begin(), how.palette.end());
    for (const auto ranges : {how.columns, how.rows})
        for (const bin_range range : ranges)
            colour_table_.insert(colour_table_.end(), {range.first, range.count});
    if (colour_table_ == uploaded_colour_table_)
        return;
    const std::size_t bytes = colour_table_.size() * sizeof(std::uint32_t);
    if (colour_table_.size() != uploaded_colour_table_.size())
        colours_ = context_->owner->allocate(bytes);
    uploaded_colour_table_ = colour_table_;
    work_->upload({location::on_host(uploaded_colour_table_.data()), {colours_.get()}, bytes});
}

void device_frames::read_picture(const colouring& how, std::uint32_t* pixels, std::size_t stride) {
    const shape size{how.rows.size(), how.columns.size()};
    if (size.size() == 0)
        return;
    const bool own_size = size == transform_.size();
    if (!own_size && size != picture_size_) {
        picture_ = make_stripes(*context_, size.rows, size.cols * sizeof(std::uint32_t), 4);
        picture_size_ = size;
    }
    update_colour_table(how);
    spectrum_job job = spectrum_job_;
    job.columns = size.cols;
    job.unit = how.phase ? in_phase : in_decibels;
    job.coloured = 1;
    job.ranged = !one_bin_each(how.columns) || !one_bin_each(how.rows);
    job.low = how.low;
    job.steps_per_unit = 255 / (how.high - how.low);
    present(job, own_size ? transform_.stripes() : picture_, pixels, stride);
}

}  // namespace kfft::detail::gpu
