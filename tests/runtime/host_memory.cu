// Has the host run out of memory at each of the runtime's allocations in turn. Every call must then
// succeed or say so, and a result that is given must be right.
#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>

__global__ void twice(int* value) { *value *= 2; }

namespace {

constexpr long unlimited = 1L << 60;
std::atomic<long> allocationsLeft = unlimited;

/// Drivers and validation layers allocate too, and do not survive a refusal.
bool isInRuntime(const void* code) {
  Dl_info library;
  return dladdr(code, &library) != 0 && strstr(library.dli_fname, "libsmelt") != nullptr;
}

/// The first error of a small program, or cudaErrorAssert for a wrong result.
cudaError_t runProgram() {
  cudaError_t first = cudaSuccess;
  const auto works = [&](cudaError_t status) {
    if (first == cudaSuccess) first = status;
    return first == cudaSuccess;
  };
  int *device = nullptr, *pinned = nullptr, value = 21;
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  void* arguments[] = {&device};
  if (works(cudaMalloc(&device, sizeof value)) && works(cudaMallocHost(&pinned, sizeof value)) &&
      works(cudaStreamCreate(&stream)) && works(cudaEventCreate(&event)) &&
      works(cudaMemcpyAsync(device, &value, sizeof value, cudaMemcpyDefault, stream)) &&
      works(cudaLaunchKernel(reinterpret_cast<void*>(twice), 1, 1, arguments, 0, stream)) &&
      works(cudaMemcpyAsync(pinned, device, sizeof value, cudaMemcpyDefault, stream)) &&
      works(cudaEventRecord(event, stream)) && works(cudaEventSynchronize(event)) &&
      *pinned != 42) {
    return cudaErrorAssert;
  }
  if (event != nullptr) works(cudaEventDestroy(event));
  if (stream != nullptr) works(cudaStreamDestroy(stream));
  works(cudaFreeHost(pinned));
  works(cudaFree(device));
  works(cudaDeviceReset());
  return first;
}

}  // namespace

__attribute__((noinline)) void* operator new(size_t bytes) {
  const bool isLimited = allocationsLeft != unlimited && isInRuntime(__builtin_return_address(0));
  void* memory = isLimited && --allocationsLeft < 0 ? nullptr : malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void* operator new(size_t bytes, const std::nothrow_t&) noexcept { return malloc(bytes); }
void operator delete(void* memory) noexcept { free(memory); }
void operator delete(void* memory, size_t) noexcept { free(memory); }

/// Each run may make the argument's number of allocations more than the last.
int main(int, char** arguments) {
  cudaError_t status = runProgram();
  int refusals = 0;
  for (long allowed = 0; status == (allowed == 0 ? cudaSuccess : cudaErrorMemoryAllocation);
       allowed += atol(arguments[1])) {
    allocationsLeft = allowed;
    status = runProgram();
    allocationsLeft = unlimited;
    refusals += status == cudaErrorMemoryAllocation;
    cudaDeviceReset();
  }
  printf("%s after %d refusals\n", cudaGetErrorName(status), refusals);
}
