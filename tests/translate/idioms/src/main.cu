// The ways in which host code reaches kernels.
#include <operations.cuh>

#include <cstdint>

extern "C" void show(const char* title, const int* values);

#define LAUNCH(kernel, ...) kernel<<<1, 4>>>(__VA_ARGS__)
#define DEFINE_KERNEL(name, sign) \
  __global__ void name##Three(int* values) { values[threadIdx.x] sign 3; }

DEFINE_KERNEL(add, +=)
DEFINE_KERNEL(times, *=)

__managed__ int total = 5, history[3] = {7, 8};

__global__ void count(void) { atomicAdd(&total, history[1]); }

namespace inner {
namespace {
enum class Side { Left, Right };

template <Side side, int amount>
__global__ void __launch_bounds__(64) shift(int* values, int) {
  values[rank()] = side == Side::Left ? values[rank()] << amount : values[rank()] >> amount;
}
}  // namespace
}  // namespace inner

template <typename T>
__global__ void fill(int* values, T fill) {
  values[threadIdx.x] = static_cast<int>(fill) + threadIdx.x;
}
template <>
__global__ void fill<char>(int* values, char) {
  values[threadIdx.x] = -1;
}
__global__ void fill(int* values, Pair kernel, int launch) {
  values[threadIdx.x] = kernel.mine() + launch;
}

__global__ void reverse(int* values, int far) {
  extern __shared__ int staged[];
  staged[far + threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = staged[far + 3 - threadIdx.x];
}

struct Twice {
  __device__ int operator()(int x) const { return 2 * x; }
};

template <int amount>
void addConstant(int* values, int more) {
  apply<<<1, 4>>>(values, [=] __device__(int x) { return x + amount + more + int(threadIdx.x); });
}

// It launches before main, and after.
struct Early {
  Early() { count<<<1, 1>>>(); }
  ~Early() {
    count<<<1, 1>>>();
    cudaDeviceSynchronize();
    printf("at exit %d\n", total);
  }
} early;

int main() {
  int* values = nullptr;
  cudaMalloc(&values, 4 * sizeof(int));
  const auto report = [&](const char* title) {
    int copy[4];
    cudaMemcpy(copy, values, sizeof copy, cudaMemcpyDeviceToHost);
    show(title, copy);
  };
  cudaDeviceSynchronize();
  printf("managed %d %zu\n", total, sizeof history);

  fill<<<1, 4>>>(values, 'x');
  report("specialised");
  fill<<<1, 4>>>(values, Pair{1, 2}, Pair{3, 4}.sum());
  report("overloaded");
  fill<<<1, 4>>>(values, std::int64_t{1});
  LAUNCH(addThree, values);
  LAUNCH(timesThree, values);
  LAUNCH(count);
  report("macros");
  inner::shift<inner::Side::Left, 2><<<1, 4>>>(values, 0);
  inner::shift<inner::Side::Right, 1><<<dim3(1), dim3(4), 0, 0>>>(values, 0);
  report("templates");

  struct Less {
    int by;
    __device__ int operator()(int x) const { return x - by; }
  };
  const auto half = [by = 2] __host__ __device__(int x) { return x / by; };
  apply<<<1, 4>>>(values, Twice());
  apply<<<1, 4>>>(values, Less{half(16)});
  apply<<<1, 4>>>(values, half);
  report("functors");
  addConstant<10>(values, 1);
  addConstant<20>(values, 2);
  report("lambdas");

  const int one = min(1, 2);
  cudaMemcpyToSymbol(bias, &one, sizeof one);
  addOtherBias(values);
  addBias<<<1, 4>>>(values);
  negate<<<1, 4>>>(values);
  report("files");
  reverse<<<1, 4, 16>>>(values, 0);
  report("on chip");
  reverse<<<1, 4, 40016>>>(values, 10000);
  report("off chip");

  inner::shift<inner::Side::Left, 2><<<1, 65>>>(values, 0);
  printf("refused %d \"\\\n", cudaGetLastError() != cudaSuccess);
}
