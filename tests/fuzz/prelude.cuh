// The start of every generated program: what its kernels call, and the host code that runs them.
// The program prints a hash of the memory that each kernel leaves. Its first argument is the number
// of the kernel to start at. Given a second, it prints that memory too. With FUZZ_MANAGED in its
// environment, the memory is managed.
#include <cstdio>
#include <cstdlib>
#include <cstring>

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using u128 = unsigned __int128;
using f32 = float;
using f64 = double;

struct Params {
  u8 small;  ///< Below 8.
  i64 wide;
  i16 half;
  u32 words[4];
  f32 real;
  u32 count;    ///< From 2 to 5.
  u32 threads;  ///< In the grid.
};

struct Pair {
  u8* at[2];
};

template <class T>
__device__ T least(T a, T b) {
  return b < a ? b : a;
}
template <class T>
__device__ T most(T a, T b) {
  return a < b ? b : a;
}
template <class T>
__device__ T distance(T a, T b) {
  return T(a < b ? u64(b) - u64(a) : u64(a) - u64(b));
}
template <class T>
__device__ T rotated(T a, u32 n) {
  return T(a << n % (8 * sizeof a) | a >> (0 - n) % (8 * sizeof a));
}
template <class T>
__device__ T saturatedSum(T a, T b) {
  return T(a + b) < a ? T(~T(0)) : T(a + b);
}
__device__ inline u32 swapped(u32 a) {
  return a << 24 | (a & 0xff00) << 8 | (a >> 8 & 0xff00) | a >> 24;
}
__device__ inline u32 folded(u64 a) { return u32(a) + u32(a >> 32) * 3; }

/// A tame number is so far from zero and infinity that a few operations reach neither. Devices
/// differ in subnormal numbers and in the bits of a NaN.
__device__ inline f32 tamed(f32 a) { return fabsf(a) > 1e-4f && fabsf(a) < 1e8f ? a : 1.3f; }
__device__ inline f64 tamed(f64 a) { return fabs(a) > 1e-4 && fabs(a) < 1e8 ? a : 1.3; }
__device__ inline u32 bitsOf(f32 a) { return __float_as_uint(a); }
__device__ inline u64 bitsOf(f64 a) { return __double_as_longlong(a); }
__device__ inline f32 product(f32 a, f32 b) { return __fmul_rn(a, b); }
__device__ inline f64 product(f64 a, f64 b) { return __dmul_rn(a, b); }

// The lane that each kind of shuffle reads, for `n` below `width`.
__device__ inline u32 source(u32 lane, u32 n, u32 width) { return lane / width * width + n; }
__device__ inline u32 sourceXor(u32 lane, u32 n, u32) { return lane ^ n; }
__device__ inline u32 sourceUp(u32 lane, u32 n, u32 width) {
  return lane % width < n ? lane : lane - n;
}
__device__ inline u32 sourceDown(u32 lane, u32 n, u32 width) {
  return lane % width + n < width ? lane + n : lane;
}

/// The rank of a lane of thread `t`'s warp if the mask has it, and otherwise `t`.
__device__ inline u32 near(u32 mask, u32 t, u32 lane) {
  return mask >> lane % 32 & 1 ? t / 32 * 32 + lane % 32 : t;
}

__device__ inline void atomicMultiply(u32* at, u32 by) {
  u32 old = 0;
  for (u32 seen; (seen = atomicCAS(at, old, old * (by | 1))) != old;) old = seen;
}

template <class T>
__device__ T atomicReplaceIfOdd(T* at, T by) {
  return atomicCAS(at, *at | 1, by);
}

/// Who gets which ticket is open, but not which tickets are drawn. It uses 32 bytes.
__device__ inline void atomicTicket(u32* at, u32) {
  const u32 ticket = atomicAdd(at, 1u);
  atomicAdd(at + 4, ticket * ticket);
}

/// An update that is not atomic, under a lock that starts at 0. It uses 32 bytes.
__device__ inline void atomicLocked(u32* at, u32 by) {
  while (atomicCAS(at + 4, 0u, 1u) != 0) continue;
  __threadfence();
  *(volatile u32*)at = *(volatile u32*)at + by;
  __threadfence();
  atomicExch(at + 4, 0u);
}

struct Launch {
  void (*kernel)(const u8*, u8*, u8*, u8*, u8*, u32*, Params);
  u32 seed, blocks, x, y, z;
};

constexpr u32 mostThreads = 384;
constexpr u32 sliceBytes = 32;

#ifdef __CUDACC__
__device__ inline u8* dynamicShared() {
  extern __shared__ uint4 dynamic[];
  return (u8*)dynamic;
}

template <class... Arguments>
void start(const Launch& launch, Arguments... arguments) {
  const dim3 block(launch.x, launch.y, launch.z);
  launch.kernel<<<launch.blocks, block, block.x * block.y * block.z * sliceBytes>>>(arguments...);
}
#else
template <class... Arguments>
void start(const Launch& launch, Arguments... arguments) {
  auto thread = [&] { launch.kernel(arguments...); };
  oracle::runGrid(launch.blocks, {launch.x, launch.y, launch.z}, sliceBytes, thread);
}
#endif

inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(error));
  exit(1);
}

inline u64 mixed(u64 value) {
  value = (value ^ value >> 31) * 0x9e3779b97f4a7c15ull;
  return value ^ value >> 29;
}

/// Random bits, but for one word in eight, which is at the edge of some type's range.
inline u32 nextWord(u64& state) {
  const u64 bits = mixed(mixed(++state));
  const u32 edges[] = {0, 1, 0xffffffff, 0x80000000, 0x7fffffff, 0x8000, 0xff, 0x80808080};
  return bits % 8 == 0 ? edges[bits / 8 % 8] : u32(bits >> 32);
}

struct Buffer {
  const char* name;
  u32 bytes;
  u32 zeroBytes;  ///< At its end.
  u8* device;
};

enum { Input, Own, Columns, Counters, Results, BufferCount };

inline u64 run(const Launch& launch, const Buffer* buffers, bool printsMemory) {
  static u32 words[8192];
  u64 state = u64(launch.seed) << 32;
  for (const Buffer* buffer = buffers; buffer != buffers + BufferCount; ++buffer) {
    for (u32 i = 0; i < buffer->bytes / 4; ++i)
      words[i] = i * 4 < buffer->bytes - buffer->zeroBytes ? nextWord(state) : 0;
    check(cudaMemcpy(buffer->device, words, buffer->bytes, cudaMemcpyHostToDevice));
  }
  Params params = {u8(nextWord(state) % 8), i64(mixed(state)), i16(nextWord(state))};
  for (u32& word : params.words) word = nextWord(state);
  params.real = f32(params.half) / 64;
  params.count = 2 + nextWord(state) % 4;
  params.threads = launch.blocks * launch.x * launch.y * launch.z;

  // Kernels get the middle of the input, so that an index may be negative.
  start(launch, buffers[Input].device + buffers[Input].bytes / 2, buffers[Own].device,
        buffers[Columns].device, buffers[Counters].device, buffers[Own].device,
        (u32*)buffers[Results].device, params);
  check(cudaGetLastError());

  u64 hash = 0;
  for (const Buffer* buffer = buffers + Own; buffer != buffers + BufferCount; ++buffer) {
    check(cudaMemcpy(words, buffer->device, buffer->bytes, cudaMemcpyDeviceToHost));
    for (u32 i = 0; i < buffer->bytes / 4; ++i) {
      hash = mixed(hash + words[i] + 1);
      if (printsMemory) printf("%s[%u] %08x\n", buffer->name, i, words[i]);
    }
  }
  return hash;
}

inline int runAll(const Launch* launches, int count, int wordCount, char** words) {
  Buffer buffers[] = {{"in", 32768},
                      {"own", mostThreads * sliceBytes},
                      {"columns", mostThreads * sliceBytes},
                      {"counters", 21 * sliceBytes, 3 * sliceBytes},
                      {"results", mostThreads * 4}};
  const bool isManaged = getenv("FUZZ_MANAGED") != nullptr;
  for (Buffer& buffer : buffers) {
    void** address = (void**)&buffer.device;
    check(isManaged ? cudaMallocManaged(address, buffer.bytes) : cudaMalloc(address, buffer.bytes));
  }
  for (int i = wordCount > 1 ? atoi(words[1]) : 0; i < count; ++i) {
    printf("%016llx\n", run(launches[i], buffers, wordCount > 2));
    fflush(stdout);
  }
  for (const Buffer& buffer : buffers) check(cudaFree(buffer.device));
  return 0;
}
