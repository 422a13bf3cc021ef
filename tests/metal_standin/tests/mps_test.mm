// What MPS refuses, and what it does that a caller may not expect.
#import <MetalPerformanceShadersGraph/MetalPerformanceShadersGraph.h>

#import "machine.h"

namespace standin::test {
namespace {

MPSShape* shape(int rows, int columns) {
  return [NSArray
      arrayWithObjects:[NSNumber numberWithInt:rows], [NSNumber numberWithInt:columns], nil];
}

MPSNDArray* matrixIn(id<MTLBuffer> buffer, NSUInteger offset = 0, BOOL packsRows = YES) {
  MPSNDArrayDescriptor* descriptor = [MPSNDArrayDescriptor descriptorWithDataType:MPSDataTypeFloat32
                                                                            shape:shape(2, 2)];
  descriptor.preferPackedRows = packsRows;
  return [[[MPSNDArray alloc] initWithBuffer:buffer offset:offset
                                  descriptor:descriptor] autorelease];
}

/// A graph that squares a matrix.
struct Square {
  explicit Square(int side = 2)
      : input([graph placeholderWithShape:shape(side, side) dataType:MPSDataTypeFloat32 name:nil]) {
  }

  /// Returns the command buffer in which encoding may go on.
  id<MTLCommandBuffer> encode(id<MTLCommandBuffer> commands, MPSNDArray* from, MPSNDArray* to,
                              MPSGraphOptimization level = MPSGraphOptimizationLevel0) const {
    const auto binding = [](MPSGraphTensor* tensor, MPSNDArray* array) {
      return [NSDictionary
          dictionaryWithObject:[[[MPSGraphTensorData alloc] initWithMPSNDArray:array] autorelease]
                        forKey:tensor];
    };
    MPSGraphCompilationDescriptor* compilation = [[MPSGraphCompilationDescriptor new] autorelease];
    compilation.optimizationLevel = level;
    MPSGraphExecutionDescriptor* execution = [[MPSGraphExecutionDescriptor new] autorelease];
    execution.compilationDescriptor = compilation;
    MPSCommandBuffer* wrapper = [MPSCommandBuffer commandBufferWithCommandBuffer:commands];
    [graph encodeToCommandBuffer:wrapper
                           feeds:from ? binding(input, from) : nil
                targetOperations:nil
               resultsDictionary:binding(output, to)
             executionDescriptor:execution];
    return wrapper.rootCommandBuffer;
  }

  MPSGraph* graph = [[MPSGraph new] autorelease];
  MPSGraphTensor* input;
  MPSGraphTensor* output = [graph matrixMultiplicationWithPrimaryTensor:input
                                                        secondaryTensor:input
                                                                   name:nil];
};

TEST(Mps, RowsArePaddedUnlessPackingIsAskedFor) {
  const Machine machine;
  id<MTLBuffer> buffer = machine.buffer();
  auto* numbers = static_cast<float*>(buffer.contents);
  std::ranges::copy(std::array{1, 2, 3, 4}, numbers);
  finish(Square().encode(machine.commands(), matrixIn(buffer), matrixIn(buffer, 16, NO)));
  EXPECT_EQ(std::vector(numbers + 4, numbers + 10), (std::vector<float>{7, 10, 0, 0, 15, 22}));
}

TEST(Mps, SometimesCommitsTheCommandBuffer) {
  const Machine machine;
  int replaced = 0;
  for (int round = 0; round < 3; ++round) {
    id<MTLCommandBuffer> given = machine.commands();
    id<MTLCommandBuffer> last =
        Square().encode(given, matrixIn(machine.buffer()), matrixIn(machine.buffer()));
    replaced += last != given;
    finish(last);
  }
  EXPECT_EQ(replaced, 2);
}

TEST(Mps, MisuseAborts) {
  expectMisuse("overruns a buffer", [](Machine& m) { matrixIn(m.buffer(), 52); });
  expectMisuse("must end in 1", [](Machine& m) {
    [matrixIn(m.buffer()) arrayViewWithShape:shape(2, 2) strides:shape(1, 2)];
  });
  expectMisuse("wrongly", [](Machine&) { Square(32767); });
  expectMisuse("another graph",
               [](Machine&) { [Square().graph tanhWithTensor:Square().input name:nil]; });
  expectMisuse("has no feed",
               [](Machine& m) { Square().encode(m.commands(), nil, matrixIn(m.buffer())); });
  expectMisuse("differs in type or shape", [](Machine& m) {
    Square(3).encode(m.commands(), matrixIn(m.buffer()), matrixIn(m.buffer()));
  });
  expectMisuse("overlaps", [](Machine& m) {
    id<MTLBuffer> buffer = m.buffer();
    Square().encode(m.commands(), matrixIn(buffer), matrixIn(buffer, 4));
  });
  expectMisuse("leave the GPU", [](Machine& m) {
    Square().encode(m.commands(), matrixIn(m.buffer()), matrixIn(m.buffer()),
                    MPSGraphOptimizationLevel1);
  });
  expectMisuse("open", [](Machine& m) {
    id<MTLCommandBuffer> commands = m.commands();
    [commands blitCommandEncoder];
    Square().encode(commands, matrixIn(m.buffer()), matrixIn(m.buffer()));
  });
}

}  // namespace
}  // namespace standin::test
