core_sources += files('backend.cpp', 'backends.cpp', 'error.cpp', 'fork.cpp', 'log.cpp', 'roots.cpp', 'window_transform.cpp')

subdir('cpu')
subdir('device')
