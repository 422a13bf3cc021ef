// Polymorphic objects from device new, called and deleted in later kernels; a callback pointer.
#include <cstdio>

static unsigned long long seed = 2697;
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

constexpr int N = 70;
__device__ int destroyed;

struct Shape {
  __device__ virtual ~Shape() { atomicAdd(&destroyed, 1); }
  __device__ virtual int area() const = 0;
  __device__ virtual int corners() const { return 0; }
};
struct Box : Shape {
  int w, h;
  __device__ Box(int w, int h) : w(w), h(h) {}
  __device__ int area() const override { return w * h; }
  __device__ int corners() const override { return 4; }
};
struct Frame : Box {
  __device__ Frame(int side) : Box(side + 2, side + 3) {}
  __device__ int area() const override { return Box::area() - (w - 2) * (h - 2); }
};
struct Bars : Shape {
  int count, *heights;
  __device__ Bars(int n) : count(n), heights(new int[n]) {
    for (int k = 0; k < n; k++) heights[k] = k * k + n;
  }
  __device__ ~Bars() override {
    atomicAdd(&destroyed, 1000);
    delete[] heights;
  }
  __device__ int area() const override { return heights[0] + heights[count - 1]; }
};

__device__ int sum(int a, int b) { return a + b; }
__device__ int weighted(int a, int b) { return a * 10 - b; }

__global__ void create(const unsigned* in, Shape** shapes) {
  unsigned v = in[threadIdx.x];
  int size = 1 + (v >> 8) % 9;
  if (v % 3 == 0) shapes[threadIdx.x] = new Box(size, v >> 28);
  if (v % 3 == 1) shapes[threadIdx.x] = new Frame(size);
  if (v % 3 == 2) shapes[threadIdx.x] = new Bars(size);
}

__global__ void measure(Shape* const* shapes, int* out) {
  const Shape *mine = shapes[threadIdx.x], *other = shapes[(threadIdx.x + 33) % N];
  int (*volatile combine)(int, int) = other->corners() ? sum : weighted;
  out[threadIdx.x] = combine(mine->area(), other->area());
}

__global__ void destroy(Shape** shapes) { delete shapes[N - 1 - threadIdx.x]; }

int main() {
  unsigned in[N];
  for (unsigned& v : in) v = lcg();
  Shape *none[N] = {}, **shapes = upload(none);
  int out[N] = {}, *dOut = upload(out), count;
  create<<<1, N>>>(upload(in), shapes);
  measure<<<1, N>>>(shapes, dOut);
  destroy<<<1, N>>>(shapes);
  cudaMemcpy(out, dOut, sizeof out, cudaMemcpyDeviceToHost);
  cudaMemcpyFromSymbol(&count, destroyed, sizeof count);
  printf("areas %d %d %d %08x\n", out[0], out[1], out[N - 1], fnv(out, sizeof out));
  printf("destroyed %d\n", count);
  return cudaGetLastError() != cudaSuccess;
}
