#include "runtime/core/graphs/work.h"

#include <cstring>

namespace smelt::runtime {
namespace {

struct Runner {
  Context& context;
  Stream& stream;

  void operator()(const KernelWork& kernel) const {
    launch(context, stream, kernel.function(), kernel.shape(), kernel.arguments());
  }

  void operator()(const BoxCopy& copy) const {
    // An Async copy reads ordinary host memory at once, but a node must see what earlier ones
    // wrote.
    const bool mayReadHost =
        copy.kind != cudaMemcpyDeviceToDevice && copy.kind != cudaMemcpyDeviceToHost;
    if (mayReadHost && copy.srcPtr.ptr &&
        !context.memory().locate(copy.srcPtr.ptr, Side::Host).kind) {
      context.wait(stream.lastNoticeable());
    }
    transfer(context, stream, copy, Blocking::No);
  }

  void operator()(const BoxFill& fill) const { transfer(context, stream, fill, Blocking::No); }

  void operator()(const HostWork& host) const {
    context.runOnHost(stream, [host](cudaError_t status) {
      if (status == cudaSuccess) host.fn(host.userData);
    });
  }

  void operator()(const ChildGraph&) const {}
  void operator()(const NoWork&) const {}

  void operator()(const EventWait& wait) const {
    context.queue().separate();
    stream.include(wait.event->recording().ticket);
  }

  void operator()(const EventRecord& record) const {
    context.record(*record.event, stream);
    context.captures().forget(record.handle);
  }

  void operator()(const Allocate& work) const { context.part<Pools>().setLive(work.memory, true); }
  void operator()(const Free& work) const { context.part<Pools>().setLive(work.memory, false); }
  void operator()(const NativeWork& work) const { work.run(context, stream); }
};

}  // namespace

KernelWork::KernelWork(Context& context, const void* address, const LaunchShape& shape,
                       void* const* arguments)
    : address_(address),
      function_(context.modules().function(address)),
      shape_(shape),
      arguments_(std::make_shared<Arguments>()) {
  const image::Kernel& kernel = function_->kernel();
  checkLaunch(*function_, shape, context.info());
  require(arguments != nullptr || kernel.parameters.empty());
  arguments_->bytes.resize(kernel.argumentBytes);
  for (const image::Parameter& parameter : kernel.parameters) {
    void* slot = arguments_->pointers.emplace_back(arguments_->bytes.data() + parameter.offset);
    std::memcpy(slot, *arguments++, parameter.size);
  }
}

cudaKernelNodeParams KernelWork::parameters() const {
  return {.func = const_cast<void*>(address_),
          .gridDim = {shape_.grid[0], shape_.grid[1], shape_.grid[2]},
          .blockDim = {shape_.block[0], shape_.block[1], shape_.block[2]},
          .sharedMemBytes = static_cast<unsigned>(shape_.dynamicSharedBytes),
          .kernelParams = arguments()};
}

cudaGraphNodeType Work::type() const {
  constexpr std::array<cudaGraphNodeType, std::variant_size_v<variant>> types = {
      cudaGraphNodeTypeKernel,    cudaGraphNodeTypeMemcpy,      cudaGraphNodeTypeMemset,
      cudaGraphNodeTypeHost,      cudaGraphNodeTypeGraph,       cudaGraphNodeTypeEmpty,
      cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeEventRecord, cudaGraphNodeTypeMemAlloc,
      cudaGraphNodeTypeMemFree,   cudaGraphNodeTypeKernel};
  return types[index()];
}

void run(Context& context, Stream& stream, const Work& work) {
  std::visit(Runner{context, stream}, work);
}

void issue(Context& context, cudaStream_t stream, Work work) {
  if (context.captures().includes(stream)) {
    context.captures().add(stream, std::move(work));
  } else {
    run(context, *context.stream(stream), work);
  }
}

}  // namespace smelt::runtime
