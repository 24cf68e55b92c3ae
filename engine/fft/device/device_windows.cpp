#include "fft/device/device_windows.hpp"

#include "fft/cpu/fused_windows.hpp"
#include "fft/device/kernel_text.hpp"
#include "fft/device/known_answer.hpp"
#include "fft/device/line_plan.hpp"
#include "fft/provider.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <random>

namespace kfft::detail::gpu {
namespace {

using std::size_t;

/// A row that goes up holds a window's input, and then the number of its shape.
class device_windows final : public window_transform {
public:
    device_windows(std::shared_ptr<plan_context> context, const window_setup& setup)
        : context_(std::move(context)),
          kernels_(owner(), context_->tuned, precision::f32,
                   {line_kernels(), {kernel_text::windows, {"weigh_windows", "finish_bins"}}}),
          input_(setup.input), bin_count_(setup.bin_count()), summed_(setup.summed), edge_gain_(setup.edge_gain),
          best_count_(std::max<size_t>(1, rows_per_trip(input_.fft_size) / summed_)),
          capacity_(std::min(best_count_ * summed_, rows_per_trip(input_.fft_size))),
          part_of_sum_(capacity_ < summed_ ? bin_count_ : 0), rows_(capacity_ * (input_.fft_size + 1)),
          work_(owner().make_queue()) {
        const std::vector<float> weights = setup.padded_weights();
        weights_ = owner().allocate(weights.size() * sizeof(float), weights.data());
        staged_ = owner().allocate(capacity_ * 2 * bin_count_ * sizeof(float));
        weighted_ = owner().allocate(capacity_ * input_.fft_size * sizeof(float));
        bins_ = owner().allocate(capacity_ * 2 * bin_count_ * sizeof(float));
        for (size_t count = 1; count < 2 * capacity_; count *= 2)
            plans_.emplace_back(
                kernels_, context_->tables,
                line_set{.batches = std::min(count, capacity_), .length = input_.fft_size, .real = true},
                direction::forward);
        for (size_t i = 0; i < spares_.size(); ++i)
            if (const size_t bytes = plans_.back().spare_bytes()[i]; bytes != 0)
                spares_[i] = owner().allocate(bytes);
    }

    void run(std::span<const window_place> windows, spectrum_form form, float* spectra, size_t stride,
             read_ahead*) override {
        for (size_t done = 0; done < windows.size(); done += best_count_ * summed_) {
            const auto some = windows.subspan(done, std::min(best_count_ * summed_, windows.size() - done));
            float* const first = spectra + done / summed_ * stride;
            take_trip(some.first(std::min(capacity_, some.size())), form == spectrum_form::complex, first, stride);
            for (size_t added = capacity_; added < some.size(); added += capacity_) {
                take_trip(some.subspan(added, std::min(capacity_, some.size() - added)), false, part_of_sum_.data(),
                          stride);
                std::ranges::transform(part_of_sum_, std::span(first, bin_count_), first, std::plus{});
            }
        }
        for (size_t row = 0; form == spectrum_form::decibels && row < windows.size() / summed_; ++row)
            power_to_decibels({spectra + row * stride, bin_count_}, spectra + row * stride);
    }

    [[nodiscard]] size_t best_count() const override { return best_count_; }

private:
    [[nodiscard]] device& owner() const { return *context_->owner; }
    [[nodiscard]] launch_shape shape_for(size_t values) const {
        return {(values + values_per_group - 1) / values_per_group, kernels_.tuned.group_size};
    }

    void take_trip(std::span<const window_place> windows, bool is_complex, float* spectra, size_t stride) {
        const size_t row_size = input_.fft_size + 1;
        for (size_t i = 0; i < windows.size(); ++i) {
            input_.write(windows[i], &rows_[i * row_size]);
            rows_[i * row_size + input_.fft_size] = static_cast<float>(windows[i].shape);
        }
        const size_t summed = std::min(summed_, windows.size());
        const size_t count = windows.size() / summed;
        const window_job job{.windows = unsigned(windows.size()),
                             .length = unsigned(input_.fft_size),
                             .summed = unsigned(summed),
                             .is_complex = is_complex,
                             .edge_gain = edge_gain_};
        work_->upload({location::on_host(rows_.data()), {staged_.get()}, windows.size() * row_size * sizeof(float)});
        work_->launch(kernels_["weigh_windows"], shape_for(windows.size() * input_.fft_size), job,
                      {staged_.get(), weights_.get(), weighted_.get()});
        plans_[std::bit_width(windows.size() - 1)].enqueue(*work_, {weighted_.get()}, {bins_.get()}, spares_);
        work_->launch(kernels_["finish_bins"], shape_for(count * bin_count_), job, {bins_.get(), staged_.get()});
        work_->download({{staged_.get()},
                         location::on_host(spectra, stride * sizeof(float)),
                         (is_complex ? 2 : 1) * bin_count_ * sizeof(float),
                         count});
        work_->finish();
    }

    std::shared_ptr<plan_context> context_;
    kernel_set kernels_;
    window_conditioning input_;
    size_t bin_count_;
    size_t summed_;
    float edge_gain_;
    size_t best_count_;
    /// In windows.
    size_t capacity_;
    /// Only where the windows of one sum need several trips.
    std::vector<float> part_of_sum_;
    std::vector<float> rows_;
    std::unique_ptr<buffer> weights_;
    /// The rows that came up, and then the spectra that go down.
    std::unique_ptr<buffer> staged_;
    std::unique_ptr<buffer> weighted_;
    std::unique_ptr<buffer> bins_;
    std::array<std::unique_ptr<buffer>, 2> spares_;
    /// For 1, 2, 4, … windows.
    std::vector<line_plan> plans_;
    std::unique_ptr<queue> work_;
};

/// On noise, which has every frequency, and with a full batch, which is what does most of the work.
bool agrees_with_cpu(window_transform& tried, const window_setup& setup) {
    const size_t count = tried.best_count();
    const size_t shapes = setup.weights.size() / setup.input.window_size;
    std::vector<float> noise(setup.input.window_size + count * setup.summed);
    // The power then lies near 1, however large or small the weights are.
    const float scale = 1 / std::max(1e-30F, peak_of(setup.weights.data(), sizeof(float), setup.weights.size()));
    std::ranges::generate(noise, [scale, random = std::minstd_rand(1)]() mutable {
        return scale * std::uniform_real_distribution<float>(-1, 1)(random);
    });
    std::vector<window_place> windows;
    while (windows.size() < count * setup.summed)
        windows.push_back({&noise[windows.size()], windows.size() % shapes});

    const auto form = setup.summed == 1 ? spectrum_form::complex : spectrum_form::power;
    const size_t size = (setup.summed == 1 ? 2 : 1) * setup.bin_count();
    std::vector<float> found(count * size);
    std::vector<float> expected(found.size());
    tried.run(windows, form, found.data(), size);
    cpu::make_fused_windows(cpu::find_instruction_set(backend_kind::automatic), setup, 1)
        ->run(windows, form, expected.data(), size);
    const float limit = 1e-4F * peak_of(expected.data(), sizeof(float), expected.size());
    return std::ranges::equal(found, expected, [limit](float a, float b) { return std::abs(a - b) <= limit; });
}

}  // namespace

std::unique_ptr<window_transform> make_device_windows(const std::shared_ptr<plan_context>& context,
                                                      const window_setup& setup) {
    auto made = std::make_unique<device_windows>(context, setup);
    if (context->tuned.tries_plans && !agrees_with_cpu(*made, setup))
        report_wrong_results(*context->owner, {1, setup.input.fft_size});
    return made;
}

}  // namespace kfft::detail::gpu
