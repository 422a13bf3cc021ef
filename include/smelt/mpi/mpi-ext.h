// Stands before Open MPI's header of this name, to tell programs that they may pass device memory.
#pragma once

#include_next <mpi-ext.h>

#undef MPIX_CUDA_AWARE_SUPPORT
#define MPIX_CUDA_AWARE_SUPPORT 1
