// The CUB algorithms that call a tile's look-back themselves, and not through BlockScan.
#include <cstdio>
#include <cub/device/device_memcpy.cuh>
#include <cub/device/device_run_length_encode.cuh>

template <class T>
T* shared(int count) {
  T* memory;
  cudaMallocManaged(&memory, count * sizeof(T));
  memset(memory, 0, count * sizeof(T));
  return memory;
}

template <class Run>
void runToEnd(Run run) {
  size_t bytes = 0;
  run(nullptr, bytes);
  run(shared<char>(bytes), bytes);
  cudaDeviceSynchronize();
}

/// Run `r` has `r % 5 + 1` items.
void findRuns() {
  constexpr int runs = 4000, count = runs * 3;
  int *items = shared<int>(count), *starts = shared<int>(runs), *lengths = shared<int>(runs + 1);
  for (int run = 0, at = 0; run < runs; ++run) {
    for (int i = 0; i <= run % 5; ++i) items[at++] = run;
  }
  runToEnd([&](void* storage, size_t& bytes) {
    cub::DeviceRunLengthEncode::NonTrivialRuns(storage, bytes, items, starts, lengths,
                                               lengths + runs, count);
  });
  int wrong = 0;
  for (int run = 0, at = 0, found = 0; run < runs; at += run++ % 5 + 1) {
    if (run % 5 == 0) continue;
    wrong += starts[found] != at || lengths[found] != run % 5 + 1;
    ++found;
  }
  printf("%d runs, %d wrong\n", lengths[runs], wrong);
}

/// A few buffers in each tile are large enough to get blocks of their own.
void copyBatch() {
  constexpr int buffers = 1500, most = 400000;
  char *from = shared<char>(most), *to = shared<char>(most);
  char **sources = shared<char*>(buffers), **targets = shared<char*>(buffers);
  int *sizes = shared<int>(buffers), total = 0;
  for (int i = 0; i < buffers; total += sizes[i++]) {
    sizes[i] = i % 100 == 7 ? 9000 + i : i % 150;
    sources[i] = from + total;
    targets[i] = to + total;
  }
  for (int i = 0; i < total; ++i) from[i] = char(i % 251 + 1);
  runToEnd([&](void* storage, size_t& bytes) {
    cub::DeviceMemcpy::Batched(storage, bytes, sources, targets, sizes, buffers);
  });
  printf("batch %s\n", memcmp(from, to, most) == 0 ? "equal" : "differs");
}

int main() {
  findRuns();
  copyBatch();
}
