#include "shader/runner/worker.h"

#include <bit>
#include <cstdlib>
#include <numeric>
#include <sstream>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "shader/unchecked.h"

namespace standin::shader {
namespace {

namespace fibers = boost::context::detail;

constexpr size_t guardBytes = 64 << 10;

// While this lives, arithmetic rounds to nearest and takes subnormal floats for zero.
class GpuFloatingPoint {
 public:
  GpuFloatingPoint() { write(gpuMode); }
  ~GpuFloatingPoint() { write(saved_); }

 private:
#if defined(__x86_64__)
  static constexpr uint64_t gpuMode = 0x9fc0;
  static uint64_t read() { return _mm_getcsr(); }
  static void write(uint64_t mode) { _mm_setcsr(mode); }
#else
  static constexpr uint64_t gpuMode = 1 << 24;
  static uint64_t read() { return __builtin_arm_rsr64("fpcr"); }
  static void write(uint64_t mode) { __builtin_arm_wsr64("fpcr", mode); }
#endif

  uint64_t saved_ = read();
};

// A permutation that begins with the last threadgroup and keeps neighbours apart.
class Scrambler {
 public:
  explicit Scrambler(uint64_t count) : count_(count), stride_(count / 8 * 3 + 1) {
    while (std::gcd(stride_, count) != 1) ++stride_;
  }

  uint64_t operator()(uint64_t turn) const {
    return count_ - 1 - static_cast<uint64_t>(__uint128_t{turn} * stride_ % count_);
  }

 private:
  uint64_t count_;
  uint64_t stride_;
};

template <typename Index>
Size positionOf(Index index, const Size& size) {
  if (index < size[0]) return {static_cast<uint32_t>(index), 0, 0};
  const Index row = index / size[0];
  return {static_cast<uint32_t>(index % size[0]), static_cast<uint32_t>(row % size[1]),
          static_cast<uint32_t>(row / size[1])};
}

}  // namespace

Worker::Worker(unsigned index)
    : index_(index),
      stacks_(maxThreadsPerThreadgroup * abi::stackBytes),
      threads_(maxThreadsPerThreadgroup) {
  for (uint32_t thread = 0; thread < threads_.size(); ++thread) threads_[thread].index = thread;
}

void Worker::work(Job& job) {
  const GpuFloatingPoint mode;
  currentWorker = this;
  job_ = &job;
  inputs_ = job.inputs;
  memory_.beginDispatch(job.memory);
  const Scrambler scramble(job.threadgroups);
  for (uint64_t turn = job.started++; turn < job.threadgroups && !job.failed;
       turn = job.started++) {
    // Out of order, a timed kernel would mostly wait for the host's caches.
    backwards_ = !isUnchecked() && turn % 2 == 0;
    runThreadgroup(isUnchecked() ? turn : scramble(turn));
    if (std::exchange(idleReads_, 0) >= Watchdog::readsPerReport) job.watchdog->progressed();
  }
  job.watchdog->finished(index_);
}

void Worker::runThreadgroup(uint64_t index) {
  auto& builtins = inputs_.builtins;
  const Size position = positionOf(index, builtins[abi::ThreadgroupsPerGrid]);
  builtins[abi::ThreadgroupPositionInGrid] = position;
  threadCount_ = 1;
  for (size_t axis = 0; axis < position.size(); ++axis) {
    const uint32_t whole = builtins[abi::DispatchThreadsPerThreadgroup][axis];
    // This is 0 only where the count of threads has wrapped.
    const uint32_t rest = builtins[abi::ThreadsPerGrid][axis] - position[axis] * whole;
    threadCount_ *= builtins[abi::ThreadsPerThreadgroup][axis] = std::min(whole - 1, rest - 1) + 1;
  }
  builtins[abi::SimdgroupsPerThreadgroup][0] = (threadCount_ + simdWidth - 1) / simdWidth;
  if (shape_ != builtins[abi::ThreadsPerThreadgroup]) listPositions();
  memory_.beginThreadgroup({job_->firstStamp, static_cast<uint32_t>(job_->firstStamp + 1 + index)});

  if (!job_->kernel->waits) {
    // The one fiber is there to be abandoned after a fault.
    running_ = threads_.data();
    start(*running_, allThreadsBody);
    switchTo(running_->context, scheduler_);
    return;
  }
  groups_.assign(builtins[abi::SimdgroupsPerThreadgroup][0], {});
  for (Thread& thread : std::span(threads_).first(threadCount_)) {
    start(thread, threadBody);
    SimdGroup& group = groups_[thread.index / simdWidth];
    if (group.lanes == nullptr) group.lanes = &thread;
    group.ready |= 1U << thread.index % simdWidth;
  }
  if (backwards_) std::ranges::reverse(groups_);
  schedule();
}

// Dividing for each thread would take longer than a small kernel does.
void Worker::listPositions() {
  shape_ = inputs_.builtins[abi::ThreadsPerThreadgroup];
  positions_.resize(threadCount_);
  for (uint32_t index = 0; index < threadCount_; ++index)
    positions_[index] = positionOf(index, shape_);
}

void Worker::placeThread(uint32_t index) {
  auto& builtins = inputs_.builtins;
  const Size position = positions_[index];
  builtins[abi::ThreadPositionInThreadgroup] = position;
  for (size_t axis = 0; axis < position.size(); ++axis) {
    builtins[abi::ThreadPositionInGrid][axis] =
        position[axis] + builtins[abi::ThreadgroupPositionInGrid][axis] *
                             builtins[abi::DispatchThreadsPerThreadgroup][axis];
  }
  builtins[abi::ThreadIndexInThreadgroup][0] = index;
  builtins[abi::ThreadIndexInSimdgroup][0] = index % simdWidth;
  builtins[abi::SimdgroupIndexInThreadgroup][0] = index / simdWidth;
}

void Worker::runThread(uint32_t index) {
  placeThread(index);
  job_->kernel->entry(&inputs_);
}

uint32_t Worker::builtin(uint32_t which, uint32_t axis) {
  // Another thread may have run since this one began.
  if (job_->kernel->waits &&
      inputs_.builtins[abi::ThreadIndexInThreadgroup][0] != running_->index) {
    placeThread(running_->index);
  }
  return inputs_.builtins[which][axis];
}

void Worker::start(Thread& thread, void (*body)(Transfer)) {
  std::byte* bottom = stacks_.as<std::byte>() + thread.index * abi::stackBytes;
  if (thread.context == nullptr) mprotect(bottom, guardBytes, PROT_NONE);
  // Stacks that began at equal offsets would fight over the same few lines of the cache.
  const size_t bytes = abi::stackBytes - thread.index % 128 * 576;
  thread.context = fibers::make_fcontext(bottom + bytes, bytes, body);
  thread.depth = 0;
  thread.seen = {};
}

// A switch hands over the place where the context that it leaves is to be kept.
void Worker::switchTo(Context target, Context& save) {
  const Transfer from = fibers::jump_fcontext(target, &save);
  *static_cast<Context*>(from.data) = from.fctx;
}

void Worker::threadBody(Transfer from) {
  *static_cast<Context*>(from.data) = from.fctx;
  Worker& worker = current();
  worker.runThread(worker.running_->index);
  worker.switchToNextLane(worker.running_->context);
}

void Worker::allThreadsBody(Transfer from) {
  *static_cast<Context*>(from.data) = from.fctx;
  Worker& worker = current();
  for (uint32_t turn = 0; turn < worker.threadCount_; ++turn) {
    worker.runThread(worker.backwards_ ? worker.threadCount_ - 1 - turn : turn);
  }
  switchTo(worker.scheduler_, worker.running_->context);
}

void Worker::runLanes(SimdGroup& group, uint32_t lanes) {
  group_ = &group;
  pending_ = lanes;
  switchToNextLane(scheduler_);
}

void Worker::switchToNextLane(Context& save) {
  Context target = scheduler_;
  if (pending_ != 0) {
    simd_.lane = backwards_ ? std::bit_width(pending_) - 1 : std::countr_zero(pending_);
    pending_ &= ~(1U << simd_.lane);
    running_ = &group_->lanes[simd_.lane];
    target = running_->context;
  }
  switchTo(target, save);
}

void Worker::report(const std::string& message, uint32_t line, uint32_t thread) {
  if (job_->failed.exchange(true)) return;
  const Size& group = inputs_.builtins[abi::ThreadgroupPositionInGrid];
  std::ostringstream text;
  text << message << " (";
  if (line != 0) text << "line " << line << ", ";
  text << "thread " << thread << " of threadgroup " << group[0] << "," << group[1] << ","
       << group[2] << ")";
  job_->fault = text.str();
}

void Worker::fault(const std::string& message, uint32_t line) {
  report(
      message, line,
      job_->kernel->waits ? running_->index : inputs_.builtins[abi::ThreadIndexInThreadgroup][0]);
  switchTo(scheduler_, running_->context);
  std::abort();
}

void Worker::refuse(uint64_t address, uint64_t bytes, abi::Access access) {
  fault(memory_.problem(address, bytes, access), access.line);
}

uint32_t Worker::random() {
  randomState_ = randomState_ * 1664525 + 1013904223;
  return randomState_ >> 16;
}

}  // namespace standin::shader
