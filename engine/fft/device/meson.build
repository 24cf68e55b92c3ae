core_sources += files('device_provider.cpp')
