// 64-bit and double atomics under contention, which some devices do with locks.
#include <algorithm>
#include <cstdio>
#include <vector>

using Wide = unsigned long long;

constexpr int blocks = 24, threads = 200, total = blocks * threads, bins = 37;
constexpr Wide step = 0x100000003;  // Both halves change, and the lower one carries.

struct Results {
  Wide counter, lowest, highest, bits, swapped, bySwap;
  long long signedLowest;
  double sum;
  Wide histogram[bins];
  double weights[bins];
};

__global__ void onePlace(Results* results, Wide* tickets, Wide* displaced) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  tickets[id] = atomicAdd(&results->counter, step);
  displaced[id] = atomicExch(&results->swapped, (id + 1) * step);
  atomicAdd(&results->sum, id * 0.25);
  if (id % 3 == 1) atomicMin(&results->lowest, (id + 5) * step);
  if (id % 5 == 2) atomicMax(&results->highest, id * step);
  if (id % 7 == 3) atomicMin(&results->signedLowest, -(long long)(id * step));
  atomicXor(&results->bits, 1ULL << id % 61);
}

__global__ void compareAndSwap(Results* results) {
  Wide seen = results->bySwap, assumed;
  do {
    assumed = seen;
    seen = atomicCAS(&results->bySwap, assumed, assumed + step);
  } while (seen != assumed);
}

// Odd threads reach the global bins, and even ones the block's, through the same pointer.
__global__ void scatter(Results* results) {
  __shared__ Wide histogram[bins];
  __shared__ double weights[bins];
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) histogram[bin] = 0, weights[bin] = 0;
  __syncthreads();
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd((id % 2 != 0 ? results->histogram : histogram) + id * id % bins, step);
  atomicAdd(&histogram[id % bins], 1ULL);
  atomicAdd(&weights[id * 7 % bins], id * 0.5);
  __syncthreads();
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) {
    atomicAdd(&results->histogram[bin], histogram[bin]);
    atomicAdd(&results->weights[bin], weights[bin]);
  }
}

// Whether the values are 0, step, 2 * step and so on, in some order.
bool areAllSteps(std::vector<Wide> values) {
  std::sort(values.begin(), values.end());
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] != i * step) return false;
  }
  return true;
}

int main() {
  Results results = {};
  results.lowest = ~0ULL;
  Results* device;
  Wide* lists;
  cudaMalloc(&device, sizeof results);
  cudaMalloc(&lists, 2 * total * sizeof(Wide));
  cudaMemcpy(device, &results, sizeof results, cudaMemcpyHostToDevice);
  onePlace<<<blocks, threads>>>(device, lists, lists + total);
  compareAndSwap<<<4, 50>>>(device);
  scatter<<<blocks, threads>>>(device);

  std::vector<Wide> tickets(total), displaced(total);
  cudaMemcpy(&results, device, sizeof results, cudaMemcpyDeviceToHost);
  cudaMemcpy(tickets.data(), lists, total * sizeof(Wide), cudaMemcpyDeviceToHost);
  cudaMemcpy(displaced.data(), lists + total, total * sizeof(Wide), cudaMemcpyDeviceToHost);
  displaced.push_back(results.swapped);
  printf("counter %llx, tickets distinct %d\n", results.counter, areAllSteps(tickets));
  printf("exchanges lose nothing %d\n", areAllSteps(displaced));
  printf("lowest %llx, highest %llx, signed %lld\n", results.lowest, results.highest,
         results.signedLowest);
  printf("bits %llx, by swap %llx, sum %.2f\n", results.bits, results.bySwap, results.sum);
  for (int bin = 0; bin < bins; bin += 4)
    printf("bin %d: %llx %.1f\n", bin, results.histogram[bin], results.weights[bin]);
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
