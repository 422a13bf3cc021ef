// Copies of 128 MiB each way, from and to pageable and pinned memory, by the host's clock.
#include <string>

#include "workload.cuh"

/// Both checksums are of the round trip, which fails if either copy does.
void measure(const std::string& kind, unsigned* host, const DeviceArray<unsigned>& source) {
  DeviceArray<unsigned> returned(source.size());
  const size_t bytes = source.bytes();
  check(cudaMemset(returned, 0, bytes));
  const double down =
      timeOnHost([&] { check(cudaMemcpy(host, source, bytes, cudaMemcpyDeviceToHost)); });
  const double up =
      timeOnHost([&] { check(cudaMemcpy(returned, host, bytes, cudaMemcpyHostToDevice)); });
  const Checksum checksum = exactChecksum(returned);
  report(("copy to device, " + kind).c_str(), up, checksum);
  report(("copy to host, " + kind).c_str(), down, checksum);
}

int main(int argc, char** argv) {
  DeviceArray<unsigned> source(Workload(argc, argv).size(1 << 25));
  fillRandom(source, 1);
  std::vector<unsigned> pageable(source.size());
  measure("pageable", pageable.data(), source);
  unsigned* pinned = nullptr;
  check(cudaMallocHost(&pinned, source.bytes()));
  measure("pinned", pinned, source);
  check(cudaFreeHost(pinned));
}
