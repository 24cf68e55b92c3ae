// CUDA's side of what opencl/prelude.cl defines, so that both compile the same kernels. LANES and SPAN are 1.

#define KERNEL extern "C" __global__ void __launch_bounds__(GROUP_SIZE)
#define FUNCTION static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define SCRATCH_PARAMETER(type, name)
#define SCRATCH(type, name) type* const name = reinterpret_cast<type*>(shared_memory)

extern __shared__ double2 shared_memory[];

#define group_index() blockIdx.x
#define item_index() threadIdx.x
#define group_barrier() __syncthreads()

#if PRECISION == 64
typedef double real;
typedef double2 pair;
#else
typedef float real;
typedef float2 pair;
#endif
typedef pair pack;

FUNCTION pair make_pair(real re, real im) {
    return {re, im};
}
FUNCTION pair operator+(pair a, pair b) {
    return {a.x + b.x, a.y + b.y};
}
FUNCTION pair operator-(pair a, pair b) {
    return {a.x - b.x, a.y - b.y};
}
FUNCTION pair operator*(pair a, pair b) {
    return {a.x * b.x, a.y * b.y};
}
FUNCTION pair operator*(pair a, real b) {
    return {a.x * b, a.y * b};
}
FUNCTION pair swapped(pair a) {
    return {a.y, a.x};
}

#define repeated make_pair
#define load_pack(from) (*(from))
#define store_pack(values, to) (*(to) = (values))
