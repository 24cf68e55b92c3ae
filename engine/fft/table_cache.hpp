#pragma once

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
    std::mutex mutex_;
    std::map<Key, std::weak_ptr<const Table>> tables_;
};

/// The one Table made from these constructor arguments.
template <class Table, class... Arguments>
[[nodiscard]] std::shared_ptr<const Table> shared_table(Arguments... arguments) {
    // Never destroyed, since a host's threads may still be planning at exit.
    static auto* const cache = new table_cache<std::tuple<Arguments...>, Table>;
    return cache->get({arguments...}, [&] { return std::make_shared<const Table>(arguments...); });
}

}  // namespace kfft::detail
