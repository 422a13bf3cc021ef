// hipCUB is CUB under another name.
#pragma once

#include <cub/cub.cuh>

#include "../hip/hip_runtime.h"

namespace hipcub {
using namespace cub;
}
