core_sources += files('backend.cpp', 'error.cpp', 'provider.cpp', 'roots.cpp')

subdir('cpu')
subdir('device')
