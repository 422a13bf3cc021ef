// What smeltcc includes ahead of every CUDA source. It is found on the system's search path, so the
// program's warning flags do not apply, under a name that no header of the program's will hide.
#pragma once

#include "../cuda_runtime.h"

#if defined(__x86_64__) && defined(__linux__) && !defined(__CUDA_ARCH__)
#include "half/host_routines.h"
#endif

// nvcc wraps a lambda that goes to a kernel in a type of its own. Clang has no need to.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
