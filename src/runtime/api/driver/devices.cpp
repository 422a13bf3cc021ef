// The driver API's errors and devices.
#include <cstdio>

#include "runtime/api/driver/contexts.h"

using namespace smelt::runtime;
using namespace smelt::runtime::driver;

namespace {

const char* nameOf(CUresult result) {
  switch (result) {
#define __SMELT_RESULT(name, value) \
  case name:                        \
    return #name;
#include <smelt/driver/results.def>
#undef __SMELT_RESULT
  }
  return nullptr;
}

cudaDeviceProp propertiesOf(CUdevice device) {
  cudaDeviceProp properties;
  const cudaError_t status = cudaGetDeviceProperties(&properties, device);
  require(status == cudaSuccess, status);
  return properties;
}

/// Those of virtual memory management and its handles, which the runtime API has no names for.
bool isDriversOwn(CUdevice_attribute attribute) {
  return attribute == CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED ||
         (attribute >= CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED &&
          attribute <= CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_KMT_HANDLE_SUPPORTED);
}

}  // namespace

CUresult cuInit(unsigned int flags) {
  int count = 0;
  return flags != 0 ? CUDA_ERROR_INVALID_VALUE : cuDeviceGetCount(&count);
}

CUresult cuDriverGetVersion(int* version) { return forward(cudaDriverGetVersion, version); }

CUresult cuGetErrorName(CUresult error, const char** name) {
  return enterDriver([&] {
    output(name) = nameOf(error);
    require(*name != nullptr);
  });
}

CUresult cuGetErrorString(CUresult error, const char** description) {
  const CUresult status = cuGetErrorName(error, description);
  if (status == CUDA_SUCCESS) *description = cudaGetErrorString(static_cast<cudaError_t>(error));
  return status;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return enterDriver([&] {
    requireDevice(ordinal);
    output(device) = ordinal;
  });
}

CUresult cuDeviceGetCount(int* count) { return forward(cudaGetDeviceCount, count); }

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return enterDriver([&] {
    require(name != nullptr && length > 0);
    std::snprintf(name, length, "%s", propertiesOf(device).name);
  });
}

CUresult cuDeviceGetPCIBusId(char* text, int length, CUdevice device) {
  return forward(cudaDeviceGetPCIBusId, text, length, device);
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return enterDriver([&] { output(bytes) = propertiesOf(device).totalGlobalMem; });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  if (!isDriversOwn(attribute))
    return forward(cudaDeviceGetAttribute, value, static_cast<cudaDeviceAttr>(attribute), device);
  return enterDriver([&] {
    requireDevice(device);
    output(value) = attribute == CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED ? 1 : 0;
  });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return enterDriver([&] {
    const cudaDeviceProp properties = propertiesOf(device);
    output(major) = properties.major;
    output(minor) = properties.minor;
  });
}

CUresult cuDeviceCanAccessPeer(int* canAccess, CUdevice device, CUdevice peer) {
  return forward(cudaDeviceCanAccessPeer, canAccess, device, peer);
}
