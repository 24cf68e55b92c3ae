// Modules and launches. Each thread of a block is a fibre, which runs from one barrier to the next.

// The checked longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE

#include "host_compiler.hpp"
#include "kernel_entry.hpp"
#include "memory.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstring>
#include <map>
#include <numeric>
#include <random>
#include <span>

struct CUfunc_st {
    CUmodule owner;
    std::string name;
    const emulation::kernel_entry* entry;
};

struct CUmod_st {
    /// Null once it is unloaded.
    CUcontext context;
    void* library;
    std::map<std::string, CUfunc_st> functions{};
};

namespace emulation {
namespace {

/// swapcontext() makes a system call, so it only starts a fibre, and the rest is longjmp.
struct fibre {
    std::jmp_buf place;
    bool is_started;
    bool is_finished;
};

std::array<fibre, largest_block> fibres;
std::jmp_buf scheduler;
fibre* running = nullptr;
const kernel_entry* running_kernel = nullptr;
void** running_arguments = nullptr;

void yield() {
    if (_setjmp(running->place) == 0)
        _longjmp(scheduler, 1);
}

void run_kernels() {
    for (;;) {
        running_kernel->run(running_arguments);
        running->is_finished = true;
        yield();
    }
}

void start_fibre() {
    constexpr std::size_t stack_size = 256 << 10;
    ucontext_t start;
    getcontext(&start);
    start.uc_stack = {mmap(nullptr, stack_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 0,
                      stack_size};
    start.uc_link = nullptr;
    makecontext(&start, run_kernels, 0);
    running->is_started = true;
    setcontext(&start);
}

[[gnu::noinline]] void resume(fibre& next) {
    running = &next;
    if (_setjmp(scheduler) != 0)
        return;
    if (running->is_started)
        _longjmp(running->place, 1);
    start_fibre();
}

unsigned count_of(index3 size) {
    return size.x * size.y * size.z;
}

index3 place_of(unsigned index, index3 size) {
    return {index % size.x, index / size.x % size.y, index / size.x / size.y};
}

/// Blocks run in shuffled order and threads in either, so that a missing barrier shows too.
void run_grid(const kernel_entry& kernel, index3 grid, index3 block, unsigned shared, void** arguments) {
    static std::minstd_rand random(setting("SEED", 0) + 1);
    running_kernel = &kernel;
    running_arguments = arguments;
    *kernel.state = {{}, {}, block, grid, yield};
    std::vector<unsigned> order(count_of(grid));
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    const std::span threads(fibres.data(), count_of(block));
    const std::span beyond(kernel.shared_memory + shared, 256);
    for (const unsigned index : order) {
        kernel.state->block = place_of(index, grid);
        std::memset(kernel.shared_memory, 0xff, shared + beyond.size());
        for (fibre& thread : threads)
            thread.is_finished = false;
        while (!std::ranges::all_of(threads, &fibre::is_finished)) {
            const bool backwards = random() % 2 != 0;
            for (unsigned step = 0; step < threads.size(); ++step) {
                const unsigned thread = backwards ? threads.size() - 1 - step : step;
                kernel.state->thread = place_of(thread, block);
                if (!threads[thread].is_finished)
                    resume(threads[thread]);
            }
        }
        require(std::ranges::all_of(beyond, [](unsigned char byte) { return byte == 0xff; }), "cuLaunchKernel",
                "the kernel wrote past its shared memory");
    }
}

/// The values of a launch's arguments, taken at the call, and the memory that they point into.
class saved_arguments {
public:
    saved_arguments(const char* call, const kernel_entry& kernel, void** arguments) {
        for (const kernel_entry::parameter& parameter : std::span(kernel.parameters, kernel.parameter_count)) {
            std::vector<std::uintptr_t>& words = values_.emplace_back((parameter.size + 7) / 8);
            std::memcpy(words.data(), *arguments++, parameter.size);
            for (const std::uintptr_t word : words) {
                const allocation_ptr block = allocation_at(word);
                require(block || word == 0 || !parameter.is_pointer, call, "a pointer lies in no allocation");
                if (!block)
                    continue;
                require(block->place != allocation::kind::device || block->context == current_context(call), call,
                        "the memory belongs to another context");
                blocks_.push_back(block);
            }
        }
    }

    void lend(const std::function<void(void**)>& use) {
        std::vector<void*> addresses(values_.size());
        std::ranges::transform(values_, addresses.begin(), [](auto& words) { return words.data(); });
        std::ranges::for_each(blocks_, &allocation::open);
        use(addresses.data());
        std::ranges::for_each(blocks_, &allocation::close);
    }

private:
    std::vector<std::vector<std::uintptr_t>> values_;
    std::vector<allocation_ptr> blocks_;
};

CUmodule checked(const char* call, CUmodule loaded) {
    require(loaded->context == current_context(call), call, "the module is unloaded, or belongs to another context");
    return loaded;
}

/// KFFT_EMULATOR_THREADS stands for a kernel that needs many registers.
int largest_block_of(CUfunction function) {
    return std::min(function->entry->largest_block, int(setting("THREADS", largest_block)));
}

}  // namespace
}  // namespace emulation

using namespace emulation;

CUresult cuModuleLoadData(CUmodule* loaded, const void* image) {
    const std::string source = static_cast<const char*>(image);
    if (!source.starts_with(image_mark))
        return CUDA_ERROR_INVALID_IMAGE;
    void* library = load_as_host_code(source);
    const auto held = lock();
    static auto& all = *new std::deque<CUmod_st>;
    all.push_back({current_context(__func__), library});
    return give(loaded, &all.back());
}

CUresult cuModuleUnload(CUmodule loaded) {
    const auto held = lock();
    checked(__func__, loaded)->context = nullptr;
    return health();
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule from, const char* name) {
    const auto held = lock();
    const void* entry = dlsym(checked(__func__, from)->library, (std::string("entry_") + name).c_str());
    if (entry == nullptr)
        return CUDA_ERROR_NOT_FOUND;
    const CUfunc_st found{from, name, static_cast<const kernel_entry*>(entry)};
    return give(function, &from->functions.try_emplace(name, found).first->second);
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute name, CUfunction function) {
    const auto held = lock();
    checked(__func__, function->owner);
    return name == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? give(value, largest_block_of(function))
                                                           : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared, CUstream stream, void** arguments,
                        void**) {
    const auto held = lock();
    checked(__func__, function->owner);
    const index3 grid{grid_x, grid_y, grid_z};
    const index3 block{block_x, block_y, block_z};
    if (count_of(grid) == 0 || count_of(block) == 0 || std::max(grid_y, grid_z) > 65535 || shared > shared_bytes)
        return CUDA_ERROR_INVALID_VALUE;
    if (int(count_of(block)) > largest_block_of(function))
        return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
    log("launch " + function->name);

    // As on a real device, the fault shows only in the calls that follow the kernel's run, and then in all of them.
    static long launches = 0;
    const bool faults = launches++ == setting("LOST_AFTER", -1);
    saved_arguments saved(__func__, *function->entry, arguments);
    enqueue(__func__, stream, [=]() mutable {
        if (faults)
            health() = CUDA_ERROR_ILLEGAL_ADDRESS;
        else
            saved.lend([&](void** values) { run_grid(*function->entry, grid, block, shared, values); });
    });
    return health();
}
