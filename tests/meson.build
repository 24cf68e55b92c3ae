if get_option('plugins')
  subdir('bench')
endif

gtest_dep = dependency('gtest', main: true, required: get_option('tests'))
if not gtest_dep.found()
  subdir_done()
endif

# Optimising test bodies costs more time than it saves. Most of the rest goes into headers, so a program's files are
# compiled as one, and their private names must differ.
test_options = ['optimization=0', 'unity=on', 'unity_size=100']
test_dep = declare_dependency(
  dependencies: [gtest_dep, core_dep],
  include_directories: include_directories('.'),
  compile_args: cpp.get_supported_arguments('-Wno-subobject-linkage'),
)
# The reference is optimised even though tests are not: it does nearly all the arithmetic.
exact_dft = static_library('exact-dft', 'support/exact_dft.cpp')
# It replaces operator new, so it must not be compiled as one with its users.
count_allocations = static_library('count-allocations', 'support/count_allocations.cpp',
  include_directories: include_directories('.'),
)
# Real media and other tools' results. Tests that read them skip when the folder is absent.
shared_folder = meson.project_source_root() / '..' / 'shared'

# Each entry runs every test_*.py under the folder `suite`, or under `folder`. It may have a `name`, `env`, `depends`
# and `workdir`.
python_tests = []

subdir('fft')
subdir('device')
subdir('options')
subdir('audio')
subdir('filters')
subdir('video')
subdir('render')
subdir('c')
subdir('python')
subdir('compat')
subdir('hosts')
subdir('manual')

if not is_variable('kfft_plugin')
  subdir_done()
endif

gst_plugins = [kfft_plugin] + (with_gl ? [kfftgl_plugin] : [])
# The plugins just built, with a registry of their own so that the user's stays as it is.
gst_test_env = {
  'GST_PLUGIN_PATH': plugin_build_folder,
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'G_DEBUG': 'fatal-criticals',
  # Without these caches, the heap's size tells what is really held.
  'G_SLICE': 'always-malloc',
  'GLIBC_TUNABLES': 'glibc.malloc.tcache_count=0',
  'GST_GL_PLATFORM': 'egl',
  'GST_GL_WINDOW': 'egl-device',
  'KFFT_SHARED': shared_folder,
}

subdir('gst')
subdir('gl')
subdir('examples')
subdir('tool')
subdir('fuzz')
python_tests += [
  {'suite': 'pipelines', 'name': 'spectrum', 'folder': 'pipelines/spectrum'},
  {'suite': 'pipelines', 'name': 'inverse', 'folder': 'pipelines/inverse'},
  {'suite': 'pipelines', 'name': 'video meter', 'folder': 'pipelines/videometer'},
  {'suite': 'pipelines', 'name': 'filters in players', 'folder': 'pipelines/filters'},
  {'suite': 'pipelines', 'name': 'playback', 'folder': 'pipelines/playback'},
  # Those of the emulator's pipelines that need no more than a driver. They skip where there is no NVIDIA card.
  {
    'suite': 'device',
    'name': 'cuda memory on a card',
    'folder': 'pipelines/cuda',
    'env': {'PYTEST_ADDOPTS': '-k "the_cpus or only_if_downstream or any_source or another_context"'},
  },
  {'suite': 'layers'},
  {'suite': 'manual'},
]

# Python cannot load a sanitized plugin unaided; .ci/check-sanitizers runs these tests its own way.
if get_option('b_sanitize') == 'none'
  foreach entry : python_tests
    test(entry.get('name', entry['suite']), find_program('support/run-pytest'),
      args: meson.current_source_dir() / entry.get('folder', entry['suite']),
      depends: [gst_plugins, entry.get('depends', [])],
      env: gst_test_env + entry.get('env', {}),
      workdir: entry.get('workdir', meson.project_build_root()),
      suite: entry['suite'],
      timeout: 600,
    )
  endforeach
endif
