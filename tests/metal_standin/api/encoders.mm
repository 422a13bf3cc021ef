#import "api/objects.h"

#include "core/blit_encoder.h"
#include "core/compute_encoder.h"

using namespace standin;

@interface StandInEncoder : StandInObject <MTLCommandEncoder> {
 @public
  std::shared_ptr<Encoder> core;
}
- (void)updateFence:(id<MTLFence>)fence;
- (void)waitForFence:(id<MTLFence>)fence;
@end

@interface StandInComputeEncoder : StandInEncoder <MTLComputeCommandEncoder>
@end

@interface StandInBlitEncoder : StandInEncoder <MTLBlitCommandEncoder>
@end

namespace {

Extent extent(MTLSize size) { return {size.width, size.height, size.depth}; }

}  // namespace

@implementation StandInEncoder
- (void)setLabel:(NSString*)value {
  [super setLabel:value];
  core->setLabel(text(value));
}

- (void)pushDebugGroup:(NSString*)name {
  core->pushDebugGroup(text(expect<NSString>(name, "a name")));
}

- (void)popDebugGroup {
  core->popDebugGroup();
}

- (void)updateFence:(id<MTLFence>)fence {
  core->updateFence(expect<StandInFence>(fence, "a fence")->core);
}

- (void)waitForFence:(id<MTLFence>)fence {
  core->waitForFence(expect<StandInFence>(fence, "a fence")->core);
}

- (void)endEncoding {
  core->end();
}
@end

@implementation StandInComputeEncoder
- (ComputeEncoder&)compute {
  return static_cast<ComputeEncoder&>(*core);
}

- (void)setComputePipelineState:(id<MTLComputePipelineState>)state {
  [self compute].setPipeline(expect<StandInPipeline>(state, "a pipeline")->core);
}

- (void)setBytes:(const void*)bytes length:(NSUInteger)length atIndex:(NSUInteger)index {
  [self compute].setBytes(bytes, length, index);
}

- (void)setBuffer:(id<MTLBuffer>)buffer offset:(NSUInteger)offset atIndex:(NSUInteger)index {
  [self compute].setBuffer(buffer ? bufferOf(buffer) : nullptr, offset, index);
}

- (void)setThreadgroupMemoryLength:(NSUInteger)length atIndex:(NSUInteger)index {
  [self compute].setThreadgroupLength(length, index);
}

- (void)useResource:(id<MTLResource>)resource usage:(MTLResourceUsage)usage {
  [self compute].useResource(bufferOf(resource), {.reads = (usage & MTLResourceUsageRead) != 0,
                                                  .writes = (usage & MTLResourceUsageWrite) != 0});
}

- (void)useResources:(const id<MTLResource>*)resources
               count:(NSUInteger)count
               usage:(MTLResourceUsage)usage {
  for (NSUInteger index = 0; index < count; ++index) {
    [self useResource:resources[index] usage:usage];
  }
}

- (void)dispatchThreadgroups:(MTLSize)threadgroups threadsPerThreadgroup:(MTLSize)size {
  [self compute].dispatch(extent(threadgroups), false, extent(size));
}

- (void)dispatchThreads:(MTLSize)threads threadsPerThreadgroup:(MTLSize)size {
  [self compute].dispatch(extent(threads), true, extent(size));
}

- (void)memoryBarrierWithScope:(MTLBarrierScope)scope {
  if (scope & MTLBarrierScopeBuffers) [self compute].barrier();
}
@end

@implementation StandInBlitEncoder
- (BlitEncoder&)blit {
  return static_cast<BlitEncoder&>(*core);
}

- (void)copyFromBuffer:(id<MTLBuffer>)source
          sourceOffset:(NSUInteger)sourceOffset
              toBuffer:(id<MTLBuffer>)destination
     destinationOffset:(NSUInteger)destinationOffset
                  size:(NSUInteger)size {
  [self blit].copy(bufferOf(source), sourceOffset, bufferOf(destination), destinationOffset, size);
}

- (void)fillBuffer:(id<MTLBuffer>)buffer range:(NSRange)range value:(uint8_t)value {
  [self blit].fill(bufferOf(buffer), range.location, range.length, value);
}
@end

id<MTLComputeCommandEncoder> standin::newComputeEncoder(std::shared_ptr<CommandBuffer> commands,
                                                        MTLDispatchType type) {
  return newFace<StandInComputeEncoder>(
      std::make_shared<ComputeEncoder>(std::move(commands), type == MTLDispatchTypeConcurrent));
}

id<MTLBlitCommandEncoder> standin::newBlitEncoder(std::shared_ptr<CommandBuffer> commands) {
  return newFace<StandInBlitEncoder>(std::make_shared<BlitEncoder>(std::move(commands)));
}
