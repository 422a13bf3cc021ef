#include <algorithm>

#include "shader/tests/kernel_run.h"

namespace standin::shader {
namespace {

TEST(Memory, ChecksDeviceAccesses) {
  KernelRun kernel(R"(
    device uint* place = reinterpret_cast<device uint*>(ulong(out[0]) | ulong(out[1]) << 32);
    if (out[2]) *place = 5; else out[3] = *place;)");
  Words other = {10, 11, 12, 13};
  constexpr uint64_t address = 0x7000000000;
  const auto outcome = [&](uint64_t at, bool writes) {
    std::ranges::copy(Words{uint32_t(at), uint32_t(at >> 32), writes}, kernel.out.begin());
    return kernel();
  };
  EXPECT_TRUE(mentions(outcome(address, false), "outside the resident buffers"));
  kernel.dispatch.resident = {{address, 16, other.data(), true, false}};
  EXPECT_EQ(outcome(address + 12, false), "");
  EXPECT_EQ(kernel.out[3], 13);
  EXPECT_TRUE(mentions(outcome(address + 16, false), "outside the resident buffers"));
  EXPECT_TRUE(mentions(outcome(address - 4, false), "outside the resident buffers"));
  EXPECT_TRUE(mentions(outcome(0, false), "outside the resident buffers"));
  EXPECT_TRUE(mentions(outcome(reinterpret_cast<uint64_t>(other.data()), false), "outside"));
  EXPECT_TRUE(mentions(outcome(address + 2, false), "not aligned to 4"));
  EXPECT_TRUE(mentions(outcome(address, true), "not declared for writing"));
  kernel.dispatch.resident = {{address, 16, other.data(), false, true}};
  EXPECT_TRUE(mentions(outcome(address, false), "not declared for reading"));
  EXPECT_EQ(outcome(address + 4, true), "");
  EXPECT_EQ(other, (Words{10, 5, 12, 13}));
}

// With AVX-512, a vectoriser would make gathers of these loads.
TEST(Memory, ChecksEachScatteredLoadOfALoop) {
  KernelRun kernel(R"(
    uint sum = 0;
    for (uint k = 0; k < 256; ++k) sum += out[out[k]];
    out[256] = sum;)");
  std::ranges::copy(tabulate(256, [](uint32_t k) { return 255 - k; }), kernel.out.begin());
  EXPECT_EQ(kernel(), "");
  EXPECT_EQ(kernel.out[256], 255 * 128);
  kernel.out[100] = kernel.out.size();
  EXPECT_TRUE(mentions(kernel(), "outside the resident buffers"));
}

TEST(Memory, ChecksTheBoundsOfThreadgroupAndThreadMemory) {
  KernelRun kernel(R"(
    threadgroup uint tile[4];
    uint own[4] = {};
    own[out[0]] = tile[out[1]];
    out[4] = shared[out[2]];
    out[5] = own[out[3] & 3];
    out[6] = table[out[3]];)",
                   "constant uint table[3] = {5, 6, 8};");
  const auto outcome = [&](const Words& indices) {
    std::ranges::copy(indices, kernel.out.begin());
    return kernel();
  };
  EXPECT_EQ(outcome({2, 3, 63, 2}), "");
  EXPECT_EQ(Words(&kernel.out[4], &kernel.out[7]), (Words{0xfbfbfbfb, 0xfbfbfbfb, 8}));
  EXPECT_TRUE(mentions(outcome({4, 0, 0, 0}), "outside a thread or program-scope variable"));
  EXPECT_TRUE(mentions(outcome({0, 4, 0, 0}), "outside the threadgroup memory"));
  EXPECT_TRUE(mentions(outcome({0, 0, 64, 0}), "outside the threadgroup memory"));
  EXPECT_TRUE(mentions(outcome({0, 0, 0, 3}), "outside a thread or program-scope variable"));
}

TEST(Memory, ChecksTheDispatch) {
  KernelRun kernel("threadgroup uint tile[4]; tile[0] = 1;");
  EXPECT_EQ(kernel(1024), "");
  EXPECT_TRUE(mentions(kernel(1025), "the limit is 1024"));
  kernel.dispatch.threadgroupLengths[0] = 32768;
  EXPECT_TRUE(mentions(kernel(), "exceed the limit"));
  kernel.dispatch.threadgroupLengths[0] = 24;
  EXPECT_TRUE(mentions(kernel(), "multiple of 16"));
  kernel.dispatch.threadgroupLengths[0] = 32752;
  kernel.dispatch.buffers[0].offset = 2;
  EXPECT_TRUE(mentions(kernel(), "not aligned"));
  kernel.dispatch.threadgroupLengths.clear();
  EXPECT_TRUE(mentions(kernel(), "has no length"));
}

TEST(Memory, ExploitsStrictAliasingUnlessTheTypeMayAlias) {
  KernelRun kernel(R"(
    device uint* a = out + out[8];
    device uint* b = out + out[9];
    a[2] = 1;
    reinterpret_cast<device float*>(b)[2] = 2;
    out[0] = a[2];
    a[3] = 1;
    reinterpret_cast<device any_float*>(b)[3] = 2;
    out[1] = a[3];)",
                   "typedef float __attribute__((may_alias)) any_float;");
  EXPECT_EQ(kernel.results(2), (Words{1, 0x40000000}));
}

TEST(Memory, CompareExchangeFailsSpuriously) {
  KernelRun kernel(R"(
    device atomic_uint* word = reinterpret_cast<device atomic_uint*>(out);
    for (uint seen = 0; seen < 100;) {
      if (atomic_compare_exchange_weak_explicit(word, &seen, seen + 1, memory_order_relaxed,
                                                memory_order_relaxed)) ++seen; else ++out[1];
    })");
  EXPECT_EQ(kernel.results(1), Words{100});
  EXPECT_GT(kernel.out[1], 0);
}

TEST(Memory, AtomicsHoldAcrossThreadgroups) {
  KernelRun kernel(R"(
    atomic_fetch_add_explicit((device atomic_uint*)out, 1, memory_order_relaxed);
    atomic_fetch_add_explicit((device atomic_float*)(out + 1), 1, memory_order_relaxed);
    atomic_max_explicit((device atomic_ulong*)(out + 2), ulong(g) << 32 | i, memory_order_relaxed);
    atomic_fetch_min_explicit((device atomic_int*)(out + 4), -int(i), memory_order_relaxed);)");
  EXPECT_EQ(kernel.results(5, 256, 256), (Words{65536, 0x47800000, 255, 255, uint32_t(-255)}));
}

// Each threadgroup publishes a word, and the last to finish adds them up.
uint32_t sumOfPublished(const std::string& writer, const std::string& reader) {
  KernelRun kernel("((" + writer + R"( device uint*)out)[2 + g] = 1;
    atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst, thread_scope_device);
    if (atomic_fetch_add_explicit((device atomic_uint*)out + 1, 1, memory_order_relaxed) != 15) return;
    for (uint k = 0; k < 16; ++k) out[0] += (()" +
                   reader + " device uint*)out)[2 + k];");
  return kernel.results(1, 1, 16)[0];
}

TEST(Memory, OtherThreadgroupsWritesAreStaleUnlessBothSidesAreCoherent) {
  EXPECT_EQ(sumOfPublished("coherent(device)", "coherent"), 16);
  EXPECT_EQ(sumOfPublished("coherent(device)", ""), 1);
  EXPECT_EQ(sumOfPublished("", "coherent(device)"), 1);
}

TEST(Memory, OwnWritesAndEarlierDispatchesAreNeverStale) {
  KernelRun kernel(R"(
    device uchar* bytes = reinterpret_cast<device uchar*>(out + 64);
    bytes[g] += 1;
    threadgroup_barrier(mem_flags::mem_device);
    out[g] = bytes[g];)");
  EXPECT_EQ(kernel.results(64, 1, 64), Words(64, 1));
  EXPECT_EQ(kernel.results(64, 1, 64), Words(64, 2));
}

TEST(Memory, ThreadgroupsRunOnceEachAndOutOfOrder) {
  KernelRun kernel(
      "out[atomic_fetch_add_explicit((device atomic_uint*)out + 100, 1, memory_order_relaxed)] = "
      "g;");
  Words order = kernel.results(100, 1, 100);
  EXPECT_FALSE(std::ranges::is_sorted(order));
  std::ranges::sort(order);
  EXPECT_EQ(order, tabulate(100, [](uint32_t index) { return index; }));
}

}  // namespace
}  // namespace standin::shader
