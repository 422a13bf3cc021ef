// Runs threadgroups, one after another, on one host thread.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include <boost/context/detail/fcontext.hpp>

#include "shader/runner/code.h"
#include "shader/runner/memory.h"
#include "shader/runner/watchdog.h"

namespace standin::shader {

// One dispatch, as its workers share it.
struct Job {
  const KernelCode* kernel = nullptr;
  // Complete but for what differs between threadgroups.
  abi::Inputs inputs{};
  MemoryMap memory;
  std::vector<const void*> definedConstants;
  uint64_t threadgroups = 0;
  uint32_t firstStamp = 0;

  std::atomic<uint64_t> started = 0;
  std::optional<Watchdog> watchdog;
  // Whoever sets `failed` writes `fault`.
  std::atomic<bool> failed = false;
  std::string fault;
};

// What the active lanes of a SIMD group brought to an operation. include/__metal_simd repeats it.
struct SimdValues {
  // Garbage for the other lanes.
  std::array<uint32_t, simdWidth> values;
  uint32_t active;
  uint32_t anyBits;
  // The lane that is running.
  uint32_t lane;
};

class Worker {
 public:
  explicit Worker(unsigned index);

  // Returns when no threadgroup is left to start, or the job has failed.
  void work(Job& job);

  // The rest is for the running shader.
  static Worker& current() { return *currentWorker; }
  const Job& job() const { return *job_; }

  void* reach(uint64_t address, uint64_t bytes, abi::Access access) {
    std::byte* host = memory_.reach(address, bytes, access);
    if (host == nullptr) refuse(address, bytes, access);
    if (access.coherent && job_->kernel->waits) observe(address, host, bytes);
    return host;
  }

  [[noreturn]] void fault(const std::string& message, uint32_t line);
  // Adds steps to the thread's position, and removes them. See compiler/convergence.cpp.
  uint64_t* enter(uint32_t steps, uint32_t line);
  void leave(uint32_t steps) { running_->depth -= steps; }
  // `uniform` must be the same in all the active lanes.
  const SimdValues* join(uint32_t value, uint32_t uniform);
  void takeTurn();
  void barrier();
  uint32_t random();
  uint32_t builtin(uint32_t which, uint32_t axis);

 private:
  using Context = boost::context::detail::fcontext_t;
  using Transfer = boost::context::detail::transfer_t;

  enum class Wait : uint8_t { Join, Turn, Barrier };

  struct Thread {
    Context context = nullptr;
    uint32_t index = 0;
    uint32_t line = 0;
    uint32_t value = 0;
    uint32_t uniform = 0;
    uint32_t depth = 0;
    Wait wait = Wait::Turn;
    std::array<uint64_t, 64> steps{};
    // The latest addresses and values that it has seen, hashed.
    std::array<uint32_t, 8> seen{};
    uint32_t seenCount = 0;

    std::span<const uint64_t> position() const { return {steps.data(), depth}; }
  };

  // Each holds a bit for each lane. Finished lanes are in none.
  struct SimdGroup {
    Thread* lanes = nullptr;
    uint32_t ready = 0;
    uint32_t waiting = 0;
    uint32_t atBarrier = 0;
  };

  // worker.cpp
  void runThreadgroup(uint64_t index);
  void listPositions();
  void placeThread(uint32_t index);
  void runThread(uint32_t index);
  void start(Thread& thread, void (*body)(Transfer));
  static void threadBody(Transfer from);
  static void allThreadsBody(Transfer from);
  static void switchTo(Context target, Context& save);
  void runLanes(SimdGroup& group, uint32_t lanes);
  void switchToNextLane(Context& save);
  void report(const std::string& message, uint32_t line, uint32_t thread);
  [[noreturn]] void refuse(uint64_t address, uint64_t bytes, abi::Access access);

  // schedule.cpp
  void schedule();
  bool advance(SimdGroup& group);
  void gather(const SimdGroup& group, uint32_t lanes);
  bool releaseBarrier();
  void wait(Wait kind);
  void observe(uint64_t address, const std::byte* host, uint64_t bytes);

  [[gnu::tls_model("initial-exec")]] static inline thread_local Worker* currentWorker = nullptr;

  unsigned index_;
  Job* job_ = nullptr;
  Memory memory_;
  abi::Inputs inputs_{};
  uint32_t threadCount_ = 0;
  // Of each thread within a threadgroup of this shape.
  std::vector<Size> positions_;
  Size shape_{};
  // Whether this threadgroup's lanes and SIMD groups run from last to first.
  bool backwards_ = false;
  uint32_t randomState_ = 1;

  Pages stacks_;
  std::vector<Thread> threads_;
  std::vector<SimdGroup> groups_;
  Context scheduler_ = nullptr;
  SimdGroup* group_ = nullptr;
  Thread* running_ = nullptr;
  // The lanes of group_ that are to run before the scheduler does.
  uint32_t pending_ = 0;
  SimdValues simd_{};

  // Reads since a thread last saw something new.
  uint64_t idleReads_ = 0;
  bool sawNews_ = false;
};

}  // namespace standin::shader
