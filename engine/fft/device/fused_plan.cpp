#include "fft/device/fused_plan.hpp"

#include "fft/device/fused_layout.hpp"
#include "fft/device/jobs.hpp"
#include "fft/device/kernel_text.hpp"
#include "fft/log.hpp"
#include "fft/roots.hpp"

#include <algorithm>

namespace kfft::detail::gpu {
namespace {

/// In the order that later_pass in fused_lines.cl reads them. Never empty, as a buffer cannot be.
std::vector<std::complex<float>> twiddles_of(const fused_layout& layout) {
    const unit_roots roots(layout.length);
    std::vector<std::complex<float>> table;
    std::size_t done = layout.radices.front();
    for (const unsigned radix : std::span(layout.radices).subspan(1)) {
        for (std::size_t r = 1; r < radix; ++r)
            for (std::size_t k = 0; k < done; ++k)
                table.emplace_back(roots[r * k * (layout.length / done / radix)]);
        done *= radix;
    }
    table.resize(std::max<std::size_t>(table.size(), 1));
    return table;
}

/// One of the two launches, before it is built.
struct launch_request {
    const char* option;
    std::size_t length;
    std::size_t line_count;
    std::size_t side_by_side;
    const fused_source& source;

    [[nodiscard]] std::optional<fused_layout> layout(group_limits limits) const {
        return choose_layout(length, side_by_side, limits);
    }
};

/// A driver tells how large a kernel's groups may be only once it is built, so this may take more than one try.
std::optional<fused_launch> build_launch(device& owner, shape size, const launch_request& wanted, group_limits limits) {
    const std::string text = std::string(kernel_text::jobs).append(kernel_text::fused_real).append(wanted.source.text);
    while (const auto layout = wanted.layout(limits)) {
        std::vector<std::string> options = layout->build_options();
        options.insert(options.end(), {wanted.option, "-DWIDTH=" + std::to_string(size.cols),
                                       "-DHEIGHT=" + std::to_string(size.rows)});
        options.insert(options.end(), wanted.source.options.begin(), wanted.source.options.end());
        auto code = owner.compiled(text, options).find(wanted.source.name);
        if (code->largest_group < layout->group_size()) {
            limits.items = code->largest_group;
            continue;
        }
        log_line(log_level::debug, std::string(wanted.source.name) + " takes " + layout->description());
        const auto twiddles = twiddles_of(*layout);
        return fused_launch{
            std::move(code),
            {(wanted.line_count + layout->lines - 1) / layout->lines, layout->group_size(), layout->local_bytes()},
            owner.allocate(twiddles.size() * sizeof twiddles[0], twiddles.data())};
    }
    return std::nullopt;
}

}  // namespace

std::unique_ptr<fused_kernels> fused_kernels::build(const plan_context& context, shape size,
                                                    const fused_source& columns, const fused_source& rows) {
    const group_limits limits{context.tuned.fused_group_size, context.tuned.local_bytes};
    const launch_request down{"-DALONG_COLUMNS=1", size.rows, size.cols / 2, size.cols / 2, columns};
    const launch_request across{"-DALONG_ROWS=1", size.cols, size.rows / 2 + 1, 1, rows};
    if (limits.items == 0 || size.rows % 2 != 0 || size.cols % 2 != 0 || !down.layout(limits) || !across.layout(limits))
        return nullptr;
    auto middle = context.owner->allocate(across.line_count * size.cols * sizeof(std::complex<float>));
    auto first = build_launch(*context.owner, size, down, limits);
    auto second = first ? build_launch(*context.owner, size, across, limits) : std::nullopt;
    if (!first || !second)
        return nullptr;
    return std::make_unique<fused_kernels>(fused_kernels{*std::move(first), *std::move(second), std::move(middle)});
}

std::unique_ptr<fused_real_plan> fused_real_plan::make(const plan_context& context, shape size) {
    const std::string text(kernel_text::fused_samples);
    auto kernels = fused_kernels::build(context, size, {text, "sample_columns"}, {text, "sample_rows"});
    return kernels ? std::make_unique<fused_real_plan>(std::move(kernels), size) : nullptr;
}

void fused_real_plan::enqueue(queue& work, const buffer& samples, const buffer& bins) {
    const auto& [columns, rows, middle] = *kernels_;
    const auto pairs = static_cast<unsigned>(size_.cols / 2);
    work.launch(*columns.code, columns.shape, row_place{0, pairs}, {&samples, columns.twiddles.get(), middle.get()});
    work.launch(*rows.code, rows.shape, row_place{0, pairs + 1}, {middle.get(), rows.twiddles.get(), &bins});
}

}  // namespace kfft::detail::gpu
