#include "libs/common/status.h"

#include <cstdio>
#include <mutex>
#include <set>
#include <string>

#ifdef __APPLE__
// A C program's link does not name the C++ library.
asm(".linker_option \"-lc++\"");
#endif

namespace smelt::libs {

void fail(Status status) { throw Failure{status}; }

void unsupported(const char* what) { throw Failure{Status::NotSupported, what}; }

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  fail(error == cudaErrorMemoryAllocation ? Status::OutOfMemory : Status::ExecutionFailed);
}

void sayUnsupportedOnce(const char* function, const char* what) {
  static std::mutex mutex;
  // Never destroyed, since a static object's destructor may call a library.
  static auto& said = *new std::set<std::string>;
  const std::string line = std::string("smelt: ") + function + " does not support " + what + "\n";
  const std::scoped_lock lock(mutex);
  if (said.insert(line).second) std::fputs(line.c_str(), stderr);
}

}  // namespace smelt::libs
