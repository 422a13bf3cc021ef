#include "runtime/backend/cpu/kernel_task.h"

#include <csignal>
#include <cstring>

#include "image/check_abi.h"
#include "runtime/backend/cpu/fault_guard.h"
#include "runtime/backend/cpu/pages.h"
#include "runtime/checker/checker.h"
#include "runtime/support/arithmetic.h"
#include "runtime/support/failure.h"
#include "runtime/support/steady_time.h"

namespace smelt::runtime::cpu {
namespace {

struct alignas(image::argumentAlignment) ArgumentLine {
  std::byte bytes[image::argumentAlignment];
};

/// Kernels that index a little outside their shared memory get away with it on a GPU.
constexpr uint64_t sharedMargin = 64 * kibibyte;

void* reserveScratch(image::CpuWorker*, uint64_t bytes) {
  thread_local Pages scratch;
  return scratch.reserve(roundUp(bytes + 1, mebibyte));
}

std::byte* reserveShared(uint32_t bytes) {
  thread_local Pages shared;
  std::byte* start = shared.reserve(roundUp(bytes + 2 * sharedMargin, mebibyte));
  require(start != nullptr, cudaErrorLaunchOutOfResources);
  return start + sharedMargin;
}

void runBlocks(const PipelineRecipe& recipe, const void* arguments, uint64_t first, uint64_t end) {
  image::CpuWorker worker{.arguments = arguments,
                          .shared = reserveShared(recipe.sharedBytes),
                          .reserveScratch = reserveScratch,
                          .readClock = steadyNanoseconds,
                          .blockDim = {recipe.block[0], recipe.block[1], recipe.block[2]},
                          .sharedBytes = recipe.sharedBytes};
  auto body = [&] {
    if (image::isChecked(*recipe.code)) return checker::runBlocks(recipe, worker, first, end);
    recipe.cpuKernel(&worker, first, end);
  };
  const int signal = runGuarded([](void* call) { (*static_cast<decltype(body)*>(call))(); }, &body);
  if (signal == 0) return;

  const std::string kernel = "kernel " + demangle(recipe.kernel->name);
  if (signal == SIGSEGV || signal == SIGBUS) {
    failLoudly(cudaErrorIllegalAddress, kernel + " accessed an illegal address");
  }
  failLoudly(cudaErrorLaunchFailure, kernel + " crashed: " + strsignal(signal));
}

}  // namespace

Task kernelTask(const PipelineRecipe& recipe, Dimensions blocks,
                std::span<const std::byte> arguments) {
  const auto lines = std::make_shared<std::vector<ArgumentLine>>(
      divideRoundingUp(arguments.size(), sizeof(ArgumentLine)));
  std::byte* copy = lines->front().bytes;
  const auto address = reinterpret_cast<uint64_t>(copy);
  std::memcpy(copy, arguments.data(), arguments.size());
  std::memcpy(copy + offsetof(image::LaunchHeader, arguments), &address, sizeof address);
  image::LaunchHeader header{};
  std::memcpy(&header, copy, sizeof header);
  uint64_t start = 0;
  for (const size_t axis : {2, 1, 0})
    start = (start * header.gridDim[axis]) + header.firstBlock[axis];

  return {.items = uint64_t{blocks[0]} * blocks[1] * blocks[2],
          // A block that waits for a later one must not have that block in its own chunk.
          .oneAtATime = recipe.kernel->spins,
          .run = [&recipe, lines, start](uint64_t first, uint64_t end) {
            runBlocks(recipe, lines->data(), start + first, start + end);
          }};
}

}  // namespace smelt::runtime::cpu
