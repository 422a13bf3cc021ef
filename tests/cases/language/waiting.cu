// Threads that wait for one another in loops, within a warp and across blocks.
#include "compare.h"

struct Account {
  int lock;
  unsigned balance;
};

__global__ void deposit(Account* account) {
  while (atomicCAS(&account->lock, 0, 1) != 0) {
  }
  __threadfence();
  account->balance += threadIdx.x + 1;
  __threadfence();
  atomicExch(&account->lock, 0);
}

/// Each thread waits for the one after it, which lockstep would never let run.
__global__ void relay(unsigned* results) {
  __shared__ volatile unsigned baton[64];
  baton[threadIdx.x] = 0;
  __syncthreads();
  unsigned received = 1;
  if (threadIdx.x + 1 < blockDim.x) {
    while ((received = baton[threadIdx.x + 1]) == 0) {
    }
  }
  baton[threadIdx.x] = received * 3 + 2;
  results[threadIdx.x] = received;
}

__device__ unsigned finishedBlocks = 0;

__global__ void sumInLastBlock(unsigned* parts, unsigned* total) {
  __shared__ bool isLast;
  parts[blockIdx.x * blockDim.x + threadIdx.x] = blockIdx.x * threadIdx.x;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) isLast = atomicInc(&finishedBlocks, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (!isLast) return;
  __threadfence();
  for (unsigned block = 0; block < gridDim.x; ++block)
    atomicAdd(total, parts[block * blockDim.x + threadIdx.x]);
}

int main() {
  Account* account = zeros<Account>(1);
  deposit<<<3, 40>>>(account);
  printf("balance %u\n", download(account, 1)[0].balance);

  unsigned* results = zeros<unsigned>(50);
  relay<<<1, 50>>>(results);
  printDigest("relay", results, 50);

  unsigned* total = zeros<unsigned>(1);
  sumInLastBlock<<<200, 64>>>(zeros<unsigned>(200 * 64), total);
  printf("total %u\n", download(total, 1)[0]);
}
