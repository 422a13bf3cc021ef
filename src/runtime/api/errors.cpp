// Errors, versions and the profiler.
#include <cuda_profiler_api.h>

#include <utility>

#include "runtime/api/entry.h"

namespace smelt::runtime {

cudaError_t& lastError() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

}  // namespace smelt::runtime

using namespace smelt::runtime;

namespace {

struct ErrorText {
  const char* name;
  const char* description;
};

ErrorText textOf(cudaError_t error) {
  switch (error) {
#define __SMELT_ERROR(name, value, description) \
  case name:                                    \
    return {#name, description};
#include <smelt/error_codes.def>
#undef __SMELT_ERROR
  }
  return {"unrecognized error code", "unrecognized error code"};
}

}  // namespace

cudaError_t cudaPeekAtLastError() { return lastError(); }

cudaError_t cudaGetLastError() { return std::exchange(lastError(), cudaSuccess); }

const char* cudaGetErrorName(cudaError_t error) { return textOf(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return textOf(error).description; }

cudaError_t cudaRuntimeGetVersion(int* version) {
  return enter([&] { output(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaProfilerStart() {
  return withContext([](Context&) {});
}

cudaError_t cudaProfilerStop() { return cudaProfilerStart(); }
