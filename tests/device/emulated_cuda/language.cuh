// As much of CUDA C++ as the kernels use, for the host's compiler. It follows kernel_entry.hpp in every module.

#define __device__
#define __constant__
#define __forceinline__ inline

static emulation::block_state emulated_state;
// Twice what a launch may ask for, so that an overrun can be seen.
alignas(16) unsigned char emulated_shared_memory[96 << 10];

#define threadIdx emulated_state.thread
#define blockIdx emulated_state.block
#define blockDim emulated_state.block_size
#define gridDim emulated_state.grid_size
#define __syncthreads() emulated_state.barrier()

#define VECTORS(name, type)                                                                                            \
    struct alignas(2 * sizeof(type)) name##2 { type x, y; };                                                           \
    struct alignas(4 * sizeof(type) < 16 ? 4 * sizeof(type) : 16) name##4 { type x, y, z, w; };                        \
    inline name##2 make_##name##2(type x, type y) { return {x, y}; }                                                   \
    inline name##4 make_##name##4(type x, type y, type z, type w) { return {x, y, z, w}; }                             \
    inline type min(type a, type b) { return a < b ? a : b; }                                                          \
    inline type max(type a, type b) { return a < b ? b : a; }
VECTORS(float, float)
VECTORS(double, double)
VECTORS(int, int)
VECTORS(uint, unsigned)
VECTORS(long, long)
VECTORS(ulong, unsigned long)
VECTORS(ushort, unsigned short)
VECTORS(uchar, unsigned char)
#undef VECTORS

#define MATH(name, parameters, arguments)                                                                              \
    inline float name parameters(float) { return __builtin_##name##f arguments; }                                      \
    inline float name##f parameters(float) { return __builtin_##name##f arguments; }                                   \
    inline double name parameters(double) { return __builtin_##name arguments; }
#define ONE(type) (type a)
#define TWO(type) (type a, type b)
#define THREE(type) (type a, type b, type c)
MATH(cos, ONE, (a))
MATH(exp, ONE, (a))
MATH(fabs, ONE, (a))
MATH(floor, ONE, (a))
MATH(log2, ONE, (a))
MATH(rint, ONE, (a))
MATH(sin, ONE, (a))
MATH(sqrt, ONE, (a))
MATH(atan2, TWO, (a, b))
MATH(fmax, TWO, (a, b))
MATH(fmin, TWO, (a, b))
MATH(fma, THREE, (a, b, c))
#undef MATH
#undef ONE
#undef TWO
#undef THREE

inline float __log2f(float a) { return __builtin_log2f(a); }
inline float rsqrt(float a) { return 1 / __builtin_sqrtf(a); }
inline unsigned __float_as_uint(float a) { return __builtin_bit_cast(unsigned, a); }
inline float __uint_as_float(unsigned a) { return __builtin_bit_cast(float, a); }
template <class T> T __ldg(const T* from) { return *from; }

namespace emulation {

template <class T> constexpr bool is_pointer = false;
template <class T> constexpr bool is_pointer<T*> = true;

template <auto Kernel, class... Taken>
void call(void (*)(), void**, Taken... taken) { Kernel(taken...); }

template <auto Kernel, class Next, class... Rest, class... Taken>
void call(void (*)(Next, Rest...), void** arguments, Taken... taken) {
    call<Kernel>(static_cast<void (*)(Rest...)>(nullptr), arguments + 1, taken..., *static_cast<Next*>(*arguments));
}

template <auto Kernel, class... Parameters>
kernel_entry entry_of(void (*)(Parameters...), int largest_block = 1024, int = 0) {
    static const kernel_entry::parameter parameters[] = {{sizeof(Parameters), is_pointer<Parameters>}..., {}};
    return {[](void** arguments) { call<Kernel>(Kernel, arguments); }, parameters, sizeof...(Parameters),
            largest_block, &emulated_state, emulated_shared_memory};
}

}  // namespace emulation
