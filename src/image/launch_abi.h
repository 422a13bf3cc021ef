// How the runtime calls compiled kernels. Device code includes this file too.
#pragma once

#include <stdint.h>

namespace smelt::image {

/// What host code passes to __cudaRegisterFatBinary. Clang lays it out; smeltcc adds the table.
struct CpuWorker;
using CpuKernel = void (*)(CpuWorker* worker, uint64_t firstBlock, uint64_t endBlock);
struct ModuleRecord {
  uint32_t magic;
  uint32_t version;
  const void* image;
  const CpuKernel* cpuKernels;  ///< One for each of Image::kernels, in order.
};

/// The start of every argument block. The block is aligned to `argumentAlignment` in memory.
struct LaunchHeader {
  uint64_t globals;    ///< Device address of the module's Globals.
  uint64_t log;        ///< Device address of the LogHeader.
  uint64_t arguments;  ///< Device address of this block, if Code::readsArgumentsFromMemory.
  uint64_t workspace;  ///< Device address, if Code::takesLocks or Code::sharedInWorkspace.
  uint32_t gridDim[3];
  uint32_t firstBlock[3];  ///< Added to the workgroup's index, so that a grid can run in slices.
  uint64_t memoryMap;      ///< Device address of the MemoryMap.
};
inline constexpr uint32_t argumentAlignment = 256;

/// Managed and pinned memory has one pointer, the host's, which lies in a range that is apart from
/// every GPU address. Each granule of the range belongs to at most one buffer.
inline constexpr uint64_t unifiedStart = uint64_t{1} << 45;
inline constexpr uint32_t granuleShift = 32;
inline constexpr uint32_t unifiedGranules = 2047;

struct MemoryMap {
  uint64_t heap;  ///< Device address of the HeapHeader, if Kernel::usesHeap.
  /// What to add to a host address in each granule, then a zero for all other addresses. Without
  /// PipelineConstant::TranslatesAddresses they can be read, but mean nothing.
  uint64_t offsets[unifiedGranules + 1];
};

/// The head of the memory behind device malloc. A bit for each unit follows, set if that is taken,
/// and then the units. All but `units` starts as zero.
struct HeapHeader {
  uint32_t units;  ///< A multiple of `heapUnitsAlignment`, and at most 2^31.
  uint32_t taken;
  uint32_t cursor;  ///< Where to try next.
  uint32_t padding;
};
inline constexpr uint32_t heapUnitBytes = 16;
inline constexpr uint32_t heapUnitsAlignment = 8 * heapUnitBytes;

/// The workspace is aligned to 256 bytes. It begins with this many 32-bit locks, which are zero
/// between launches. For Code::sharedInWorkspace, slots of PipelineConstant::SharedBytes follow:
/// workgroup (x, y, z) of a dispatch has slot x + gridDim[0] * (y + gridDim[1] * z).
inline constexpr uint32_t workspaceLocks = 1U << 16;

/// A kernel that synchronises its grid is launched once for each phase, with this at the end of its
/// argument block. A launch after the last phase does nothing.
struct GridPhase {
  /// Device address of the state: `gridStateHeaderBytes` of zeros, then for each block
  /// Kernel::gridBytesPerBlock, its dynamic shared bytes rounded up to 16, and
  /// Kernel::gridBytesPerThread for each thread. The first word is the last phase that is needed.
  uint64_t state;
  uint32_t number;  ///< From 0.
  uint32_t dynamicSharedBytes;
};
inline constexpr uint32_t gridStateHeaderBytes = 16;
inline constexpr uint32_t windowBlocks = 1024;  // As __SMELT_WINDOW_BLOCKS.

/// The values fixed when a pipeline is built; in SPIR-V, the ids of 32-bit constants.
enum class PipelineConstant : uint32_t {
  BlockDimX,
  BlockDimY,
  BlockDimZ,
  ThreadsPerBlock,  ///< The workgroup is one-dimensional, of this size.
  /// Code::fixedSharedBytes + dynamic bytes + threads * Code::sharedBytesPerThread, rounded up to
  /// a multiple of 16, and at least 16. More is harmless.
  SharedBytes,
  TranslatesAddresses,  ///< 1 if any of MemoryMap::offsets is not zero; otherwise 0.
  IsLavapipe,           ///< 1 or 0. Only SPIR-V has this and the next.
  IsNvidia,             ///< 1 or 0: NVIDIA's own driver.
};

/// What a CPU kernel needs from the thread that runs it. The kernel runs the blocks
/// [firstBlock, endBlock) in turn, numbered with x fastest from the start of the whole grid.
/// It may use 32 times Kernel::localBytes of stack, and more for spills.
struct CpuWorker {
  const void* arguments;  ///< The argument block. LaunchHeader::arguments points to it as well.
  void* shared;           ///< `sharedBytes` of the worker's own, aligned to 256.
  /// Returns at least `bytes` of the worker's own, aligned to 256. A call that asks for no more
  /// than an earlier one did returns the same memory, untouched.
  void* (*reserveScratch)(CpuWorker* worker, uint64_t bytes);
  uint64_t (*readClock)();  ///< In nanoseconds.
  uint32_t blockDim[3];
  uint32_t sharedBytes;  ///< As PipelineConstant::SharedBytes.
};

enum class DeviceFault : uint32_t { None, Assertion, Trap };

/// The head of the buffer through which kernels print and fail; `capacity` bytes of records follow.
struct LogHeader {
  uint32_t fault;  ///< A DeviceFault.
  uint32_t used;   ///< Bytes of whole records.
  uint32_t capacity;
  uint32_t dropped;  ///< Records for which there was no room.
};

enum class LogStream : uint32_t { Output, Error };

/// One printf call. The format follows, then each argument. Text (the format, and an argument of
/// %s) is stored with its terminator and padded to a multiple of 8 bytes. Any other argument takes
/// 8 bytes: an integer zero-extended from its promoted type, a double, or an address.
struct LogRecord {
  uint32_t bytes;   ///< Including this header.
  uint32_t stream;  ///< A LogStream.
};

}  // namespace smelt::image
