// The cost of a launch, by the host's clock: among 2000 in a row, and with a wait after each.
#include "workload.cuh"

/// The result depends on every launch, and on their order.
__global__ void step(unsigned* state, int index) {
  state[threadIdx.x] = index == 0 ? threadIdx.x : state[threadIdx.x] * 31 + index;
}

void measure(const char* name, int launches, bool waits) {
  DeviceArray<unsigned> state(32);
  const double time = timeOnHost([&] {
    for (int index = 0; index < launches; ++index) {
      step<<<1, 32>>>(state, index);
      if (waits) check(cudaDeviceSynchronize());
    }
  });
  report(name, time / launches, exactChecksum(state));
}

int main(int argc, char** argv) {
  const Workload workload(argc, argv);
  measure("batched launch", workload.size(2000, 2), false);
  measure("launch and wait", workload.size(500, 2), true);
}
