#include <cstdio>
void fillWith(int* p, int n, int v);
int calls;
int twice(int v) {
  ++calls;
  return 2 * v;
}
__global__ void inc(int* p) { p[threadIdx.x] += threadIdx.x; }
int main() {
  int* p;
  cudaMalloc(&p, 16);
  fillWith(p, 4, 21);
  inc<<<1, 4>>>(p);
  int h[4];
  cudaMemcpy(h, p, 16, cudaMemcpyDeviceToHost);
  printf("%d %d %d\n", h[0], h[3], calls);
}
