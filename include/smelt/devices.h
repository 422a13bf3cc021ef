// Lists the devices of every backend, including those that the CUDA API would not show.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The runtime owns this structure and its strings, and may add fields at its end.
typedef struct SmeltDevice {
  const char* backend;  ///< A value of SMELT_BACKEND.
  const char* name;
  const char* problem;  ///< Why Smelt cannot use the device; null if it can.
  size_t memoryBytes;
  int isSoftware;  ///< It emulates a GPU on the CPU, so it is used only when its backend is forced.
  int isDefault;   ///< It is CUDA device 0, given the present SMELT_BACKEND.
} SmeltDevice;

/// The device numbered `index`, best backend first; null past the last.
__attribute__((visibility("default"))) const SmeltDevice* smeltGetDevice(int index);

#ifdef __cplusplus
}
#endif
