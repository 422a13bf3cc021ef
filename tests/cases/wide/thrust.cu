// Thrust transform, sort, keyed reduction, compaction and scan driven by device lambdas.
// flags: --extended-lambda
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>
#include <cstdio>

static unsigned long long seed = 3101;
static unsigned lcg() { return (seed = seed * 6364136223846793005ull + 1) >> 32; }

static unsigned fnv(const void* p, size_t bytes) {
  unsigned h = 2166136261u;
  for (size_t i = 0; i < bytes; i++) h = (h ^ ((const unsigned char*)p)[i]) * 16777619u;
  return h;
}

static void show(const char* name, const thrust::device_vector<int>& device) {
  thrust::host_vector<int> v = device;
  printf("%s size %zu front %d back %d %08x\n", name, v.size(), v.front(), v.back(),
         fnv(v.data(), v.size() * sizeof(int)));
}

int main() {
  const int n = 3000, modulus = 37;
  thrust::host_vector<int> input(n);
  for (int& v : input) v = int(lcg() % 20001) - 10000;
  thrust::device_vector<int> values = input, keys(n), groups(n), sums(n), kept(n);

  thrust::transform(values.begin(), values.end(), keys.begin(),
                    [=] __device__(int v) { return abs(v) % modulus; });
  thrust::stable_sort_by_key(keys.begin(), keys.end(), values.begin());
  show("sorted", values);

  auto ends =
      thrust::reduce_by_key(keys.begin(), keys.end(), values.begin(), groups.begin(), sums.begin());
  sums.erase(ends.second, sums.end());
  show("sums", sums);

  int threshold = sums[3] % 1000;
  auto last = thrust::copy_if(values.begin(), values.end(), kept.begin(),
                              [threshold] __device__(int v) { return v > threshold && v % 2; });
  kept.resize(last - kept.begin());
  thrust::inclusive_scan(kept.begin(), kept.end(), kept.begin());
  show("scanned", kept);

  long long squares = thrust::transform_reduce(
      values.begin(), values.end(), [] __host__ __device__(int v) { return 1ll * v * v; }, 0ll,
      [] __host__ __device__(long long a, long long b) { return a + b; });
  printf("squares %lld\n", squares);
  return cudaGetLastError() != cudaSuccess;
}
