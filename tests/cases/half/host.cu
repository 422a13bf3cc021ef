// The host computes what the device does; and the math functions are within one unit of the host's.
#include <cmath>

#include "values.h"

template <class Pair>
__host__ __device__ u64 compute(Pair p, Pair q) {
  using One = decltype(p.x);
  volatile One kept;
  kept = p.x;
  const One read = kept;
  const u64 results[] = {bitsOf(p + q),
                         bitsOf(__hmul2_rn(p, q)),
                         bitsOf(read - q.y),
                         bitsOf(p.y / q.x),
                         bitsOf(__hmax2(p, -q)),
                         bitsOf(__hadd_sat(p.y, q.x)),
                         bitsOf(One(__low2float(p) * 1.1F)),
                         u64(int(p.x)),
                         u64(p.x < q.x)};
  u64 hash = 0;
  for (const u64 result : results) hash = (hash + result) * 0x9e3779b97f4a7c15;
  return hash;
}

template <class Pair>
__global__ void computeAll(const Pair* in, u64* out) {
  out[threadNumber()] = compute(in[threadNumber()], in[threadNumber() + 1]);
}

// clang-format off
#define FUNCTIONS(X) X(exp) X(exp2) X(exp10) X(log) X(log2) X(log10) X(sin) X(cos) X(tanh) X(rsqrt)
// clang-format on
#define ON_DEVICE(name) *out++ = h##name(x);
#define ON_HOST(name) name(x),
constexpr unsigned functionCount = 10;

template <class Pair, class One>
__global__ void applyFunctions(const Pair* in, One* out) {
  const One x = in[threadNumber()].x;
  out += threadNumber() * functionCount;
  FUNCTIONS(ON_DEVICE)
}

template <class T>
std::vector<T> download(const T* values, size_t count) {
  std::vector<T> copy(count);
  cudaMemcpy(copy.data(), values, count * sizeof(T), cudaMemcpyDeviceToHost);
  return copy;
}

template <class One, class Pair>
void test(const char* title) {
  constexpr unsigned count = 2048;
  const std::vector<Pair> pairs = drawPairs<Pair>(count + 1);
  const Pair* in = upload(pairs);
  u64* hashes = upload(std::vector<u64>(count));
  One* values = upload(std::vector<One>(count * functionCount));
  computeAll<<<count / 64, 64>>>(in, hashes);
  applyFunctions<<<count / 64, 64>>>(in, values);

  const std::vector<u64> computed = download(hashes, count);
  const std::vector<One> applied = download(values, count * functionCount);
  unsigned same = 0, close = 0;
  for (unsigned i = 0; i < count; i++) {
    same += computed[i] == compute(pairs[i], pairs[i + 1]);
    const double x = float(pairs[i].x);
    const One* found = &applied[i * functionCount];
    for (const double exact : {FUNCTIONS(ON_HOST)}) {
      const bool mayBeFlushed = std::fabs(exact) < 0x1p-126 && float(*found) == 0;
      close += mayBeFlushed || bitsOf(*found) - bitsOf(One(exact)) + 1 <= 2;
      found++;
    }
  }
  printf("%s: %u the same, %u close\n", title, same, close);
}

int main() {
  test<__half, __half2>("half");
  test<Brain, Brain2>("bfloat16");
  printf("%g %g %g %g\n", float(CUDART_MAX_NORMAL_FP16), float(CUDART_MIN_DENORM_FP16),
         float(CUDART_MAX_NORMAL_BF16), float(CUDART_ONE_BF16));
  return cudaGetLastError() != cudaSuccess;
}
