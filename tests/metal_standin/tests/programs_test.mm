// Libraries, pipelines and the rules of a dispatch.
#import "machine.h"

namespace standin::test {
namespace {

constexpr const char* emptyKernel = "kernel void k() {}";
constexpr const char* sharingKernel = R"(
kernel void k(threadgroup uint* given [[threadgroup(0)]], uint i [[thread_position_in_grid]]) {
  threadgroup uint own[4096];
  own[i] = i;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  given[i] = own[i];
})";
constexpr const char* constantKernel = R"(
constant uint value [[function_constant(3)]];
kernel void k(device uint* out [[buffer(0)]]) { *out = value; })";

void expectRejected(const std::string& body, const std::string& reason) {
  const Machine machine;
  const std::string head = "kernel void k(device float* p [[buffer(0)]]) {";
  ASSERT_TRUE(machine.library(head + "*p = 1; }"));
  NSError* error = nil;
  EXPECT_FALSE(machine.library(head + body + "}", &error));
  EXPECT_EQ(error.code, NSInteger{MTLLibraryErrorCompileFailure});
  EXPECT_NE(message(error).find(reason), std::string::npos) << message(error);
}

uint32_t firstWordFrom(const Machine& machine, id<MTLFunction> function, uint32_t input = 0) {
  id<MTLBuffer> out = machine.buffer();
  words(out)[0] = input;
  EXPECT_FALSE(machine.compute([&](Compute encoder) {
    [encoder setComputePipelineState:machine.pipeline([function autorelease])];
    [encoder setBuffer:out offset:0 atIndex:0];
    dispatch(encoder);
  }));
  return words(out)[0];
}

Scenario dispatching(const char* source, const std::function<void(Compute)>& encode) {
  return [=](Machine& machine) {
    EXPECT_FALSE(machine.compute([&](Compute encoder) {
      [encoder setComputePipelineState:machine.pipeline(source)];
      encode(encoder);
    }));
  };
}

Scenario withThreadgroupBytes(NSUInteger bytes) {
  return dispatching(sharingKernel, [=](Compute encoder) {
    [encoder setThreadgroupMemoryLength:bytes atIndex:0];
    dispatch(encoder);
  });
}

TEST(Library, RejectsDouble) { expectRejected("double x = *p; *p = x;", "double"); }

TEST(Library, RejectsGoto) { expectRejected("goto end; end: *p = 1;", "goto"); }

TEST(Library, RejectsMixedAddressSpaces) {
  expectRejected("float x = 0; p = &x; *p = 1;", "address space");
  expectRejected("*(threadgroup float*)p = 1;", "address space");
}

TEST(Library, UsesFastMathUnlessToldOtherwise) {
  const Machine machine;
  const char* source = "kernel void k(device float* p [[buffer(0)]]) { *p = *p != *p ? 0 : 1; }";
  const auto noticesNan = [&](MTLCompileOptions* options) {
    id<MTLFunction> function = [machine.library(source, nullptr, options) newFunctionWithName:@"k"];
    return firstWordFrom(machine, function, 0x7fc00000) == 0;
  };
  MTLCompileOptions* options = [[MTLCompileOptions new] autorelease];
  EXPECT_FALSE(noticesNan(nil));
  EXPECT_FALSE(noticesNan(options));
  options.mathMode = MTLMathModeSafe;
  EXPECT_TRUE(noticesNan(options));
}

TEST(Function, TakesConstants) {
  const Machine machine;
  MTLFunctionConstantValues* values = [[MTLFunctionConstantValues new] autorelease];
  const uint32_t value = 77;
  [values setConstantValue:&value type:MTLDataTypeUInt atIndex:3];
  id<MTLLibrary> library = machine.library(constantKernel);
  EXPECT_EQ(firstWordFrom(machine, [library newFunctionWithName:@"k"
                                                 constantValues:values
                                                          error:nullptr]),
            value);
  NSError* error = nil;
  EXPECT_FALSE([library newFunctionWithName:@"other" constantValues:values error:&error]);
  EXPECT_EQ(error.code, NSInteger{MTLLibraryErrorFunctionNotFound});
}

TEST(Function, NeedsItsConstants) {
  expectMisuse("needs values", [](Machine& machine) { machine.pipeline(constantKernel); });
}

TEST(Pipeline, RefusesTooMuchStaticThreadgroupMemory) {
  const Machine machine;
  NSError* error = nil;
  EXPECT_FALSE(machine.pipeline(
      "kernel void k(device uint* p [[buffer(0)]]) { threadgroup uint a[8196]; a[p[0]] = 1; "
      "p[0] = a[p[1]]; }",
      &error));
  EXPECT_NE(message(error).find("32784 bytes of threadgroup memory"), std::string::npos);
}

TEST(Dispatch, TakesUpTo32KibOfThreadgroupMemory) {
  expectMisuse("32784 bytes of threadgroup memory", withThreadgroupBytes(16400));
  expectMisuse("multiple of 16", withThreadgroupBytes(24));
  expectMisuse("too little threadgroup memory", withThreadgroupBytes(0));
  Machine machine;
  withThreadgroupBytes(16384)(machine);
}

TEST(Dispatch, RefusesAnOversizedThreadgroup) {
  const auto ofThreads = [](NSUInteger threads) {
    return dispatching(emptyKernel, [=](Compute encoder) { dispatch(encoder, 1, threads); });
  };
  expectMisuse("limit of 1024 threads", ofThreads(1025));
  expectMisuse("limit of 768 threads", ofThreads(769), "SMELT_STANDIN_THREAD_LIMIT=768");
  withKnob("SMELT_STANDIN_THREAD_LIMIT=768", ofThreads(768));
}

TEST(Dispatch, RefusesAnEmptyOrOversizedGrid) {
  expectMisuse("empty", dispatching(emptyKernel, [](Compute encoder) { dispatch(encoder, 0); }));
  expectMisuse("too great", dispatching(emptyKernel, [](Compute encoder) {
                 dispatch(encoder, NSUInteger{1} << 32);
               }));
}

TEST(Dispatch, ChecksItsArguments) {
  const auto binding = [](NSUInteger bytes, NSUInteger index) {
    return dispatching("kernel void k(constant uint4& v [[buffer(0)]]) {}", [=](Compute encoder) {
      const std::string zeros(bytes, 0);
      [encoder setBytes:zeros.data() length:bytes atIndex:index];
      dispatch(encoder);
    });
  };
  expectMisuse("1 to 4096 bytes", binding(4097, 0));
  expectMisuse("not below 31", binding(16, 31));
  expectMisuse("nothing is bound to 'v'", binding(16, 1));
  expectMisuse("needs 16 bytes", binding(12, 0));
  Machine machine;
  binding(4096, 0)(machine);
}

TEST(Watchdog, CountsTheThreadsOfACommandBuffer) {
  withKnob("SMELT_STANDIN_WATCHDOG=128", [](Machine& machine) {
    const auto run = [&](int dispatches) {
      return machine.compute([&](Compute encoder) {
        [encoder setComputePipelineState:machine.pipeline(emptyKernel)];
        for (int done = 0; done < dispatches; ++done) dispatch(encoder, 2, 32);
      });
    };
    EXPECT_EQ(run(3).code, NSInteger{MTLCommandBufferErrorTimeout});
    EXPECT_FALSE(run(2));
  });
}

}  // namespace
}  // namespace standin::test
