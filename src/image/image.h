// The kernel image: what the compiler stores in an object file for the runtime to load.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace smelt::image {

/// Changes whenever the encoding, or anything in launch_abi.h, changes.
inline constexpr uint32_t formatVersion = 1;

enum class CodeFormat : uint32_t {
  Cpu = 1,    ///< No bytes: the code is linked into the program (see CpuKernel).
  SpirV = 2,  ///< A SPIR-V 1.5 module whose one entry point is named "main".
  Msl = 3,    ///< Metal Shading Language 3.2, whose one kernel is `mslEntryPoint`. For safe math.
};

/// It takes the inline arguments at buffer 0, shared memory at threadgroup 0, and each
/// PipelineConstant as the `uint` function constant of that number.
inline constexpr const char* mslEntryPoint = "smelt_kernel";

/// What a device must offer to run one form of a kernel.
enum Feature : uint32_t {
  Subgroup32 = 1U << 0,  ///< Full subgroups of 32 lanes, with shuffle and ballot.
  BarriersSkipExitedThreads = 1U << 1,
  SharedExplicitLayout = 1U << 2,  ///< With 8- and 16-bit access.
  InlineArguments256 = 1U << 3,    ///< 256 bytes of push constants; otherwise 128 will do.
  Float64 = 1U << 4,
  GlobalInt64Atomics = 1U << 5,
  SharedInt64Atomics = 1U << 6,
  GlobalFloat32AtomicAdd = 1U << 7,
  SharedFloat32AtomicAdd = 1U << 8,
  GlobalFloat64AtomicAdd = 1U << 9,
  FusedMultiplyAdd = 1U << 10,  ///< GLSL's Fma rounds once, in float and in double.
  X86V2 = 1U << 11,             ///< The x86-64 microarchitecture levels.
  X86V3 = 1U << 12,
  X86V4 = 1U << 13,
  Float64Rounding = 1U << 14,  ///< GLSL's Trunc and RoundEven are right for every double.
  /// Vulkan's memory model holds, and memory may be written as one type and read as another.
  /// Neither is so where the driver translates to MSL.
  MemoryModel = 1U << 15,
  ShaderClock = 1U << 16,
  /// Of 16 x 8 x 16, half into float, spread over the lanes as NVIDIA's driver does.
  CooperativeMatrices = 1U << 17,
};

/// One form of a kernel.
struct Code {
  CodeFormat format = CodeFormat::Cpu;
  uint32_t features = 0;  ///< A set of Feature.
  /// How much of the argument block the code reads from push constants.
  uint32_t inlineArgumentBytes = 0;
  /// Whether it also reads the block through LaunchHeader::arguments.
  bool readsArgumentsFromMemory = false;
  /// Shared memory below the dynamic part: the kernel's own variables and the compiler's.
  uint32_t fixedSharedBytes = 0;
  /// Shared memory that the compiler needs for each thread, above the dynamic part.
  uint32_t sharedBytesPerThread = 0;
  bool takesLocks = false;         ///< It uses the locks in LaunchHeader::workspace.
  bool sharedInWorkspace = false;  ///< Its shared memory lies there too, so any amount fits.
  std::vector<std::byte> bytes;

  bool operator==(const Code&) const = default;
};

/// Where a kernel parameter lies in the argument block, which begins with a LaunchHeader.
struct Parameter {
  uint32_t offset = 0;
  uint32_t size = 0;

  bool operator==(const Parameter&) const = default;
};

struct Kernel {
  std::string name;  ///< Mangled, as the host code registers it.
  std::vector<Parameter> parameters;
  uint32_t argumentBytes = 0;  ///< The whole block, a multiple of 16.
  uint32_t staticSharedBytes = 0;
  uint32_t localBytes = 0;
  uint32_t maxThreadsPerBlock = 0;    ///< From __launch_bounds__; 0 if there is none.
  bool writesLog = false;             ///< It may print, assert or trap.
  bool usesHeap = false;              ///< It may call malloc or free.
  bool meetsHost = false;             ///< It has atomics in the scope of the system.
  bool spins = false;                 ///< It may wait in a loop for another thread's write.
  bool ignoresDynamicShared = false;  ///< So a launch need not provide any.
  /// What a kernel that synchronises its grid keeps between phases (see GridPhase); otherwise 0.
  uint32_t gridBytesPerBlock = 0;
  uint32_t gridBytesPerThread = 0;
  uint32_t gridPhases = 0;     ///< The most that it can have; 0 if there is no bound.
  bool runsInWindows = false;  ///< It synchronises only each `windowBlocks` blocks along x.
  /// If it reads the clock: where the block holds the 64-bit time at which it starts; otherwise 0.
  uint32_t startTimeOffset = 0;
  std::vector<Code> forms;  ///< Best first: a backend takes the first that it can run.

  [[nodiscard]] bool syncsGrid() const { return gridBytesPerBlock + gridBytesPerThread != 0; }

  bool operator==(const Kernel&) const = default;
};

/// A __device__ or __constant__ variable that the host may name.
struct Symbol {
  std::string name;
  uint64_t offset = 0;
  uint64_t size = 0;

  bool operator==(const Symbol&) const = default;
};

/// All of a module's device variables and constant data, in one allocation aligned to 256 bytes.
struct Globals {
  uint64_t size = 0;
  std::vector<std::byte> initial;  ///< The leading bytes; the rest start as zero.
  /// Offsets of 64-bit values to which the loader adds the allocation's device address.
  std::vector<uint64_t> relocations;
  std::vector<Symbol> symbols;

  bool operator==(const Globals&) const = default;
};

struct Image {
  std::vector<Kernel> kernels;
  Globals globals;

  bool operator==(const Image&) const = default;
};

/// An image that is damaged, or newer than this runtime.
class FormatError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::vector<std::byte> encode(const Image& image);

/// The length of the encoded image that begins at `start`. Throws FormatError.
size_t encodedSize(const void* start);

/// Throws FormatError.
Image decode(std::span<const std::byte> bytes);

}  // namespace smelt::image
