// Lets a program mix its own Metal work with CUDA's: on the same device, in the same memory, and in
// the order of a stream. Metal's objects cross as void*, and are borrowed unless a comment says
// otherwise. docs/metal.md has an example.
#pragma once

#include <driver_types.h>
#include <stddef.h>
#include <stdint.h>
#include <vector_types.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/// The id<MTLDevice> behind CUDA's device, which lasts as long as the process. Null if there is no
/// device or another backend runs it, and the calls that take work then give cudaErrorNotSupported.
void* smeltMetalDevice(void);

/// Where a pointer leads. The buffer holds other allocations too, and lasts as long as this one.
typedef struct SmeltMetalPlace {
  void* buffer;  ///< An id<MTLBuffer>; null if the GPU cannot reach the memory.
  size_t offset;
  size_t bytes;  ///< From there to the end of the allocation.
} SmeltMetalPlace;

/// For device, managed, pinned and registered memory. It does not set the last error.
SmeltMetalPlace smeltMetalPlace(const void* pointer);

/// What a Metal kernel must be given in place of `pointer`. It differs only for memory that the
/// host can use too; any other value, such as null, comes back as it is.
uint64_t smeltMetalAddress(const void* pointer);

/// Work that the program encodes itself. It sees the effects of all earlier work, later work sees
/// its own, and all of CUDA's memory is resident for it.
///
/// `encode` may be called after the call that took the work has returned, and on another thread.
/// In a captured graph it is called at each launch. It runs inside an autorelease pool. Neither it
/// nor `release` may throw or call the runtime, so look up addresses and places beforehand.
typedef struct SmeltMetalWork {
  const char* name;  ///< For labels and messages; it is copied. Work of one name has one pace.
  /// `target` is an encoder or a command buffer, as the call says. Returns null, unless it has
  /// committed that command buffer, as MPS may. It then returns the one that it went on in, which
  /// is of the same queue and not committed, with a reference that the runtime takes over.
  void* (*encode)(void* target, void* state);
  /// Called once, after the GPU and all graphs are done with the work, or if it is refused. May be
  /// null.
  void (*release)(void* state);
  void* state;
} SmeltMetalWork;

typedef struct SmeltMetalLaunch {
  dim3 grid;
  dim3 block;
  size_t dynamicSharedBytes;
  size_t staticSharedBytes;  ///< The pipeline's staticThreadgroupMemoryLength.
  unsigned maxThreads;       ///< The pipeline's maxTotalThreadsPerThreadgroup.
  unsigned launchBound;      ///< The first argument of __launch_bounds__, or 0.
} SmeltMetalLaunch;

/// Refuses a configuration as cudaLaunchKernel would, or one that Metal would skip, and sets the
/// last error likewise. Otherwise `encode` gets a serial id<MTLComputeCommandEncoder>, on which it
/// sets a pipeline and all its arguments, and dispatches. It must leave the encoder open.
cudaError_t smeltMetalLaunch(const SmeltMetalLaunch* launch, const SmeltMetalWork* work,
                             cudaStream_t stream);

/// `encode` gets an id<MTLCommandBuffer> with no open encoder, and must leave it so. Metal's hazard
/// tracking orders its encoders, so they must bind or declare the buffers that they use. `cost`
/// keeps batches short: it is in proportion to the work's time, and about its number of threads.
cudaError_t smeltMetalEncode(uint64_t cost, const SmeltMetalWork* work, cudaStream_t stream);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
