#include "runtime/core/current_context.h"

#include <cstdlib>

#include "runtime/core/device_choice.h"

namespace smelt::runtime {
namespace {

using namespace std::chrono_literals;

/// A kernel that never ends must not keep its process alive.
constexpr auto patienceAtExit = 5s;

struct State {
  std::mutex mutex;
  std::shared_ptr<Context> context;
  std::atomic<bool> isExiting = false;
};

/// Never destroyed: static destructors may still read pinned memory.
State& state() {
  static auto* instance = new State;
  return *instance;
}

/// A driver's own exit handlers follow, and would crash its threads or ours if they were busy.
void quiesce() {
  const std::shared_ptr<Context> context = existingContext();
  state().isExiting = true;
  if (!context || Queue::isInHostFunction()) return;
  const auto deadline = std::chrono::steady_clock::now() + patienceAtExit;
  try {
    while (!context->queue().isComplete(context->queue().last())) {
      if (std::chrono::steady_clock::now() > deadline) return;
      std::this_thread::sleep_for(100us);
    }
  } catch (const Failure&) {
    return;
  }
}

}  // namespace

std::shared_ptr<Context> currentContext() {
  require(!isExiting(), cudaErrorCudartUnloading);
  require(!Queue::isInHostFunction(), cudaErrorNotPermitted);
  const std::scoped_lock lock(state().mutex);
  if (!state().context) {
    state().context = std::make_shared<Context>(chosenAdapter());
    std::atexit(quiesce);
  }
  state().context->queue().check();
  return state().context;
}

std::shared_ptr<Context> existingContext() {
  if (isExiting()) return nullptr;
  const std::scoped_lock lock(state().mutex);
  return state().context;
}

void resetContext() {
  require(!Queue::isInHostFunction(), cudaErrorNotPermitted);
  if (isExiting()) return;
  std::shared_ptr<Context> closing;  // Destroyed after the lock is released.
  const std::scoped_lock lock(state().mutex);
  closing.swap(state().context);
}

bool isExiting() { return state().isExiting; }

}  // namespace smelt::runtime
