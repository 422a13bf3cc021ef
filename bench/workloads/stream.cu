// STREAM's triad, on 2^26 floats.
#include "workload.cuh"

__global__ void triad(float* a, const float* b, const float* c, float scalar, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = b[i] + scalar * c[i];
}

int main(int argc, char** argv) {
  const int n = Workload(argc, argv).size(1 << 26);
  DeviceArray<float> a(n), b(n), c(n);
  fillRandom(b, 1);
  fillRandom(c, 2);
  const double time = timeOnDevice([&] { triad<<<blocksFor(n, 256), 256>>>(a, b, c, 3, n); });
  report("stream", time, realChecksum<float>(a, 1e-6));
}
