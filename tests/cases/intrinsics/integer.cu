// Integer and bit intrinsics, on every pair of edge values and on random ones.
#include "table.h"

// clang-format off
#define INTRINSICS(X) \
  X(__brev(a)) X(__brevll(p)) X(__clz(a)) X(__clzll(p)) X(__ffs(a)) X(__ffsll(p)) \
  X(__popc(a)) X(__popcll(p)) X(__fns(a, c % 32, int(c / 32 % 17) - 8)) \
  X(__byte_perm(a, b, c)) X(__byte_perm(a, b, 0x0123)) X(__byte_perm(a, b, 0x5410)) \
  X(__funnelshift_l(a, b, c)) X(__funnelshift_r(a, b, c)) \
  X(__funnelshift_lc(a, b, c % 48)) X(__funnelshift_rc(a, b, c % 48)) \
  X(__mul24(a, b)) X(__umul24(a, b)) X(__mulhi(a, b)) X(__umulhi(a, b)) \
  X(__mul64hi(p, q)) X(__umul64hi(p, q)) \
  X(__hadd(i, j)) X(__rhadd(i, j)) X(__uhadd(a, b)) X(__urhadd(a, b)) \
  X(__sad(i, j, c)) X(__usad(a, b, c)) \
  X(__nv_bswap16(a)) X(__nv_bswap32(a)) X(__nv_bswap64(p)) \
  X(abs(i | 1)) X(labs(m | 1)) X(llabs(m | 1)) X(abs(m | 1)) \
  X(min(i, j)) X(min(a, b)) X(min(i, b)) X(min(m, n)) X(min(p, q)) X(min(p, n)) \
  X(max(i, j)) X(max(a, b)) X(max(a, j)) X(max(m, n)) X(max(p, q)) X(max(m, q)) \
  X(umin(a, b)) X(umax(a, b)) X(llmin(p, q)) X(llmax(p, q)) X(ullmin(m, n)) X(ullmax(m, n))
// clang-format on

struct Operands {
  u64 p, q;
  unsigned c;
};

__global__ void evaluate(const Operands* operands, u64* table) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const auto [p, q, c] = operands[thread];
  const unsigned a = p, b = q;
  const int i = a, j = b;
  const long long m = p, n = q;
  Column column(table, thread, gridDim.x * blockDim.x);
  INTRINSICS(EVALUATE)
}

int main(int argc, char**) {
  const u64 edges[] = {0,          1,          2,          0x7fffff,   0x800000,    0xffffff,
                       0x1000000,  0x7fffffff, 0x80000000, 0xffffffff, 0x100000000, ~0ULL >> 1,
                       1ULL << 63, ~0ULL,      ~1ULL,      ~0ULL << 31};
  std::vector<Operands> operands;
  for (const u64 p : edges)
    for (const u64 q : edges) operands.push_back({p, q, unsigned(randomBits())});
  for (unsigned k = 0; k < 256; k++)
    operands.push_back({randomBits() >> k % 64, randomBits(), unsigned(randomBits())});

  Table table({INTRINSICS(NAME)}, operands.size());
  evaluate<<<operands.size() / 64, 64>>>(upload(operands), table.device());
  table.print("", argc > 1);
  return cudaGetLastError() != cudaSuccess;
}
