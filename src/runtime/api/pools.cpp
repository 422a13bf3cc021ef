// Stream-ordered allocation, in streams and in graphs.
#include "runtime/api/graph_entry.h"

using namespace smelt::runtime;

namespace {

cudaError_t withPool(cudaMemPool_t pool, const auto& body) {
  return withContext([&](Context& context) { body(*context.part<Pools>().find(pool)); });
}

cudaError_t withPoolsOf(int device, const auto& body) {
  return withContext([&](Context& context) {
    requireDevice(device);
    body(context.part<Pools>());
  });
}

void* allocate(Context& context, cudaMemPool_t handle, size_t bytes, cudaStream_t stream) {
  Pools& pools = context.part<Pools>();
  const std::shared_ptr<Pool> pool = pools.find(handle);
  if (!context.captures().includes(stream)) {
    context.stream(stream);
    context.captures().checkUnsafeCall();
    return pools.allocate(*pool, bytes);
  }
  void* pointer = nullptr;
  if (bytes == 0) return pointer;
  context.captures().addNode(stream, [&](Graph& graph, NodeHandles after) -> Node& {
    Node& node = graph.addAllocation(pools, bytes, after);
    pointer = node.as<Allocate>().memory->pointer();
    return node;
  });
  return pointer;
}

/// The only device may always use its memory, and nothing else may.
void checkAccess(const cudaMemAccessDesc* accesses, size_t count) {
  require(accesses != nullptr || count == 0);
  for (const cudaMemAccessDesc& access : std::span(accesses, count)) {
    require(access.location.type == cudaMemLocationTypeDevice);
    requireDevice(access.location.id);
    require(access.flags == cudaMemAccessFlagsProtReadWrite, cudaErrorInvalidDevice);
  }
}

cudaMemPoolAttr poolAttribute(cudaGraphMemAttributeType attribute) {
  constexpr std::array attributes = {cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                                     cudaMemPoolAttrReservedMemCurrent,
                                     cudaMemPoolAttrReservedMemHigh};
  require(static_cast<unsigned>(attribute) < attributes.size());
  return attributes[attribute];
}

}  // namespace

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return withContext([&](Context& context) {
    output(pointer) = nullptr;
    *pointer = allocate(context, context.part<Pools>().current(), bytes, stream);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return withContext([&](Context& context) {
    output(pointer) = nullptr;
    *pointer = allocate(context, pool, bytes, stream);
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  bool isOrdinary = false;
  const cudaError_t status = releasing([&](Context& context) {
    if (!pointer) return;
    Pools& pools = context.part<Pools>();
    if (context.captures().includes(stream)) {
      context.captures().addNode(stream, [&](Graph& graph, NodeHandles after) -> Node& {
        return graph.addFree(pools, pointer, after);
      });
      return;
    }
    const std::shared_ptr<Stream> ordered = context.stream(stream);
    context.captures().checkUnsafeCall();
    isOrdinary = !pools.release(pointer);
    // The checker learns of it through the queue, and the pool cannot shrink before that.
    if (context.memory().checked()) ordered->include(context.queue().last());
  });
  return isOrdinary ? cudaFree(pointer) : status;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return withContext([&](Context& context) {
    require(pool != nullptr);
    checkPoolProperties(input(properties));
    *pool = context.part<Pools>().create(properties->maxSize);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return releasing([&](Context& context) { context.part<Pools>().destroy(pool); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keptBytes) {
  return withPool(pool, [&](Pool& found) { found.trimTo(keptBytes); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return withPool(pool, [&](Pool& found) { found.getAttribute(attribute, value); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return withPool(pool, [&](Pool& found) { found.setAttribute(attribute, value); });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return withPool(pool, [&](Pool&) {
    const cudaMemAccessDesc access{output(location), cudaMemAccessFlagsProtReadWrite};
    checkAccess(&access, 1);
    output(flags) = access.flags;
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses,
                                 size_t count) {
  return withPool(pool, [&](Pool&) { checkAccess(accesses, count); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return withPoolsOf(device, [&](Pools& pools) { output(pool) = pools.defaultPool(); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return withPoolsOf(device, [&](Pools& pools) { output(pool) = pools.current(); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return withPoolsOf(device, [&](Pools& pools) { pools.setCurrent(pool); });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count,
                                     cudaMemAllocNodeParams* parameters) {
  return withGraph(graph, [&](Context& context, Graph& found) {
    require(node != nullptr);
    checkPoolProperties(output(parameters).poolProps);
    checkAccess(parameters->accessDescs, parameters->accessDescCount);
    Node& added =
        found.addAllocation(context.part<Pools>(), parameters->bytesize, listOf(after, count));
    parameters->dptr = added.as<Allocate>().memory->pointer();
    *node = added.handle();
  });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           cudaMemAllocNodeParams* parameters) {
  return withNode(node, [&](Node& found) {
    output(parameters) = {.poolProps = {.allocType = cudaMemAllocationTypePinned,
                                        .location = {cudaMemLocationTypeDevice, 0}},
                          .bytesize = found.as<Allocate>().bytes,
                          .dptr = found.as<Allocate>().memory->pointer()};
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* after, size_t count, void* pointer) {
  return withGraph(graph, [&](Context& context, Graph& found) {
    require(node != nullptr);
    *node = found.addFree(context.part<Pools>(), pointer, listOf(after, count)).handle();
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointerToPointer) {
  return withNode(node, [&](Node& found) {
    output(static_cast<void**>(pointerToPointer)) = found.as<Free>().memory->pointer();
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return withPoolsOf(device, [&](Pools& pools) {
    pools.graphPool().getAttribute(poolAttribute(attribute), value);
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return withPoolsOf(device, [&](Pools& pools) {
    pools.graphPool().setAttribute(poolAttribute(attribute), value);
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return withPoolsOf(device, [](Pools& pools) { pools.graphPool().trimTo(0); });
}
