// The Objective-C faces of the classes in core/. They convert arguments and keep Cocoa's rules of
// ownership; what Metal checks and does is in the core.
#import <Metal/Metal.h>

#include <memory>
#include <string>
#include <vector>

#include "core/buffer.h"
#include "core/command_buffer.h"
#include "core/encoder.h"
#include "core/misuse.h"
#include "core/pipeline.h"
#include "shader/shader.h"

@interface StandInObject : NSObject {
  NSString* label;
}
@property(copy) NSString* label;
@property(readonly) id<MTLDevice> device;
@end

@interface StandInBuffer : StandInObject <MTLBuffer> {
 @public
  std::shared_ptr<standin::Buffer> core;
  MTLResourceOptions options;
}
@end

@interface StandInResidencySet : StandInObject <MTLResidencySet> {
 @public
  std::shared_ptr<standin::ResidencySet> core;
}
@end

@interface StandInFence : StandInObject <MTLFence> {
 @public
  std::shared_ptr<standin::Fence> core;
}
@end

@interface StandInPipeline : StandInObject <MTLComputePipelineState> {
 @public
  std::shared_ptr<const standin::Pipeline> core;
}
@end

@interface StandInQueue : StandInObject <MTLCommandQueue> {
 @public
  std::shared_ptr<standin::Queue> core;
}
@end

@interface StandInCommandBuffer : StandInObject <MTLCommandBuffer> {
 @public
  std::shared_ptr<standin::CommandBuffer> core;
  id<MTLCommandQueue> queue;
  std::vector<std::shared_ptr<void>> handlers;
}
@end

namespace standin {

inline std::string text(NSString* string) { return string ? string.UTF8String : ""; }

/// Autoreleased.
NSString* toNSString(const std::string& text);

/// Aborts if the thread has no pool, since the object would then never be released.
id autoreleased(id object);

/// Autoreleased.
NSError* makeError(NSString* domain, NSInteger code, const std::string& message);

/// Stores an error if the caller asked for one, and returns nil.
std::nullptr_t fail(NSError** error, NSString* domain, NSInteger code, const std::string& message);

/// False for what came with macOS 15, when the stand-in plays an older one.
bool isAvailable(SEL selector);
void requireAvailable(SEL selector);

/// A retained face for `core`, or nil if that is null.
template <typename Face, typename Core>
Face* newFace(std::shared_ptr<Core> core) {
  if (!core) return nil;
  Face* face = [Face new];
  face->core = std::move(core);
  return face;
}

/// Aborts if the object is nil or of another class.
template <typename Face>
Face* expect(id object, const char* what) {
  require([object isKindOfClass:[Face class]], "expected ", what, ", and got ",
          object ? object_getClassName(object) : "nil");
  return object;
}

inline const auto& bufferOf(id object) { return expect<StandInBuffer>(object, "a buffer")->core; }

inline const auto& residencySetOf(id object) {
  return expect<StandInResidencySet>(object, "a residency set")->core;
}

inline const auto& commandBufferOf(id object) {
  return expect<StandInCommandBuffer>(object, "a command buffer")->core;
}

id<MTLDevice> theDevice();
id<MTLLibrary> newLibrary(NSString* source, MTLCompileOptions* options, NSError** error);
id<MTLComputePipelineState> newPipeline(MTLComputePipelineDescriptor* descriptor, NSError** error);
id<MTLComputeCommandEncoder> newComputeEncoder(std::shared_ptr<CommandBuffer> commands,
                                               MTLDispatchType type);
id<MTLBlitCommandEncoder> newBlitEncoder(std::shared_ptr<CommandBuffer> commands);

/// Keeps a copy of a block for as long as C++ holds the result.
template <typename Block>
std::shared_ptr<void> copyBlock(Block block) {
  return {_Block_copy(reinterpret_cast<const void*>(block)), _Block_release};
}

}  // namespace standin
