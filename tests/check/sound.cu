// Kernels that come close to a fault, and have none.
#include <cstdio>

struct Lock {
  int* word;
};

__global__ void allStoreOneValue(int* out) {
  __shared__ int first;
  __shared__ bool any;
  first = blockIdx.x;
  if (threadIdx.x % 3 == 0) any = true;
  const int seen = first;
  __syncthreads();
  atomicAdd(out, any + seen);
}

__global__ void storeOneValueAgain(int* out, int rounds) {
  __shared__ int step;
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x > 32) return;
    step = 7;
    atomicAdd(out, step);
  }
}

/// The lanes that the masks name in vain wait at a barrier, or run on to the end.
__global__ void absentLanes(int* out, int rounds) {
  if (threadIdx.x < 8) atomicAdd(out, __popc(__ballot_sync(0xffffffff, true)));
  __syncthreads();
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x < 40) atomicAdd(out, __popc(__ballot_sync(0xffffffff, true)));
  }
}

__global__ void swapFromPlainRead(int* out) {
  __shared__ int largest;
  if (threadIdx.x == 0) largest = 0;
  __syncthreads();
  int old = largest, assumed;
  do {
    assumed = old;
    old = atomicCAS(&largest, assumed, max(assumed, int(threadIdx.x)));
  } while (old != assumed);
  __syncthreads();
  if (threadIdx.x == 0) *out = largest;
}

/// The lock is reached through memory, which must not hide that the loop waits.
__global__ void underLock(int* out, const Lock* lock) {
  __shared__ int sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  while (atomicCAS(lock->word, 0, 1) != 0) {
  }
  __threadfence_block();
  sum += threadIdx.x;
  __threadfence_block();
  atomicExch(lock->word, 0);
  __syncthreads();
  if (threadIdx.x == 0) *out = sum;
}

__global__ void neighbouringBytes(int* out) {
  __shared__ char bytes[64];
  bytes[threadIdx.x] = threadIdx.x;
  __syncwarp();
  atomicAdd(out, bytes[threadIdx.x ^ 31]);
}

__global__ void leaveEarly(int* out) {
  for (unsigned live = blockDim.x; live > 4; live /= 2) {
    if (threadIdx.x >= live) {
      atomicAdd(out, 1);
      return;
    }
    __syncthreads();
  }
  atomicAdd(out, 100);
}

__global__ void pastTheEnd(int* out) {
  int values[4] = {1, 2, 3, 4};
  const int* oneBased = values - 1;
  for (const int* each = values; each != values + 4; ++each) atomicAdd(out, *each);
  memcpy(out + 1, nullptr, threadIdx.y);
  atomicAdd(out, oneBased[1 + threadIdx.x % 4]);
}

template <class... Arguments>
void run(const char* name, void (*kernel)(int*, Arguments...), Arguments... arguments) {
  int* out = nullptr;
  cudaMallocManaged(&out, sizeof *out);
  *out = 0;
  kernel<<<1, 64>>>(out, arguments...);
  cudaDeviceSynchronize();
  printf("%s %d\n", name, *out);
}

int main() {
  Lock* lock = nullptr;
  cudaMallocManaged(&lock, sizeof *lock);
  cudaMalloc(&lock->word, sizeof(int));
  cudaMemset(lock->word, 0, sizeof(int));
  run("one value", allStoreOneValue);
  run("one value again", storeOneValueAgain, 3);
  run("absent lanes", absentLanes, 3);
  run("swap", swapFromPlainRead);
  run<const Lock*>("lock", underLock, lock);
  run("bytes", neighbouringBytes);
  run("early", leaveEarly);
  run("end", pastTheEnd);
}
