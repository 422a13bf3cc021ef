#pragma once

#include <cstdio>

// Prints a call and its status, and clears the status.
#define SHOW(...)                                                      \
  do {                                                                 \
    printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName((__VA_ARGS__))); \
    cudaGetLastError();                                                \
  } while (0)

#define SHOW_LAUNCH(...)                                                    \
  do {                                                                      \
    __VA_ARGS__;                                                            \
    printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(cudaGetLastError())); \
  } while (0)

inline unsigned checksum(const void* data, size_t bytes) {
  unsigned hash = 2166136261u;
  for (size_t i = 0; i < bytes; ++i) hash = (hash ^ ((const unsigned char*)data)[i]) * 16777619u;
  return hash;
}
