// Calls that are declared only so that programs build.
#include "runtime/api/entry.h"

using namespace smelt::runtime;

namespace {

constexpr const char* otherProcesses = "memory and events cannot be shared between processes";
constexpr const char* clusters = "blocks cannot form clusters";
constexpr const char* driver = "there is no driver API";

cudaError_t refuse(const char* call, const char* reason) {
  return enter([&] {
    failLoudly(cudaErrorNotSupported, std::string(call) + " is not supported: " + reason);
  });
}

}  // namespace

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t*, void*) {
  return refuse(__func__, otherProcesses);
}

cudaError_t cudaIpcOpenMemHandle(void**, cudaIpcMemHandle_t, unsigned) {
  return refuse(__func__, otherProcesses);
}

cudaError_t cudaIpcCloseMemHandle(void*) { return refuse(__func__, otherProcesses); }

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t*, cudaEvent_t) {
  return refuse(__func__, otherProcesses);
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t*, cudaIpcEventHandle_t) {
  return refuse(__func__, otherProcesses);
}

cudaError_t cudaMemPoolExportToShareableHandle(void*, cudaMemPool_t, cudaMemAllocationHandleType,
                                               unsigned) {
  return refuse(__func__, otherProcesses);
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t*, void*, cudaMemAllocationHandleType,
                                                 unsigned) {
  return refuse(__func__, otherProcesses);
}

cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData*, void*) {
  return refuse(__func__, otherProcesses);
}

cudaError_t cudaMemPoolImportPointer(void**, cudaMemPool_t, cudaMemPoolPtrExportData*) {
  return refuse(__func__, otherProcesses);
}

cudaError_t cudaExternalMemoryGetMappedMipmappedArray(cudaMipmappedArray_t*, cudaExternalMemory_t,
                                                      const cudaExternalMemoryMipmappedArrayDesc*) {
  return refuse(__func__, "an array is plain rows, and a driver's image is not; share a buffer");
}

cudaError_t cudaOccupancyMaxActiveClusters(int*, const void*, const cudaLaunchConfig_t*) {
  return refuse(__func__, clusters);
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int*, const void*, const cudaLaunchConfig_t*) {
  return refuse(__func__, clusters);
}

cudaError_t cudaGetDriverEntryPoint(const char*, void** function, unsigned long long,
                                    cudaDriverEntryPointQueryResult* result) {
  if (function) *function = nullptr;
  if (result) *result = cudaDriverEntryPointSymbolNotFound;
  return refuse(__func__, driver);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* result) {
  return cudaGetDriverEntryPoint(name, function, flags, result);
}
