// Short ways to drive Metal in a test. All objects live until the Machine's pool is drained.
#import <Metal/Metal.h>

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <string>

namespace standin::test {

constexpr MTLResourceOptions untracked = MTLResourceHazardTrackingModeUntracked;

using Compute = id<MTLComputeCommandEncoder>;
using Blit = id<MTLBlitCommandEncoder>;

class Machine {
 public:
  Machine() = default;
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() { [pool_ drain]; }

  id<MTLDevice> device() const { return device_; }
  id<MTLCommandQueue> queue() const { return queue_; }
  id<MTLCommandBuffer> commands() const { return [queue_ commandBuffer]; }
  id<MTLBuffer> buffer(NSUInteger bytes = 64, MTLResourceOptions options = untracked) const;
  /// Not committed, and not attached.
  id<MTLResidencySet> setWith(id<MTLBuffer> buffer) const;

  /// The source follows metal_stdlib, and its kernel is `k`.
  id<MTLLibrary> library(const std::string& source, NSError** error = nullptr,
                         MTLCompileOptions* options = nil) const;
  id<MTLComputePipelineState> pipeline(id<MTLFunction> function, NSError** error = nullptr) const;
  id<MTLComputePipelineState> pipeline(const std::string& source, NSError** error = nullptr) const;

  /// Runs one encoder to completion, and returns the command buffer's error.
  NSError* compute(const std::function<void(Compute)>& encode) const;
  NSError* blit(const std::function<void(Blit)>& encode) const;

  /// Sets the buffer's first word to ten times itself plus `digit`, through its GPU address.
  void appendDigit(Compute encoder, id<MTLBuffer> buffer, uint32_t digit) const;

 private:
  NSAutoreleasePool* pool_ = [NSAutoreleasePool new];
  id<MTLDevice> device_ = [MTLCreateSystemDefaultDevice() autorelease];
  id<MTLCommandQueue> queue_ = [[device_ newCommandQueue] autorelease];
};

using Scenario = std::function<void(Machine&)>;

inline uint32_t* words(id<MTLBuffer> buffer) { return static_cast<uint32_t*>(buffer.contents); }
inline std::string message(NSError* error) {
  return error ? error.localizedDescription.UTF8String : "";
}

void dispatch(Compute encoder, NSUInteger threadgroups = 1, NSUInteger threads = 1);
NSError* finish(id<MTLCommandBuffer> commands);

/// `knob` is NAME=VALUE, or empty. These run the scenario in a new process, which reads it afresh.
void expectMisuse(const char* pattern, const Scenario& scenario, const std::string& knob = "");
void withKnob(const std::string& knob, const Scenario& scenario);

}  // namespace standin::test
