#pragma once

#include "fft/fork.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <utility>

namespace kfft::detail {

/// Shares immutable tables for as long as someone holds them. Safe between threads.
template <class Key, class Table>
class table_cache {
public:
    /// `make` returns a shared pointer. It runs unlocked, so it may use the cache too.
    template <class Make>
    [[nodiscard]] std::shared_ptr<const Table> get(const Key& key, Make make) {
        {
            const std::scoped_lock lock(mutex_);
            if (const auto found = tables_.find(key); found != tables_.end())
                if (auto table = found->second.lock())
                    return table;
        }
        std::shared_ptr<const Table> made = make();
        const std::scoped_lock lock(mutex_);
        std::erase_if(tables_, [](const auto& entry) { return entry.second.expired(); });
        auto& entry = tables_[key];
        if (auto earlier = entry.lock())
            return earlier;
        entry = made;
        return made;
    }

    /// Holds the table until a few others have been kept. Gives the one that it lets go, for the caller to destroy.
    std::shared_ptr<const Table> keep(const std::shared_ptr<const Table>& table) {
        const std::scoped_lock lock(mutex_);
        if (std::find(kept_.begin(), kept_.end(), table) != kept_.end())
            return nullptr;
        return std::exchange(kept_[kept_count_++ % kept_.size()], table);
    }

private:
    fork_safe_mutex mutex_;
    std::array<std::shared_ptr<const Table>, 4> kept_;
    std::size_t kept_count_ = 0;
    std::map<Key, std::weak_ptr<const Table>> tables_;
};

template <class Table, class... Arguments>
[[nodiscard]] table_cache<std::tuple<Arguments...>, Table>& cache_of() {
    using cache_type = table_cache<std::tuple<Arguments...>, Table>;
    // Never destroyed, since a host's threads may still be planning at exit. It has no static's guard, which a forked
    // child could inherit locked.
    static constinit std::atomic<cache_type*> cache = nullptr;
    if (cache_type* none = nullptr; cache == none)
        if (auto* made = new cache_type; !cache.compare_exchange_strong(none, made))
            delete made;
    return *cache;
}

/// The one Table made from these constructor arguments.
template <class Table, class... Arguments>
[[nodiscard]] std::shared_ptr<const Table> shared_table(Arguments... arguments) {
    return cache_of<Table, Arguments...>().get({arguments...},
                                               [&] { return std::make_shared<const Table>(arguments...); });
}

/// The same for a table that takes longer to make than a short clip does to analyse. The latest few outlive their
/// users.
template <class Table, class... Arguments>
[[nodiscard]] std::shared_ptr<const Table> lasting_table(Arguments... arguments) {
    std::shared_ptr<const Table> table = shared_table<Table>(arguments...);
    cache_of<Table, Arguments...>().keep(table);
    return table;
}

}  // namespace kfft::detail
