// OpenCL's side of the few things that the kernels need from a language. The host defines:
//   PRECISION   32 or 64
//   GROUP_SIZE  work-items in a group: a power of two, but for the fused kernels
//   LANES       lines that a work-item transforms side by side: 1 on a GPU, a SIMD register's worth on a CPU
//   SPAN        pixels that a work-item takes at once: 1 on a GPU, else 2 × LANES

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#define FUNCTION static inline __attribute__((always_inline))
#define TABLE __constant
#define NO_UNROLL _Pragma("unroll 1")
#define GLOBAL __global
#define LOCAL __local
/// The local memory that the launch asked for comes last among a kernel's parameters.
#define SCRATCH_PARAMETER(type, name) , __local type* name
#define SCRATCH(type, name)

#define group_index() ((unsigned)get_group_id(0))
#if GROUP_SIZE == 1
#define item_index() 0U
#define group_barrier()
#else
#define item_index() ((unsigned)get_local_id(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

// Given the plain pragma, Clang unrolls a function's loop in part before inlining has made its count a constant. The
// arrays that it indexes then stay in slow memory.
#if defined(__clang_major__) && __clang_major__ >= 4
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("unroll")
#endif

// NVIDIA's is good to two ulp and a single instruction. Other drivers promise nothing for theirs.
#ifdef __NV_CL_C_VERSION
#define quick_log2 native_log2
#else
#define quick_log2 log2
#endif

#define JOINED(a, b) a##b
#define JOIN(a, b) JOINED(a, b)

#if PRECISION == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#else
#define REAL float
#endif

#if LANES == 1
#define PACK_SIZE 2
#define SWAPPED s10
#define REPEATED s01
#elif LANES == 2
#define PACK_SIZE 4
#define SWAPPED s1032
#define REPEATED s0101
#define REVERSED s3210
#elif LANES == 4
#define PACK_SIZE 8
#define SWAPPED s10325476
#define REPEATED s01010101
#define REVERSED s76543210
#else
#define PACK_SIZE 16
#define SWAPPED s1032547698badcfe
#define REPEATED s0101010101010101
#define REVERSED sfedcba9876543210
#endif

typedef REAL real;
typedef JOIN(REAL, 2) pair;
/// One complex value from each of LANES lines.
typedef JOIN(REAL, PACK_SIZE) pack;

#define make_pair(re, im) ((pair)((re), (im)))
#define make_quad(a, b, c, d) ((float4)((a), (b), (c), (d)))
#define repeated(re, im) (make_pair(re, im).REPEATED)
#define swapped(values) ((values).SWAPPED)
#define load_pack(from) JOIN(vload, PACK_SIZE)(0, (__global const real*)(from))
#define store_pack(values, to) JOIN(vstore, PACK_SIZE)(values, 0, (__global real*)(to))

#if SPAN > 1
typedef JOIN(float, SPAN) floats;
typedef JOIN(uint, SPAN) words;
#define load_span(from) JOIN(vload, SPAN)(0, from)
#define store_span(values, to) JOIN(vstore, SPAN)(values, 0, to)
#define reversed(values) ((values).REVERSED)
#define sums_of_pairs(low, high) ((floats)((low).even, (high).even) + (floats)((low).odd, (high).odd))
#define to_words(values) JOIN(convert_uint, SPAN)(values)
#define to_floats(values) JOIN(convert_float, SPAN)(values)
#define signed_to_floats(values) JOIN(convert_float, SPAN)(JOIN(as_int, SPAN)(values))
#endif
