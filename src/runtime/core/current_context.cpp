#include "runtime/core/current_context.h"

#include <cstdlib>

#include "runtime/core/device_choice.h"
#include "runtime/core/profile.h"

namespace smelt::runtime {
namespace {

using namespace std::chrono_literals;

/// A kernel that never ends must not keep its process alive.
constexpr auto patienceAtExit = 5s;

struct State {
  std::mutex mutex;
  std::optional<Profile> profile;
  std::shared_ptr<Context> context;
  std::atomic<bool> isExiting = false;
  std::atomic<bool> isStuck = false;
};

/// Never destroyed: static destructors may still read pinned memory.
State& state() {
  static auto* instance = new State;
  return *instance;
}

/// Lets the device finish, since a driver's exit handlers would crash its busy threads, or ours.
void settle() {
  const std::shared_ptr<Context> context = existingContext();
  if (!context || Queue::isInHostFunction() || state().isStuck) return;
  const auto deadline = std::chrono::steady_clock::now() + patienceAtExit;
  try {
    while (!state().isStuck && !context->queue().isComplete(context->queue().last())) {
      std::this_thread::sleep_for(100us);
      // A checked kernel is slow, and to leave it would pass for having found nothing.
      state().isStuck = std::chrono::steady_clock::now() > deadline && !context->memory().checked();
    }
  } catch (const Failure&) {
    return;
  }
}

void shutDown() {
  settle();
  state().isExiting = true;
  state().profile->finish();
}

/// A driver may add exit handlers long after ours, and so ahead of it. Only the destructors of the
/// main thread's own variables are sure to run before them all.
[[gnu::constructor]] void settleWhenMainThreadEnds() {
  struct Settler {
    ~Settler() { settle(); }
  };
  thread_local const Settler settler;
}

}  // namespace

std::shared_ptr<Context> currentContext() {
  require(!isExiting(), cudaErrorCudartUnloading);
  require(!Queue::isInHostFunction(), cudaErrorNotPermitted);
  const std::scoped_lock lock(state().mutex);
  if (!state().context) {
    if (!state().profile) state().profile.emplace(chosenAdapter());
    Profile& profile = *state().profile;
    state().context =
        std::make_shared<Context>(chosenAdapter(), profile.statistics(), profile.trace());
    std::atexit(shutDown);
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
