#include "fft/device/line_plan.hpp"

#include <algorithm>
#include <bit>

namespace kfft::detail::gpu {
namespace {

std::size_t divide_up(std::size_t count, std::size_t size) {
    return (count + size - 1) / size;
}

/// Local memory for a line, as slot() in lines.cl spreads it, with room for the Nyquist bin. Odd, so that
/// neighbouring lines start in different banks.
std::size_t slots_for(std::size_t n) {
    const std::size_t length = working_length(n);
    return (length + length / 16 + 1) | 1;
}

}  // namespace

class line_plan::planner {
public:
    planner(const kernel_set& kernels, line_tables& tables, line_set along, std::vector<launch>& launches)
        : kernels_(kernels), tables_(tables), lines_(along), launches_(launches), bits_(kernels.bits),
          lanes_(kernels.tuned.lanes(bits_)), pack_bytes_(lanes_ * 2 * real_bytes(bits_)),
          local_slots_(kernels.tuned.local_bytes / pack_bytes_) {}

    void add_complex(std::size_t n) {
        if (fits(n))
            add_whole_lines(n, line_extra::none, n, n);
        else if (slots_for(prime_factors(n).front()) <= local_slots_)
            add_stockham(n);
        else
            add_bluestein(n);
    }

    /// An even row is transformed as half as many complex values.
    void add_even_real(direction way) {
        const std::size_t n = lines_.length / 2;
        const bool forward = way == direction::forward;
        const std::size_t from = forward ? n : n + 1;
        const std::size_t to = forward ? n + 1 : n;
        if (fits(n))
            return add_whole_lines(n, forward ? line_extra::untangle : line_extra::tangle, from, to);
        if (forward)
            add_complex(n);
        add_by_value(kernels_["untangle_lines"], from, to, n / 2 + 1, tables_.untangling_twiddles(bits_, n));
        if (!forward)
            add_complex(n);
    }

    void add_odd_real(direction way) {
        const std::size_t n = lines_.length;
        const std::size_t bins = n / 2 + 1;
        if (way == direction::forward) {
            if (fits(n)) {
                add_whole_lines(n, line_extra::none, n, bins);
            } else {
                add_complex(n);
                add_copy(n, bins, nullptr);
            }
            launches_.front().job.real_source = 1;
        } else {
            if (fits(n)) {
                add_whole_lines(n, line_extra::mirror, bins, n);
            } else {
                add_copy(bins, n, nullptr).mirrored = 1;
                add_complex(n);
            }
            launches_.back().job.real_target = 1;
        }
    }

private:
    [[nodiscard]] bool fits(std::size_t n) const { return slots_for(n) <= local_slots_; }

    launch& add_launch(kernel& code, std::size_t from, std::size_t to) {
        launch& added = launches_.emplace_back();
        added.code = &code;
        added.shape.group_size = kernels_.tuned.group_size;
        added.job.source_count = from;
        added.job.target_count = to;
        added.job.divisor = 1;
        added.job.inner = lines_.inner;
        added.job.batches = lines_.batches;
        added.target_bytes = lines_.batches * to * lines_.inner * 2 * real_bytes(bits_);
        return added;
    }

    /// Shares `lines` lines of length n, in each of `batches`, among work-groups.
    void tile(launch& added, std::size_t n, line_extra extra, std::size_t lines, std::size_t batches) {
        added.recipe = tables_.recipe(bits_, n, extra);
        const std::size_t slots = slots_for(n);
        // Enough lines to give each work-item a butterfly, and where they lie side by side to fill a memory
        // transaction.
        const std::size_t group = added.shape.group_size;
        const std::size_t wanted = std::max<std::size_t>(8 * group / slots, added.job.source_step > 1 ? 16 : 1);
        const std::size_t packs =
            std::bit_floor(std::min({wanted, group, local_slots_ / slots, std::bit_ceil(divide_up(lines, lanes_))}));
        added.job.lines = lines;
        added.job.step_count = added.recipe->step_count;
        added.job.packs = packs;
        added.job.pack_slots = slots;
        added.shape.groups = batches * divide_up(lines, packs * lanes_);
        added.shape.local_bytes = packs * slots * pack_bytes_;
    }

    void add_whole_lines(std::size_t n, line_extra extra, std::size_t from, std::size_t to) {
        launch& added = add_launch(kernels_["transform_lines"], from, to);
        added.job.source_line = lines_.inner == 1 ? from : 1;
        added.job.source_step = lines_.inner;
        tile(added, n, extra, lines_.batches * lines_.inner, 1);
    }

    /// As few factors as can be, of like size, and short enough for a group to hold several lines side by side.
    [[nodiscard]] std::vector<std::size_t> split(std::size_t n) const {
        auto primes = prime_factors(n);
        const std::size_t roomy = local_slots_ / std::min<std::size_t>(kernels_.tuned.group_size, 8);
        for (std::size_t count = 2; count < primes.size(); ++count) {
            std::vector<std::size_t> factors(count, 1);
            for (const std::size_t prime : primes)
                *std::ranges::min_element(factors) *= prime;
            if (std::ranges::all_of(factors, [&](std::size_t factor) {
                    return slots_for(factor) <= roomy || std::ranges::find(primes, factor) != primes.end();
                }))
                return factors;
        }
        return primes;
    }

    /// A pass through global memory for each factor, which serves as its radix.
    void add_stockham(std::size_t n) {
        std::size_t done = 1;
        for (const std::size_t radix : split(n)) {
            launch& added = add_launch(kernels_["transform_lines"], n, n);
            const std::size_t lines = n / radix * lines_.inner;
            added.job.source_count = added.job.target_count = radix;
            added.job.source_line = 1;
            added.job.source_step = lines;
            added.job.inner = done * lines_.inner;
            tile(added, radix, line_extra::none, lines, lines_.batches);
            if (done * radix < n)
                added.factors = tables_.pass_twiddles(bits_, n / done, radix);
            done *= radix;
        }
    }

    void add_bluestein(std::size_t n) {
        const std::size_t length = working_length(n);
        add_copy(n, length, tables_.chirp(bits_, n));
        add_complex(length);
        add_copy(length, length, tables_.chirp_spectrum(bits_, n)).conjugate_source = 1;
        add_complex(length);
        add_copy(length, n, tables_.chirp(bits_, n)).conjugate_source = 1;
    }

    line_job& add_by_value(kernel& code, std::size_t from, std::size_t to, std::size_t work_per_line,
                           std::shared_ptr<const buffer> factors) {
        launch& added = add_launch(code, from, to);
        added.shape.groups = divide_up(lines_.batches * work_per_line * lines_.inner, values_per_group);
        added.factors = std::move(factors);
        return added.job;
    }

    line_job& add_copy(std::size_t from, std::size_t to, std::shared_ptr<const buffer> factors) {
        return add_by_value(kernels_["copy_lines"], from, to, to, std::move(factors));
    }

    const kernel_set& kernels_;
    line_tables& tables_;
    line_set lines_;
    std::vector<launch>& launches_;
    precision bits_;
    std::size_t lanes_;
    std::size_t pack_bytes_;
    std::size_t local_slots_;
};

line_plan::line_plan(const kernel_set& kernels, line_tables& tables, line_set along, direction way) {
    planner plan(kernels, tables, along, launches_);
    const bool halved = along.real && along.length % 2 == 0;
    if (halved)
        plan.add_even_real(way);
    else if (along.real)
        plan.add_odd_real(way);
    else
        plan.add_complex(along.length);

    if (way == direction::inverse) {
        launches_.front().job.conjugate_source = 1;
        launches_.back().job.conjugate_target = 1;
        launches_.back().job.divisor = halved ? along.length / 2 : along.length;
    }
}

std::array<std::size_t, 2> line_plan::spare_bytes() const {
    std::array<std::size_t, 2> bytes{};
    for (std::size_t i = 0; i + 1 < launches_.size(); ++i)
        bytes[i % 2] = std::max(bytes[i % 2], launches_[i].target_bytes);
    return bytes;
}

void line_plan::enqueue(queue& work, array_place source, array_place target,
                        const std::array<std::unique_ptr<buffer>, 2>& spares) const {
    for (std::size_t i = 0; i < launches_.size(); ++i) {
        const launch& next = launches_[i];
        const array_place result = i + 1 == launches_.size() ? target : array_place{spares[i % 2].get()};
        line_job job = next.job;
        job.source_start = source.start;
        job.target_start = result.start;
        job.has_factors = next.factors != nullptr;
        // Not every driver takes a null buffer.
        const buffer* factors = next.factors ? next.factors.get() : source.memory;
        if (const line_recipe* recipe = next.recipe.get())
            work.launch(*next.code, next.shape, job,
                        {source.memory, result.memory, factors, recipe->steps.get(), recipe->table.get(),
                         recipe->places.get()});
        else
            work.launch(*next.code, next.shape, job, {source.memory, result.memory, factors});
        source = result;
    }
}

}  // namespace kfft::detail::gpu
