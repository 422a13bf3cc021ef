// Virtual memory management: a pool that grows in a huge reservation, memory that changes its
// address, a second thread that works while the pool moves, and misuse.
// flags: -lcuda
#include <cuda.h>
#include <cuda_runtime.h>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#define CHECK(call) ((call) == 0 ? void() : (printf("failed at line %d\n", __LINE__), exit(1)))
#define SHOW(call) printf("%s: %d\n", #call, int(call))

using Handle = CUmemGenericAllocationHandle;

static CUmemAllocationProp onDevice;
static size_t page;

// One word in each 64 KiB is used, to spare the slow backends.
constexpr size_t step = 16384;

__global__ void add(int* words, int amount) { words[blockIdx.x * step] += amount; }
__global__ void follow(int** place) { ++**place; }

static int* at(CUdeviceptr address) { return reinterpret_cast<int*>(address); }
static void addTo(CUdeviceptr start, size_t pages, int amount) {
  add<<<pages * page / (step * sizeof(int)), 1>>>(at(start), amount);
}

static CUresult allow(CUdeviceptr start, size_t bytes) {
  const CUmemAccessDesc access = {onDevice.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  return cuMemSetAccess(start, bytes, &access, 1);
}

static void map(CUdeviceptr start, Handle handle) {
  CHECK(cuMemMap(start, page, 0, handle, 0));
  CHECK(allow(start, page));
}

static Handle mapNew(CUdeviceptr start, int value) {
  Handle handle;
  CHECK(cuMemCreate(&handle, page, &onDevice, 0));
  map(start, handle);
  CHECK(cuMemsetD32(start, value, page / sizeof(int)));
  return handle;
}

static CUdeviceptr reserve(size_t bytes, size_t alignment = 0) {
  CUdeviceptr start;
  CHECK(cuMemAddressReserve(&start, bytes, alignment, 0, 0));
  return start;
}

// The first word of each page, from one copy.
static void show(const char* what, CUdeviceptr start, size_t pages) {
  std::vector<int> words(pages * page / sizeof(int));
  CHECK(cuMemcpyDtoH(words.data(), start, pages * page));
  printf("%s:", what);
  for (size_t i = 0; i < words.size(); i += page / sizeof(int)) printf(" %d", words[i]);
  printf("\n");
}

static void growPool() {
  const size_t bytes = size_t{64} << 30;
  const CUdeviceptr reserved = reserve(bytes);
  const CUdeviceptr pool = reserved + (size_t{40} << 30);
  int** stored;
  CHECK(cudaMalloc(&stored, sizeof *stored));
  CHECK(cudaMemcpy(stored, &pool, sizeof pool, cudaMemcpyHostToDevice));
  for (int pages = 1; pages <= 7; ++pages) {
    CHECK(cuMemRelease(mapNew(pool + (pages - 1) * page, 0)));
    addTo(pool, pages, 10);
    follow<<<1, 1>>>(stored);
  }
  CHECK(cuMemRelease(mapNew(pool - page, 5)));
  show("pool", pool - page, 8);
  cudaPointerAttributes attributes;
  CHECK(cudaPointerGetAttributes(&attributes, at(pool + page)));
  printf("type %d, same pointer %d\n", attributes.type,
         attributes.devicePointer == at(pool + page));
  CHECK(cuMemUnmap(pool - page, 8 * page));
  CHECK(cuMemAddressFree(reserved, bytes));
}

static void moveHandles() {
  const CUdeviceptr from = reserve(3 * page);
  const CUdeviceptr to = reserve(3 * page, size_t{1} << 32);
  printf("aligned %d\n", to % (size_t{1} << 32) == 0);
  const Handle first = mapNew(from, 1);
  const Handle second = mapNew(from + page, 2);
  CHECK(cuMemRelease(mapNew(from + 2 * page, 3)));
  CHECK(cuMemUnmap(from, page));
  CHECK(cuMemRelease(mapNew(from, 4)));
  show("replaced", from, 3);
  Handle third;
  CHECK(cuMemRetainAllocationHandle(&third, at(from + 2 * page)));
  CHECK(cuMemUnmap(from, 3 * page));
  CHECK(cuMemAddressFree(from, 3 * page));
  map(to + page, first);
  map(to + 2 * page, third);
  map(to, second);
  addTo(to, 3, 100);
  show("moved", to, 3);
  for (const Handle handle : {first, second, third}) CHECK(cuMemRelease(handle));
  CHECK(cuMemUnmap(to, 3 * page));
  CHECK(cuMemAddressFree(to, 3 * page));
}

static void growWhileInUse() {
  const size_t pages = 12;
  const CUdeviceptr pool = reserve(pages * page);
  CHECK(cuMemRelease(mapNew(pool, 0)));
  std::atomic<int> rounds = 0;
  std::atomic<bool> isGrown = false;
  std::thread user([&] {
    for (int value; !isGrown; ++rounds) {
      add<<<1, 1>>>(at(pool), 1);
      CHECK(cudaMemcpy(&value, at(pool), sizeof value, cudaMemcpyDeviceToHost));
      ++value;
      CHECK(cudaMemcpy(at(pool), &value, sizeof value, cudaMemcpyHostToDevice));
    }
  });
  for (size_t i = 1; i < pages; ++i) {
    for (const int seen = rounds; seen == rounds;) std::this_thread::yield();
    CHECK(cuMemRelease(mapNew(pool + i * page, 0)));
  }
  isGrown = true;
  user.join();
  int value;
  CHECK(cuMemcpyDtoH(&value, pool, sizeof value));
  printf("lost updates: %d\n", 2 * rounds - value);
  CHECK(cuMemUnmap(pool, pages * page));
  CHECK(cuMemAddressFree(pool, pages * page));
}

static void misuse() {
  CUdeviceptr start = reserve(4 * page);
  Handle handle, other;
  unsigned long long access;
  int word = 0;
  SHOW(cuMemCreate(&handle, page + 1, &onDevice, 0));
  SHOW(cuMemCreate(&handle, size_t{1} << 44, &onDevice, 0));
  CHECK(cuMemCreate(&handle, 2 * page, &onDevice, 0));
  CHECK(cuMemCreate(&other, page, &onDevice, 0));
  SHOW(cuMemMap(start, page, page, handle, 0));
  CHECK(cuMemMap(start, 2 * page, 0, handle, 0));
  SHOW(cuMemMap(start + page, page, 0, other, 0));
  CHECK(cuMemGetAccess(&access, &onDevice.location, start));
  SHOW(access);
  SHOW(cuMemcpyHtoD(start, &word, sizeof word));
  SHOW(allow(start, 3 * page));
  CHECK(allow(start, 2 * page));
  CHECK(cuMemGetAccess(&access, &onDevice.location, start + page));
  SHOW(access);
  SHOW(cuMemsetD8(start + page, 0, page + 1));
  SHOW(cuMemUnmap(start, page));
  SHOW(cuMemAddressFree(start, 4 * page));
  CHECK(cuMemUnmap(start, 2 * page));
  SHOW(cuMemcpyHtoD(start, &word, sizeof word));
}

// These may get the addresses that the reservations had.
static void useManagedMemory() {
  int* value;
  CHECK(cudaMallocManaged(&value, sizeof *value));
  *value = 40;
  add<<<1, 1>>>(value, 2);
  CHECK(cudaDeviceSynchronize());
  printf("managed %d\n", *value);
}

int main() {
  CHECK(cudaSetDevice(0));
  int isSupported = 0;
  CHECK(cuDeviceGetAttribute(&isSupported, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
                             0));
  SHOW(isSupported);
  onDevice.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  onDevice.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  CHECK(cuMemGetAllocationGranularity(&page, &onDevice, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  growPool();
  moveHandles();
  growWhileInUse();
  useManagedMemory();
  misuse();
}
