#include "video/device/device_spectrum.hpp"

#include "fft/device/host_guard.hpp"
#include "fft/device/known_answer.hpp"
#include "video/device/measures.hpp"
#include "video/device/trial.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <cstring>

namespace kfft::detail::video {
namespace {

constexpr std::size_t value_bytes = 4;
constexpr std::size_t bin_bytes = 8;

spectrum_unit kernel_unit(unit wanted) {
    switch (wanted) {
    case unit::magnitude: return in_magnitude;
    case unit::power: return in_power;
    case unit::phase: return in_phase;
    default: return in_decibels;
    }
}

bool one_bin_each(std::span<const bin_range> ranges, std::size_t bins) {
    std::uint32_t index = 0;
    return ranges.size() == bins && std::ranges::all_of(ranges, [&](bin_range range) {
               return range == bin_range{index++, 1};
           });
}

/// As spectrum_job describes it.
std::vector<std::uint32_t> table_for(const colouring& how) {
    std::vector<std::uint32_t> table(how.palette.begin(), how.palette.end());
    for (const bool last : {false, true}) {
        for (const bin_range range : how.columns)
            table.push_back(last ? range.first + range.count - 1 : range.first);
        table.insert(table.end(), range_padding, 0);
    }
    for (const bin_range range : how.rows)
        table.insert(table.end(), {range.first, range.first + range.count - 1});
    return table;
}

/// Some drivers compile a kernel at its first launch. So whatever builds one also launches it, under a host_guard.
class device_spectrum final : public spectrum {
public:
    device_spectrum(std::shared_ptr<gpu::plan_context> context, const spectrum_setup& setup)
        : context_(std::move(context)), size_{setup.format.height, setup.format.width},
          time_(*context_->owner, setup.frames_in_flight), sink_(time_) {
        if (setup.column_weights.empty())
            return;
        half_.emplace(context_, time_, setup);
        trial_.emplace(setup);
    }

    ~device_spectrum() override { time_.work()->drain(); }

    void try_prepared(const backend& owner, bool has_device_targets) override {
        if (!context_->tuned.tries_plans || !prepared(trial_).is_due(has_device_targets))
            return;
        const gpu::host_guard guard;
        const std::vector<float> power = half().smoothed_power();
        if (!prepared(trial_).passes(*this, owner, has_device_targets))
            gpu::report_wrong_results(time_.owner(), size_);
        half().forget();
        if (power.empty())
            return;
        restore_power(power.data());
        time_.settle();
    }

    void forward(const source_frame& frame, float keep) override { half().load(frame, keep); }
    std::vector<float> smoothed_power() override { return half().smoothed_power(); }
    void restore_power(const float* power) override { half().restore_power(power); }

    void prepare_numbers(unit wanted) override {
        unit_ = wanted;
        prepared(trial_).note_numbers(wanted);
        if (wanted != unit::complex)
            return prepare_to_present(numbers_job(wanted));
        half().reserve_bins();
        if (half().can_write_directly(false))
            sink_.reserve(size_.half_size() * bin_bytes);
    }

    void present_numbers(rows target) override {
        if (unit_ == unit::complex)
            present_bins(target);
        else
            present(numbers_job(unit_), target);
    }

    void prepare_colours(const colouring& how) override {
        time_.settle();
        std::vector<std::uint32_t> table = table_for(how);
        if (table != colour_table_) {
            colours_ = time_.owner().allocate(table.size() * value_bytes, table.data());
            colour_table_ = std::move(table);
        }
        colour_job_ = numbers_job(how.phase ? unit::phase : unit::db);
        colour_job_.columns = how.columns.size();
        colour_job_.rows = how.rows.size();
        colour_job_.coloured = 1;
        colour_job_.ranged = !one_bin_each(how.columns, size_.cols) || !one_bin_each(how.rows, size_.rows);
        for (const bin_range range : how.columns)
            colour_job_.widest = std::max(colour_job_.widest, range.count);
        colour_job_.low = how.low;
        colour_job_.steps_per_unit = 255 / (how.high - how.low);
        prepare_to_present(colour_job_);
        prepared(trial_).note_colours(how, colour_job_.ranged != 0);
    }

    void present_colours(rows target) override { present(colour_job_, target); }

    void present_page(const page& around, rows target) override {
        const device_rows pixels = borrow_rows(time_, around.pixels, around.height);
        spectrum_job job = colour_job_;
        job.page = pixels.place(value_bytes);
        job.page_width = around.width;
        job.left = around.left;
        job.top = around.top;
        sink_.write(target, around.width * value_bytes, around.height,
                    [&](const device_rows& output) { launch_present(job, around.height, pixels.memory, output); });
    }

    void prepare_means(const bin_groups& groups) override {
        const gpu::host_guard guard;
        time_.settle();
        half().reserve_levels();
        means_.emplace(*context_, time_, size_, groups);
        prepared(trial_).note_means(groups);
        std::vector<float> ignored(groups.divisors.size());
        mean_power(ignored.data());
        time_.settle();
    }

    void mean_power(float* means) override { prepared(means_).enqueue(half().levels(), means); }
    void mean_luma(float* mean) override { half().fetch_mean_luma(mean); }

    void prepare_correlation(const correlation_weights& weights) override {
        const gpu::host_guard guard;
        prepare_inverse();
        half().keep_earlier_bins();
        correlator_.emplace(*context_, time_, prepared(inverse_), weights);
        prepared(trial_).note_correlation(weights);
        correlation_peak peak;
        correlation_sums sums;
        cross_power();
        find_peak(&peak);
        sum_correlation(0, 0, &sums, 0);
        time_.settle();
    }

    void cross_power() override {
        device_correlator& ready = prepared(correlator_);
        ready.cross_power(half().bins(), half().earlier_bins());
    }
    void find_peak(correlation_peak* peak) override { prepared(correlator_).find_peak(peak); }
    void sum_correlation(float x, float y, correlation_sums* sums, float blur) override {
        prepared(correlator_).sum_at(x, y, blur, sums);
    }

    void prepare_inverse() override {
        const gpu::host_guard guard;
        time_.settle();
        if (inverse_)
            return;
        const auto kernels =
            std::make_shared<gpu::kernel_set>(time_.owner(), context_->tuned, gpu::precision::f32,
                                              std::initializer_list<gpu::kernel_source>{gpu::line_kernels()});
        inverse_.emplace(context_, kernels, time_.work(), size_, gpu::transform_kind::real);
        if (context_->tuned.tries_plans)
            gpu::check_known_answer(*inverse_);
    }

    void inverse(const float* bins, float* values) override {
        time_.settle();
        prepared(inverse_).inverse(bins, values);
    }

    void copy(rows from, rows to, std::size_t row_bytes, std::size_t row_count) override {
        if (row_bytes == 0 || row_count == 0)
            return;
        // The host's memory may still be on its way from the device.
        if (from.memory == memory_kind::host)
            time_.settle();
        if (from.memory == memory_kind::host && to.memory == memory_kind::host) {
            for (std::size_t y = 0; y < row_count; ++y)
                std::memcpy(to.row<void>(y), from.row<void>(y), row_bytes);
            return;
        }
        device_rows source;
        device_rows target;
        time_.work()->copy(
            {locate(time_, from, row_count, source), locate(time_, to, row_count, target), row_bytes, row_count});
    }

    [[nodiscard]] fence submit() override { return time_.submit(); }
    void wait(fence number) override { time_.wait(number); }

private:
    template <class Part>
    [[nodiscard]] Part& prepared(std::optional<Part>& part) {
        if (part)
            return *part;
        time_.settle();
        throw backend_error("this spectrum was not prepared for what it is asked to do");
    }

    [[nodiscard]] half_spectrum& half() { return prepared(half_); }

    [[nodiscard]] spectrum_job numbers_job(unit wanted) {
        spectrum_job job = half().new_job();
        job.unit = kernel_unit(wanted);
        return job;
    }

    [[nodiscard]] bool is_direct(const spectrum_job& job) {
        return job.unit != in_phase && job.ranged == 0 && half().can_write_directly(true);
    }

    void prepare_to_present(const spectrum_job& job) {
        sink_.reserve(std::size_t{job.columns} * job.rows * value_bytes);
        // Any picture may come with a page.
        if (is_direct(job) && job.coloured == 0)
            return;
        if (job.unit == in_phase)
            half().reserve_bins();
        else
            half().reserve_levels();
        if (has_presented_[job.unit == in_phase])
            return;
        const gpu::host_guard guard;
        spectrum_job nothing = job;
        nothing.rows = 0;
        const auto any = time_.owner().allocate(value_bytes);
        launch_present(nothing, 1, {any.get(), false}, *any, {gpu::buffer(any->handle())});
        time_.settle();
    }

    void present(spectrum_job job, const rows& target) {
        if (job.columns == 0 || job.rows == 0)
            return;
        sink_.write(target, job.columns * value_bytes, job.rows, [&](const device_rows& output) {
            if (!is_direct(job))
                return launch_present(job, job.rows, output.memory, output);
            job.results = centred_output;
            job.output = output.place(value_bytes);
            half().write_directly(job, {.palette = colours_.get(), .output = &output.memory});
        });
    }

    void launch_present(const spectrum_job& job, std::size_t row_count, const gpu::buffer& page_pixels,
                        const device_rows& output) {
        launch_present(job, row_count,
                       job.unit == in_phase ? half_spectrum::level_source{&half().bins(), false} : half().levels(),
                       page_pixels, output);
    }

    void launch_present(spectrum_job job, std::size_t row_count, half_spectrum::level_source source,
                        const gpu::buffer& page_pixels, const device_rows& output) {
        const gpu::kernel_set& kernels = *half().general_kernels();
        job.has_power = source.has_power;
        job.output = output.place(value_bytes);
        time_.work()->launch(kernels[job.unit == in_phase ? "present_phases" : "present_levels"],
                             {row_count, kernels.tuned.group_size}, job,
                             {source.memory, colours_ ? colours_.get() : source.memory, &page_pixels, &output.memory});
        has_presented_[job.unit == in_phase] = true;
    }

    void present_bins(const rows& target) {
        const std::size_t row_bytes = (size_.cols / 2 + 1) * bin_bytes;
        const bool aligned = target.memory == memory_kind::host || (target.first | target.stride) % bin_bytes == 0;
        if (aligned && half().can_write_directly(false))
            return sink_.write(target, row_bytes, size_.rows, [&](const device_rows& output) {
                spectrum_job job = half().new_job();
                job.results = half_bins;
                job.bins = output.place(bin_bytes);
                half().write_directly(job, {.bins = &output.memory});
            });
        // A copy cannot go upwards, other than row by row.
        const std::size_t at_once = target.stride < 0 ? 1 : size_.rows;
        const gpu::buffer& bins = half().bins();
        for (std::size_t y = 0; y < size_.rows; y += at_once) {
            rows part = target.from(y);
            part.stride = std::abs(part.stride);
            device_rows borrowed;
            time_.work()->copy({{&bins, y * row_bytes}, locate(time_, part, at_once, borrowed), row_bytes, at_once});
        }
    }

    std::shared_ptr<gpu::plan_context> context_;
    shape size_;
    timeline time_;
    result_sink sink_;
    std::optional<half_spectrum> half_;
    std::optional<trial> trial_;
    std::optional<power_means> means_;
    std::optional<gpu::transform_plan> inverse_;
    std::optional<device_correlator> correlator_;
    unit unit_ = unit::db;
    spectrum_job colour_job_{};
    std::vector<std::uint32_t> colour_table_;
    std::unique_ptr<gpu::buffer> colours_;
    /// Whether the kernels for levels and for phases have had their first launch.
    std::array<bool, 2> has_presented_{};
};

}  // namespace

std::unique_ptr<spectrum> make_device_spectrum(std::shared_ptr<gpu::plan_context> context,
                                               const spectrum_setup& setup) {
    const gpu::host_guard guard;
    return std::make_unique<device_spectrum>(std::move(context), setup);
}

}  // namespace kfft::detail::video
