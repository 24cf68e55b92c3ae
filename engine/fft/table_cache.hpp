#pragma once

#include "fft/fork.hpp"

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>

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

private:
    fork_safe_mutex mutex_;
    std::map<Key, std::weak_ptr<const Table>> tables_;
};

/// The one Table made from these constructor arguments.
template <class Table, class... Arguments>
[[nodiscard]] std::shared_ptr<const Table> shared_table(Arguments... arguments) {
    using cache_type = table_cache<std::tuple<Arguments...>, Table>;
    // Never destroyed, since a host's threads may still be planning at exit. It has no static's guard, which a forked
    // child could inherit locked.
    static constinit std::atomic<cache_type*> cache = nullptr;
    if (cache_type* none = nullptr; cache == none)
        if (auto* made = new cache_type; !cache.compare_exchange_strong(none, made))
            delete made;
    return cache.load()->get({arguments...}, [&] { return std::make_shared<const Table>(arguments...); });
}

}  // namespace kfft::detail
