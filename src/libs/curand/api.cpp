// cuRAND's entry points.
#include "libs/common/status.h"
#include "libs/common/version.h"
#include "libs/curand/generator.h"

struct curandGenerator_st : smelt::curand::Generator {
  using Generator::Generator;
};

namespace {

using smelt::curand::Distribution;
using smelt::curand::Request;
using namespace smelt::libs;

template <class Body>
curandStatus_t enter(const char* function, const Body& body) {
  switch (attempt(function, body)) {
    case Status::Success:
      return CURAND_STATUS_SUCCESS;
    case Status::NotInitialized:
      return CURAND_STATUS_NOT_INITIALIZED;
    case Status::InvalidValue:
      return CURAND_STATUS_OUT_OF_RANGE;
    case Status::NotSupported:
      return CURAND_STATUS_TYPE_ERROR;
    case Status::OutOfMemory:
      return CURAND_STATUS_ALLOCATION_FAILED;
    default:
      return CURAND_STATUS_LAUNCH_FAILURE;
  }
}

curandGenerator_st& open(curandGenerator_t generator) {
  require(generator != nullptr, Status::NotInitialized);
  return *generator;
}

curandStatus_t create(curandGenerator_t* generator, curandRngType_t type, bool isOnHost) {
  return enter("curandCreateGenerator", [&] {
    require(generator != nullptr, Status::NotInitialized);
    const bool isPhilox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
    if (!isPhilox && type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW)
      unsupported("any generator but XORWOW and Philox");
    *generator = new curandGenerator_st(isPhilox, isOnHost);
  });
}

template <class Value>
curandStatus_t generate(curandGenerator_t generator, Distribution distribution, Value* output,
                        size_t count, double mean = 0, double deviation = 0) {
  Request request = {
      .distribution = distribution,
      .isDouble = sizeof(Value) == sizeof(double) || distribution == Distribution::Poisson,
      .output = output,
      .mean = mean,
      .deviation = deviation,
      .meanAndDeviation = {static_cast<float>(mean), static_cast<float>(deviation)}};
  if (request.makesPairs() && count % 2 != 0) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  request.items = request.makesPairs() ? count / 2 : count;
  return enter("curandGenerate", [&] { open(generator).generate(request); });
}

/// For what only quasi-random generators have.
curandStatus_t refuse(curandGenerator_t generator) {
  return generator == nullptr ? CURAND_STATUS_NOT_INITIALIZED : CURAND_STATUS_TYPE_ERROR;
}

}  // namespace

curandStatus_t curandGetVersion(int* version) {
  return enter(__func__, [&] {
    require(version != nullptr);
    *version = CURAND_VERSION;
  });
}

curandStatus_t curandGetProperty(libraryPropertyType type, int* value) {
  return enter(__func__, [&] {
    tellVersion(type, value, {CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH});
  });
}

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return create(generator, type, /*isOnHost=*/false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return create(generator, type, /*isOnHost=*/true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return enter(__func__, [&] { delete &open(generator); });
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return enter(__func__, [&] { open(generator).setStream(stream); });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
  return enter(__func__, [&] { open(generator).setSeed(seed); });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return enter(__func__, [&] { open(generator).setOffset(offset); });
}

// The orderings differ only in which numbers come out, and all are given the default's.
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
  return enter(__func__, [&] {
    open(generator);
    require(order >= CURAND_ORDERING_PSEUDO_BEST && order <= CURAND_ORDERING_PSEUDO_DYNAMIC);
  });
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned int dimensions) {
  return refuse(generator);
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return enter(__func__, [&] { open(generator).prepare(); });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned int* output, size_t count) {
  return generate(generator, Distribution::Bits, output, count);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long* output,
                                      size_t count) {
  return refuse(generator);
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* output, size_t count) {
  return generate(generator, Distribution::Uniform, output, count);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* output,
                                           size_t count) {
  return generate(generator, Distribution::Uniform, output, count);
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned int* output,
                                     size_t count, double lambda) {
  constexpr double largestMean = 400000;
  if (!(lambda > 0) || lambda > largestMean) return CURAND_STATUS_OUT_OF_RANGE;
  return generate(generator, Distribution::Poisson, output, count, lambda);
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* output, size_t count,
                                    float mean, float stddev) {
  return generate(generator, Distribution::Normal, output, count, mean, stddev);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* output, size_t count,
                                          double mean, double stddev) {
  return generate(generator, Distribution::Normal, output, count, mean, stddev);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* output, size_t count,
                                       float mean, float stddev) {
  return generate(generator, Distribution::LogNormal, output, count, mean, stddev);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* output,
                                             size_t count, double mean, double stddev) {
  return generate(generator, Distribution::LogNormal, output, count, mean, stddev);
}
