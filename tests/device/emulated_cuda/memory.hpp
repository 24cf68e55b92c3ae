#pragma once

#include "machine.hpp"

namespace emulation {

/// Device memory, or host memory that is pinned. Unfinished work shares the ownership of what it uses.
struct allocation {
    enum class kind { device, pinned, registered };

    /// Device memory can be touched only between open() and close(), so a host that does so crashes as on a real GPU.
    void open() const;
    void close() const;

    kind place;
    CUcontext context;
    std::byte* first;
    std::size_t size;
    /// With a closed page after the end.
    std::byte* mapping = nullptr;
    std::size_t mapped_size = 0;
};
using allocation_ptr = std::shared_ptr<const allocation>;

/// Null for pageable memory.
[[nodiscard]] allocation_ptr allocation_at(std::uintptr_t address);

}  // namespace emulation
