// Compiles Metal Shading Language and runs its kernels on the host, as strictly as a GPU would.
// README.md says what is modelled. Everything here may be called from any thread.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace standin::shader {

constexpr uint32_t simdWidth = 32;
constexpr uint32_t bufferSlots = 31;
constexpr uint32_t maxThreadsPerThreadgroup = 1024;
constexpr uint32_t maxThreadgroupBytes = 32768;

// Either a value, or a message that says why there is none.
template <typename T>
struct Result {
  std::shared_ptr<const T> value;
  std::string message;
};

enum class MathMode { Safe, Relaxed, Fast };

// The defaults are Metal's.
struct Options {
  MathMode mathMode = MathMode::Fast;
  bool preciseFunctions = false;
  // As __METAL_VERSION__ gives it.
  uint32_t languageVersion = 320;
  std::map<std::string, std::string> macros;
};

struct BufferArgument {
  std::string name;
  uint32_t index = 0;
  // Of one element: a shorter binding is an error.
  uint32_t bytes = 0;
  uint32_t alignment = 1;
};

struct FunctionConstant {
  std::string name;
  uint32_t index = 0;
  // As MSL spells it: "uint", "bool", "float2".
  std::string type;
  uint32_t bytes = 0;
};

struct Kernel {
  std::string name;
  std::vector<BufferArgument> buffers;
  // The [[threadgroup(n)]] arguments.
  std::vector<BufferArgument> threadgroupBuffers;
  // Of the threadgroup variables that the kernel declares.
  uint32_t staticThreadgroupBytes = 0;
  // From [[max_total_threads_per_threadgroup(n)]], or 0.
  uint32_t maxTotalThreads = 0;
};

struct Code;

struct Library {
  std::vector<Kernel> kernels;
  std::vector<FunctionConstant> constants;
  std::shared_ptr<const Code> code;

  const Kernel* find(std::string_view name) const;
};

// The message holds the compiler's diagnostics.
Result<Library> compile(std::string_view source, const Options& options);

struct ConstantValue {
  uint32_t index = 0;
  std::string type;
  std::vector<std::byte> bytes;
};

// A kernel with values for its function constants.
struct Function {
  std::shared_ptr<const Library> library;
  const Kernel* kernel = nullptr;
  std::vector<ConstantValue> constants;
};

// Fails if there is no such kernel, if a value has the wrong type, or if the kernel needs a
// constant that has no value. A value that the library has no constant for is ignored.
Result<Function> specialise(std::shared_ptr<const Library> library, std::string_view kernel,
                            std::span<const ConstantValue> constants);

// Memory that a dispatch may reach. Ranges are either apart or equal; the usages of equal ones add.
struct Range {
  uint64_t gpuAddress = 0;
  uint64_t length = 0;
  void* host = nullptr;
  bool readable = true;
  bool writable = true;
};

// setBuffer: the whole buffer and an offset; it is resident without being listed.
// setBytes: `bytes` alone.
struct Binding {
  Range buffer;
  uint64_t offset = 0;
  std::vector<std::byte> bytes;
};

using Size = std::array<uint32_t, 3>;

// GPU addresses below this are the caller's to hand out. The rest stand for thread, threadgroup and
// constant memory. Buffers start on multiples of 256.
constexpr uint64_t gpuAddressLimit = uint64_t{1} << 46;

struct Dispatch {
  std::map<uint32_t, Binding> buffers;
  std::map<uint32_t, uint32_t> threadgroupLengths;
  Size threadsPerThreadgroup{1, 1, 1};
  // Counts threadgroups, or threads if gridCountsThreads, where those at the edges may be smaller.
  Size grid{1, 1, 1};
  bool gridCountsThreads = false;
  std::vector<Range> resident;
};

// Runs the whole grid, on all cores, and returns the first fault. A missing or misaligned binding
// and a dispatch beyond the limits above are faults too.
std::optional<std::string> run(const Function& function, const Dispatch& dispatch);

}  // namespace standin::shader
