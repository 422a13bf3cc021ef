#include <smelt/launch.h>
#include <smelt/metal.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

#include "runtime/api/compiler_calls.h"
#include "runtime/api/entry.h"
#include "runtime/backend/metal/pipelines.h"
#include "runtime/core/properties.h"
#include "runtime/support/arithmetic.h"

namespace smelt {

using namespace runtime;
using namespace runtime::metal;
using PipelineState = id<MTLComputePipelineState>;

struct Kernel::State {
  struct Symbol {
    const char* module = nullptr;
    const char* name = nullptr;
  };

  const char* file = nullptr;
  const char* function = nullptr;
  Symbol compiled;
  std::vector<Symbol> variables;
  bool hasSharedMemory = false;
  unsigned mostThreads = 0;

  std::mutex mutex;
  std::map<uint64_t, Owned<PipelineState>> pipelines;  ///< By the size of a threadgroup.
};

namespace {

constexpr size_t lengthAlignment = 16;

/// What all kernels share. It is never destroyed, since static objects may launch at exit.
struct Shared {
  std::mutex mutex;
  std::map<std::string, Library> libraries;
  std::map<const void*, Kernel::State*> launchers;
};

Shared& shared() {
  static auto* instance = new Shared;
  return *instance;
}

id<MTLLibrary> libraryOf(id<MTLDevice> device, const char* file) {
  const std::scoped_lock lock(shared().mutex);
  Library& library = shared().libraries[file];
  if (!library) library = compileLibrary(device, smeltShaderSource(file), file);
  return library.get();
}

PipelineState pipelineOf(Kernel::State& kernel, id<MTLDevice> device, dim3 block) {
  const uint64_t threads = uint64_t{block.x} * block.y * block.z;
  const uint32_t allowed = std::clamp<uint64_t>(threads, 1, cudaThreadsPerBlock);
  const std::scoped_lock lock(kernel.mutex);
  Owned<PipelineState>& pipeline = kernel.pipelines[allowed];
  if (pipeline) return pipeline.get();

  const metal::Pool pool;
  const std::string name = kernel.function;
  const Owned function([libraryOf(device, kernel.file) newFunctionWithName:toNative(name)]);
  if (!function)
    failLoudly(cudaErrorInvalidDeviceFunction, kernel.file + (" has no kernel " + name));
  pipeline = buildState(device, function.get(), allowed, name);
  return pipeline.get();
}

/// One launch, with a copy of its arguments.
struct Dispatch {
  PipelineState pipeline;
  Launch launch;
  size_t threadgroupBytes;
  std::vector<std::byte> arguments;

  void append(const void* value, size_t size, size_t alignment) {
    const size_t offset = roundUp(arguments.size(), alignment);
    arguments.resize(offset + size);
    std::memcpy(&arguments[offset], value, size);
  }

  void appendPointer(const void* pointer) {
    const uint64_t address = smeltMetalAddress(pointer);
    append(&address, sizeof address, sizeof address);
  }

  void encode(id<MTLComputeCommandEncoder> encoder) const {
    const auto sizeOf = [](dim3 size) { return MTLSizeMake(size.x, size.y, size.z); };
    [encoder setComputePipelineState:pipeline];
    if (!arguments.empty()) [encoder setBytes:arguments.data() length:arguments.size() atIndex:0];
    if (threadgroupBytes != 0) [encoder setThreadgroupMemoryLength:threadgroupBytes atIndex:0];
    [encoder dispatchThreadgroups:sizeOf(launch.threadgroups)
            threadsPerThreadgroup:sizeOf(launch.threads)];
  }
};

void addArguments(Dispatch& dispatch, const Kernel::State& kernel,
                  std::initializer_list<Kernel::Argument> arguments) {
  size_t alignment = lengthAlignment;
  for (const Kernel::Argument& argument : arguments) {
    alignment = std::max(alignment, argument.alignment);
    if (argument.isPointer) {
      dispatch.appendPointer(*static_cast<void**>(argument.value));
    } else {
      dispatch.append(argument.value, argument.size, argument.alignment);
    }
  }
  for (const auto& [module, name] : kernel.variables) {
    void* pointer = nullptr;
    const cudaError_t status = cudaGetSymbolAddress(&pointer, smeltVariable(module, name));
    require(status == cudaSuccess, status);
    dispatch.appendPointer(pointer);
  }
  dispatch.arguments.resize(roundUp(dispatch.arguments.size(), alignment));
}

void submit(std::unique_ptr<Dispatch> dispatch, const Kernel::State& kernel) {
  const Launch launch = dispatch->launch;
  const size_t staticBytes = [dispatch->pipeline staticThreadgroupMemoryLength];
  // Memory that the kernel never touches need not fit on the chip, but CUDA's limit holds.
  const bool isUnused =
      !kernel.hasSharedMemory && launch.sharedBytes <= cudaSharedBytes - staticBytes;
  const SmeltMetalLaunch shape = {
      .grid = launch.threadgroups,
      .block = launch.threads,
      .dynamicSharedBytes = isUnused ? 0 : launch.sharedBytes,
      .staticSharedBytes = staticBytes,
      .maxThreads = static_cast<unsigned>([dispatch->pipeline maxTotalThreadsPerThreadgroup]),
      .launchBound = kernel.mostThreads};
  const SmeltMetalWork work = {.name = kernel.function,
                               .encode = [](void* encoder, void* state) -> void* {
                                 static_cast<Dispatch*>(state)->encode(static_cast<id>(encoder));
                                 return nullptr;
                               },
                               .release = [](void* state) { delete static_cast<Dispatch*>(state); },
                               .state = dispatch.release()};
  smeltMetalLaunch(&shape, &work, launch.stream);
}

void launchCompiled(const Kernel::State& kernel, const Launch& launch,
                    std::initializer_list<Kernel::Argument> arguments) {
  std::vector<void*> values;
  for (const Kernel::Argument& argument : arguments) values.push_back(argument.value);
  cudaLaunchKernel(smeltKernel(kernel.compiled.module, kernel.compiled.name), launch.threadgroups,
                   launch.threads, values.data(), launch.sharedBytes, launch.stream);
}

}  // namespace

void configure(dim3 threadgroups, dim3 threads, size_t sharedBytes, cudaStream_t stream) {
  __cudaPushCallConfiguration(threadgroups, threads, sharedBytes, stream);
}

Launch configured() {
  Launch launch(0, 0);
  __cudaPopCallConfiguration(&launch.threadgroups, &launch.threads, &launch.sharedBytes,
                             &launch.stream);
  return launch;
}

Kernel::Kernel(const char* file, const char* function)
    : state_(new State{.file = file, .function = function}) {}

Kernel Kernel::compiled(const char* module, const char* symbol) {
  return Kernel(new State{.compiled = {module, symbol}});
}

Kernel Kernel::withVariable(const char* module, const char* symbol) {
  state_->variables.push_back({module, symbol});
  return *this;
}

Kernel Kernel::withSharedMemory(const char* module, const char* symbol) {
  state_->hasSharedMemory = true;
  state_->compiled = {module, symbol};
  return *this;
}

Kernel Kernel::withMostThreads(unsigned threads) {
  state_->mostThreads = threads;
  return *this;
}

void Kernel::assignToAddress(const void* launcher) const {
  const auto [module, name] = state_->compiled;
  if (module != nullptr) smeltNameKernel(launcher, module, name);
  const std::scoped_lock lock(shared().mutex);
  shared().launchers.emplace(launcher, state_);
}

Kernel Kernel::ofAddress(const void* launcher) {
  const std::scoped_lock lock(shared().mutex);
  const auto found = shared().launchers.find(launcher);
  return Kernel(found != shared().launchers.end() ? found->second : nullptr);
}

void Kernel::launchWith(const Launch& launch, std::initializer_list<Argument> arguments) const {
  enter([&] {
    if (state_ == nullptr) {
      failLoudly(cudaErrorInvalidDeviceFunction,
                 "a launcher has no kernel; the end of its file must assign one");
    }
    if (state_->file == nullptr) return launchCompiled(*state_, launch, arguments);
    id<MTLDevice> device = static_cast<id>(smeltMetalDevice());
    require(device != nil, cudaErrorNoDevice);
    PipelineState pipeline = pipelineOf(*state_, device, launch.threads);
    const size_t bytes = state_->hasSharedMemory
                             ? roundUp(std::max<size_t>(launch.sharedBytes, 1), lengthAlignment)
                             : 0;
    if (state_->compiled.module != nullptr &&
        bytes + [pipeline staticThreadgroupMemoryLength] > [device maxThreadgroupMemoryLength]) {
      return launchCompiled(*state_, launch, arguments);
    }
    auto dispatch = std::make_unique<Dispatch>(Dispatch{pipeline, launch, bytes, {}});
    addArguments(*dispatch, *state_, arguments);
    submit(std::move(dispatch), *state_);
  });
}

}  // namespace smelt
