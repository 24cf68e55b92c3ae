# The pieces that programs are put together from. The engine embeds each under its name.
device_kernel_files = {
  'opencl_prelude': ['prelude.cl'],
  'cuda_prelude': ['../cuda/prelude.cuh'],
  'jobs': ['jobs.h'],
  'lines': ['butterflies.cl', 'lines.cl', 'long_lines.cl'],
  'windows': ['windows.cl'],
  'fused_real': ['butterflies.cl', 'fused_lines.cl', 'fused_real.cl'],
  'fused_samples': ['fused_samples.cl'],
  'video_basics': ['video/jobs.h', 'video/spans.cl', 'video/levels.cl'],
  'pixels': ['video/pixels.cl'],
  'present': ['video/present.cl'],
  'measure': ['video/measure.cl'],
  'frame_columns': ['video/frame_columns.cl'],
  'frame_rows': ['video/frame_rows.cl'],
}
device_kernel_text = {}
foreach name, paths : device_kernel_files
  text = ''
  foreach path : paths
    text += import('fs').read(path)
  endforeach
  device_kernel_text += {name: text}
endforeach
