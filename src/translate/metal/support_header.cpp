#include "translate/metal/support_header.h"

#include <set>
#include <vector>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace smelt::translate::metal {
namespace {

using llvm::StringRef;

/// Its text names only parts that come before it.
struct Part {
  std::string name;
  std::string text;
};

constexpr const char* opening =
    R"(// What the kernels use of CUDA that Metal lacks, or has with another meaning.
#pragma once

#include <metal_stdlib>

using namespace metal;

#pragma METAL fp math_mode(safe)

)";

// The newline that a text begins with sets it apart.
const Part fixedParts[] = {
    {"threadIdx", "uint3 threadIdx [[thread_position_in_threadgroup]];\n"},
    {"blockIdx", "uint3 blockIdx [[threadgroup_position_in_grid]];\n"},
    {"blockDim", "uint3 blockDim [[threads_per_threadgroup]];\n"},
    {"gridDim", "uint3 gridDim [[threadgroups_per_grid]];\n"},
    {"simd_lane", "uint simd_lane [[thread_index_in_simdgroup]];\n"},
    {"block_rank", "uint block_rank [[thread_index_in_threadgroup]];\n"},
    {"warpSize", "constant constexpr int warpSize = 32;\n"},
    {"dynamic_shared", "threadgroup void* constant dynamic_shared [[threadgroup(0)]];\n"},
    {"signed_mod", R"(
// Metal leaves % undefined for a negative operand.
template <typename A, typename B>
constexpr auto signed_mod(A a, B b) { return a - a / b * b; }
)"},
    {"shift_left", R"(
// Metal takes a count modulo the width, where CUDA shifts every bit out.
template <typename T, typename N>
constexpr auto shift_left(T value, N count) {
  return ulong(count) < 8 * sizeof(+value) ? value << count : 0;
}
)"},
    {"shift_right", R"(
// Metal takes a count modulo the width, where CUDA leaves only the sign.
template <typename T, typename N>
constexpr auto shift_right(T value, N count) {
  return ulong(count) < 8 * sizeof(+value) ? value >> count : value < 0 ? -1 : +T(0);
}
)"},
    {"saturating_cast", R"(
// CUDA converts a value that is out of range to the nearest integer that fits, and NaN to 0.
template <typename T>
constexpr T saturating_cast(float x) {
  return x >= float(numeric_limits<T>::max())   ? numeric_limits<T>::max()
         : x <= float(numeric_limits<T>::min()) ? numeric_limits<T>::min()
                                                : T(x);
}
)"},
    {"find_first_set", R"(
// The position of the lowest set bit, counting from 1, or else 0.
template <typename T>
int find_first_set(T x) { return x == 0 ? 0 : int(ctz(x)) + 1; }
)"},
    {"multiply24", R"(
// The product of the low 24 bits of each, whatever the others hold.
inline uint multiply24(uint a, uint b) { return (a & 0xffffff) * (b & 0xffffff); }
inline int multiply24(int a, int b) {
  return int(uint(extract_bits(a, 0, 24)) * uint(extract_bits(b, 0, 24)));
}
)"},
    {"unfused_add", R"(
// A statement of its own is never part of a fused multiply-add.
inline float unfused_add(float a, float b) { return a + b; }
)"},
    {"unfused_subtract", "inline float unfused_subtract(float a, float b) { return a - b; }\n"},
    {"unfused_multiply", "inline float unfused_multiply(float a, float b) { return a * b; }\n"},
    {"sine_and_cosine", R"(
inline void sine_and_cosine(float x, thread float* sine, thread float* cosine) {
  *sine = sin(x);
  *cosine = cos(x);
}
)"},
    {"low_half", "\ninline half low_half(half2 pair) { return pair.x; }\n"},
    {"high_half", "\ninline half high_half(half2 pair) { return pair.y; }\n"},
    {"as_atomic", R"(
template <typename T>
device atomic<T>* as_atomic(device T* p) { return (device atomic<T>*)p; }
template <typename T>
threadgroup atomic<T>* as_atomic(threadgroup T* p) { return (threadgroup atomic<T>*)p; }
)"},
    {"atomic_replace", R"(
// Replaces a value x with next(x), and returns x.
template <typename Pointer, typename Next>
auto atomic_replace(Pointer object, Next next) {
  auto old = atomic_load_explicit(object, memory_order_relaxed);
  while (!atomic_compare_exchange_weak_explicit(object, &old, next(old), memory_order_relaxed,
                                                memory_order_relaxed)) {
  }
  return old;
}
)"},
    {"atomic_compare_and_swap", R"(
// Metal's compare-exchange may fail for no reason.
template <typename Pointer, typename T>
T atomic_compare_and_swap(Pointer object, T expected, T desired) {
  T seen = expected;
  while (!atomic_compare_exchange_weak_explicit(object, &seen, desired, memory_order_relaxed,
                                                memory_order_relaxed) &&
         seen == expected) {
  }
  return seen;
}
)"},
    {"atomic_add_float", R"(
// Threadgroup memory has no atomic floats.
inline float atomic_add_float(threadgroup float* p, float value) {
  const auto sum = [=](uint bits) { return as_type<uint>(as_type<float>(bits) + value); };
  return as_type<float>(atomic_replace((threadgroup atomic_uint*)p, sum));
}
)"},
    {"atomic_increment", R"(
template <typename Pointer>
uint atomic_increment(Pointer object, uint limit) {
  return atomic_replace(object, [=](uint x) { return x >= limit ? 0u : x + 1; });
}
)"},
    {"atomic_decrement", R"(
template <typename Pointer>
uint atomic_decrement(Pointer object, uint limit) {
  return atomic_replace(object, [=](uint x) { return x == 0 || x > limit ? limit : x - 1; });
}
)"},
    {"block_votes", ""},
    {"barrier_count", R"(
// The word only grows, between the barriers, so it needs no first value and no reset.
inline int barrier_count(bool vote, threadgroup uint& block_votes) {
  const uint before = atomic_load_explicit(as_atomic(&block_votes), memory_order_relaxed);
  threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device);
  if (vote) atomic_fetch_add_explicit(as_atomic(&block_votes), 1u, memory_order_relaxed);
  threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device);
  return int(atomic_load_explicit(as_atomic(&block_votes), memory_order_relaxed) - before);
}
)"},
    {"barrier_any", R"(
inline int barrier_any(bool vote, threadgroup uint& word) { return barrier_count(vote, word) != 0; }
)"},
    {"barrier_all", R"(
inline int barrier_all(bool vote, threadgroup uint& word) { return !barrier_any(!vote, word); }
)"},
    {"warp_ballot", R"(
// Within a branch, simd_ballot has been seen to report lanes that did not take it.
inline uint warp_ballot(uint lanes, bool vote) {
  return simd_or(vote ? 1u << simd_lane : 0u) & lanes;
}
)"},
    {"warp_active_lanes", "inline uint warp_active_lanes() { return warp_ballot(~0u, true); }\n"},
    {"warp_any",
     "inline int warp_any(uint lanes, bool vote) { return warp_ballot(lanes, vote) != 0; }\n"},
    {"warp_all",
     "inline int warp_all(uint lanes, bool vote) { return warp_ballot(lanes, !vote) == 0; }\n"},
    {"WarpLanes", R"(
// The lanes that take part in a shuffle.
struct WarpLanes {
  uint bits;

  // For code that every thread of the threadgroup reaches. The last SIMD group may be short.
  static WarpLanes all() {
    const uint count = blockDim.x * blockDim.y * blockDim.z - block_rank / 32 * 32;
    return {count < 32 ? (1u << count) - 1 : ~0u};
  }
  // For any code, at the cost of a vote.
  static WarpLanes active() { return {warp_active_lanes()}; }
};
)"},
    {"warp_lanes", ""},
    {"read_lane", R"(
// An absent lane gives 0, where simd_shuffle alone gives anything.
template <typename T>
T read_lane(WarpLanes lanes, T value, uint lane) {
  const T found = simd_shuffle(value, ushort(lane));
  return (lanes.bits >> lane & 1) != 0 ? found : T(0);
}
inline ulong read_lane(WarpLanes lanes, ulong value, uint lane) {
  return as_type<ulong>(read_lane(lanes, as_type<uint2>(value), lane));
}
inline long read_lane(WarpLanes lanes, long value, uint lane) {
  return long(read_lane(lanes, ulong(value), lane));
}
)"},
    {"warp_shuffle", R"(
// Lanes form segments of `width`. In the relative shuffles, a lane whose source is beyond its
// segment reads itself.
template <typename T>
T warp_shuffle(WarpLanes lanes, T value, uint lane, uint width = 32) {
  return read_lane(lanes, value, (simd_lane & -width) | (lane & (width - 1)));
}
)"},
    {"warp_shuffle_up", R"(
template <typename T>
T warp_shuffle_up(WarpLanes lanes, T value, uint delta, uint width = 32) {
  const uint source = simd_lane - delta % 32;
  return read_lane(lanes, value, simd_lane % width >= delta % 32 ? source : simd_lane);
}
)"},
    {"warp_shuffle_down", R"(
template <typename T>
T warp_shuffle_down(WarpLanes lanes, T value, uint delta, uint width = 32) {
  const uint source = simd_lane + delta % 32;
  return read_lane(lanes, value, source <= (simd_lane | (width - 1)) ? source : simd_lane);
}
)"},
    {"warp_shuffle_xor", R"(
template <typename T>
T warp_shuffle_xor(WarpLanes lanes, T value, uint bits, uint width = 32) {
  const uint source = simd_lane ^ bits % 32;
  return read_lane(lanes, value, source <= (simd_lane | (width - 1)) ? source : simd_lane);
}
)"},
    {"ThreadBlock", R"(
struct ThreadBlock {
  void sync() const { threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device); }
  uint thread_rank() const { return block_rank; }
  uint size() const { return blockDim.x * blockDim.y * blockDim.z; }
  uint num_threads() const { return size(); }
};
)"},
    {"ThreadTile", R"(
// An aligned run of a SIMD group's lanes.
template <uint Size>
struct ThreadTile {
  ThreadTile(ThreadBlock) {}

  void sync() const { simdgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device); }
  uint thread_rank() const { return block_rank % Size; }
  uint meta_group_rank() const { return block_rank / Size; }
  uint meta_group_size() const { return (ThreadBlock().size() + Size - 1) / Size; }
  static constexpr uint size() { return Size; }
  static constexpr uint num_threads() { return Size; }

  template <typename T>
  T shfl(WarpLanes lanes, T value, uint rank) const {
    return read_lane(lanes, value, first() + rank % Size);
  }
  template <typename T>
  T shfl_up(WarpLanes lanes, T value, uint delta) const {
    return read(lanes, value, thread_rank() - delta);
  }
  template <typename T>
  T shfl_down(WarpLanes lanes, T value, uint delta) const {
    return read(lanes, value, thread_rank() + delta);
  }
  template <typename T>
  T shfl_xor(WarpLanes lanes, T value, uint bits) const {
    return read(lanes, value, thread_rank() ^ bits);
  }

  uint ballot(bool vote) const { return warp_ballot(~0u >> (32 - Size) << first(), vote) >> first(); }
  int any(bool vote) const { return ballot(vote) != 0; }
  int all(bool vote) const { return ballot(!vote) == 0; }

 private:
  uint first() const { return simd_lane / Size * Size; }
  template <typename T>
  T read(WarpLanes lanes, T value, uint rank) const {
    return shfl(lanes, value, rank < Size ? rank : thread_rank());
  }
};
)"},
};

/// A vector of CUDA's as the struct that it is there.
Part vectorStruct(StringRef lane, unsigned bytes, unsigned count) {
  const std::string name =
      llvm::formatv("{0}{1}{2}", lane.take_front().upper(), lane.drop_front(), count);
  const unsigned alignment = count % 2 == 0 ? std::min(bytes * count, 16U) : bytes;
  const StringRef lanes = StringRef("x, y, z, w").take_front(3 * count - 2);
  return {name, llvm::formatv(R"(
// Unlike Metal's vectors, it can have operators of its own, and lanes that are written separately.
struct alignas({0}) __attribute__((may_alias)) {1} {{
  {2} {3};
};
inline {1} make_{1}({2} {4}) {{ return {{{3}}; }
)",
                              alignment, name, lane, lanes,
                              llvm::join(llvm::split(lanes, ", "), (", " + lane + " ").str()))};
}

const std::vector<Part>& parts() {
  static const std::vector<Part> all = [] {
    std::vector<Part> list(std::begin(fixedParts), std::end(fixedParts));
    const std::pair<const char*, unsigned> lanes[] = {{"char", 1},   {"uchar", 1}, {"short", 2},
                                                      {"ushort", 2}, {"int", 4},   {"uint", 4},
                                                      {"long", 8},   {"ulong", 8}, {"float", 4}};
    for (const auto& [lane, bytes] : lanes) {
      for (unsigned count = 1; count <= 4; ++count)
        list.push_back(vectorStruct(lane, bytes, count));
    }
    return list;
  }();
  return all;
}

/// Outside line comments. `make_Float4` counts as `Float4`.
void addWords(StringRef text, std::set<StringRef>& words) {
  const auto isInWord = [](char each) { return llvm::isAlnum(each) || each == '_'; };
  for (const StringRef line : llvm::split(text, '\n')) {
    for (StringRef rest = line.split("//").first; !(rest = rest.drop_until(isInWord)).empty();) {
      StringRef word = rest.take_while(isInWord);
      rest = rest.drop_front(word.size());
      word.consume_front("make_");
      words.insert(word);
    }
  }
}

}  // namespace

bool isSupportName(StringRef name) {
  const bool makes = name.consume_front("make_");
  return llvm::any_of(parts(), [&](const Part& part) {
    return part.name == name && (!makes || llvm::isUpper(name.front()));
  });
}

std::string supportHeaderFor(const Files& files) {
  std::set<StringRef> used;
  for (const auto& [path, text] : files) addWords(text, used);
  std::string text;
  for (const Part& part : llvm::reverse(parts())) {
    if (!used.contains(part.name)) continue;
    addWords(part.text, used);
    text.insert(0, part.text);
  }
  return StringRef(opening + StringRef(text).ltrim().str()).rtrim().str() + "\n";
}

}  // namespace smelt::translate::metal
