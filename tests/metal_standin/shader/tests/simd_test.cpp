// Which lanes are active together, and who may wait for whom.
#include "shader/tests/kernel_run.h"

namespace standin::shader {
namespace {

constexpr uint32_t everyLane = ~0U;
constexpr uint32_t evenLanes = 0x55555555;
// The lanes whose number is a multiple of 4.
constexpr uint32_t fourthLanes = 0x11111111;

const std::string helpers = R"(
  #define ACTIVE uint(ulong(simd_ballot(true)))
  __attribute__((noinline)) static uint active() { return ACTIVE; }
  static uint load(threadgroup uint* p) {
    return atomic_load_explicit((threadgroup atomic_uint*)p, memory_order_relaxed);
  }
  static uint swap(threadgroup uint* p, uint x) {
    return atomic_exchange_explicit((threadgroup atomic_uint*)p, x, memory_order_relaxed);
  }
  static void barrier() { threadgroup_barrier(mem_flags::mem_threadgroup); })";

// Runs one SIMD group, whose lanes write rows of `out`.
template <typename... Row>
void expectRows(const std::string& body, Row... rows) {
  Words expected;
  for (const Words& row : {tabulate(simdWidth, rows)...}) {
    expected.insert(expected.end(), row.begin(), row.end());
  }
  EXPECT_EQ(KernelRun(body, helpers).results(expected.size(), simdWidth), expected);
}

uint32_t all(uint32_t) { return everyLane; }
uint32_t sameParity(uint32_t lane) { return evenLanes << lane % 2; }
uint32_t sameRemainder(uint32_t lane) { return fourthLanes << lane % 4; }

TEST(Simd, BranchesSplitLanesAndJoinThemAgain) {
  expectRows(R"(
    if (i % 2) out[i] = ACTIVE; else out[i] = ACTIVE;
    out[32 + i] = ACTIVE;
    switch (i % 4) {
      case 0: out[64 + i] = active(); break;
      case 1: out[64 + i] = active(); break;
      default: out[64 + i] = i % 2 ? active() : active();
    }
    out[96 + i] = active();)",
             sameParity, all, sameRemainder, all);
}

TEST(Simd, LanesLeaveALoopApartAndMeetAfterIt) {
  expectRows(
      R"(
    for (uint k = 0;; ++k) {
      out[i] = ACTIVE;
      if (k == i % 4) { out[32 + i] = ACTIVE; break; }
    }
    out[64 + i] = ACTIVE;)",
      [](uint32_t lane) { return fourthLanes * (15 << lane % 4 & 15); }, sameRemainder, all);
}

TEST(Simd, IterationsAreKeptApart) {
  expectRows(R"(
    for (uint outer = 0; outer < 2; ++outer) {
      uint inner = 0;
      do {
        if (outer * 2 + inner != i % 4) continue;
        out[i] = active();
      } while (++inner < 2);
      out[32 + i] = ACTIVE;
    }
    uint k = 0;
    while (true) {
      if (k++ != i % 2) continue;
      out[64 + i] = ACTIVE;
      break;
    })",
             sameRemainder, all, sameParity);
}

TEST(Simd, LanesMeetAfterReturningFromDifferentPlaces) {
  KernelRun kernel("out[i] = search(i % 2); out[32 + i] = ACTIVE;", helpers + R"(
    static uint search(uint wanted) {
      for (uint k = 0; k < 9; ++k) if (k == wanted) return ACTIVE;
      return 0;
    })");
  EXPECT_EQ(kernel.results(64, 32),
            tabulate(64, [](uint32_t at) { return at < 32 ? sameParity(at) : everyLane; }));
}

TEST(Simd, ShufflesAndReduces) {
  expectRows(
      R"(
    out[i] = simd_shuffle(i * 3, 31 - i);
    out[32 + i] = simd_shuffle_up(float2(i, 1), 2).x;
    out[64 + i] = simd_prefix_exclusive_sum(i);
    if (i % 2) return;
    out[96 + i] = simd_or(1u << i);
    out[128 + i] = simd_shuffle(i, 1) >> 16;)",
      [](uint32_t lane) { return 93 - lane * 3; },
      [](uint32_t lane) { return lane < 2 ? lane : lane - 2; },
      [](uint32_t lane) { return lane * (lane - 1) / 2; },
      [](uint32_t lane) { return lane % 2 != 0 ? 0 : evenLanes; },
      [](uint32_t lane) { return lane % 2 != 0 ? 0 : 0xfbfb; });
}

TEST(Simd, MultipliesMatrices) {
  // A is all ones and B's elements are their rows' numbers, so each of the product's is 28.
  expectRows(R"(
    simdgroup_float8x8 a, b, c;
    a.thread_elements() = float2(1.0f);
    b.thread_elements() = float2(float(i / 16 * 4 + i / 2 % 4));
    c.thread_elements() = float2(float(i));
    simdgroup_multiply_accumulate(c, a, b, c);
    out[i] = uint(c.thread_elements().y);)",
             [](uint32_t lane) { return 28 + lane; });
}

TEST(Simd, TheLastGroupMayBePartial) {
  EXPECT_EQ(KernelRun("out[i / 32] = ACTIVE;", helpers).results(2, 35), (Words{everyLane, 7}));
}

TEST(Simd, SomeOperandsMustBeUniform) {
  EXPECT_TRUE(mentions(KernelRun("out[i] = simd_shuffle_xor(i, i);")(32), "must be uniform"));
}

TEST(Barriers, IgnoreFinishedThreads) {
  KernelRun kernel("if (i >= 50) return; shared[i] = i; barrier(); out[i] = shared[49 - i];",
                   helpers);
  EXPECT_EQ(kernel.results(50, 128), tabulate(50, [](uint32_t index) { return 49 - index; }));
}

TEST(Barriers, MustBeTheSame) {
  KernelRun kernel("if (i < out[0]) barrier(); else barrier();", helpers);
  EXPECT_EQ(kernel(64), "");
  for (const uint32_t split : {5, 32}) {
    kernel.out[0] = split;
    EXPECT_TRUE(mentions(kernel(64), "different barriers"));
  }
}

TEST(Progress, ALaneMaySpinOnAnotherSimdGroupButNotOnItsOwn) {
  KernelRun kernel(R"(
    shared[0] = 0;
    barrier();
    if (i / 32 == out[1] && i != out[0]) while (load(shared) == 0) {}
    if (i == out[0]) swap(shared, 1);)",
                   helpers);
  for (const Words& waiting : {Words{40, 0}, Words{3, 1}}) {
    std::ranges::copy(waiting, kernel.out.begin());
    EXPECT_EQ(kernel(64), "");
  }
  kernel.out[1] = 0;
  EXPECT_TRUE(mentions(kernel(64), "hangs"));
}

TEST(Progress, ALockWorksOnlyIfReleasedInTheIterationThatTookIt) {
  const std::string start = "shared[0] = 0; barrier();";
  KernelRun good(start + R"(
    for (bool done = false; !done;) {
      if (swap(shared, 1) == 0) { ++out[0]; swap(shared, 0); done = true; }
    })",
                 helpers);
  EXPECT_EQ(good.results(1, 256), Words{256});
  KernelRun bad(start + "while (swap(shared, 1) != 0) {} ++out[0]; swap(shared, 0);", helpers);
  EXPECT_TRUE(mentions(bad(32), "hangs"));
}

TEST(Progress, AThreadgroupMayNotWaitForAnEarlierOne) {
  KernelRun kernel(R"(
    coherent(device) device uint* flags = out;
    while (g > 0 && flags[g - 1] == 0) {}
    flags[g] = 1;)");
  EXPECT_TRUE(mentions(kernel(1, 64), "hangs"));
}

}  // namespace
}  // namespace standin::shader
