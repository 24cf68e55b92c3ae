// What a compiled module and the emulator know of each other. No standard header, since each module includes this.
#pragma once

namespace emulation {

struct index3 {
    unsigned x, y, z;
};

struct block_state {
    index3 thread, block, block_size, grid_size;
    void (*barrier)();
};

/// A module exports one for each kernel, as entry_<name>.
struct kernel_entry {
    struct parameter {
        unsigned size;
        bool is_pointer;
    };

    void (*run)(void** arguments);
    const parameter* parameters;
    unsigned parameter_count;
    int largest_block;
    block_state* state;
    unsigned char* shared_memory;
};

}  // namespace emulation
