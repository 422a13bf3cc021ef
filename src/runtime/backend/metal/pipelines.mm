#include "runtime/backend/metal/pipelines.h"

#include "runtime/backend/pipeline_count.h"
#include "runtime/support/arithmetic.h"
#include "runtime/support/failure.h"

namespace smelt::runtime::metal {
namespace {

constexpr uint32_t simdWidth = 32;
constexpr uint32_t maxInlineBytes = 4 * kibibyte;

[[noreturn]] void failToBuild(const std::string& name, NSError* error) {
  failLoudly(cudaErrorInvalidKernelImage,
             "Metal could not build kernel " + name + ": " + messageOf(error));
}

Owned<id<MTLFunction>> specialise(const MetalPipeline& pipeline, const PipelineRecipe& recipe) {
  const Owned values([MTLFunctionConstantValues new]);
  const auto constants = recipe.constants();
  for (NSUInteger index = 0; index < constants.size(); ++index) {
    [values.get() setConstantValue:&constants[index] type:MTLDataTypeUInt atIndex:index];
  }
  NSError* error = nil;
  Owned function([pipeline.library->get() newFunctionWithName:toNative(image::mslEntryPoint)
                                               constantValues:values.get()
                                                        error:&error]);
  if (!function) failToBuild(pipeline.name, error);
  [function.get() setLabel:toNative(pipeline.name)];
  return function;
}

}  // namespace

Library compileLibrary(id<MTLDevice> device, const std::string& source, const std::string& name) {
  const Owned options([MTLCompileOptions new]);
  [options.get() setLanguageVersion:MTLLanguageVersion3_2];
  // Each of these is fast by default, whatever the other is.
  [options.get() setMathMode:MTLMathModeSafe];
  [options.get() setMathFloatingPointFunctions:MTLMathFloatingPointFunctionsPrecise];
  NSError* error = nil;
  Library library([device newLibraryWithSource:toNative(source)
                                       options:options.get()
                                         error:&error]);
  // Warnings come as an error too, but with a library.
  if (!library) failToBuild(name, error);
  [library.get() setLabel:toNative(name)];
  return library;
}

Owned<id<MTLComputePipelineState>> buildState(id<MTLDevice> device, id<MTLFunction> function,
                                              uint32_t threads, const std::string& name) {
  const Owned descriptor([MTLComputePipelineDescriptor new]);
  [descriptor.get() setLabel:toNative(name)];
  [descriptor.get() setComputeFunction:function];
  // Otherwise the compiler may spend so many registers that a block does not fit.
  [descriptor.get() setMaxTotalThreadsPerThreadgroup:roundUp(threads, simdWidth)];
  [descriptor.get() setThreadGroupSizeIsMultipleOfThreadExecutionWidth:threads % simdWidth == 0];
  NSError* error = nil;
  Owned state([device newComputePipelineStateWithDescriptor:descriptor.get()
                                                    options:MTLPipelineOptionNone
                                                 reflection:nullptr
                                                      error:&error]);
  if (!state) failToBuild(name, error);
  ++pipelinesBuilt;
  return state;
}

std::unique_ptr<Pipeline> PipelineBuilder::build(const PipelineRecipe& recipe) {
  auto pipeline = std::make_unique<MetalPipeline>();
  pipeline->name = demangle(recipe.kernel->name);
  pipeline->library = libraryOf(*recipe.code, pipeline->name);
  pipeline->threads = recipe.threads();
  // The kernel's structure may be padded to its alignment.
  pipeline->inlineBytes = roundUp(recipe.code->inlineArgumentBytes, 16);
  pipeline->threadgroupBytes = recipe.deviceSharedBytes();
  pipeline->state =
      buildState(device_, specialise(*pipeline, recipe).get(), pipeline->threads, pipeline->name);
  checkLimits(*pipeline);
  return pipeline;
}

std::shared_ptr<const Library> PipelineBuilder::libraryOf(const image::Code& code,
                                                          const std::string& name) {
  std::unique_lock lock(mutex_);
  std::shared_ptr<const Library> library = libraries_[&code].lock();
  if (library) return library;
  lock.unlock();  // Other threads may compile other kernels meanwhile.
  const std::string source(reinterpret_cast<const char*>(code.bytes.data()), code.bytes.size());
  library = std::make_shared<Library>(compileLibrary(device_, source, name));
  lock.lock();
  libraries_[&code] = library;
  return library;
}

/// Metal skips a dispatch that is too large, and reports nothing.
void PipelineBuilder::checkLimits(const MetalPipeline& pipeline) const {
  const auto check = [&](uint64_t needed, uint64_t most, const char* what) {
    requireResource(pipeline.name, needed, what, info_.name, most);
  };
  id<MTLComputePipelineState> state = pipeline.state.get();
  check(pipeline.threads, [state maxTotalThreadsPerThreadgroup], "threads in a block");
  check(pipeline.threadgroupBytes + [state staticThreadgroupMemoryLength], info_.maxSharedBytes,
        "bytes of shared memory");
  check(pipeline.inlineBytes, maxInlineBytes, "bytes of inline arguments");
  if (const NSUInteger width = [state threadExecutionWidth]; width != simdWidth) {
    failLoudly(cudaErrorNoKernelImageForDevice, "kernel " + pipeline.name +
                                                    " needs SIMD groups of 32 threads; " +
                                                    info_.name + " has " + std::to_string(width));
  }
}

}  // namespace smelt::runtime::metal
