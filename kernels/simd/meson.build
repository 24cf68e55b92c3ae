simd_libraries = []
