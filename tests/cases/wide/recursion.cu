// Recursive merge sort of a local array, Ackermann's function and a mutually recursive pair.
#include <cstdio>

static unsigned long long seed = 5403;
static unsigned lcg() { return (seed = seed * 6364136223846793005ull + 1) >> 32; }

static unsigned fnv(const void* p, size_t bytes) {
  unsigned h = 2166136261u;
  for (size_t i = 0; i < bytes; i++) h = (h ^ ((const unsigned char*)p)[i]) * 16777619u;
  return h;
}

template <class T, size_t N>
static T* upload(const T (&host)[N]) {
  T* dev;
  cudaMalloc(&dev, sizeof host);
  cudaMemcpy(dev, host, sizeof host, cudaMemcpyHostToDevice);
  return dev;
}

constexpr int N = 40, LEN = 21;

// Sorts the range and returns the number of inversions it had.
__device__ int mergeSort(int* data, int* spare, int n) {
  if (n < 2) return 0;
  int half = n / 2, inversions = mergeSort(data, spare, half);
  inversions += mergeSort(data + half, spare + half, n - half);
  for (int k = 0, l = 0, r = half; k < n; k++) {
    bool left = r == n || (l < half && data[l] <= data[r]);
    if (!left) inversions += half - l;
    spare[k] = left ? data[l++] : data[r++];
  }
  for (int k = 0; k < n; k++) data[k] = spare[k];
  return inversions;
}

__device__ int ackermann(int m, int n) {
  if (m == 0) return n + 1;
  return ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

__device__ int pong(int n, int& calls);
__device__ int ping(int n, int& calls) {
  calls++;
  return n == 0 ? 1 : n - pong(ping(n - 1, calls), calls);
}
__device__ int pong(int n, int& calls) {
  calls++;
  return n == 0 ? 0 : n - ping(pong(n - 1, calls), calls);
}

__global__ void run(int* data, int (*out)[N]) {
  int t = threadIdx.x, spare[LEN], calls = 0;
  out[0][t] = mergeSort(data + t * LEN, spare, LEN - t % 8);
  out[1][t] = ackermann(t % 3, t % 7);
  out[2][t] = ping(t % 11, calls);
  out[3][t] = calls;
}

int main() {
  int data[N * LEN], out[4][N] = {};
  for (int& v : data) v = lcg() % 100;
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  int* dData = upload(data);
  auto dOut = upload(out);
  run<<<1, N>>>(dData, dOut);
  cudaMemcpy(data, dData, sizeof data, cudaMemcpyDeviceToHost);
  cudaMemcpy(out, dOut, sizeof out, cudaMemcpyDeviceToHost);
  printf("sorted %d %08x\n", data[10], fnv(data, sizeof data));
  const char* names[] = {"inversions", "ackermann", "mutual", "calls"};
  for (int k = 0; k < 4; k++)
    printf("%s %d %08x\n", names[k], out[k][20], fnv(out[k], sizeof out[k]));
  return cudaGetLastError() != cudaSuccess;
}
