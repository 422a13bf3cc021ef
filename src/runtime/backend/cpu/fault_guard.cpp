#include "runtime/backend/cpu/fault_guard.h"

#include <pthread.h>
#include <setjmp.h>  // NOLINT(modernize-deprecated-headers): sigsetjmp is POSIX's.
#include <signal.h>  // NOLINT(modernize-deprecated-headers): so is sigaction.

#include <mutex>

#include "runtime/backend/cpu/pages.h"
#include "runtime/support/arithmetic.h"

namespace smelt::runtime::cpu {
namespace {

constexpr int faultSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};

struct sigaction earlierActions[NSIG];

/// Holds the running guard's sigjmp_buf. Reading a thread_local may allocate; reading this cannot.
pthread_key_t recoveryKey;

void onFault(int number, siginfo_t* details, void* machineState) {
  if (auto* recovery = static_cast<sigjmp_buf*>(pthread_getspecific(recoveryKey))) {
    siglongjmp(*recovery, number);
  }
  const struct sigaction& earlier = earlierActions[number];
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN ||
      (earlier.sa_flags & SA_RESETHAND)) {
    sigaction(number, &earlier, nullptr);
    raise(number);
  } else if (earlier.sa_flags & SA_SIGINFO) {
    earlier.sa_sigaction(number, details, machineState);
  } else {
    earlier.sa_handler(number);
  }
}

void installHandlers() {
  pthread_key_create(&recoveryKey, nullptr);
  struct sigaction action{};
  action.sa_sigaction = onFault;
  // With SA_NODEFER the jump need not restore the signal mask, which would cost a system call.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int number : faultSignals) sigaction(number, &action, &earlierActions[number]);
}

/// Lets the handler run when a kernel has overflowed the thread's own stack.
class SignalStack {
 public:
  SignalStack() {
    static std::once_flag installed;
    std::call_once(installed, installHandlers);
    stack_.ss_size = 256 * kibibyte;
    stack_.ss_sp = pages_.reserve(stack_.ss_size);
    if (stack_.ss_sp) sigaltstack(&stack_, nullptr);
  }

  ~SignalStack() {
    stack_.ss_flags = SS_DISABLE;
    sigaltstack(&stack_, nullptr);
  }

 private:
  Pages pages_;
  stack_t stack_{};
};

}  // namespace

int runGuarded(void (*body)(void*), void* context) {
  thread_local const SignalStack signalStack;
  sigjmp_buf recovery;
  const int number = sigsetjmp(recovery, 0);
  if (number == 0) {
    pthread_setspecific(recoveryKey, &recovery);
    body(context);
  }
  pthread_setspecific(recoveryKey, nullptr);
  return number;
}

}  // namespace smelt::runtime::cpu
