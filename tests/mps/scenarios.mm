// A program's own Metal work, and operations offered straight to MPS. test_mps.py runs each
// scenario, and checks what it prints and what the stand-in saw.
#import <Metal/Metal.h>
#include <cuda_runtime_api.h>
#include <smelt/metal.h>

#include <cmath>
#include <cstdio>
#include <functional>
#include <initializer_list>
#include <string_view>

#include "libs/mps/mapping.h"

using namespace smelt::mps;

namespace {

using Encode = std::function<void(void*)>;

int unreleased = 0;

SmeltMetalWork workOf(const char* name, Encode encode) {
  __atomic_add_fetch(&unreleased, 1, __ATOMIC_RELAXED);
  return {name,
          [](void* target, void* state) -> void* {
            (*static_cast<Encode*>(state))(target);
            return nullptr;
          },
          [](void* state) {
            __atomic_sub_fetch(&unreleased, 1, __ATOMIC_RELAXED);
            delete static_cast<Encode*>(state);
          },
          new Encode(std::move(encode))};
}

id<MTLComputePipelineState> newPipeline() {
  NSString* source = @"struct Arguments { device float* number; float digit; };\n"
                      "kernel void append(constant Arguments& given [[buffer(0)]],\n"
                      "                   uint index [[thread_position_in_grid]]) {\n"
                      "  if (index == 0) *given.number = *given.number * 10 + given.digit;\n"
                      "}\n";
  const auto device = static_cast<id<MTLDevice>>(smeltMetalDevice());
  id<MTLLibrary> library = [[device newLibraryWithSource:source options:nil
                                                   error:nullptr] autorelease];
  id<MTLFunction> function = [[library newFunctionWithName:@"append"] autorelease];
  return [device newComputePipelineStateWithFunction:function error:nullptr];
}

constexpr SmeltMetalLaunch oneThread = {.grid = 1, .block = 1, .maxThreads = 768};

/// *number = *number * 10 + digit
cudaError_t append(float* number, float digit, cudaStream_t stream = nullptr,
                   SmeltMetalLaunch launch = oneThread) {
  static const id<MTLComputePipelineState> pipeline = newPipeline();
  const std::pair arguments(smeltMetalAddress(number), digit);
  const SmeltMetalWork work = workOf("append", [=](void* target) {
    const auto encoder = static_cast<id<MTLComputeCommandEncoder>>(target);
    [encoder setComputePipelineState:pipeline];
    [encoder setBytes:&arguments length:sizeof arguments atIndex:0];
    [encoder dispatchThreadgroups:MTLSizeMake(launch.grid.x, 1, 1)
            threadsPerThreadgroup:MTLSizeMake(launch.block.x, 1, 1)];
  });
  return smeltMetalLaunch(&launch, &work, stream);
}

void blit(float* to, const float* from, cudaStream_t stream) {
  const SmeltMetalPlace source = smeltMetalPlace(from);
  const SmeltMetalPlace target = smeltMetalPlace(to);
  const SmeltMetalWork work = workOf("blit", [=](void* commands) {
    id<MTLBlitCommandEncoder> encoder =
        [static_cast<id<MTLCommandBuffer>>(commands) blitCommandEncoder];
    [encoder copyFromBuffer:static_cast<id<MTLBuffer>>(source.buffer)
               sourceOffset:source.offset
                   toBuffer:static_cast<id<MTLBuffer>>(target.buffer)
          destinationOffset:target.offset
                       size:sizeof *to];
    [encoder endEncoding];
  });
  smeltMetalEncode(1, &work, stream);
}

float* allocate(size_t count) {
  void* pointer = nullptr;
  cudaMalloc(&pointer, count * sizeof(float));
  return static_cast<float*>(pointer);
}

float* upload(std::initializer_list<float> values) {
  float* pointer = allocate(values.size());
  cudaMemcpy(pointer, values.begin(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
  return pointer;
}

void print(const float* values, int count) {
  for (int index = 0; index < count; ++index) {
    float value = 0;
    cudaMemcpy(&value, values + index, sizeof value, cudaMemcpyDeviceToHost);
    std::printf("%.7g ", std::round(value * 1000.0) / 1000 + 0.0);
  }
  std::puts(cudaGetErrorName(cudaGetLastError()));
}

Tensor packed(const void* data, std::initializer_list<int64_t> sizes, Type type = Type::Float) {
  Tensor tensor{data, type};
  for (const int64_t size : sizes) tensor.sizes[tensor.rank++] = size;
  for (int64_t axis = tensor.rank, stride = 1; axis-- > 0; stride *= tensor.sizes[axis])
    tensor.strides[axis] = stride;
  return tensor;
}

/// Takes a number through every kind of work, and back to where it was, with 113 after it.
void takeTurns(float* numbers, cudaStream_t stream) {
  append(numbers, 1, stream);
  blit(numbers + 1, numbers, stream);
  append(numbers + 1, 1, stream);
  // The stand-in's MPS treats its command buffer in each of three ways.
  for (const float alpha : {2.0F, 0.25F, 2.0F}) {
    take(Add{packed(numbers + 1, {1}), packed(numbers + 1, {1}), {alpha, 0}}, stream);
  }
  cudaMemcpyAsync(numbers, numbers + 1, sizeof(float), cudaMemcpyDeviceToDevice, stream);
  append(numbers, 3, stream);
}

void order() {
  float* numbers = upload({0, 0});
  cudaEvent_t events[2];
  for (cudaEvent_t& event : events) {
    cudaEventCreate(&event);
    takeTurns(numbers, nullptr);
    cudaEventRecord(event, nullptr);
    cudaLaunchHostFunc(nullptr, [](void*) {}, nullptr);
  }
  print(numbers, 1);
  float milliseconds = -1;
  cudaFree(numbers);  // It releases all finished work.
  cudaEventElapsedTime(&milliseconds, events[0], events[1]);
  std::printf("%d %d\n", milliseconds >= 0, unreleased);
}

void capture() {
  float* numbers = upload({0, 0});
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  takeTurns(numbers, stream);
  cudaGraph_t graph = nullptr;
  cudaStreamEndCapture(stream, &graph);
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiateWithFlags(&executable, graph, 0);
  cudaGraphDestroy(graph);
  print(numbers, 1);
  cudaGraphLaunch(executable, stream);
  cudaGraphLaunch(executable, stream);
  cudaGraphExecDestroy(executable);
  print(numbers, 1);
  cudaFree(numbers);
  std::printf("%d\n", unreleased);
}

void managed() {
  void* memory = nullptr;
  cudaMallocManaged(&memory, 2 * sizeof(float), cudaMemAttachGlobal);
  auto* numbers = new (memory) float[2]{};
  takeTurns(numbers, nullptr);
  print(numbers, 1);
  std::printf("%d %d %zu %d\n", smeltMetalAddress(numbers + 2) == smeltMetalAddress(numbers) + 8,
              smeltMetalAddress(nullptr) == 0, smeltMetalPlace(numbers + 1).bytes,
              smeltMetalPlace(&memory).buffer == nullptr);
}

void refusals() {
  float* number = upload({0});
  for (const SmeltMetalLaunch& launch : std::initializer_list<SmeltMetalLaunch>{
           {.grid = 0, .block = 1, .maxThreads = 768},
           {.grid = 1, .block = 64, .maxThreads = 768, .launchBound = 32},
           {.grid = 1, .block = 1024, .maxThreads = 768},
           {.grid = 1,
            .block = 1,
            .dynamicSharedBytes = 16,
            .staticSharedBytes = 32768,
            .maxThreads = 768},
           {.grid = 1 << 30, .block = 4, .maxThreads = 768},
           oneThread}) {
    append(number, 1, nullptr, launch);
    std::puts(cudaGetErrorName(cudaGetLastError()));
  }
  cudaFree(number);
  std::printf("%d\n", unreleased);
}

void longLaunches() {
  float* number = upload({0});
  for (int digit = 1; digit <= 2; ++digit)
    append(number, digit, nullptr, {.grid = 64, .block = 256, .maxThreads = 768});
  print(number, 1);
}

bool multiply(int64_t m, int64_t n, int64_t k, Blend blend = {}, Type type = Type::Float) {
  const Tensor d = packed(allocate(m * n), {1, m, n}, type);
  return take(Gemm{.a = packed(allocate(m * k), {1, m, k}, type),
                   .b = packed(allocate(k * n), {1, k, n}, type),
                   .c = d,
                   .d = d,
                   .blend = blend},
              nullptr);
}

bool convolve(int64_t channels) {
  return take(Convolution{.x = packed(allocate(1), {1, 1, 1, 1}),
                          .filter = packed(allocate(channels), {channels, 1, 1, 1}),
                          .y = packed(allocate(channels), {1, channels, 1, 1})},
              nullptr);
}

bool addSpread(int64_t span) {
  const Tensor from{allocate(maxElements / 2 + 1), Type::Half, 2, {2, 2}, {span - 2, 1}};
  const bool isTaken = take(Add{from, packed(allocate(4), {2, 2}), {1, 1}}, nullptr);
  cudaFree(const_cast<void*>(from.data));
  return isTaken;
}

void limits() {
  for (const int past : {0, 1}) {
    std::printf("%d", multiply(1, 1, maxProductDepth + past));
    std::printf("%d", multiply(1, maxProductSide + past, 1));
    std::printf("%d", multiply(maxProductSide + past, 1, 1));
    std::printf("%d", convolve(maxConvolutionAxis + past));
    std::printf("%d ", addSpread(maxElements + past));
  }
  std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
}

void exceptions() {
  const auto report = [](const char* what, bool isTaken) {
    if (isTaken) std::puts(what);
  };
  float* memory = allocate(64);
  const Tensor x = packed(memory, {1, 1, 4, 4});
  const Tensor y = packed(memory + 16, {1, 1, 3, 3});
  const Tensor other = packed(memory + 32, {1, 1, 4, 4});
  const Pooling pooling{.layer = {x, y}, .sizes = {2, 2}};
  report("pooling", take(pooling, nullptr));
  report("double", multiply(2, 2, 2, {}, Type::Other));
  report("alpha 0", multiply(2, 2, 2, {0, 1}));
  report("NaN", take(Pooling{.layer = {x, y}, .propagatesNan = 1, .sizes = {2, 2}}, nullptr));
  report("ties", take(Pooling{.layer = {x, y, y, other}, .sizes = {2, 2}}, nullptr));
  report("another size", take(Pooling{.layer = {x, other}, .sizes = {2, 2}}, nullptr));
  report("in place", take(Softmax{.layer = {x, x}}, nullptr));
  report("overlap", take(Add{packed(memory + 1, {1, 1, 4, 4}), x, {1, 1}}, nullptr));
  report("copy", take(Add{other, x}, nullptr));
  report("overrun", take(Add{packed(memory + 49, {1, 1, 4, 4}), x, {1, 1}}, nullptr));
  report("host memory", take(Add{packed(&pooling, {1, 1, 1, 1}), x, {1, 1}}, nullptr));
  report("version", smeltMpsTake(formatVersion + 1, Operation::Pooling, &pooling, nullptr));
  std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
}

void reuse() {
  multiply(2, 2, 2, {2, 3});
  multiply(2, 2, 3, {2, 3});
  multiply(2, 2, 2, {4, 5});
  // The first is used all along, and the second falls out of the cache.
  for (int rows = 1; rows <= 600; ++rows) {
    multiply(rows, 1, 1);
    if (rows % 100 == 0) multiply(2, 2, 2, {2, 3});
  }
  multiply(2, 2, 3, {2, 3});
  std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
}

/// Column-major, with a third row that must stay as it is.
void product() {
  const float nan = std::nanf("");
  const auto matrix = [](const float* data) {
    return Tensor{data, Type::Float, 3, {1, 2, 2}, {0, 1, 3}};
  };
  const Tensor a = matrix(upload({1, 3, nan, 2, 4}));
  const Tensor b = matrix(upload({5, 7, nan, 6, 8}));
  float* d = upload({nan, nan, -1, nan, nan});
  for (const Blend blend : {Blend{1, 0}, Blend{2, -1}, Blend{1, 1}}) {
    take(Gemm{.a = a, .b = b, .c = matrix(d), .d = matrix(d), .blend = blend}, nullptr);
    print(d, 5);
  }
}

void fourier() {
  const Tensor real = packed(upload({1, 2, 4, 8, 16, 32}), {1, 2, 3});
  float* half = allocate(8);
  const Tensor hermitean = packed(half, {1, 2, 2}, Type::ComplexFloat);
  take(Fft{real, hermitean}, nullptr);
  print(half, 8);
  take(Fft{hermitean, real, 1}, nullptr);
  print(static_cast<const float*>(real.data), 6);
  const Tensor impulse = packed(upload({0, 0, 1, 0, 0, 0, 0, 0}), {1, 4}, Type::ComplexFloat);
  for (const int isInverse : {0, 1}) {
    take(Fft{impulse, packed(half, {1, 4}, Type::ComplexFloat), isInverse}, nullptr);
    print(half, 8);
  }
}

/// Two steps of one unit, whose gates have the sums x + h, 2x, -x and 1.
void recurrent() {
  float* out = allocate(4);
  for (const Cell cell : {Cell::Relu, Cell::Lstm}) {
    const int64_t gates = cell == Cell::Lstm ? 4 : 1;
    take(Recurrent{.cell = cell,
                   .isReversed = cell == Cell::Relu,
                   .x = packed(upload({1, 2}), {2, 1, 1}),
                   .y = packed(out, {2, 1, 1}),
                   .inputWeights = packed(upload({1, 2, -1, 0}), {gates, 1}),
                   .recurrentWeights = packed(upload({1, 0, 0, 0}), {gates, 1}),
                   .recurrentBias = packed(upload({0, 0, 0, 1}), {gates}),
                   .hx = packed(upload({4}), {1, 1}),
                   .hy = packed(out + 2, {1, 1}),
                   .cy = packed(out + 3, {1, 1})},
         nullptr);
    print(out, cell == Cell::Lstm ? 4 : 3);
  }
}

void offer() {
  const SmeltMetalWork work = workOf("nothing", [](void*) {});
  std::printf("%d ", multiply(2, 2, 2));
  std::puts(cudaGetErrorName(smeltMetalEncode(1, &work, nullptr)));
}

}  // namespace

int main(int count, char** arguments) {
  const std::pair<std::string_view, void (*)()> scenarios[] = {{"order", order},
                                                               {"capture", capture},
                                                               {"managed", managed},
                                                               {"refusals", refusals},
                                                               {"long-launches", longLaunches},
                                                               {"limits", limits},
                                                               {"exceptions", exceptions},
                                                               {"reuse", reuse},
                                                               {"product", product},
                                                               {"fourier", fourier},
                                                               {"recurrent", recurrent},
                                                               {"offer", offer}};
  @autoreleasepool {
    for (const auto& [name, run] : scenarios) {
      if (count == 2 && name == arguments[1]) run();
    }
  }
}
