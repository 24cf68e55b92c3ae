subdir('dft_race')
subdir('ocean')

example_programs = []
app_dep = dependency('gstreamer-app-1.0', required: get_option('examples'), include_type: 'system')
if app_dep.found()
  example_programs = [
    executable('kfft-appsink', 'appsink/main.cpp', dependencies: app_dep),
    executable('kfft-engine', 'engine/main.cpp', dependencies: kfft_dep),
    executable('kfft-player', 'player/main.cpp', dependencies: gst_deps),
  ]
endif

subdir('c')
