// No kernel here may be printed. The line that prevents it ends with what the report must say.
#include <cuda_fp16.h>

__global__ void jumps(int* out) {
  if (*out) goto end;  // goto
  *out = 1;
end:;
}

__global__ void mixes(int* out) {
  __shared__ int shared[1];
  int* p = *out ? shared : out;  // more than one kind of memory
  *p = 1;
}

__global__ void reassigns(int* out) {
  int own = 0;
  int* p = out;
  if (*out) p = &own;  // pointer to thread memory
  *p = 1;
}

struct View {
  int* data;
};

__global__ void storesShared(int* out) {
  __shared__ int shared[1];
  const View view = {shared};  // pointer to threadgroup memory
  *out = *view.data;
}

__global__ void rounds(float* x) { *x = *x * 0.1; }  // double

__global__ void roundsTwice(float* x) { *x = *x * 0.5 + 1.0; }  // double

__global__ void special(float* x) { *x = erff(*x); }  // calls erff

__global__ void puns(float* x, int i) {  // written as one type and used as another
  x[0] = 1;
  x[1] = ((int*)x)[i];
}

__global__ void lockstep(int* out) {
  __shared__ volatile int shared[64];  // volatile
  shared[threadIdx.x] += shared[threadIdx.x + 32];
  *out = shared[0];
}

__global__ void twoBarriers(int* out) {
  if (threadIdx.x < 32) {  // different places
    __syncthreads();
  } else {
    __syncthreads();
  }
}

__device__ void waitIf(bool waits) {
  if (waits) __syncthreads();
}

__global__ void skipsBarrier(int* out) {
  waitIf(threadIdx.x < 32);
  waitIf(threadIdx.x >= 32);  // different places
}

__global__ void twoShuffles(int* out) {
  int x = threadIdx.x;
  out[x] = x % 2 ? __shfl_sync(~0u, x, 0) : __shfl_sync(~0u, -x, 1);  // different places
}

struct Base {
  int x;
};
struct Derived : Base {};  // derived classes

__global__ void inherits(Derived* out) { out->x = 1; }

struct Flags {
  unsigned low : 3;  // bit-fields
};

__global__ void packs(Flags* out) { out->low = 1; }

__device__ int wide(long x) { return 1; }
__device__ int wide(long long x) { return 2; }  // same types in Metal

__global__ void overloads(int* out) { *out = wide(1L) + wide(1LL); }

__global__ void assembles(unsigned* out) { asm("mov.u32 %0, %%laneid;" : "=r"(*out)); }  // PTX

__global__ void writesLane(__half2* out) { out->x = out->y; }  // half2

template <class T>
struct Rank {  // same types in Metal
  static const int value = 0;
};
template <>
struct Rank<long long> {
  static const int value = 1;
};

__global__ void ranks(int* out) { *out = Rank<long long>::value + 2 * Rank<long>::value; }

template <int N>
__device__ int factorial() {
  return N * factorial<N - 1>();  // specialisation that is declared after it
}
template <>
__device__ int factorial<0>() {
  return 1;
}

__global__ void multiplies(int* out) { *out = factorial<2>(); }

__device__ int first(const int* values = nullptr) { return values != nullptr ? *values : 0; }

__global__ void omits(int* out, int own) { *out = first() + first(&own); }  // optional parameter

int main() {}
