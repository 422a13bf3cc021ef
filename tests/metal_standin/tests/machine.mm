#import "machine.h"

#include <sys/resource.h>

#include <cstdlib>

namespace standin::test {
namespace {

constexpr const char* appendSource = R"(
struct Arguments { ulong address; ulong digit; };
kernel void k(constant Arguments& arguments [[buffer(0)]]) {
  device uint* word = reinterpret_cast<device uint*>(arguments.address);
  *word = *word * 10 + uint(arguments.digit);
})";

[[noreturn]] void runAndExit(const std::string& knob, const Scenario& scenario) {
  const rlimit noCoreFile{};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  if (const size_t equals = knob.find('='); equals != std::string::npos) {
    setenv(knob.substr(0, equals).c_str(), knob.substr(equals + 1).c_str(), 1);
  }
  Machine machine;
  scenario(machine);
  const testing::TestResult& result =
      *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int part = 0; part < result.total_part_count(); ++part) {
    std::cerr << result.GetTestPartResult(part) << "\n";
  }
  std::_Exit(result.Failed() ? EXIT_FAILURE : EXIT_SUCCESS);
}

}  // namespace

id<MTLBuffer> Machine::buffer(NSUInteger bytes, MTLResourceOptions options) const {
  return [[device_ newBufferWithLength:bytes options:options] autorelease];
}

id<MTLResidencySet> Machine::setWith(id<MTLBuffer> buffer) const {
  MTLResidencySetDescriptor* descriptor = [[MTLResidencySetDescriptor new] autorelease];
  id<MTLResidencySet> set = [device_ newResidencySetWithDescriptor:descriptor error:nullptr];
  [set addAllocation:buffer];
  return [set autorelease];
}

id<MTLLibrary> Machine::library(const std::string& source, NSError** error,
                                MTLCompileOptions* options) const {
  const std::string whole = "#include <metal_stdlib>\nusing namespace metal;\n" + source;
  NSString* text = [NSString stringWithUTF8String:whole.c_str()];
  NSError* unexpected = nil;
  id<MTLLibrary> library = [device_ newLibraryWithSource:text
                                                 options:options
                                                   error:error ? error : &unexpected];
  EXPECT_EQ(message(unexpected), "");
  return [library autorelease];
}

id<MTLComputePipelineState> Machine::pipeline(id<MTLFunction> function, NSError** error) const {
  return [[device_ newComputePipelineStateWithFunction:function error:error] autorelease];
}

id<MTLComputePipelineState> Machine::pipeline(const std::string& source, NSError** error) const {
  return pipeline([[library(source) newFunctionWithName:@"k"] autorelease], error);
}

NSError* Machine::compute(const std::function<void(Compute)>& encode) const {
  id<MTLCommandBuffer> batch = commands();
  Compute encoder = [batch computeCommandEncoder];
  encode(encoder);
  [encoder endEncoding];
  return finish(batch);
}

NSError* Machine::blit(const std::function<void(Blit)>& encode) const {
  id<MTLCommandBuffer> batch = commands();
  Blit encoder = [batch blitCommandEncoder];
  encode(encoder);
  [encoder endEncoding];
  return finish(batch);
}

void Machine::appendDigit(Compute encoder, id<MTLBuffer> buffer, uint32_t digit) const {
  const uint64_t arguments[] = {buffer.gpuAddress, digit};
  [encoder setComputePipelineState:pipeline(appendSource)];
  [encoder setBytes:arguments length:sizeof arguments atIndex:0];
  dispatch(encoder);
}

void dispatch(Compute encoder, NSUInteger threadgroups, NSUInteger threads) {
  [encoder dispatchThreadgroups:MTLSizeMake(threadgroups, 1, 1)
          threadsPerThreadgroup:MTLSizeMake(threads, 1, 1)];
}

NSError* finish(id<MTLCommandBuffer> commands) {
  [commands commit];
  [commands waitUntilCompleted];
  EXPECT_EQ(commands.status,
            commands.error ? MTLCommandBufferStatusError : MTLCommandBufferStatusCompleted);
  return commands.error;
}

void expectMisuse(const char* pattern, const Scenario& scenario, const std::string& knob) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(runAndExit(knob, scenario), std::string("Metal stand-in: .*") + pattern);
}

void withKnob(const std::string& knob, const Scenario& scenario) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(runAndExit(knob, scenario), testing::ExitedWithCode(EXIT_SUCCESS), "");
}

}  // namespace standin::test
