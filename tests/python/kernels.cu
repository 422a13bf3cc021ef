#include <cuda_fp16.h>

struct Particle {
  float3 place;
  short charge;
  double mass;
};
struct Nothing {};
enum class Mode : unsigned char { Add, Subtract };

__device__ int counts[2][3];
__constant__ float gain = 2;

extern "C" __global__ void axpy(int n, float a, const float* x, float* y) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

__global__ void scalars(double* out, bool flag, signed char small, unsigned long long large,
                        __half half, double real, Mode mode, Nothing, int2 pair) {
  out[0] = flag;
  out[1] = small;
  out[2] = static_cast<double>(large >> 32);
  out[3] = __half2float(half);
  out[4] = real;
  out[5] = static_cast<int>(mode);
  out[6] = pair.x - pair.y;
}

__global__ void drift(Particle* all, Particle by) {
  all[threadIdx.x].place.z += by.place.x;
  all[threadIdx.x].charge += by.charge;
  all[threadIdx.x].mass *= by.mass;
}

__global__ void swapHalves(float2* pairs) {
  pairs[threadIdx.x] = make_float2(pairs[threadIdx.x].y, pairs[threadIdx.x].x);
}

__global__ void writeBoth(int* first, int* second) {
  first[1] = 5;
  second[1] = second[0] + 1;
}

__global__ void shape(unsigned* out, const void* absent) {
  out[0] = gridDim.x * 100 + gridDim.y * 10 + gridDim.z;
  out[1] = blockDim.x * 100 + blockDim.y * 10 + blockDim.z;
  out[2] = absent == nullptr;
}

__global__ void reverse(int* values) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

__global__ void count() { counts[1][2] += static_cast<int>(gain); }

__global__ void overloaded(int* out) { *out = 1; }
__global__ void overloaded(float* out) { *out = 2; }

namespace image {
template <class T, int Step>
__global__ void advance(T* values) {
  values[threadIdx.x] += Step;
}
}  // namespace image
