#include <kfft/backend.hpp>

#include "fft/cpu/aligned_buffer.hpp"
#include "fft/fork.hpp"
#include "fft/provider.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <iterator>
#include <list>
#include <mutex>
#include <new>

namespace kfft::backend {
namespace {

template <class Make>
auto planned(plan_shape size, Make make) {
    detail::check_shape(size);
    try {
        return make();
    } catch (const std::bad_alloc&) {
        detail::throw_out_of_memory(size);
    }
}

}  // namespace

/// Transforms left idle by one-off calls. A caller takes one out while it runs, so threads never wait for a transform.
template <class T>
struct dynamic<T>::state {
    struct idle_transform {
        plan_shape size;
        std::unique_ptr<detail::complex_transform<real_type>> transform;
    };

    /// Most recently used first.
    struct idle_list {
        std::size_t capacity;
        std::list<idle_transform> entries{};
    };

    /// Runs the transform of that size on each part of `data` that has the size.
    void run(const dynamic& owner, plan_shape size, std::span<T> data, direction way) {
        idle_list& idle = size.batch > 1 ? batches : wholes;
        std::list<idle_transform> taken;
        {
            const std::scoped_lock lock(mutex);
            const auto found = std::ranges::find(idle.entries, size, &idle_transform::size);
            if (found != idle.entries.end())
                taken.splice(taken.begin(), idle.entries, found);
        }
        if (taken.empty())
            planned(size, [&] { taken.push_back({size, owner.make_complex(size)}); });

        // A row of a page or more is read in an order that the CPU's own prefetcher cannot follow.
        const std::size_t bytes = size.size() * sizeof(T);
        const bool fetches_ahead = bytes >= 4096 && bytes <= 65536 && data.size_bytes() > std::size_t{1} << 20;
        for (std::size_t done = 0; done < data.size(); done += size.size()) {
            if (fetches_ahead && done + size.size() < data.size())
                detail::cpu::prefetch(data.data() + done + size.size(), size.size());
            taken.front().transform->run(data.data() + done, way);
        }

        const std::scoped_lock lock(mutex);
        idle.entries.splice(idle.entries.begin(), taken);
        // The oldest is destroyed with `taken`, after the lock is released.
        if (idle.entries.size() > idle.capacity)
            taken.splice(taken.begin(), idle.entries, std::prev(idle.entries.end()));
    }

    std::shared_ptr<const detail::provider> provider;
    detail::fork_safe_mutex mutex;
    idle_list wholes{16};
    /// Fewer, as each holds much of a device's memory.
    idle_list batches{4};
};

template <class T>
dynamic<T>::dynamic(backend_kind kind, const engine_options& options) : state_(std::make_shared<state>()) {
    state_->provider = detail::open_provider(kind, options);
}

template <class T>
std::string dynamic<T>::description() const {
    return state_->provider->description();
}

template <class T>
auto dynamic<T>::make_complex(plan_shape size) const -> std::unique_ptr<detail::complex_transform<real_type>> {
    return planned(size, [&] {
        if constexpr (std::is_same_v<real_type, float>)
            return state_->provider->make_complex_float(size);
        else
            return state_->provider->make_complex_double(size);
    });
}

template <class T>
auto dynamic<T>::make_real(plan_shape size) const -> std::unique_ptr<detail::real_transform<real_type>> {
    return planned(size, [&] {
        if constexpr (std::is_same_v<real_type, float>)
            return state_->provider->make_real_float(size);
        else
            return state_->provider->make_real_double(size);
    });
}

template <class T>
void dynamic<T>::run(plan_shape size, tensor::view<T> data, direction way) const {
    if (data.size() == 0)
        return;
    const std::size_t count = size.size();
    // A device takes many rows in one trip.
    const std::size_t most = size.rows == 1 ? state_->provider->bytes_at_once() / sizeof(T) / count : 1;
    for (std::span<T> rest(data.data(), data.size()); !rest.empty();) {
        size.batch = std::max<std::size_t>(1, std::min(most, rest.size() / count));
        const std::size_t taken = rest.size() / size.size() * size.size();
        state_->run(*this, size, rest.first(taken), way);
        rest = rest.subspan(taken);
    }
}

template class dynamic<std::complex<float>>;
template class dynamic<std::complex<double>>;

}  // namespace kfft::backend

namespace kfft::detail {
namespace {

std::string name_of(shape size) {
    return (size.rows == 1 ? "length " + std::to_string(size.cols)
                           : std::to_string(size.rows) + " rows and " + std::to_string(size.cols) + " columns") +
           (size.batch == 1 ? "" : " in a batch of " + std::to_string(size.batch));
}

}  // namespace

void check_shape(shape size) {
    constexpr std::size_t most_elements = std::size_t{1} << 30;
    if (size.rows == 0 || size.cols == 0 || size.batch == 0)
        throw settings_error("a transform of " + name_of(size) + " has no elements");
    if (size.batch > most_elements / size.cols / size.rows)
        throw settings_error("a transform of " + name_of(size) + " is past the limit of 2^30 elements");
}

void throw_out_of_memory(shape size) {
    throw memory_error("there is not enough memory to plan a transform of " + name_of(size) +
                       "; use a smaller size, or one with no large prime factor");
}

void throw_size_mismatch(const char* what, std::size_t given, std::size_t planned) {
    throw settings_error("the plan is for " + std::to_string(planned) + " " + what + ", but was given " +
                         std::to_string(given));
}

}  // namespace kfft::detail
