#include "tools/driver/process.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <thread>
#include <utility>

#include <llvm/Support/ErrorHandling.h>

#include "tools/driver/failure.h"

namespace smelt::driver {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds pollInterval(2);
constexpr std::array interrupts = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
volatile std::sig_atomic_t pendingInterrupt = 0;

void noteInterrupt(int signal) { pendingInterrupt = signal; }

/// Leaves alone a signal that our caller chose to ignore, as nohup does.
void handleInterrupts(void (*handler)(int)) {
  for (const int signal : interrupts) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action = {};  // Without SA_RESTART, so that waitpid returns.
    action.sa_handler = handler;
    sigaction(signal, &action, nullptr);
  }
}

[[noreturn]] void exitOnFatalError(void*, const char* reason, bool) {
  std::cerr << "LLVM: " << reason << '\n';
  _exit(internalErrorStatus);
}

[[noreturn]] void becomeChild(const std::function<bool()>& work) {
  handleInterrupts(SIG_DFL);
  const rlimit noCoreFile = {0, 0};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  llvm::install_fatal_error_handler(exitOnFatalError);
  // The parent's objects, the scratch folder among them, must not be destroyed here.
  _exit(reportingFailures("smeltcc", [&] { return work() ? 0 : errorStatus; }));
}

}  // namespace

InterruptGuard::InterruptGuard() { handleInterrupts(noteInterrupt); }

InterruptGuard::~InterruptGuard() {
  handleInterrupts(SIG_DFL);
  if (pendingInterrupt != 0) std::raise(pendingInterrupt);
}

Child::Child(std::string task, const std::function<bool()>& work)
    : task_(std::move(task)), id_(fork()) {
  if (id_ < 0) throw Failure(std::string("cannot start a process: ") + std::strerror(errno));
  if (id_ == 0) becomeChild(work);
}

Child::~Child() {
  if (id_ <= 0) return;
  // The child gets a moment in which to remove its temporary files.
  kill(id_, SIGTERM);
  const auto deadline = Clock::now() + std::chrono::seconds(2);
  while (waitpid(id_, nullptr, WNOHANG) == 0) {
    if (Clock::now() > deadline) kill(id_, SIGKILL);
    std::this_thread::sleep_for(pollInterval);
  }
}

std::optional<int> Child::reap(int flags) {
  int status = 0;
  const pid_t ended = pendingInterrupt == 0 ? waitpid(id_, &status, flags) : 0;
  if (ended < 0 && errno != EINTR) throw Failure("lost the process that was " + task_);
  if (ended > 0) id_ = 0;
  if (pendingInterrupt != 0) throw Failure("");
  return ended > 0 ? std::optional(status) : std::nullopt;
}

std::optional<int> Child::waitAtMost(std::chrono::seconds limit) {
  const auto deadline = Clock::now() + limit;
  while (true) {
    const std::optional<int> status = reap(WNOHANG);
    if (status || Clock::now() > deadline) return status;
    std::this_thread::sleep_for(pollInterval);
  }
}

void Child::wait() {
  std::optional<int> ending;
  while (!ending) ending = reap(0);
  const int status = *ending;
  if (WIFSIGNALED(status)) {
    throw Failure(std::string("stopped (") + strsignal(WTERMSIG(status)) + ") while " + task_,
                  internalErrorStatus);
  }
  if (WEXITSTATUS(status) == internalErrorStatus) {
    throw Failure("gave up while " + task_, internalErrorStatus);
  }
  if (WEXITSTATUS(status) != 0) throw Failure("");
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

void runTool(const Words& command) {
  Child("running " + command.front(), [&]() -> bool { execute(command); }).wait();
}

void execute(const Words& command) {
  Words words = command;
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments.front(), arguments.data());
  throw Failure("cannot run '" + command.front() + "': " + std::strerror(errno));
}

}  // namespace smelt::driver
