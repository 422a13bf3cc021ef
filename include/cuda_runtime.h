// The CUDA runtime. smeltcc includes this file ahead of every CUDA source; plain C and C++ files
// that include it get the host API alone.
#pragma once

// Programs test for the toolkit's include guard to learn whether the runtime is declared.
#define __CUDA_RUNTIME_H__

#include "host_defines.h"

#ifdef __CUDA__
#include "smelt/device/c_library.h"
#endif

#include "smelt/runtime_templates.h"
#include "vector_functions.h"

#ifdef __CUDA__
#include "smelt/device/atomics.h"
#include "smelt/device/builtin_variables.h"
#include "smelt/device/conversions.h"
#include "smelt/device/host_math.h"
#include "smelt/device/integer.h"
#include "smelt/device/math.h"
#include "smelt/device/memory.h"
#include "smelt/device/min_max.h"
#include "smelt/device/rounding.h"
#include "smelt/device/simd.h"
#include "smelt/device/synchronization.h"
#include "smelt/device/textures.h"
#include "smelt/device/warp.h"
#endif
