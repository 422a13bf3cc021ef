// Arithmetic and comparisons of half and bfloat16, with ties, subnormal halves, infinities and NaN.
#include "values.h"

// clang-format off
#define TESTS(X, name) \
  X(__h##name(a, b) | __h##name##u(a, b) << 1 | __hb##name##2(p, q) << 2 | __hb##name##u2(p, q) << 3) \
  X(__h##name##2(p, q)) X(__h##name##u2_mask(p, q))
#define OPERATIONS(X) \
  X(__hadd_rn(a, b)) X(__hsub2_rn(p, q)) X(__hmul_rn(a, c)) X(__hdiv(a, b)) \
  X(__hadd_sat(a, c)) X(__hsub_sat(b, c)) X(__hmul_sat(b, c)) X(__hneg2(p)) X(__habs2(p)) \
  X(__hfma2(p, q, r)) X(__hfma_sat(c, a, b)) X(__hfma_relu(b, c, a)) X(__hcmadd(r, q, p)) \
  X(__hfma(a, c, -__hmul_rn(a, c))) X(p.y * c + b) X(q.y - r.y) X(++copy) X(copy--) X(copy *= q.y) \
  TESTS(X, eq) TESTS(X, ne) TESTS(X, lt) TESTS(X, le) TESTS(X, gt) TESTS(X, ge) \
  X((a == b) | (a != b) << 1 | (a < b) << 2 | (a >= b) << 3 | (p != q) << 4 | (p > q) << 5) \
  X(__hmax2(p, q)) X(__hmin2(p, q)) X(__hmax2_nan(p, q)) X(__hmin_nan(a, b)) \
  X(__hisnan2(p)) X(__hisinf(a)) X(__lowhigh2highlow(p)) \
  X(__shfl_xor_sync(~0U, p, 5)) X(__shfl_down_sync(~0U, a, 3, 8)) X(__ldcg(in + threadNumber()))
// clang-format on

template <class Pair>
__global__ void evaluate(const Pair* in, u64* table) {
  const Pair* own = in + 3 * threadNumber();
  const Pair p = own[0], q = own[threadIdx.x % 16 != 0], r = __ldg(own + 2);
  const auto a = p.x, b = q.x, c = r.x;
  auto copy = a;
  Column column = columnOf(table);
  OPERATIONS(EVALUATE)
}

/// The sums are whole and small, so their order does not matter.
template <class One, class Pair>
__global__ void accumulate(One* ones, Pair* pair) {
  __shared__ One partial[3];
  if (threadIdx.x < 3) partial[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&partial[threadIdx.x % 3], One(threadIdx.x % 3 + 1));
  atomicAdd(pair, Pair(One(1), One(-2)));
  __syncthreads();
  if (threadIdx.x < 3) atomicAdd(ones + threadIdx.x, partial[threadIdx.x]);
}

template <class One, class Pair>
void test(const char* title, bool everyResult) {
  constexpr unsigned count = 4096;
  Table table({OPERATIONS(NAME)}, count);
  evaluate<<<count / 64, 64>>>(upload(drawPairs<Pair>(3 * count)), table.device());
  table.print(title, everyResult);

  std::vector<Pair> sums(3, Pair(One(0), One(0)));
  Pair* onDevice = upload(sums);
  accumulate<<<3, 40>>>(&onDevice->x, onDevice + 2);
  cudaMemcpy(sums.data(), onDevice, 3 * sizeof(Pair), cudaMemcpyDeviceToHost);
  for (const Pair& sum : sums) printf("%ssums %g %g\n", title, float(sum.x), float(sum.y));
}

int main(int argc, char**) {
  test<__half, __half2>("half ", argc > 1);
  test<Brain, Brain2>("bfloat16 ", argc > 1);
  return cudaGetLastError() != cudaSuccess;
}
