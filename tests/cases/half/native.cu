// Clang's own 16-bit types give what those of the headers do, in registers and in every memory.
#include <cmath>

#include "values.h"

template <class Native>
__device__ Native halves[2] = {Native(0.5F), Native(-1.5F)};

template <class One, class Native>
__device__ unsigned differs(Native found, One expected) {
  return bitsOf(__builtin_bit_cast(One, found)) != bitsOf(expected);
}

template <class Native, class Pair>
__global__ void compare(const Pair* in, Native step, unsigned* wrong) {
  using One = decltype(in->x);
  typedef Native Two __attribute__((ext_vector_type(2)));
  __shared__ Native tile[64];
  const Pair p = in[threadNumber()];
  const Two v = __builtin_bit_cast(Two, p);
  const Native a = v.x, b = v.y;
  const int n = __builtin_bit_cast(int, p);
  tile[threadIdx.x] = a;
  __syncthreads();

  Native total = b;
  One expected = p.y;
  for (unsigned i = 0; i < threadIdx.x % 5; i++) {
    total = total + step;
    expected = __hadd_rn(expected, One(0.75F));
  }
  const unsigned failures[] = {
      differs(total, expected),
      differs(tile[threadIdx.x ^ 1], in[threadNumber() ^ 1].x),
      differs(halves<Native>[n & 1], One(n & 1 ? -1.5F : 0.5F)),
      differs(Two(v * v.yx).y, __hmul_rn(p.x, p.y)),
      differs(Native(a / b), p.x / p.y),
      differs(Native(-__builtin_elementwise_abs(a)), -__habs(p.x)),
      differs(__builtin_elementwise_copysign(step, a), One(n & 0x8000 ? -0.75F : 0.75F)),
      differs(__builtin_elementwise_max(a, step), __hmax(p.x, One(0.75F))),
      differs(__builtin_elementwise_sqrt(a), hsqrt(p.x)),
      differs(__builtin_elementwise_roundeven(a), hrint(p.x)),
      differs(Native(n), One(n)),
      differs(Native(u64(unsigned(n)) * 99991), One(u64(unsigned(n)) * 99991)),
      differs(Native(double(a) * 1.1), One(float(p.x) * 1.1)),
      int(a) != int(p.x),
      (a < b) != (p.x < p.y),
      __builtin_isnormal(a) != (std::isnormal(float(p.x)) && __habs(p.x) >= One(0x1p-14F)) &&
          std::is_same_v<One, __half>};
  unsigned mask = 0;
  for (const unsigned failure : failures) mask = 2 * mask + failure;
  atomicOr(wrong, mask);
  atomicAdd(wrong + 1, 1);
}

template <class Native, class Pair>
void test(const char* title, unsigned short threeQuarters) {
  unsigned result[2];
  unsigned* wrong = upload(std::vector<unsigned>(2));
  compare<<<32, 64>>>(upload(drawPairs<Pair>(2048)), __builtin_bit_cast(Native, threeQuarters),
                      wrong);
  cudaMemcpy(result, wrong, sizeof result, cudaMemcpyDeviceToHost);
  printf("%s: failures %x in %u threads\n", title, result[0], result[1]);
}

int main() {
  test<_Float16, __half2>("_Float16", 0x3a00);
  test<__bf16, Brain2>("__bf16", 0x3f40);
  return cudaGetLastError() != cudaSuccess;
}
