// The gravity on each of 65,536 bodies from all the others, in tiles of shared memory.
#include "workload.cuh"

constexpr int threads = 256;

__global__ void placeBodies(float4* bodies) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  bodies[i] =
      make_float4(randomReal(i, 1), randomReal(i, 2), randomReal(i, 3), 2 + randomReal(i, 4));
}

__global__ void accelerate(const float4* bodies, float3* accelerations, int n, float softening) {
  __shared__ float4 tile[threads];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 own = bodies[i];
  float3 sum = make_float3(0, 0, 0);
  for (int start = 0; start < n; start += threads) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < threads; ++j) {
      const float4 other = tile[j];
      const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
      const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
      const float strength = other.w * inverse * inverse * inverse;
      sum.x += dx * strength;
      sum.y += dy * strength;
      sum.z += dz * strength;
    }
    __syncthreads();
  }
  accelerations[i] = sum;
}

int main(int argc, char** argv) {
  const int n = Workload(argc, argv).size(65536, 2, threads);
  DeviceArray<float4> bodies(n);
  DeviceArray<float3> accelerations(n);
  placeBodies<<<n / threads, threads>>>(bodies);
  const double time =
      timeOnDevice([&] { accelerate<<<n / threads, threads>>>(bodies, accelerations, n, 1e-3f); });
  report("nbody", time, realChecksum<float>(accelerations, 3e-5));
}
