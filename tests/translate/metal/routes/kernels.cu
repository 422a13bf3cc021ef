// Kernels that must all be readable. Their floats are exact, so fusing cannot change the output.
#include <cooperative_groups.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <limits>

#include "check.h"

namespace cg = cooperative_groups;

#define TILE 8  // The side of a tile.
#define AT(row, column, width) ((row) * (width) + (column))
#define WRAP(i, n) ((i) % (n))

typedef unsigned int uint;

// y = a x + y
__global__ void saxpy(int n, float a, const float* __restrict__ x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

/// Each block computes one tile of C = A B.
__global__ void multiply(const float* a,  // n by n
                         const float* b,  // n by n
                         float* c, int n) {
  __shared__ float tileA[TILE][TILE], tileB[TILE][TILE];
  const int row = blockIdx.y * TILE + threadIdx.y;
  const int column = blockIdx.x * TILE + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    tileA[threadIdx.y][threadIdx.x] = a[AT(row, start + threadIdx.x, n)];
    tileB[threadIdx.y][threadIdx.x] = b[AT(start + threadIdx.y, column, n)];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE; ++k) sum += tileA[threadIdx.y][k] * tileB[k][threadIdx.x];
    __syncthreads();  // Before the next tile overwrites this one.
  }
#ifdef NEVER_DEFINED
  sum = nonsense;
#else
  c[AT(row, column, n)] = sum;
#endif
}

__global__ void integers(const int* in, long long* out, int divisor) {
  const int t = threadIdx.x, x = in[t];
  out += t * 12;
  out[0] = x % divisor + WRAP(x, -7) * 100;
  out[1] = (1u << t) + (0xf0000000u >> t);
  out[2] = x >> t;
  out[3] = 3ULL << (2 * t);
  int y = x;
  y %= 9;
  y <<= t % 4;
  y *= 0.5f;
  out[4] = y;
  out[5] = __popc(x) - 40 + __ffs(x) + __clz(x) + __mul24(x, -70000) + __brev(x) % 1000;
  out[6] = min(x, 3u) + max(t + 0ll, 7ll) + abs(x) + std::min(x, t);
  out[7] = (unsigned)(x * 1.5f) + static_cast<int>(x * 1e9f);
  const unsigned char low = x * 7.25f;
  out[8] = low + short(x * 1000.0f) + __float2int_rd(x / 4.0f) + int(NAN * x);
  out[9] = std::numeric_limits<std::int64_t>::max() / (t + 1) + sizeof(long long int) + INT_MIN;
  float real = x;
  out[10] = *(int*)&real + 0ll + __float_as_uint(real);
  switch (x & 3) {
    case 0:
      out[11] = __umulhi(x, 77777);
      break;
    default:
      out[11] = __ldg(&in[t]) + __ldg(in + 1);
  }
}

constexpr float weights[3] = {0.25f, 0.5f, 0.25f};

__global__ void reals(const float* in, float* out) {
  const int t = threadIdx.x;
  float x = in[t];
  out += 4 * t;
  out[0] = x * 0.5;
  out[0] += 2.0;
  out[1] = x / 10 < 0.1 ? 1.0 : x / 10 > 0.3 ? 2.0 * M_PI : -FLT_MAX;
  const float fmax = fmaxf(x, 0), round = roundf(x / 4);
  out[2] = fmax + round + sqrtf(x * x) + std::abs(x) + floorf(x / 8) + isnan(x) + ldexpf(x, 2);
  out[3] = 0;
  for (int k = 0; k < 3; ++k) out[3] += weights[k] * in[(t + k) % 64];
}

template <typename T>
__device__ T warpSum(T value) {
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance);
  return value;
}

template <typename T, int Warps>
__device__ T blockSum(T value) {
  static __shared__ T partial[Warps];
  value = warpSum(value);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x < 32) value = warpSum(threadIdx.x < Warps ? partial[threadIdx.x] : T(0));
  return value;
}

namespace sums {

// The last warp is short, so its shuffles read lanes that are absent.
template <typename T, int Warps = 3>
__global__ void total(const T* in, T* out) {
  const T sum = blockSum<T, Warps>(in[blockIdx.x * blockDim.x + threadIdx.x]);
  if constexpr (sizeof(T) == 4) {
    if (threadIdx.x == 0) atomicAdd(out, sum);
  } else if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}

}  // namespace sums

__global__ void votes(const int* in, unsigned* out) {
  const int t = threadIdx.y * blockDim.x + threadIdx.x, x = in[t];
  const unsigned odd = __ballot_sync(~0u, x & 1);
  out[t] = odd + __any_sync(~0u, x > 48) + __all_sync(~0u, x > -48) + __shfl_up_sync(~0u, x, 3, 8);
  if (x & 1) out[t] ^= __shfl_sync(odd, x, __ffs(odd) - 1) + __activemask();
}

__device__ int below(int value) { return __shfl_down_sync(~0u, value, 1); }

// However a lane has come to be away, it gives 0.
__global__ void departures(const int* in, int* out) {
  const int t = threadIdx.x, x = in[t];
  out[t] = below(x);
  for (int round = 0; round < 3; ++round) {
    out[t] += __shfl_xor_sync(~0u, x, 1 << round);
    if (t % 8 == round) return;
  }
  out[t] += 3 * below(x);
}

__global__ void groups(const int* in, int* out) {
  extern __shared__ int totals[];
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
  int sum = in[block.thread_rank()];
  for (int step = tile.size() / 2; step > 0; step /= 2) sum += tile.shfl_xor(sum, step);
  if (tile.thread_rank() == 0) totals[tile.meta_group_rank()] = sum + tile.meta_group_size();
  cg::sync(block);
  out[block.thread_rank()] = totals[block.thread_rank() % 4] + tile.ballot(in[threadIdx.x] > 0);
}

__device__ float raise(float* address, float value) {
  int* bits = (int*)address;
  int old = *bits, assumed;
  do {
    assumed = old;
    old = atomicCAS(bits, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
  } while (assumed != old);
  return __int_as_float(old);
}

__global__ void atomics(const int* in, unsigned* counts, float* extremes) {
  __shared__ float sum;
  __shared__ unsigned bins[4];
  if (threadIdx.x < 4) bins[threadIdx.x] = sum = 0;
  __syncthreads();
  const int x = in[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(&sum, x);
  atomicAdd(bins + (x & 3), 1);
  atomicInc(&counts[4], 9);
  atomicDec(&counts[5], 6);
  atomicMax(&counts[6], x + 50);
  raise(extremes, x);
  __syncthreads();
  if (threadIdx.x < 4) atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
  if (threadIdx.x == 0) atomicAdd(extremes + 1, sum);
}

struct Interval {
  int low = -1, high = 1;

  Interval() = default;
  __host__ __device__ Interval(int a, int b) : low(a < b ? a : b), high(a < b ? b : a) {}
  __device__ int width() const;
  __device__ void widen(int by) { high += by; }
};

__device__ int Interval::width() const { return high - low; }

typedef struct {
  char tag;
  long long bias;
  enum { Plain, Doubled } mode;
  short* table;
} Options;

template <typename T>
__device__ void exchange(T& a, T& b) {
  T kept = a;
  a = b;
  b = kept;
}

__device__ int sumOf(const int values[], int count, const int* extra = nullptr);

// Each function and method here is used on more than one kind of memory.
__global__ void spaces(Interval* intervals, Options options, int* out) {
  __shared__ int shared[32];
  const int t = threadIdx.x;
  int own[2] = {t, options.tag}, *mine = own, *theirs = shared + t;
  Interval local, other(t, 9);
  local.widen(t);
  intervals[t].widen(options.table[t]);
  *theirs = local.width() + intervals[t].width() + (t % 2 ? other : intervals[t]).low;
  exchange(mine[0], *theirs);
  exchange(out[t], own[1]);
  for (int& each : own) each += options.bias;
  __syncthreads();
  const auto scaled = [&](int x) { return options.mode == Options::Doubled ? 2 * x : shared[0]; };
  out[t] += scaled(sumOf(own, 2)) + sumOf(shared, 32, out + t) + sumOf(out + t, 1, nullptr);
}

__device__ int sumOf(const int values[], int count, const int* extra) {
  int sum = extra ? *extra : 0;
  while (count-- > 0) sum += values[count];
  return sum;
}

__device__ float2 operator+(float2 a, float2 b) { return make_float2(a.x + b.x, a.y + b.y); }

__global__ void vectors(float3* points, const float* in, float2* pairs, uchar4* pixels) {
  const int t = threadIdx.x;
  const float4 four = reinterpret_cast<const float4*>(in)[t];
  float3 point = points[t];
  point.y += four.w;
  points[t] = make_float3(point.z, point.y, four.x);
  pairs[t] = pairs[t] + float2{four.y, four.z};
  // Two threads write lanes of one vector.
  if (t % 2)
    pixels[t / 2].x = t;
  else
    pixels[t / 2].w = t;
}

__global__ void halves(const float* in, __half2* out) {
  const __half a = __float2half(in[threadIdx.x]);
  half b = 0.5f;
  b += __hmul(a, __hadd(a, b)) / half(4);
  const __half2 pair = __halves2half2(a < b ? a : b, hsqrt(a * a));
  out[threadIdx.x] = __hfma2(pair, __floats2half2_rn(2, float(b) > 9), pair);
}

__constant__ int taps[3];
__device__ Interval bounds;
__device__ unsigned calls;

__device__ int filtered(const int* in) { return taps[0] * in[0] + taps[2] * in[1] + sizeof taps; }

template <typename T>
struct SharedMemory {
  __device__ operator T*() {
    extern __shared__ unsigned char bytes[];
    return (T*)bytes;
  }
};

// Its names are Metal's own.
__global__ void kernel(const int* device, int* thread, uint half) {
  int* const threadgroup = SharedMemory<int>();
  threadgroup[threadIdx.x] = filtered(device + threadIdx.x) + bounds.width();
  __syncthreads();
  thread[threadIdx.x] = threadgroup[(threadIdx.x + half) % 32] + atomicAdd(&calls, 0);
}

template <typename T>
__device__ T rest(T a, T b) {
  return a % b;
}
template <>
__device__ float rest<float>(float a, float b) {
  return fmodf(a, b);
}

__global__ void versions(const int* in, float* out) {
  const int x = in[threadIdx.x];
  out[threadIdx.x] = rest(x, 7) + rest<unsigned>(x, 7) + rest<float>(x, 7);
}

namespace shapes {

enum class Side : unsigned char { Low, High };

template <typename T, int N>
class Ring {
 public:
  static constexpr int capacity = N;
  using Value = T;

  __device__ explicit Ring(T first) : next_(0) {
    for (T& each : values_) each = first;
  }
  __device__ void push(T value) { values_[next_++ % N] = value; }
  __device__ const T& operator[](Side side) const { return values_[side == Side::Low ? 0 : N - 1]; }

 private:
  T values_[N];
  unsigned next_;
};

union Word {
  unsigned whole;
  unsigned char bytes[4];
};

struct Node {
  const Node* next;
  int value;
};

}  // namespace shapes

using namespace shapes;

#define FOR_EACH_THREAD(i, n) for (int i = threadIdx.x; i < (n); i += blockDim.x)
#define DEFINE_STEP(name, op) \
  __device__ int name(int x) { return x op 3; }
DEFINE_STEP(thirds, %)

__shared__ int tally[2];

__device__ int counted(bool vote) { return __syncthreads_count(vote) + tally[1]; }

__global__ void forms(const int* const* rows, const Node* nodes, int (*out)[4], const int count) {
  if (threadIdx.x < 2) tally[threadIdx.x] = 5;
  const int positive = counted(rows[1][threadIdx.x] > 0) + __syncthreads_and(count > 1);
  FOR_EACH_THREAD(i, count) {
    static const short steps[] = {3, -4};
    Ring<short, 3> ring(steps[i % 2]);
    for (const Node* node = nodes + i % 2; node != NULL; node = node->next) ring.push(node->value);
    const auto& entry = rows[0][i];
    const Word word = {unsigned(entry)};
    Ring<short, 3>::Value high = ring[Side::High];
    out[i][0] = ring[Side::Low] + high * Ring<short, 3>::capacity;
    out[i][1] = word.bytes[1] + thirds(entry);
    out[i][2] = positive + (size_t)rows[0] % 4;
  }
}

template <typename T>
__device__ T squared(const T& x) {
  return x * x;
}

template <typename T>
struct Couple {
  __device__ Couple(T both) : first(both), second(both + 1) {}
  __device__ T norm() const { return squared(first) + squared(second); }
  T first, second;
};

template <typename T>
__device__ Couple<T> operator+(const Couple<T>& a, const Couple<T>& b) {
  return a.first + b.second;
}

__device__ int secondOf(const Couple<int>& couple) { return couple.second; }
__device__ int doubled(const int& x) { return 2 * x; }

template <int Depth>
__device__ int nested(int x) {
  if constexpr (Depth == 0) {
    return x;
  } else {
    return nested<Depth - 1>(x) + Depth;
  }
}

// References to temporaries, of which some come from conversions.
__global__ void temporaries(const Couple<int>* couples, int* out) {
  const int t = threadIdx.x;
  const Couple<int> own(t);
  out[t] = (own + own + Couple<int>(2)).norm() + squared(t - 3) + squared(threadIdx.x) +
           secondOf(couples[t]) + secondOf(t) + secondOf({4}) + doubled(out[t]) +
           doubled(short(t)) + nested<11>(t);
}

int main() {
  const Array<int> ints(512, noise);
  const Array<float> floats(512, noise);
  const auto run = [](const char* name, const auto& result, auto launch) {
    launch(result.data());
    result.print(name);
  };
  run("saxpy", Array<float>(100, noise),
      [&](float* y) { saxpy<<<2, 64>>>(99, 2, floats.data(), y); });
  run("multiply", Array<float>(256), [&](float* c) {
    multiply<<<dim3(2, 2), dim3(TILE, TILE)>>>(floats.data(), floats.data() + 256, c, 16);
  });
  run("integers", Array<long long>(64 * 12),
      [&](long long* out) { integers<<<1, 64>>>(ints.data(), out, 6); });
  run("reals", Array<float>(256), [&](float* out) { reals<<<1, 64>>>(floats.data(), out); });
  run("total float", Array<float>(1),
      [&](float* out) { sums::total<<<3, 80>>>(floats.data(), out); });
  run("total long", Array<long long>(3), [&](long long* out) {
    sums::total<<<3, 80>>>(
        Array<long long>(240, [](int i) { return noise(i) * (1ll << 33); }).data(), out);
  });
  run("votes", Array<unsigned>(64),
      [&](unsigned* out) { votes<<<1, dim3(4, 16)>>>(ints.data(), out); });
  run("departures", Array<int>(40), [&](int* out) { departures<<<1, 40>>>(ints.data(), out); });
  run("groups", Array<int>(64), [&](int* out) { groups<<<1, 64, 16>>>(ints.data(), out); });
  const Array<float> extremes(2);
  run("atomics", Array<unsigned>(7),
      [&](unsigned* counts) { atomics<<<2, 48>>>(ints.data(), counts, extremes.data()); });
  extremes.print("extremes");
  run("spaces", Array<int>(32, noise), [&](int* out) {
    const Array<Interval> intervals(32, [](int i) { return Interval(i, noise(i)); });
    spaces<<<1, 32>>>(intervals.data(), {'a', -5, Options::Doubled, Array<short>(32, noise).data()},
                      out);
  });
  const Array<float2> pairs(16, [](int i) { return make_float2(i, 1); });
  const Array<uchar4> pixels(8);
  run("points", Array<float3>(16, [](int i) { return make_float3(i, 2, -i); }),
      [&](float3* points) {
        vectors<<<1, 16>>>(points, floats.data(), pairs.data(), pixels.data());
      });
  pairs.print("pairs");
  pixels.print("pixels");
  run("halves", Array<unsigned>(32), [&](unsigned* out) {
    halves<<<1, 32>>>(Array<float>(32, [](int i) { return i - 16; }).data(), (__half2*)out);
  });
  const int someTaps[3] = {2, 0, -3};
  cudaMemcpyToSymbol(taps, someTaps, sizeof someTaps);
  run("kernel", Array<int>(32), [&](int* out) { kernel<<<1, 32, 128>>>(ints.data(), out, 16); });
  run("versions", Array<float>(32), [&](float* out) { versions<<<1, 32>>>(ints.data(), out); });
  const Array<const int*> rows(2, [&](int i) { return ints.data() + 100 * i; });
  const Array<Node> last(1, [](int) { return Node{nullptr, 7}; });
  const Array<Node> nodes(2, [&](int i) { return Node{i == 0 ? last.data() : nullptr, i + 1}; });
  run("forms", Array<int>(160),
      [&](int* out) { forms<<<1, 16>>>(rows.data(), nodes.data(), (int (*)[4])out, 40); });
  run("temporaries", Array<int>(16, noise),
      [&](int* out) { temporaries<<<1, 16>>>((const Couple<int>*)ints.data(), out); });
}
