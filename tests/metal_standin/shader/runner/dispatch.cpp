// Checks a dispatch, and shares its threadgroups among the workers.
#include <algorithm>
#include <cstdlib>
#include <deque>
#include <stdexcept>
#include <thread>

#include "shader/runner/worker.h"
#include "shader/unchecked.h"

namespace standin::shader {
namespace {

// Few enough that a threadgroup which waits for another is soon found out.
constexpr unsigned mostWorkers = 4;
constexpr uint32_t threadgroupLengthUnit = 16;

void require(bool holds, const std::string& message) {
  if (!holds) throw std::invalid_argument(message);
}

uint64_t volumeOf(const Size& size) {
  return std::min<__uint128_t>(__uint128_t{size[0]} * size[1] * size[2], UINT64_MAX);
}

void setSizes(Job& job, const Kernel& kernel, const Dispatch& dispatch) {
  const Size& shape = dispatch.threadsPerThreadgroup;
  const uint32_t limit = std::min(kernel.maxTotalThreads - 1, maxThreadsPerThreadgroup - 1) + 1;
  require(volumeOf(shape) >= 1 && volumeOf(shape) <= limit,
          "a threadgroup has " + std::to_string(volumeOf(shape)) + " threads, where the limit is " +
              std::to_string(limit));
  auto& builtins = job.inputs.builtins;
  builtins[abi::DispatchThreadsPerThreadgroup] = shape;
  builtins[abi::ThreadsPerSimdgroup][0] = builtins[abi::ThreadExecutionWidth][0] = simdWidth;
  builtins[abi::ThreadsPerGrid] = builtins[abi::ThreadgroupsPerGrid] = dispatch.grid;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (dispatch.gridCountsThreads) {
      builtins[abi::ThreadgroupsPerGrid][axis] =
          (uint64_t{dispatch.grid[axis]} + shape[axis] - 1) / shape[axis];
    } else {
      builtins[abi::ThreadsPerGrid][axis] *= shape[axis];
    }
  }
  job.threadgroups = volumeOf(builtins[abi::ThreadgroupsPerGrid]);
}

void setThreadgroupMemory(Job& job, const Kernel& kernel, const Dispatch& dispatch) {
  std::vector<uint32_t>& lengths = job.memory.threadgroupLengths;
  lengths.resize(bufferSlots);
  uint64_t total = kernel.staticThreadgroupBytes;
  for (const BufferArgument& argument : kernel.threadgroupBuffers) {
    const auto given = dispatch.threadgroupLengths.find(argument.index);
    require(given != dispatch.threadgroupLengths.end() && given->second >= argument.bytes,
            "threadgroup argument " + argument.name + " has no length, or too small a one");
    require(given->second % threadgroupLengthUnit == 0,
            "the length of threadgroup argument " + argument.name + " is not a multiple of 16");
    total += lengths[argument.index] = given->second;
  }
  require(total <= maxThreadgroupBytes,
          std::to_string(total) + " bytes of threadgroup memory exceed the limit of 32768");
  for (const ThreadgroupVariable& variable : job.kernel->variables) {
    lengths.push_back(variable.bytes);
  }
}

void setDeviceMemory(Job& job, const Kernel& kernel, const Dispatch& dispatch) {
  std::vector<Range> ranges = dispatch.resident;
  for (const BufferArgument& argument : kernel.buffers) {
    const auto given = dispatch.buffers.find(argument.index);
    require(given != dispatch.buffers.end(), "buffer argument " + argument.name + " is not bound");
    const Binding& binding = given->second;
    const Range range = binding.bytes.empty()
                            ? binding.buffer
                            : Range{inlineBytesAddress(argument.index), binding.bytes.size(),
                                    const_cast<std::byte*>(binding.bytes.data()), true, false};
    require(binding.offset <= range.length && argument.bytes <= range.length - binding.offset,
            "the binding of buffer argument " + argument.name + " is too short");
    require(binding.offset % argument.alignment == 0,
            "the offset of buffer argument " + argument.name + " is not aligned");
    const uint64_t start =
        isUnchecked() ? reinterpret_cast<uintptr_t>(range.host) : range.gpuAddress;
    job.inputs.buffers[argument.index] = start + binding.offset;
    ranges.push_back(range);
  }
  std::ranges::sort(ranges, {}, &Range::gpuAddress);
  std::vector<DeviceRange>& merged = job.memory.device;
  for (const Range& range : ranges) {
    if (merged.empty() || merged.back().gpuAddress != range.gpuAddress) merged.push_back({range});
    merged.back().readable |= range.readable;
    merged.back().writable |= range.writable;
  }
}

void setConstants(Job& job, const Function& function) {
  const Code& code = *function.library->code;
  for (const ConstantValue& value : function.constants) {
    const auto storage = code.constants.find(value.index);
    if (storage == code.constants.end()) continue;
    std::ranges::copy(value.bytes, static_cast<std::byte*>(storage->second));
    job.definedConstants.push_back(storage->second);
  }
}

// Runs one dispatch at a time, which also lets function constants live in the library's own data.
class Gpu {
 public:
  Gpu() {
    const unsigned count =
        isUnchecked() ? 1 : std::clamp(std::thread::hardware_concurrency(), 2U, mostWorkers);
    for (unsigned index = 0; index < count; ++index) workers_.emplace_back(index);
  }

  void run(Job& job, const Function& function) {
    const std::scoped_lock lock(mutex_);
    setConstants(job, function);
    if (!isUnchecked() && job.threadgroups > 1 && job.threadgroups < Histories::stampCount / 2) {
      trackWrites(job);
    }
    initialise(job, *function.library->code);

    const auto count = static_cast<unsigned>(std::min<uint64_t>(job.threadgroups, workers_.size()));
    job.watchdog.emplace(count);
    std::vector<std::jthread> helpers;
    for (unsigned index = 1; index < count; ++index) {
      helpers.emplace_back([&, index] { workers_[index].work(job); });
    }
    workers_.front().work(job);
  }

 private:
  void trackWrites(Job& job) {
    job.firstStamp = histories_.beginDispatch(job.threadgroups);
    job.memory.reportStaleReads = std::getenv("SMELT_STANDIN_REPORT_STALE") != nullptr;
    for (DeviceRange& range : job.memory.device) {
      if (range.writable) range.history = histories_.of(range);
    }
  }

  // The initialiser is shader code too, so it runs as a kernel of one thread.
  void initialise(Job& job, const Code& code) {
    const KernelCode kernel{.entry = code.initialiser};
    Job first{.kernel = &kernel, .definedConstants = job.definedConstants, .threadgroups = 1};
    first.inputs.builtins.fill({1, 1, 1});
    first.watchdog.emplace(1);
    workers_.front().work(first);
    job.failed = first.failed.load();
    job.fault = first.fault;
  }

  std::mutex mutex_;
  std::deque<Worker> workers_;
  Histories histories_;
};

}  // namespace

std::optional<std::string> run(const Function& function, const Dispatch& dispatch) {
  // Never destroyed: a dispatch may still be running when the process exits.
  static Gpu& gpu = *new Gpu;
  const Kernel& kernel = *function.kernel;
  Job job{.kernel = &function.library->code->kernels.at(kernel.name)};
  try {
    setSizes(job, kernel, dispatch);
    setThreadgroupMemory(job, kernel, dispatch);
    setDeviceMemory(job, kernel, dispatch);
  } catch (const std::invalid_argument& problem) {
    return problem.what();
  }
  if (job.threadgroups != 0) gpu.run(job, function);
  if (job.failed) return job.fault;
  return std::nullopt;
}

}  // namespace standin::shader
