// Votes, matches and reductions: in whole warps, in a short last warp, in groups of lanes that
// share a call or take different branches, and after some lanes have returned.
#include "table.h"

// clang-format off
#define VOTES(X) \
  X(__ballot_sync(mask, v & 2) & mask) X(__any_sync(mask, v % 23 == 0)) \
  X(__all_sync(mask, v % 23)) X(__uni_sync(mask, v % 29 == 0)) X(__uni_sync(mask, thread & 32))
#define MATCHES(X) \
  X(__match_any_sync(mask, v % 3 << 32 | v / 3 % 2)) X(__match_any_sync(mask, float(v % 7))) \
  X(__match_any_sync(mask, v % 2 ? 0.0 : -0.0)) \
  X(__match_all_sync(mask, int(v % 31 == 0), &same)) X(same) \
  X(__match_all_sync(mask, u64(v % 37 == 0) << 40, &same)) X(same)
#define SIGNED_REDUCTIONS(X) \
  X(__reduce_add_sync(mask, int(v))) X(__reduce_min_sync(mask, int(v))) \
  X(__reduce_max_sync(mask, int(v)))
#define UNSIGNED_REDUCTIONS(X) \
  X(__reduce_add_sync(mask, unsigned(v))) X(__reduce_min_sync(mask, unsigned(v))) \
  X(__reduce_max_sync(mask, unsigned(v)))
#define BIT_REDUCTIONS(X) \
  X(__reduce_and_sync(mask, unsigned(~(1 << v % 32)))) X(__reduce_or_sync(mask, 1U << v % 32)) \
  X(__reduce_xor_sync(mask, unsigned(v)))
#define ONE_OF_EACH(X) \
  X(__ballot_sync(mask, v & 2) & mask) X(__all_sync(mask, v % 23)) \
  X(__match_any_sync(mask, int(v % 5))) X(__reduce_add_sync(mask, int(v))) \
  X(__shfl_sync(mask, v, 31 - __clz(mask)))
// clang-format on

enum class Groups { Warps, ByValue, ByBranch, Survivors };
constexpr unsigned blocks = 4, blockSize = 84;

#define DEFINE_LIST(Name, LIST)                                                          \
  struct Name {                                                                          \
    static std::vector<const char*> names() { return {LIST(NAME)}; }                     \
    static __device__ void evaluate(unsigned mask, u64 v, unsigned thread, u64* table) { \
      Column column(table, thread, blocks * blockSize);                                  \
      [[maybe_unused]] int same;                                                         \
      LIST(EVALUATE)                                                                     \
    }                                                                                    \
  };
DEFINE_LIST(Votes, VOTES)
DEFINE_LIST(Matches, MATCHES)
DEFINE_LIST(SignedReductions, SIGNED_REDUCTIONS)
DEFINE_LIST(UnsignedReductions, UNSIGNED_REDUCTIONS)
DEFINE_LIST(BitReductions, BIT_REDUCTIONS)
DEFINE_LIST(OneOfEach, ONE_OF_EACH)

template <Groups groups, class List>
__global__ void evaluate(const u64* values, u64* table) {
  const unsigned thread = blockIdx.x * blockSize + threadIdx.x;
  const u64 v = values[thread];
  const unsigned present = threadIdx.x < 64 ? 0xffffffff : (1 << blockSize % 32) - 1;
  const unsigned key = v >> 60 & 3;
  if (groups == Groups::Warps) {
    List::evaluate(present, v, thread, table);
  } else if (groups == Groups::ByValue) {
    List::evaluate(__match_any_sync(present, key), v, thread, table);
  } else {
    const unsigned chosen = __ballot_sync(present, key != 0);
    if (key != 0)
      List::evaluate(chosen, v, thread, table);
    else if (groups == Groups::ByBranch)
      List::evaluate(present & ~chosen, ~v, thread, table);
  }
}

// nvcc no longer has the forms without a mask. In a whole warp they mean the same.
#ifdef __SMELT__
#define OLD(name, vote) name(vote)
#else
#define OLD(name, vote) name##_sync(0xffffffff, vote)
#endif

// clang-format off
#define WHOLE_WARP(X) \
  X(__activemask()) X(OLD(__ballot, v & 4)) X(OLD(__any, v % 41 == 0)) X(OLD(__all, v % 41)) \
  X(passAround(v))
// clang-format on

__device__ u64 passAround(u64 v) {
  __shared__ u64 slots[64];
  for (unsigned step = 1; step < 32; step *= 2) {
    slots[threadIdx.x] = v;
    __syncwarp();
    v = 3 * v + slots[threadIdx.x ^ step];
    __syncwarp();
  }
  return v;
}

__global__ void evaluateWholeWarps(const u64* values, u64* table) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const u64 v = values[thread];
  Column column(table, thread, gridDim.x * blockDim.x);
  WHOLE_WARP(EVALUATE)
}

template <Groups groups, class List>
void run(const char* title, const u64* values, bool everyResult) {
  Table table(List::names(), blocks * blockSize);
  evaluate<groups, List><<<blocks, blockSize>>>(values, table.device());
  table.print(title, everyResult);
}

int main(int argc, char**) {
  std::vector<u64> random(blocks * blockSize);
  for (u64& value : random) value = randomBits();
  const u64* values = upload(random);
  run<Groups::Warps, Votes>("warps: ", values, argc > 1);
  run<Groups::Warps, Matches>("warps: ", values, argc > 1);
  run<Groups::Warps, SignedReductions>("warps: ", values, argc > 1);
  run<Groups::Warps, UnsignedReductions>("warps: ", values, argc > 1);
  run<Groups::Warps, BitReductions>("warps: ", values, argc > 1);
  run<Groups::ByValue, OneOfEach>("by value: ", values, argc > 1);
  run<Groups::ByBranch, OneOfEach>("by branch: ", values, argc > 1);
  run<Groups::Survivors, OneOfEach>("survivors: ", values, argc > 1);

  Table table({WHOLE_WARP(NAME)}, blocks * 64);
  evaluateWholeWarps<<<blocks, 64>>>(values, table.device());
  table.print("", argc > 1);
  return cudaGetLastError() != cudaSuccess;
}
