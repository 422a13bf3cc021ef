#import "api/objects.h"

using namespace standin;

@implementation StandInBuffer
- (NSUInteger)length {
  return core->length();
}

- (NSUInteger)allocatedSize {
  return core->allocatedBytes();
}

- (uint64_t)gpuAddress {
  return core->gpuAddress();
}

- (void*)contents {
  return core->contents();
}

- (MTLResourceOptions)resourceOptions {
  return options;
}

- (MTLStorageMode)storageMode {
  return options & MTLResourceStorageModePrivate ? MTLStorageModePrivate : MTLStorageModeShared;
}
@end

@implementation MTLResidencySetDescriptor
@synthesize label, initialCapacity;

- (void)dealloc {
  [label release];
  [super dealloc];
}
@end

@implementation StandInResidencySet
- (uint64_t)allocatedSize {
  return allocatedBytes(core->committed());
}

- (NSUInteger)allocationCount {
  return core->staged().size();
}

- (void)addAllocation:(id<MTLAllocation>)allocation {
  core->add(bufferOf(allocation));
}

- (void)removeAllocation:(id<MTLAllocation>)allocation {
  core->remove(bufferOf(allocation));
}

- (void)removeAllAllocations {
  core->clear();
}

- (BOOL)containsAllocation:(id<MTLAllocation>)allocation {
  return core->staged().contains(bufferOf(allocation));
}

- (void)commit {
  core->commit();
}

// These two are hints. Only attaching the set guarantees anything to a command buffer.
- (void)requestResidency {
}

- (void)endResidency {
}
@end

@implementation StandInFence
@end
