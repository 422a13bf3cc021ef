// The C++ side of python_api.py, which compiles this file's kernel too.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>

__global__ void axpy(int n, float a, const float* x, float* y) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

static double threadSeconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

int main(int, char** argv) {
  const int rounds = std::atoi(argv[1]);
  const int launches = std::atoi(argv[2]);
  float *x, *y;
  cudaMalloc(&x, 32 * sizeof(float));
  cudaMalloc(&y, 32 * sizeof(float));
  cudaMemset(x, 0, 32 * sizeof(float));
  cudaMemset(y, 0, 32 * sizeof(float));
  double least = 1e9;
  for (int round = 0; round < rounds; ++round) {
    const double start = threadSeconds();
    for (int i = 0; i < launches; ++i) axpy<<<1, 32>>>(32, 2, x, y);
    least = std::min(least, threadSeconds() - start);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  }
  std::printf("%g\n", least / launches);
  return cudaGetLastError() != cudaSuccess;
}
