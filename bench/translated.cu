// Times five ordinary kernels. Each line has a name, milliseconds on the device's clock and of the
// process's processor time, and a checksum. The argument multiplies the sizes.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

constexpr int blockSize = 256;
constexpr int tile = 16;

__global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

__global__ void stencil(int side, const float* in, float* out) {
  const int x = blockIdx.x * tile + threadIdx.x, y = blockIdx.y * tile + threadIdx.y;
  if (x == 0 || y == 0 || x == side - 1 || y == side - 1) return;
  const int i = y * side + x;
  out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
}

__global__ void multiply(int side, const float* a, const float* b, float* c) {
  __shared__ float tileA[tile][tile], tileB[tile][tile];
  const int row = blockIdx.y * tile + threadIdx.y, column = blockIdx.x * tile + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < side; start += tile) {
    tileA[threadIdx.y][threadIdx.x] = a[row * side + start + threadIdx.x];
    tileB[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * side + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += tileA[threadIdx.y][k] * tileB[k][threadIdx.x];
    __syncthreads();
  }
  c[row * side + column] = sum;
}

__global__ void reduce(int n, const float* in, float* out) {
  float sum = 0;
  for (int i = blockIdx.x * blockSize + threadIdx.x; i < n; i += gridDim.x * blockSize)
    sum += in[i];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(&out[blockIdx.x], sum);
}

__global__ void attract(int n, const float4* bodies, float* out) {
  const int i = blockIdx.x * blockSize + threadIdx.x;
  const float4 own = bodies[i];
  float potential = 0;
  for (int j = 0; j < n; ++j) {
    const float4 other = bodies[j];
    const float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
    potential += other.w * rsqrtf(x * x + y * y + z * z + 0.01f);
  }
  out[i] = potential;
}

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(status));
  exit(1);
}

/// The first launch builds the pipeline, and is not timed. Of the others, the quickest counts.
template <typename Launch>
void measure(const char* name, float* out, size_t count, Launch launch) {
  cudaEvent_t start, end;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&end));
  check(cudaMemset(out, 0, count * sizeof(float)));
  launch();
  check(cudaDeviceSynchronize());
  float device = INFINITY, processor = INFINITY;
  for (int repeat = 0; repeat < 20; ++repeat) {
    const std::clock_t before = std::clock();
    check(cudaEventRecord(start));
    launch();
    check(cudaEventRecord(end));
    check(cudaEventSynchronize(end));
    processor = std::min(processor, 1e3f * (std::clock() - before) / CLOCKS_PER_SEC);
    float elapsed = 0;
    check(cudaEventElapsedTime(&elapsed, start, end));
    device = std::min(device, elapsed);
  }
  std::vector<float> results(count);
  check(cudaMemcpy(results.data(), out, count * sizeof(float), cudaMemcpyDeviceToHost));
  double checksum = 0;
  for (const float each : results) checksum += each;
  printf("%s %f %f %.9g\n", name, device, processor, checksum);
}

int main(int argc, char** argv) {
  const int scale = argc > 1 ? atoi(argv[1]) : 1;
  const int side = 768 * scale, n = side * side, matrixSide = 160 * scale, bodies = 1536 * scale;
  std::vector<float> values(n);
  for (int i = 0; i < n; ++i) values[i] = i % 17 / 16.0f;
  float *in = nullptr, *out = nullptr;
  check(cudaMalloc(&in, n * sizeof(float)));
  check(cudaMalloc(&out, n * sizeof(float)));
  check(cudaMemcpy(in, values.data(), n * sizeof(float), cudaMemcpyHostToDevice));

  const dim3 square(tile, tile), image(side / tile, side / tile);
  const dim3 matrix(matrixSide / tile, matrixSide / tile);
  measure("saxpy", out, n, [&] { saxpy<<<n / blockSize, blockSize>>>(n, 2, in, out); });
  measure("stencil", out, n, [&] { stencil<<<image, square>>>(side, in, out); });
  measure("multiply", out, n, [&] { multiply<<<matrix, square>>>(matrixSide, in, in, out); });
  measure("reduce", out, n, [&] { reduce<<<n / blockSize / 16, blockSize>>>(n, in, out); });
  measure("attract", out, n,
          [&] { attract<<<bodies / blockSize, blockSize>>>(bodies, (const float4*)in, out); });
}
