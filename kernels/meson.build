subdir('simd')
subdir('opencl')
subdir('glsl')
