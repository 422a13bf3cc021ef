// The clock advances and ends delay loops; addresses convert to a memory space and back.
#include <cstdio>

__managed__ int faults;
__managed__ long long starts[2];

__global__ void delay(int launch) {
  const long long start = clock64();
  long long last = start;
  while (last - start < 20000 + 100 * threadIdx.x) {
    const long long now = clock64();
    if (now < last) atomicAdd(&faults, 1);
    last = now;
  }
  __syncthreads();
  const unsigned begin = clock();
  while (unsigned(clock()) - begin < 10000) {
  }
  if (threadIdx.x == 0) starts[launch] = start;
}

__global__ void convert() {
  __shared__ int values[64];
  const unsigned address = __cvta_generic_to_shared(values + threadIdx.x);
  asm volatile("st.shared.u32 [%0], %1;" ::"r"(address), "r"(threadIdx.x * 3) : "memory");
  __syncthreads();
  const int* next = (int*)__cvta_shared_to_generic(address + 4);
  int* global = (int*)__cvta_global_to_generic(__cvta_generic_to_global(&faults));
  if (threadIdx.x == 20) printf("%d %d %d\n", *next, next == values + 21, global == &faults);
}

int main() {
  for (int launch = 0; launch < 2; launch++) delay<<<1, 64>>>(launch);
  convert<<<1, 64>>>();
  cudaDeviceSynchronize();
  printf("faults %d, seeds differ %d\n", faults, starts[0] != starts[1]);
}
