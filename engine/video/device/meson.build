core_sources += files('device_backend.cpp')
