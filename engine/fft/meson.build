core_sources += files('backend.cpp', 'backends.cpp', 'error.cpp', 'fork.cpp', 'log.cpp', 'provider.cpp', 'roots.cpp')

subdir('cpu')
subdir('device')
