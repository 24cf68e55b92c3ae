kernel_reader = import('fs')
device_kernel_text = {
  'opencl_prelude': kernel_reader.read('prelude.cl'),
  'cuda_prelude': kernel_reader.read('../cuda/prelude.cuh'),
  'kernels': '\n'.join([
    kernel_reader.read('jobs.h'),
    kernel_reader.read('butterflies.cl'),
    kernel_reader.read('lines.cl'),
    kernel_reader.read('long_lines.cl'),
    '#if PRECISION == 32',
    kernel_reader.read('frames.cl'),
    '#endif',
    '',
  ]),
}
