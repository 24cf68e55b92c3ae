subdir('simd')
subdir('opencl')
