#import "api/objects.h"

using namespace standin;

NSString* const MTLCommandBufferErrorDomain = @"MTLCommandBufferErrorDomain";

@implementation StandInCommandBuffer
- (id<MTLCommandQueue>)commandQueue {
  return queue;
}

- (MTLCommandBufferStatus)status {
  switch (core->status()) {
    case CommandBuffer::Status::Encoding:
      return MTLCommandBufferStatusNotEnqueued;
    case CommandBuffer::Status::Committed:
      return MTLCommandBufferStatusCommitted;
    case CommandBuffer::Status::Running:
      return MTLCommandBufferStatusScheduled;
    case CommandBuffer::Status::Finished:
      return core->outcome().fault ? MTLCommandBufferStatusError : MTLCommandBufferStatusCompleted;
  }
}

- (NSError*)error {
  const std::optional<Fault> fault = core->outcome().fault;
  if (!fault) return nil;
  const MTLCommandBufferError code = fault->kind == Fault::Kind::Watchdog
                                         ? MTLCommandBufferErrorTimeout
                                         : MTLCommandBufferErrorPageFault;
  return makeError(MTLCommandBufferErrorDomain, code, fault->message);
}

- (double)GPUStartTime {
  return core->outcome().startTime;
}

- (double)GPUEndTime {
  return core->outcome().endTime;
}

- (id<MTLComputeCommandEncoder>)computeCommandEncoder {
  return [self computeCommandEncoderWithDispatchType:MTLDispatchTypeSerial];
}

- (id<MTLComputeCommandEncoder>)computeCommandEncoderWithDispatchType:(MTLDispatchType)type {
  return autoreleased(newComputeEncoder(core, type));
}

- (id<MTLBlitCommandEncoder>)blitCommandEncoder {
  return autoreleased(newBlitEncoder(core));
}

- (void)useResidencySet:(id<MTLResidencySet>)set {
  core->useResidencySet(residencySetOf(set));
}

- (void)addCompletedHandler:(MTLCommandBufferHandler)handler {
  core->requireUncommitted("add a handler");
  require(handler != nil, "a completion handler is nil");
  handlers.push_back(copyBlock(handler));
}

- (void)commit {
  [self retain];
  core->commit(text(label), [self] {
    @autoreleasepool {
      for (const auto& handler : self->handlers) {
        reinterpret_cast<MTLCommandBufferHandler>(handler.get())(self);
      }
      self->handlers.clear();
      [self release];
    }
  });
}

- (void)waitUntilCompleted {
  core->waitUntilCompleted();
}

- (void)dealloc {
  [queue release];
  [super dealloc];
}
@end

@implementation StandInQueue
- (id<MTLCommandBuffer>)commandBufferThatRetains:(bool)retains {
  auto* commands = newFace<StandInCommandBuffer>(std::make_shared<CommandBuffer>(core, retains));
  commands->queue = [self retain];
  return autoreleased(commands);
}

- (id<MTLCommandBuffer>)commandBuffer {
  return [self commandBufferThatRetains:true];
}

- (id<MTLCommandBuffer>)commandBufferWithUnretainedReferences {
  return [self commandBufferThatRetains:false];
}

- (void)addResidencySet:(id<MTLResidencySet>)set {
  core->addResidencySet(residencySetOf(set));
}

- (void)removeResidencySet:(id<MTLResidencySet>)set {
  core->removeResidencySet(residencySetOf(set));
}
@end
