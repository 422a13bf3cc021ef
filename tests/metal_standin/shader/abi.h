// What the shader compiler's output and the code that runs it agree on.
//
// A compiled library is a shared object. It exports the symbols named here, and for each function
// of runner/host_calls.cpp that it calls, a pointer which the loader fills in.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "shader/shader.h"

namespace standin::shader::abi {

// Text that lists the kernels and function constants.
constexpr std::string_view descriptionSymbol = "standin_description";
// Computes the program-scope constants that depend on function constants.
constexpr std::string_view initialiserSymbol = "standin_initialise";
// Followed by a kernel's name: a function that takes Inputs.
constexpr std::string_view entryPrefix = "standin_entry_";
// Followed by a function constant's index: its storage.
constexpr std::string_view constantPrefix = "standin_constant_";
constexpr std::string_view hostCallPrefix = "__standin_";

// The compiler's option for unchecked.h. Function constants follow, as "INDEX:HEX BYTES,...".
constexpr std::string_view uncheckedOption = "--unchecked=";

// Those before firstScalarBuiltin have three dimensions.
enum Builtin {
  ThreadPositionInGrid,
  ThreadPositionInThreadgroup,
  ThreadgroupPositionInGrid,
  ThreadsPerGrid,
  ThreadsPerThreadgroup,
  DispatchThreadsPerThreadgroup,
  ThreadgroupsPerGrid,
  ThreadIndexInThreadgroup,
  ThreadIndexInSimdgroup,
  SimdgroupIndexInThreadgroup,
  SimdgroupsPerThreadgroup,
  ThreadsPerSimdgroup,
  ThreadExecutionWidth,
  BuiltinCount,
};
constexpr Builtin firstScalarBuiltin = ThreadIndexInThreadgroup;

constexpr std::array<const char*, BuiltinCount> builtinNames = {
    "thread_position_in_grid",      "thread_position_in_threadgroup",
    "threadgroup_position_in_grid", "threads_per_grid",
    "threads_per_threadgroup",      "dispatch_threads_per_threadgroup",
    "threadgroups_per_grid",        "thread_index_in_threadgroup",
    "thread_index_in_simdgroup",    "simdgroup_index_in_threadgroup",
    "simdgroups_per_threadgroup",   "threads_per_simdgroup",
    "thread_execution_width",
};

struct Inputs {
  std::array<uint64_t, bufferSlots> buffers;
  std::array<Size, BuiltinCount> builtins;
};

using Entry = void (*)(const Inputs*);

// The values are the address spaces of the LLVM IR. Any is the `this` of an implicit method.
enum class Space : uint8_t { Thread, Device, Constant, Threadgroup, Any };

// Describes one load, store or atomic operation. It travels as a 64-bit integer.
struct Access {
  uint32_t line;
  uint8_t alignmentMask;
  Space space;
  bool writes;
  bool coherent;
};

// Each threadgroup argument, and then each threadgroup variable, has a region of addresses that no
// host pointer or GPU address can equal.
constexpr uint64_t threadgroupBase = uint64_t{0x7100} << 48;
constexpr unsigned threadgroupRegionBits = 40;

constexpr uint64_t threadgroupAddress(uint64_t region) {
  return threadgroupBase + (region << threadgroupRegionBits);
}

constexpr uint64_t stackBytes = 2 << 20;

}  // namespace standin::shader::abi
