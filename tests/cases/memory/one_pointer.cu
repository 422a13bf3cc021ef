// Managed, pinned and registered memory, and __managed__ variables, from both sides.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

constexpr int N = 96;

struct Arrays {
  int* parts[3];
  const char* label;
};

__managed__ int counter = 40;
__device__ __managed__ int evens[N], odds[N];
__managed__ Arrays kept;
static __managed__ int deviceOnly = 1;
template <class T>
__managed__ T scale = T(3);
int* const early = evens;

struct Totals {
  unsigned long long wide;
  double real;
  int* last;
};

// The arrays are numbered from 1, so each base lies before its allocation.
__global__ void sum(Arrays arrays, Totals* totals) {
  __shared__ int own[N];
  own[threadIdx.x] = 1000;
  int total = 0;
  for (int* part : arrays.parts) total += (threadIdx.x % 5 == 0 ? own - 1 : part)[threadIdx.x + 1];
  atomicAdd(&totals->wide, (unsigned long long)total << 28);
  atomicAdd(&totals->real, total * 0.5);
  if (threadIdx.x != 0) return;
  totals->last = arrays.parts[2] + N;
  printf("%s\n", arrays.label);
}

__global__ void useVariables() {
  atomicAdd(&counter, scale<int>);
  int& mine = threadIdx.x % 2 ? odds[threadIdx.x] : evens[threadIdx.x];
  mine += kept.parts[0][threadIdx.x + 1];
  (threadIdx.x % 3 ? odds : evens)[threadIdx.x] += deviceOnly;
}

__global__ void negate(int* begin, int* end) {
  for (int* each = begin + threadIdx.x; each < end; each += blockDim.x) *each = -*each;
}

__global__ void countWithHost(int* count) {
  for (int i = 0; i < 50; i++) atomicAdd_system(count, 1);
}

static int total(const int* values) { return std::accumulate(values, values + N, 0); }

static void describe(const char* name, const void* pointer) {
  cudaPointerAttributes found;
  cudaPointerGetAttributes(&found, pointer);
  printf("%s: type %d, host %d, device %d\n", name, found.type, found.hostPointer == pointer,
         found.devicePointer == pointer);
}

static void copyEveryWay(int* managed, int* pinned, int* device) {
  std::vector<int> plain(N, 2);
  cudaMemcpy(managed, plain.data(), N * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(managed + 8, 0, 8 * sizeof(int));
  cudaMemcpy(device, managed, N * sizeof(int), cudaMemcpyDeviceToDevice);
  cudaMemcpyAsync(odds, device, N * sizeof(int), cudaMemcpyDefault);
  cudaMemcpy(pinned, odds, N * sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpyToSymbol(counter, pinned, sizeof(int));
  cudaMemcpyFromSymbol(plain.data(), evens, sizeof evens);
  cudaDeviceSynchronize();
  printf("copies %d %d %d\n", total(pinned), counter, total(plain.data()));
}

static void useRegistered(int* device) {
  std::vector<int> own(N + 20000, 5);
  int* start = own.data() + 10001;
  SHOW(cudaHostRegister(start, N * sizeof(int), cudaHostRegisterMapped));
  negate<<<1, 32>>>(start, start + N);
  int* mapped;
  cudaHostGetDevicePointer(&mapped, start + 4, 0);
  negate<<<1, 32>>>(mapped, mapped + 10);
  cudaMemcpyAsync(device, start, 8 * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpyAsync(start + 50, device, 8 * sizeof(int), cudaMemcpyDefault);
  cudaDeviceSynchronize();
  SHOW(cudaHostUnregister(start));
  printf("registered %d, beside it %d %d\n", total(start), start[-1], start[N]);
}

static void advise(int* managed, int* device) {
  const size_t bytes = N * sizeof(int);
  const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, host = {cudaMemLocationTypeHost, 0};
  SHOW(cudaMemAdvise(managed, bytes, cudaMemAdviseSetReadMostly, gpu));
  SHOW(cudaMemAdvise(managed, bytes, cudaMemAdviseSetPreferredLocation, host));
  SHOW(cudaMemAdvise(managed, bytes, cudaMemAdviseSetAccessedBy, gpu));
  SHOW(cudaMemPrefetchAsync(managed, bytes, gpu, 0));
  SHOW(cudaMemPrefetchAsync(device, bytes, gpu, 0));
  SHOW(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachHost));
  SHOW(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachSingle));
  cudaDeviceSynchronize();
  for (int attribute = 1; attribute <= 4; attribute++) {
    int value = 9;
    cudaMemRangeGetAttribute(&value, 4, cudaMemRangeAttribute(attribute), managed, bytes);
    printf("attribute %d: %d\n", attribute, value);
  }
}

int main() {
  counter += 2;
  std::iota(early, early + N, 0);
  int *managed, *large, *pinned, *device;
  char* label;
  Totals* totals;
  cudaMalloc(&device, N * sizeof(int));
  cudaMemset(device, 0, N * sizeof(int));
  negate<<<1, 32>>>(device, device + N);
  cudaMallocManaged(&managed, N * sizeof(int));
  cudaMallocManaged(&large, 20 << 20);
  cudaMallocManaged(&totals, sizeof *totals);
  cudaMallocHost(&pinned, N * sizeof(int));
  cudaHostAlloc(&label, 16, cudaHostAllocMapped);
  snprintf(label, 16, "pinned text");
  std::iota(large, large + N, 100);
  std::iota(pinned, pinned + N, 7);
  *totals = {};

  kept = {{large - 1, device - 1, pinned - 1}, label};
  sum<<<1, N>>>(kept, totals);
  useVariables<<<1, N>>>();
  cudaDeviceSynchronize();
  printf("totals %llx %.1f %d\n", totals->wide, totals->real, totals->last == pinned + N - 1);
  printf("variables %d %d %d\n", counter, total(evens), total(odds));

  describe("managed", managed + 3);
  describe("variable", &counter);
  describe("pinned", pinned);
  copyEveryWay(managed, pinned, device);
  useRegistered(device);
  *managed = 0;
  countWithHost<<<4, N>>>(managed);
  for (int i = 0; i < 1000000; i++) __sync_fetch_and_add(managed, 1);
  cudaDeviceSynchronize();
  printf("counted together %d\n", *managed);
  advise(managed, device);
  SHOW(cudaMallocManaged(&large, 4, cudaMemAttachSingle));
  SHOW(cudaFreeHost(managed));
  SHOW(cudaFree(managed + 1));
  SHOW(cudaFree(managed));
}
