subdir('simd')
