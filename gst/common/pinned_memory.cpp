#include "gst/common/pinned_memory.hpp"

#include "gst/common/fallible_memory.hpp"

#include <cstring>
#include <mutex>
#include <new>
#include <vector>

namespace kfft::gst {
namespace {

/// Pinned pages cannot be swapped out, so a long queue upstream must not pin all the memory there is.
constexpr std::size_t most_pinned_bytes = std::size_t{512} << 20;
/// Pinning takes as long as several frames, and not every producer has a pool, so a few blocks are kept for reuse.
constexpr std::size_t most_idle_blocks = 4;

struct block {
    std::shared_ptr<void> memory;
    std::size_t size = 0;
};

/// Safe between threads.
class block_store {
public:
    explicit block_store(pinned_allocator source) : source_(std::move(source)) { idle_.reserve(most_idle_blocks); }

    /// Has no memory if the limit or the driver refuses.
    block take(std::size_t size) {
        const std::scoped_lock lock(mutex_);
        for (; !idle_.empty(); idle_.pop_back()) {
            if (idle_.back().size == size) {
                block found = std::move(idle_.back());
                idle_.pop_back();
                return found;
            }
            pinned_bytes_ -= idle_.back().size;
        }
        block made{pinned_bytes_ + size <= most_pinned_bytes ? source_(size) : nullptr, size};
        pinned_bytes_ += made.memory ? size : 0;
        return made;
    }

    void give_back(block used) noexcept {
        const std::scoped_lock lock(mutex_);
        if (idle_.size() < most_idle_blocks)
            idle_.push_back(std::move(used));
        else
            pinned_bytes_ -= used.size;
    }

private:
    std::mutex mutex_;
    pinned_allocator source_;
    std::vector<block> idle_;
    std::size_t pinned_bytes_ = 0;
};

/// A block for as long as a GstMemory wraps it.
struct loan {
    loan(std::shared_ptr<block_store> owner, std::size_t size) : store(std::move(owner)), lent(store->take(size)) {}
    loan(const loan&) = delete;
    loan& operator=(const loan&) = delete;
    ~loan() {
        if (lent.memory)
            store->give_back(std::move(lent));
    }

    std::shared_ptr<block_store> store;
    block lent;
};

constexpr const char* store_key = "kfft-block-store";

GstMemory* allocate_pinned(GstAllocator* allocator, gsize size, GstAllocationParams* params) {
    const gsize total = params->prefix + size + params->padding;
    // Blocks are aligned to 64 bytes already.
    const gsize mask = params->align > 63 ? params->align : 0;
    try {
        const auto* store =
            static_cast<std::shared_ptr<block_store>*>(g_object_get_data(G_OBJECT(allocator), store_key));
        auto held = std::make_unique<loan>(*store, total + mask);
        if (auto* data = static_cast<guint8*>(held->lent.memory.get())) {
            data += -reinterpret_cast<std::uintptr_t>(data) & mask;
            std::memset(data, 0, params->prefix);
            std::memset(data + params->prefix + size, 0, params->padding);
            return gst_memory_new_wrapped(params->flags, data, total, params->prefix, size, held.release(),
                                          [](gpointer done) { delete static_cast<loan*>(done); });
        }
    } catch (const std::exception&) {
        return nullptr;
    }
    return gst_allocator_alloc(fallible_allocator(), size, params);
}

}  // namespace

object_ptr<GstAllocator> make_pinned_allocator(pinned_allocator source) {
    if (!source)
        return nullptr;
    static const GType type = register_allocator("GstKfftPinnedAllocator", allocate_pinned);
    object_ptr<GstAllocator> made(new_system_allocator(type));
    g_object_set_data_full(G_OBJECT(made.get()), store_key,
                           new std::shared_ptr(std::make_shared<block_store>(std::move(source))),
                           [](gpointer store) { delete static_cast<std::shared_ptr<block_store>*>(store); });
    return made;
}

}  // namespace kfft::gst
