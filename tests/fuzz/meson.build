# .ci/fuzz builds and runs this with clang. The target is here so that editors and clang-tidy know its flags.
if is_variable('harness_dep') and harness_dep.found()
  static_library('fuzz-elements', 'fuzz_elements.cpp', dependencies: [gst_common_dep, harness_dep], build_by_default: false)
endif
