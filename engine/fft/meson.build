core_sources += files('error.cpp', 'roots.cpp')

subdir('cpu')
subdir('device')
