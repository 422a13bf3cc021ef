// Marks the part of a run that a profiler should record. With no profiler attached they succeed.
#pragma once

#include "driver_types.h"

#ifdef __cplusplus
extern "C" {
#endif

__SMELT_API cudaError_t cudaProfilerStart(void);
__SMELT_API cudaError_t cudaProfilerStop(void);

#ifdef __cplusplus
}
#endif
