// The exclusive prefix sums of 2^26 integers.
#include "exclusive_scan.cuh"
#include "workload.cuh"

int main(int argc, char** argv) {
  const int n = Workload(argc, argv).size(1 << 26);
  DeviceArray<unsigned> values(n), sums(n), scratch(scanScratchSize(n));
  fillRandom(values, 1);
  const double time = timeOnDevice([&] { exclusiveScan(values, sums, scratch, n); });
  report("scan", time, exactChecksum(sums));
}
