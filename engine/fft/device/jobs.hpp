#pragma once

namespace kfft::detail::gpu {

#include "kernels/opencl/jobs.h"

}  // namespace kfft::detail::gpu
