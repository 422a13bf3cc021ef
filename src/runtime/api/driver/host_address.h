// Lets the Python module share device memory with NumPy.
#pragma once

#include <cuda_runtime_api.h>

/// Where the host sees device memory, or null if it cannot. It is the caller's job to wait for the
/// work that uses it.
extern "C" __SMELT_API cudaError_t __smeltGetHostAddress(void** host, const void* devicePointer);
