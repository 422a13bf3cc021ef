// Child processes: other programs, and forks of this one that may safely crash.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "tools/driver/options.h"

namespace smelt::driver {

/// While this lives, a signal that would end the tool makes Child::wait throw instead, so that
/// temporary files are removed. The signal then takes effect in the destructor.
class InterruptGuard {
 public:
  InterruptGuard();
  ~InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
};

class Child {
 public:
  /// Runs `work` in a fork. `task` follows "while" in messages; `work` reports its own errors.
  Child(std::string task, const std::function<bool()>& work);
  /// Ends the child if it still runs.
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Throws Failure unless the work succeeded.
  void wait();

  /// How the child ended, as waitpid tells it; nothing if it still runs after `limit`.
  std::optional<int> waitAtMost(std::chrono::seconds limit);

 private:
  std::optional<int> reap(int flags);

  std::string task_;
  pid_t id_;
};

/// Empty if the variable is not set.
std::string environment(const char* name);

/// Runs `command` and waits for it. Throws Failure unless it succeeds.
void runTool(const Words& command);

/// Replaces this process. Throws Failure.
[[noreturn]] void execute(const Words& command);

}  // namespace smelt::driver
