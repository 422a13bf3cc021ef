// Times loops.cpp on the inputs of the workloads that it stands for. On the CPU backend, which
// this needs, device memory is the host's, so both sides work on the same kind of pages.
#include "../workloads/workload.cuh"
#include "loops.h"

namespace {

void timeStream(const Workload& workload) {
  DeviceArray<float> a(workload.size(1 << 26)), b(a.size()), c(a.size());
  fillRandom(b, 1);
  fillRandom(c, 2);
  check(cudaDeviceSynchronize());
  const double time = timeOnHost([&] { triad(a, b, c, 3, a.size()); });
  report("stream", time, realChecksum<float>(a, 1e-6));
}

void timeStencil(const Workload& workload) {
  const int side = workload.size(400, 3);
  DeviceArray<float> in(side * side * side), out(in.size());
  fillRandom(in, 1);
  check(cudaDeviceSynchronize());
  const double time = timeOnHost([&] { diffuse(in, out, side, 0.1f); });
  report("stencil", time, realChecksum<float>(out, 2e-6));
}

void timeNbody(const Workload& workload) {
  const int n = workload.size(65536, 2, 256);
  DeviceArray<float4> bodies(n);
  DeviceArray<float3> accelerations(n);
  for (int i = 0; i < n; ++i)
    bodies[i] = {randomReal(i, 1), randomReal(i, 2), randomReal(i, 3), 2 + randomReal(i, 4)};
  const double time = timeOnHost([&] { accelerate(bodies, accelerations, n, 1e-3f); });
  report("nbody", time, realChecksum<float>(accelerations, 3e-5));
}

}  // namespace

int main(int argc, char** argv) {
  const Workload workload(argc, argv);
  timeStream(workload);
  timeStencil(workload);
  timeNbody(workload);
}
