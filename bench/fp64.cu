// Times three kinds of kernel in float and in double. Prints the device, then for each kernel its
// name, type, median milliseconds and the sum of its first results. An argument divides the work.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

namespace {

constexpr int blockSize = 128, rounds = 5, distinct = 1 << 20;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "fp64: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

/// Gravity between bodies in a plane: sums, products, and a root and a quotient for each pair.
template <class T>
__global__ void attract(const T* x, const T* y, T* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  T pullX = 0, pullY = 0;
  for (int j = 0; j < 1024; j++) {
    const T dx = x[j] - x[i], dy = y[j] - y[i];
    const T square = dx * dx + dy * dy + T(0.01);
    const T strength = 1 / (square * sqrt(square));
    pullX += dx * strength;
    pullY += dy * strength;
  }
  out[i] = pullX * pullX + pullY * pullY;
}

/// A damped wave, summed over its modes.
template <class T>
__global__ void superpose(const T* x, const T* y, T* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  T sum = 0;
  for (int mode = 1; mode <= 64; mode++) {
    const T phase = mode * x[i];
    sum += exp(-y[i] * mode / 16) * sin(phase) * log(phase + 2);
  }
  out[i] = sum * sum;
}

template <class T>
__global__ void triad(const T* x, const T* y, T* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = x[i] + T(0.3) * y[i];
}

/// Evenly spread over [0, 1), and repeated after `distinct` values.
template <class T>
T* upload(int count, double step) {
  std::vector<T> values(std::min(count, distinct));
  for (size_t i = 0; i < values.size(); i++) values[i] = T(i * step - floor(i * step));
  T* copy = nullptr;
  check(cudaMalloc(&copy, count * sizeof(T)));
  check(cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  for (int done = distinct; done < count; done *= 2) {
    const size_t bytes = std::min(done, count - done) * sizeof(T);
    check(cudaMemcpy(copy + done, copy, bytes, cudaMemcpyDeviceToDevice));
  }
  return copy;
}

template <class Launch>
float medianMilliseconds(Launch launch) {
  cudaEvent_t start, end;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&end));
  launch();  // Builds the pipeline.
  std::vector<float> times(rounds);
  for (float& time : times) {
    check(cudaEventRecord(start));
    launch();
    check(cudaEventRecord(end));
    check(cudaEventSynchronize(end));
    check(cudaEventElapsedTime(&time, start, end));
  }
  check(cudaGetLastError());
  std::sort(times.begin(), times.end());
  return times[rounds / 2];
}

template <class T>
void measure(const char* name, void (*kernel)(const T*, const T*, T*), int threads) {
  const int blocks = std::max(threads, 1024) / blockSize, count = blocks * blockSize;
  T *x = upload<T>(count, 0.7548776662466927), *y = upload<T>(count, 0.5698402909980532);
  T* out = upload<T>(count, 0);
  const float time = medianMilliseconds([&] { kernel<<<blocks, blockSize>>>(x, y, out); });
  std::vector<T> results(std::min(count, distinct));
  check(cudaMemcpy(results.data(), out, results.size() * sizeof(T), cudaMemcpyDeviceToHost));
  std::printf("%s %s\t%g\t%.17g\n", name, sizeof(T) == 4 ? "float" : "double", time,
              double(std::accumulate(results.begin(), results.end(), 0.0L)));
  for (T* array : {x, y, out}) check(cudaFree(array));
}

template <class T>
void measureAll(int divisor) {
  measure<T>("arithmetic", attract, (1 << 20) / divisor);
  measure<T>("library", superpose, (1 << 22) / divisor);
  measure<T>("memory", triad, (1 << 26) / divisor);
}

}  // namespace

int main(int argc, char** argv) {
  const int divisor = argc > 1 ? std::max(std::atoi(argv[1]), 1) : 1;
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("%s\n", device.name);
  measureAll<float>(divisor);
  measureAll<double>(divisor);
}
