with_asan = get_option('b_sanitize').contains('address')

# One row builds the kernels for one instruction set; engine/fft/cpu/instruction_set.cpp says when it may run.
simd_targets = {
  'scalar': {'bytes': 0, 'registers': 16, 'flags': []},
  'software': {'bytes': 16, 'registers': 16, 'flags': []},
}
if host_machine.cpu_family() == 'x86_64'
  simd_targets += {
    'avx2': {'bytes': 32, 'registers': 16, 'flags': ['-mavx2', '-mfma', '-mtune=skylake']},
  }
  # A sanitized build is for this computer alone, which saves a minute on kernels that could not run here.
  if not with_asan or cpp.run('int main() { return !__builtin_cpu_supports("avx512f"); }').returncode() == 0
    simd_targets += {
      'avx512': {'bytes': 64, 'registers': 32, 'flags': ['-mavx512f', '-mavx512dq', '-mavx512bw', '-mavx512vl', '-mfma']},
    }
  endif
elif host_machine.cpu_family() == 'aarch64'
  simd_targets += {'neon': {'bytes': 16, 'registers': 32, 'flags': []}}
endif

# The codelets are vectors already, and tracking their variables for a debugger takes minutes.
simd_flags = ['-ffp-contract=fast'] + cpp.get_supported_arguments(
  '-fno-tree-slp-vectorize', '-fno-var-tracking-assignments', '-Wno-psabi')
# They are written in an order that needs few registers, and GCC spills many more when it moves their operations.
if cpp.get_id() == 'gcc'
  simd_flags += ['-fno-schedule-insns', '-fno-tree-ter']
endif

# Full instrumentation takes five minutes for each instruction set. All share one source, so the narrowest and a wide
# one stand for the rest, and only their accesses to the heap are checked.
checked_targets = with_asan ? ['software', 'avx2'] : []
check_flags = ['-O1', '-fsanitize=address', '-fno-sanitize-address-use-after-scope']
if cpp.get_id() == 'gcc'
  check_flags += ['--param=asan-stack=0', '--param=asan-instrumentation-with-call-threshold=0']
else
  check_flags += ['-mllvm', '-asan-stack=0']
endif

simd_libraries = []
foreach name, target : simd_targets
  simd_libraries += static_library('kfft-' + name, 'floats.cpp', 'lines.cpp', 'table.cpp',
    cpp_args: simd_flags + target['flags'] + (name in checked_targets ? check_flags : []) + [
      '-DKFFT_TARGET=' + name,
      '-DKFFT_VECTOR_BYTES=@0@'.format(target['bytes']),
      '-DKFFT_REGISTERS=@0@'.format(target['registers']),
    ],
    include_directories: project_includes,
    override_options: ['optimization=3', 'b_sanitize=none', 'unity=off'],
    gnu_symbol_visibility: 'inlineshidden',
    pic: true,
  )
endforeach
