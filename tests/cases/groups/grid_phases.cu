// What must survive grid.sync(): values, pointers, local arrays and both kinds of shared memory.
#include <cooperative_groups.h>

#include <cstdio>
#include <vector>

namespace cg = cooperative_groups;

constexpr int blocks = 6, threads = 40, total = blocks * threads;

__device__ unsigned changes[2];

__global__ void carry(unsigned* cells, int rounds) {
  extern __shared__ double weights[];
  __shared__ char letters[7];
  const cg::grid_group grid = cg::this_grid();
  const int id = grid.thread_rank(), rank = cg::this_thread_block().thread_rank();
  unsigned history[5] = {};
  weights[rank] = id * 0.5;
  if (rank < 7) letters[rank] = 'a' + rank + grid.block_rank();
  const double* neighbour = weights + cells[id] % threads;
  unsigned* either = cells[id] % 2 != 0 ? history + 2 : cells + id;
  bool flag = cells[id] % 3 == 0;
  for (int round = 0; round < rounds; ++round) {
    for (int half = 0; half < 2; ++half) {
      grid.sync();
      const unsigned seen = cells[(id + 47 + half) % total];
      history[seen % 5] += seen + letters[seen % 7] + unsigned(*neighbour);
      cg::sync(grid);
      *either += history[round % 5] + flag;
      flag = !flag;
    }
  }
  grid.sync();
  cells[id] ^= history[2];
}

// The data decides how many phases there are, and the last threads take no part in the work.
__global__ void spreadLeast(unsigned* cells, int count, int* rounds) {
  __shared__ int roundsOfBlock;
  const cg::grid_group grid = cg::this_grid();
  const int id = grid.thread_rank();
  if (threadIdx.x == 0) roundsOfBlock = 0;
  for (int round = 0;; ++round) {
    const unsigned left = id > 0 && id < count ? cells[id - 1] : ~0u;
    grid.sync();
    if (id == 0) changes[(round + 1) % 2] = 0;
    if (id < count && left < cells[id]) cells[id] = left, atomicAdd(&changes[round % 2], 1);
    if (threadIdx.x == 0) ++roundsOfBlock;
    grid.sync();
    if (*(volatile unsigned*)&changes[round % 2] == 0) break;
  }
  if (threadIdx.x == 0) atomicAdd(rounds, roundsOfBlock);
}

unsigned hashOf(const unsigned* cells) {
  std::vector<unsigned> host(total);
  cudaMemcpy(host.data(), cells, total * sizeof(unsigned), cudaMemcpyDeviceToHost);
  unsigned hash = 0;
  for (const unsigned each : host) hash = hash * 16777619 ^ each;
  return hash;
}

int main() {
  std::vector<unsigned> host(total + 1);
  for (int i = 0; i < total; ++i) host[i] = (i + 1) * 2654435761u >> 7;
  unsigned* cells;
  cudaMalloc(&cells, host.size() * sizeof(unsigned));
  cudaMemcpy(cells, host.data(), host.size() * sizeof(unsigned), cudaMemcpyHostToDevice);
  for (int rounds : {0, 1, 7}) {
    void* arguments[] = {&cells, &rounds};
    cudaLaunchCooperativeKernel((void*)carry, dim3(3, 2), dim3(8, 5), arguments,
                                threads * sizeof(double));
    printf("%d rounds: %08x\n", rounds, hashOf(cells));
  }

  int count = total - 9, rounds = 0, *deviceRounds = (int*)cells + total;
  void* arguments[] = {&cells, &count, &deviceRounds};
  cudaLaunchCooperativeKernel((void*)spreadLeast, blocks, threads, arguments);
  cudaMemcpy(&rounds, deviceRounds, sizeof rounds, cudaMemcpyDeviceToHost);
  printf("spread in %d rounds: %08x %s\n", rounds / blocks, hashOf(cells),
         cudaGetErrorName(cudaGetLastError()));
}
