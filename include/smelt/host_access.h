// For libraries, such as GPU-aware MPI, that hand a program's buffers to code on the host.
#pragma once

#include <driver_types.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct SmeltHostView {
  enum cudaMemoryType type;
  void* address;     ///< Where the host sees the memory, which may not be the pointer; or null.
  size_t bytesLeft;  ///< To the end of the allocation.
} SmeltHostView;

/// Unlike cudaPointerGetAttributes, this opens no device and leaves the last error alone.
cudaError_t smeltGetHostView(SmeltHostView* view, const void* pointer);

/// Pinned memory from a pool, which cudaDeviceReset empties.
cudaError_t smeltBorrowPinned(void** pointer, size_t bytes);

/// The device must be done with the memory.
void smeltReturnPinned(void* pointer);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
