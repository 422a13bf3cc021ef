// A program's own Metal work. Metal is the one backend that has native objects.
#include <smelt/metal.h>

#include "runtime/api/entry.h"
#include "runtime/core/device_choice.h"
#include "runtime/core/graphs/work.h"
#include "runtime/core/grid_slicer.h"
#include "runtime/core/properties.h"

using namespace smelt::runtime;

namespace {

using Target = NativeCommand::Target;

/// For a question whose failure is an answer, and no error to remember.
template <class Answer>
Answer askOr(Answer otherwise, const auto& ask) noexcept {
  try {
    return ask();
  } catch (...) {
    return otherwise;
  }
}

/// Metal skips a dispatch that is too large, and reports nothing.
void checkMetalLimits(const SmeltMetalLaunch& launch, const LaunchShape& shape,
                      const std::string& name, const DeviceInfo& info) {
  const auto check = [&](uint64_t needed, uint64_t most, const char* what) {
    requireResource(name, needed, what, info.name, most);
  };
  check(blocksIn(shape.block), launch.maxThreads, "threads in a block");
  check(launch.staticSharedBytes + roundUp(launch.dynamicSharedBytes, 16), info.maxSharedBytes,
        "bytes of shared memory");
  check(uint64_t{shape.grid[0]} * shape.block[0], UINT32_MAX, "threads along x");
}

/// `measure` checks the work, and returns its number of threads.
cudaError_t take(const SmeltMetalWork* work, Target target, cudaStream_t stream,
                 const auto& measure) {
  return enter([&] {
    const std::shared_ptr<void> state(input(work).state, [release = work->release](void* unused) {
      if (release) release(unused);
    });
    require(work->name && work->encode);
    const std::shared_ptr<Context> context = currentContext();
    if (!chosenAdapter().native()) {
      failLoudly(cudaErrorNotSupported, std::string(work->name) + " needs the Metal backend");
    }
    const auto encode = [call = work->encode, state](void* on) { return call(on, state.get()); };
    try {
      const auto command =
          std::make_shared<NativeCommand>(NativeCommand{work->name, target, encode});
      issue(*context, stream, NativeWork(*context, command, measure(context->info())));
    } catch (const Failure&) {
      if (context->captures().includes(stream)) context->captures().spoil(stream);
      throw;
    }
  });
}

}  // namespace

void* smeltMetalDevice() {
  return askOr<void*>(nullptr, [] { return chosenAdapter().native(); });
}

SmeltMetalPlace smeltMetalPlace(const void* pointer) {
  return askOr(SmeltMetalPlace{}, [&] {
    const Location found = currentContext()->memory().locate(pointer, Side::Device);
    // Virtual memory may move to another buffer before the work runs.
    const bool stays = found.isInBuffer() && found.kind != AllocationKind::Virtual;
    void* buffer = stays ? found.region.buffer->native() : nullptr;
    return buffer ? SmeltMetalPlace{buffer, found.region.offset, found.bytesLeft}
                  : SmeltMetalPlace{};
  });
}

uint64_t smeltMetalAddress(const void* pointer) {
  const auto address = reinterpret_cast<uint64_t>(pointer);
  return askOr(address, [&] {
    const std::shared_ptr<Context> context = currentContext();
    Memory& memory = context->memory();
    return memory.unified().translate(memory.addressForKernels(address));
  });
}

cudaError_t smeltMetalLaunch(const SmeltMetalLaunch* launch, const SmeltMetalWork* work,
                             cudaStream_t stream) {
  return take(work, Target::Encoder, stream, [&](const DeviceInfo& info) {
    const LaunchShape shape =
        shapeOf(input(launch).grid, launch->block, launch->dynamicSharedBytes);
    checkShape(shape, launch->launchBound,
               cudaSharedBytes - std::min<uint64_t>(cudaSharedBytes, launch->staticSharedBytes));
    checkMetalLimits(*launch, shape, work->name, info);
    return std::min(blocksIn(shape.grid), UINT64_MAX / cudaThreadsPerBlock) * blocksIn(shape.block);
  });
}

cudaError_t smeltMetalEncode(uint64_t cost, const SmeltMetalWork* work, cudaStream_t stream) {
  return take(work, Target::CommandBuffer, stream, [&](const DeviceInfo&) { return cost; });
}
