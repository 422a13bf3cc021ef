// What a generator's threads compute, on the device or the host.
#pragma once

#include <curand_kernel.h>

#include <cstdint>

namespace smelt::curand {

enum class Distribution : uint8_t { Bits, Uniform, Normal, LogNormal, Poisson };

/// An array to fill. An item is one value, or a pair of normal ones.
struct Request {
  Distribution distribution = Distribution::Bits;
  bool isDouble = false;  ///< It computes in double, as Poisson does.
  void* output = nullptr;
  uint64_t items = 0;
  double mean = 0;
  double deviation = 0;
  float2 meanAndDeviation = {};  ///< The same, so that a kernel for floats has no double.

  __host__ __device__ bool makesPairs() const {
    return distribution == Distribution::Normal || distribution == Distribution::LogNormal;
  }
  /// How many of a generator's numbers an item takes. Poisson's take a sequence each.
  __host__ __device__ unsigned wordsPerItem() const {
    return (makesPairs() ? 2U : 1U) * (isDouble && distribution != Distribution::Poisson ? 2U : 1U);
  }
};

template <class Real, class Pair>
__host__ __device__ void storeNormals(const Request& request, uint64_t item, Pair pair, Real mean,
                                      Real deviation) {
  const Real values[] = {mean + deviation * pair.x, mean + deviation * pair.y};
  for (int i = 0; i < 2; i++) {
    static_cast<Real*>(request.output)[2 * item + i] =
        request.distribution == Distribution::LogNormal ? exp(values[i]) : values[i];
  }
}

template <bool IsDouble, class State>
__host__ __device__ void draw(const Request& request, uint64_t item, State* state) {
  if constexpr (IsDouble) {
    if (request.makesPairs()) {
      storeNormals(request, item, curand_normal2_double(state), request.mean, request.deviation);
    } else if (request.distribution == Distribution::Poisson) {
      static_cast<unsigned*>(request.output)[item] = curand_poisson(state, request.mean);
    } else {
      const unsigned low = ::curand(state);
      static_cast<double*>(request.output)[item] = __smelt::__uniformDouble(low, ::curand(state));
    }
  } else if (request.makesPairs()) {
    storeNormals(request, item, curand_normal2(state), request.meanAndDeviation.x,
                 request.meanAndDeviation.y);
  } else if (request.distribution == Distribution::Uniform) {
    static_cast<float*>(request.output)[item] = curand_uniform(state);
  } else {
    static_cast<unsigned*>(request.output)[item] = ::curand(state);
  }
}

/// XORWOW deals items in turn to this many sequences, each of which has a state and a thread.
inline constexpr unsigned xorwowSequences = 4096;

struct SeedXorwow {
  curandState* states;
  uint64_t seed;
  uint64_t offset;

  __host__ __device__ void operator()(uint64_t sequence) const {
    const uint64_t dealt = offset / xorwowSequences + (sequence < offset % xorwowSequences ? 1 : 0);
    curand_init(seed, sequence, dealt, states + sequence);
  }
};

template <bool IsDouble>
struct DrawXorwow {
  Request request;
  curandState* states;
  unsigned firstSequence;

  __host__ __device__ void operator()(uint64_t thread) const {
    curandState& kept = states[(firstSequence + thread) % xorwowSequences];
    curandState state = kept;
    for (uint64_t item = thread; item < request.items; item += xorwowSequences)
      draw<IsDouble>(request, item, &state);
    kept = state;
  }
};

/// Philox deals four numbers at a time to 65,536 sequences. It has a thread for each item.
template <bool IsDouble>
struct DrawPhilox {
  Request request;
  uint64_t seed;
  uint64_t firstWord;

  __host__ __device__ void operator()(uint64_t item) const {
    constexpr unsigned sequences = 1 << 16;
    const uint64_t word = firstWord + item * request.wordsPerItem();
    const bool takesSequence = request.distribution == Distribution::Poisson;
    curandStatePhilox4_32_10_t state;
    curand_init(seed, takesSequence ? sequences + word : word / 4 % sequences,
                takesSequence ? 0 : word / 4 / sequences * 4 + word % 4, &state);
    draw<IsDouble>(request, item, &state);
  }
};

/// Launches `job(thread)` for each of `threads`.
template <class Job>
void launchJob(const Job& job, uint64_t threads, cudaStream_t stream);

}  // namespace smelt::curand
