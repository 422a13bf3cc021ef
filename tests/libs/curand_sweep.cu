// cuRAND's device functions and host generators. See sweep.h.
// flags: -lcurand
#include <curand_kernel.h>

#include <functional>

#include "sweep.h"

namespace {

using sweep::Array;
using sweep::Case;
using Philox = curandStatePhilox4_32_10_t;

constexpr int threads = 32;
constexpr int drawsEach = 24;

__device__ void drawFours(curandState*, double*&, double*&) {}
__device__ void drawFours(Philox* state, double*& exact, double*& rounded) {
  *exact++ = curand4(state).w;
  *exact++ = curand_uniform4(state).z;
  *exact++ = curand_uniform2_double(state).y;
  *rounded++ = curand_normal4(state).w;
  *rounded++ = curand_log_normal4(state, 0.5F, 0.25F).z;
}

template <class State>
__global__ void draw(unsigned long long seed, unsigned long long sequence,
                     unsigned long long offset, double* exact, double* rounded) {
  exact += threadIdx.x * drawsEach;
  rounded += threadIdx.x * drawsEach;
  State state;
  curand_init(seed, sequence + threadIdx.x, offset + threadIdx.x, &state);
  *exact++ = curand(&state);
  *exact++ = curand_uniform(&state);
  *exact++ = curand_uniform_double(&state);
#pragma unroll 1
  for (int i = 0; i < 3; i++) {
    *rounded++ = curand_normal(&state);
    *rounded++ = curand_log_normal(&state, 0.5F, 0.25F);
    *rounded++ = curand_normal(&state);
    *rounded++ = curand_normal_double(&state);
  }
  *rounded++ = curand_normal2(&state).y;
  drawFours(&state, exact, rounded);
  *exact++ = curand_poisson(&state, 7.5);
  skipahead(sequence, &state);
  skipahead_sequence(offset, &state);
  *exact = curand(&state);
}

long long hashOf(const std::vector<double>& numbers) {
  uint64_t hash = 0;
  for (const char byte : sweep::encode(CUDA_R_64F, numbers))
    hash = (hash + static_cast<uint8_t>(byte)) * 1000003;
  return static_cast<long long>(hash >> 1);
}

template <class State>
void device(Case& c) {
  const auto large = [&](const char* name) {
    const int shift = c.choose(name, 0, 43);
    return static_cast<unsigned long long>(c.between(0, 1 << 20)) << shift;
  };
  const unsigned long long arguments[] = {large("seed"), large("sequence"), large("offset")};
  const Array exact = c.randomArray(CUDA_R_64F, threads * drawsEach);
  const Array rounded = c.randomArray(CUDA_R_64F, threads * drawsEach);
  draw<State><<<1, threads>>>(arguments[0], arguments[1], arguments[2], exact, rounded);
  c.exact(hashOf(exact.read()));
  c.close(rounded, 1e-5);
}

/// For numbers that have cuRAND's distribution, but are not its own.
void checkMoments(Case& c, const std::vector<double>& numbers, double mean, double variance) {
  double sum = 0, squares = 0;
  for (const double value : numbers) {
    sum += value - mean;
    squares += (value - mean) * (value - mean);
  }
  const double count = numbers.size();
  c.exact(std::fabs(sum) < 4 * std::sqrt(variance * count));
  c.exact(std::fabs(squares / variance - count) < 8 * std::sqrt(count));
}

/// Two calls in a row, into device or host memory.
template <curandRngType_t Type>
void host(Case& c) {
  const int kind = c.note("kind", c.number % 6);
  const bool isOnHost = c.choose("onHost", {false, false, false, true});
  const int count = c.choose("count", {2, 6, 1000, 4098, 20000});
  const int offset = c.choose("offset", {0, 0, 4, 12348});
  curandGenerator_t generator = nullptr;
  c.exact(isOnHost ? curandCreateGeneratorHost(&generator, Type)
                   : curandCreateGenerator(&generator, Type));
  c.exact(curandSetPseudoRandomGeneratorSeed(generator, c.between(0, 1 << 30)));
  c.exact(curandSetGeneratorOffset(generator, offset));

  const cudaDataType type = kind == 0 ? CUDA_R_32I : kind < 4 ? CUDA_R_32F : CUDA_R_64F;
  const Array onDevice = c.randomArray(type, count);
  std::vector<char> bytes(onDevice.bytes);
  const Array to = isOnHost ? Array{bytes.data(), type, bytes.size()} : onDevice;
  const std::function<curandStatus_t()> calls[] = {
      [&] { return curandGenerate(generator, to, count); },
      [&] { return curandGenerateUniform(generator, to, count); },
      [&] { return curandGenerateNormal(generator, to, count, 1, 2); },
      [&] { return curandGenerateLogNormal(generator, to, count, 1, 0.5F); },
      [&] { return curandGenerateUniformDouble(generator, to, count); },
      [&] { return curandGenerateNormalDouble(generator, to, count, 1, 2); }};
  for (int round = 0; round < 2; round++) {
    c.exact(calls[kind]());
    const std::vector<double> numbers = isOnHost ? sweep::decode(type, bytes) : to.read();
    if (Type == CURAND_RNG_PSEUDO_XORWOW || kind < 4) {
      c.close(numbers, 1e-5);
    } else {
      checkMoments(c, numbers, kind == 4 ? 0.5 : 1, kind == 4 ? 1.0 / 12 : 4);
    }
  }
  c.exact(curandDestroyGenerator(generator));
}

void misuse(Case& c) {
  const Array to = c.randomArray(CUDA_R_64F, 4);
  curandGenerator_t generator = nullptr;
  c.exact(curandGenerate(generator, to, 1));
  c.exact(curandCreateGenerator(&generator, static_cast<curandRngType_t>(7)));
  c.exact(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  c.exact(curandGenerateNormal(generator, to, 3, 0, 1));
  c.exact(curandGenerateLongLong(generator, to, 2));
  c.exact(curandGeneratePoisson(generator, to, 2, -1));
  c.exact(curandSetQuasiRandomGeneratorDimensions(generator, 2));
  c.exact(curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT));
  c.exact(curandGenerate(generator, to, 0));
  c.exact(curandDestroyGenerator(generator));
}

void poisson(Case& c) {
  constexpr int count = 4000;
  const double mean = c.note("mean", 0.5 * std::pow(7, c.number));
  const Array to = c.randomArray(CUDA_R_32I, count);
  curandGenerator_t generator = nullptr;
  curandCreateGenerator(&generator,
                        c.number % 2 ? CURAND_RNG_PSEUDO_PHILOX4_32_10 : CURAND_RNG_PSEUDO_XORWOW);
  c.exact(curandGeneratePoisson(generator, to, count, mean));
  checkMoments(c, to.read(), mean, mean);
  curandDestroyGenerator(generator);
}

}  // namespace

int main(int argc, char** argv) {
  return sweep::run(argc, argv,
                    {{"xorwow", 10, device<curandState>},
                     {"philox", 10, device<Philox>},
                     {"xorwowHost", 36, host<CURAND_RNG_PSEUDO_XORWOW>},
                     {"philoxHost", 36, host<CURAND_RNG_PSEUDO_PHILOX4_32_10>},
                     {"poisson", 6, poisson},
                     {"misuse", 1, misuse}});
}
