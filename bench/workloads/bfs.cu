// Breadth-first search of a random graph with 2^22 vertices and 2^26 edges. Each level is a launch
// over a queue, whose length the host reads back.
#include "workload.cuh"

constexpr int unvisited = -1;

__global__ void chooseEdges(int* targets, int edges, int vertices) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < edges) targets[i] = randomBits(i, 1) % vertices;
}

__global__ void startSearch(int* levels, int* frontier, int vertices, int source) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < vertices) levels[i] = i == source ? 0 : unvisited;
  if (i == 0) frontier[0] = source;
}

__global__ void expand(const int* __restrict__ offsets, const int* __restrict__ targets,
                       const int* frontier, int size, int* next, int* nextSize, int* levels,
                       int level) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= size) return;
  const int vertex = frontier[i];
  for (int edge = offsets[vertex]; edge < offsets[vertex + 1]; ++edge) {
    const int target = targets[edge];
    if (levels[target] == unvisited && atomicCAS(&levels[target], unvisited, level) == unvisited)
      next[atomicAdd(nextSize, 1)] = target;
  }
}

int main(int argc, char** argv) {
  const int vertices = Workload(argc, argv).size(1 << 22);
  const std::vector<int> hostOffsets = randomOffsets(vertices, 1, 31);
  DeviceArray<int> offsets(hostOffsets), targets(hostOffsets.back());
  DeviceArray<int> levels(vertices), queue(vertices), otherQueue(vertices), nextSize(1);
  chooseEdges<<<blocksFor(targets.size(), 256), 256>>>(targets, targets.size(), vertices);
  const double time = timeOnDevice([&] {
    int *frontier = queue, *next = otherQueue;
    startSearch<<<blocksFor(vertices, 256), 256>>>(levels, frontier, vertices, 0);
    for (int level = 1, size = 1; size > 0; ++level) {
      check(cudaMemset(nextSize, 0, sizeof(int)));
      expand<<<blocksFor(size, 256), 256>>>(offsets, targets, frontier, size, next, nextSize,
                                            levels, level);
      check(cudaMemcpy(&size, nextSize, sizeof(int), cudaMemcpyDeviceToHost));
      std::swap(frontier, next);
    }
  });
  report("bfs", time, exactChecksum(levels));
}
