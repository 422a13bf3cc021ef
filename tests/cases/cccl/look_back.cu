// CUB's scans and selections over more tiles than run together, with an operation whose order
// matters.
#include <cstdio>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <vector>

// x -> scale * x + shift. Composing these is associative, and does not commute.
struct Map {
  unsigned scale, shift;
  unsigned padding[14];  // So that a tile holds few.
};

struct Compose {
  __host__ __device__ Map operator()(const Map& first, const Map& then) const {
    return {first.scale * then.scale, first.shift * then.scale + then.shift, {}};
  }
};

struct IsOdd {
  __host__ __device__ bool operator()(const Map& map) const { return map.shift % 2 != 0; }
};

template <class Run>
void withStorage(Run run) {
  size_t bytes = 0;
  void* storage = nullptr;
  run(storage, bytes);
  cudaMalloc(&storage, bytes);
  run(storage, bytes);
  cudaFree(storage);
}

int main() {
  constexpr int count = 140001;
  std::vector<Map> maps(count), results(count);
  for (unsigned i = 0; i < count; ++i) maps[i] = {i * 2654435761u | 1, i * i / 7, {}};
  Map* device;
  int *deviceKept, kept = 0;
  cudaMalloc(&device, count * sizeof(Map));
  cudaMalloc(&deviceKept, sizeof(int));
  cudaMemcpy(device, maps.data(), count * sizeof(Map), cudaMemcpyHostToDevice);

  withStorage([&](void* storage, size_t& bytes) {
    cub::DeviceScan::InclusiveScan(storage, bytes, device, device, Compose(), count);
  });
  withStorage([&](void* storage, size_t& bytes) {
    cub::DeviceSelect::If(storage, bytes, device, deviceKept, count, IsOdd());
  });
  cudaMemcpy(results.data(), device, count * sizeof(Map), cudaMemcpyDeviceToHost);
  cudaMemcpy(&kept, deviceKept, sizeof kept, cudaMemcpyDeviceToHost);

  Map total = {1, 0, {}};
  int next = 0, wrong = 0;
  for (const Map& map : maps) {
    total = Compose()(total, map);
    if (!IsOdd()(total)) continue;
    wrong += results[next].scale != total.scale || results[next].shift != total.shift;
    ++next;
  }
  printf("kept %d of the %d expected, %d wrong, %s\n", kept, next, wrong,
         cudaGetErrorName(cudaGetLastError()));
}
