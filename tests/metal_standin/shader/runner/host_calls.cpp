// The functions that compiled shaders call, for the compiler's passes and the headers in include/.
#include <dlfcn.h>

#include <bit>
#include <cmath>

#include "shader/runner/worker.h"

namespace standin::shader {
namespace {

template <typename Function>
void connect(void* sharedObject, const char* name, Function* function) {
  void* slot = dlsym(sharedObject, (std::string(abi::hostCallPrefix) + name).c_str());
  // A library that is loaded twice may be running already.
  if (slot != nullptr) std::atomic_ref(*static_cast<Function**>(slot)).store(function);
}

template <auto method, typename Result, typename... Arguments>
auto* onWorker(Result (Worker::*)(Arguments...)) {
  return +[](Arguments... arguments) { return (Worker::current().*method)(arguments...); };
}

template <auto method>
auto* onWorker() {
  return onWorker<method>(method);
}

void* reach(uint64_t address, uint64_t bytes, uint64_t access) {
  return Worker::current().reach(address, bytes, std::bit_cast<abi::Access>(access));
}

void fault(const char* message, uint32_t line) { Worker::current().fault(message, line); }

uint32_t isDefined(const void* constant) {
  return std::ranges::count(Worker::current().job().definedConstants, constant);
}

float reciprocalRoot(float x) { return static_cast<float>(1 / std::sqrt(double{x})); }

void connectMath(void* sharedObject) {
  using Unary = std::pair<const char*, float (*)(float)>;
  for (const auto& [name, function] : std::initializer_list<Unary>{{"sin", sinf},
                                                                   {"cos", cosf},
                                                                   {"tan", tanf},
                                                                   {"asin", asinf},
                                                                   {"acos", acosf},
                                                                   {"atan", atanf},
                                                                   {"sinh", sinhf},
                                                                   {"cosh", coshf},
                                                                   {"tanh", tanhf},
                                                                   {"asinh", asinhf},
                                                                   {"acosh", acoshf},
                                                                   {"atanh", atanhf},
                                                                   {"exp", expf},
                                                                   {"exp2", exp2f},
                                                                   {"exp10", exp10f},
                                                                   {"log", logf},
                                                                   {"log2", log2f},
                                                                   {"log10", log10f},
                                                                   {"rsqrt", reciprocalRoot}}) {
    connect(sharedObject, name, function);
  }
  connect(sharedObject, "atan2", atan2f);
  connect(sharedObject, "fmod", fmodf);
  connect(sharedObject, "pow", powf);
  connect(sharedObject, "ldexp", ldexpf);
}

}  // namespace

void connectHostCalls(void* sharedObject) {
  connect(sharedObject, "reach", reach);
  connect(sharedObject, "fault", fault);
  connect(sharedObject, "is_defined", isDefined);
  connect(sharedObject, "enter", onWorker<&Worker::enter>());
  connect(sharedObject, "leave", onWorker<&Worker::leave>());
  connect(sharedObject, "join", onWorker<&Worker::join>());
  connect(sharedObject, "take_turn", onWorker<&Worker::takeTurn>());
  connect(sharedObject, "barrier", onWorker<&Worker::barrier>());
  connect(sharedObject, "random", onWorker<&Worker::random>());
  connect(sharedObject, "builtin", onWorker<&Worker::builtin>());
  connectMath(sharedObject);
}

}  // namespace standin::shader
