#include <kfft/backend.hpp>

#include "fft/provider.hpp"

#include "fft/errors.hpp"

#include <algorithm>
#include <list>
#include <mutex>

namespace kfft::backend {

/// Transforms left idle by one-off calls. A caller takes one out while it runs, so threads never wait for a transform.
template <class T>
struct dynamic<T>::state {
    struct idle_transform {
        detail::shape size;
        std::unique_ptr<detail::complex_transform<real_type>> transform;
    };
    static constexpr std::size_t most_idle = 16;

    std::shared_ptr<const detail::provider> provider;
    std::mutex mutex;
    /// Most recently used first.
    std::list<idle_transform> idle;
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
auto dynamic<T>::make_complex(detail::shape size) const -> std::unique_ptr<detail::complex_transform<real_type>> {
    detail::check_shape(size);
    if constexpr (std::is_same_v<real_type, float>)
        return state_->provider->make_complex_float(size);
    else
        return state_->provider->make_complex_double(size);
}

template <class T>
auto dynamic<T>::make_real(detail::shape size) const -> std::unique_ptr<detail::real_transform<real_type>> {
    detail::check_shape(size);
    if constexpr (std::is_same_v<real_type, float>)
        return state_->provider->make_real_float(size);
    else
        return state_->provider->make_real_double(size);
}

template <class T>
void dynamic<T>::run(detail::shape size, tensor::view<T> data, direction way) const {
    if (data.size() == 0)
        return;
    std::list<typename state::idle_transform> taken;
    {
        const std::scoped_lock lock(state_->mutex);
        const auto found = std::find_if(state_->idle.begin(), state_->idle.end(),
                                        [&](const auto& entry) { return entry.size == size; });
        if (found != state_->idle.end())
            taken.splice(taken.begin(), state_->idle, found);
    }
    if (taken.empty())
        taken.push_back({size, make_complex(size)});

    for (std::size_t done = 0; done < data.size(); done += size.size())
        taken.front().transform->run(data.data() + done, way);

    const std::scoped_lock lock(state_->mutex);
    state_->idle.splice(state_->idle.begin(), taken);
    if (state_->idle.size() > state::most_idle)
        state_->idle.pop_back();
}

template class dynamic<std::complex<float>>;
template class dynamic<std::complex<double>>;

}  // namespace kfft::backend

namespace kfft::detail {

void check_shape(shape size) {
    constexpr std::size_t most_elements = std::size_t{1} << 30;
    const auto name = [&] {
        return size.rows == 1 ? "length " + std::to_string(size.cols)
                              : std::to_string(size.rows) + " rows and " + std::to_string(size.cols) + " columns";
    };
    if (size.rows == 0 || size.cols == 0)
        throw detail::settings_error("a transform of " + name() + " has no elements");
    if (size.rows > most_elements / size.cols)
        throw detail::settings_error("a transform of " + name() + " is past the limit of 2^30 elements");
}

void throw_size_mismatch(const char* what, std::size_t given, std::size_t planned) {
    throw detail::settings_error("the plan is for " + std::to_string(planned) + " " + what + ", but was given " +
                                 std::to_string(given));
}

}  // namespace kfft::detail
