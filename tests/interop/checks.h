// How the programs in this folder report.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

#define MUST(call) must(call, __LINE__)

/// CUDA and Vulkan both have 0 for success.
inline void must(int status, int line) {
  if (status == 0) return;
  std::printf("line %d: error %d\n", line, status);
  std::exit(1);
}

inline void expect(const char* subject, bool isRight) {
  std::printf("%s: %s\n", subject, isRight ? "right" : "WRONG");
}

inline void show(const char* subject, cudaError_t status) {
  std::printf("%s: %s\n", subject, cudaGetErrorName(status));
}
