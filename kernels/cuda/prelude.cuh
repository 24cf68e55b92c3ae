// CUDA's side of what opencl/prelude.cl defines, so that both compile the same kernels. LANES and SPAN are 1.

#define KERNEL extern "C" __global__ void __launch_bounds__(GROUP_SIZE)
#define FUNCTION static __device__ __forceinline__
#define TABLE static __device__ const
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define GLOBAL
#define LOCAL
#define SCRATCH_PARAMETER(type, name)
#define SCRATCH(type, name) type* const name = reinterpret_cast<type*>(shared_memory)

extern __shared__ double2 shared_memory[];

#define group_index() blockIdx.x
#define item_index() threadIdx.x
#define group_barrier() __syncthreads()
#define quick_log2 __log2f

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
FUNCTION float4 operator*(float4 a, float4 b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
}
FUNCTION pair swapped(pair a) {
    return {a.y, a.x};
}

#define make_quad make_float4
#define repeated make_pair
#define load_pack(from) (*(from))
#define store_pack(values, to) (*(to) = (values))
