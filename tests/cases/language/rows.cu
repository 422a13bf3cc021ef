// The CPU backend joins rows of blocks, runs spans of them without masks, and has groups take turns
// in loops that stride over the grid. Each thread must still compute what it would alone.
#include <vector>

constexpr int width = 203, height = 3, depth = 3, cells = width * height * depth;

struct Edges {
  __host__ __device__ int operator()(const int* in, int x, int y, int i) const {
    if (x == 77 || y == 0) return -1;
    return x > 0 && x < width - 1 ? in[i - 1] + 2 * in[i + 1] + in[i - width] : in[i];
  }
};

/// Each comparison and each extension passes the end of its range within a row.
struct Wrapping {
  __host__ __device__ int operator()(const int* in, int x, int y, int i) const {
    const unsigned high = x + 0x7fffffd0u - in[0], low = 3 * x - 200u - y;
    const int rising = x + 0x7fffff9bu + y;
    const long long wide = static_cast<long long>(rising) + low + high;
    const unsigned char small = x + 130;
    return (rising < y) + 2 * (low < 90u + y) + 4 * (small <= 40 + y) + 8 * (wide >> 31) +
           (low < cells ? 64 * in[low] : 0);
  }
};

template <class Cell>
__global__ void byColumn(const int* in, int* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z, row = z * height + y, i = row * width + x;
  if (x < width && y < height && z < depth) out[i] += Cell()(in, x, row, i);
}

struct OwnIndex {
  __device__ int operator()(const int* in, int, int, int i) const { return in[i] + threadIdx.x; }
};

__global__ void inStrides(const int* in, int* out) {
  if (blockIdx.y + blockIdx.z + threadIdx.y + threadIdx.z != 0) return;
  int round = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < cells; i += gridDim.x * blockDim.x)
    out[i] += in[i] + round++;
}

/// Thread 0 has the fewest rounds, and must wait at the barrier for the others.
__global__ void sumInStrides(const int* in, int* total) {
  __shared__ int sums[100];
  int sum = 0;
  for (int i = blockIdx.x * 100 + 99 - threadIdx.x; i < cells; i += gridDim.x * 100) sum += in[i];
  sums[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x < 50) atomicAdd(total, sums[threadIdx.x] + sums[99 - threadIdx.x]);
}

int main() {
  std::vector<int> values(cells), results(cells);
  for (int i = 0; i < cells; ++i) values[i] = i * i % 101;
  int *in, *out;
  cudaMalloc(&in, cells * sizeof(int));
  cudaMalloc(&out, cells * sizeof(int));
  cudaMemcpy(in, values.data(), cells * sizeof(int), cudaMemcpyHostToDevice);
  for (const dim3 block : {dim3(1, 2), dim3(13, 2, 2), dim3(256)}) {
    const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y,
                    (depth + block.z - 1) / block.z);
    const auto countWrong = [&](auto kernel, auto expected) {
      cudaMemset(out, 0, cells * sizeof(int));
      kernel<<<grid, block>>>(in, out);
      cudaMemcpy(results.data(), out, cells * sizeof(int), cudaMemcpyDeviceToHost);
      int wrong = 0;
      for (int i = 0; i < cells; ++i)
        wrong += results[i] != expected(values.data(), i % width, i / width, i);
      printf(" %d", wrong);
    };
    printf("wrong with rows of %u:", block.x);
    countWrong(byColumn<Edges>, Edges());
    countWrong(byColumn<Wrapping>, Wrapping());
    countWrong(byColumn<OwnIndex>,
               [&](int* v, int x, int, int i) -> int { return v[i] + x % block.x; });
    countWrong(inStrides,
               [&](int* v, int, int, int i) -> int { return v[i] + i / (grid.x * block.x); });
    printf("\n");
  }
  cudaMemset(out, 0, sizeof(int));
  sumInStrides<<<3, 100>>>(in, out);
  cudaMemcpy(results.data(), out, sizeof(int), cudaMemcpyDeviceToHost);
  printf("sum: %d\n", results[0]);
}
