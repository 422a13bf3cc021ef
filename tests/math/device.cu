#include "device.h"

#include <algorithm>
#include <cfloat>
#include <cstring>
#include <limits>
#include <stdexcept>

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t size) : size_(size) { check(cudaMalloc(&data_, size * sizeof(T))); }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    check(cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  T* get() const { return data_; }

  std::vector<T> download() const {
    std::vector<T> values(size_);
    check(cudaGetLastError());
    check(cudaMemcpy(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t size_;
};

/// Some devices flush in a fused multiply-add alone.
template <class T>
__global__ void halveTwice(T* values) {
  values[0] = fma(values[0] * values[1], values[1], values[2]);
}

template <class T>
bool flushes() {
  const DeviceArray<T> values(std::vector<T>{std::numeric_limits<T>::min(), 0.5, 0});
  halveTwice<<<1, 1>>>(values.get());
  return values.download()[0] == 0;
}

template <class T>
std::vector<double> evaluateAs(const Function& function, const std::vector<Arguments>& samples) {
  std::vector<T> arguments, results(samples.size());
  for (size_t position = 0; position < Arguments().size(); position++)
    for (const Arguments& sample : samples) arguments.push_back(T(sample[position]));
  if (function.onHost) {
    function.launch(arguments.data(), results.data(), samples.size());
  } else {
    const DeviceArray<T> input(arguments), output(samples.size());
    function.launch(input.get(), output.get(), samples.size());
    results = output.download();
  }
  return {results.begin(), results.end()};
}

constexpr unsigned bucketShift = 20, bucketCount = 1U << (32 - bucketShift), blockSize = 128;
constexpr uint64_t floatCount = uint64_t(1) << 32;

__global__ void listFloats(unsigned first, unsigned stride, float* narrow, double* wide) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  wide[i] = narrow[i] = __uint_as_float(first + i * stride);
}

__device__ float errorOf(float result, double truth, bool isAbsolute) {
  const float expected = float(truth);
  if (result == expected || (isnan(result) && isnan(expected))) return 0;
  // The random samples show whether subnormals are flushed.
  if (result == 0 && fabs(truth) < FLT_MIN) return 0;
  if (isnan(result) || isnan(expected)) return INFINITY;
  if (isAbsolute) return float(fabs(result - truth));
  return float(__usad(__float_as_uint(result), __float_as_uint(expected), 0));
}

/// Keeps each bucket's largest error in the high half of a word, and its argument in the low half.
__global__ void keepWorst(const float* arguments, const float* results, const double* truths,
                          const int* isAbsolute, unsigned long long* worst) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned bits = __float_as_uint(arguments[i]), bucket = bits >> bucketShift;
  const unsigned error = __float_as_uint(errorOf(results[i], truths[i], isAbsolute[bucket]));
  if (error > worst[bucket] >> 32)
    atomicMax(&worst[bucket], (unsigned long long)error << 32 | bits);
}

float floatWithBits(unsigned bits) {
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

}  // namespace

std::string deviceName() {
  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, 0));
  return properties.name;
}

bool flushesSubnormals(bool isFloat) { return isFloat ? flushes<float>() : flushes<double>(); }

std::vector<double> evaluate(const Function& function, const std::vector<Arguments>& samples) {
  return function.isFloat ? evaluateAs<float>(function, samples)
                          : evaluateAs<double>(function, samples);
}

std::vector<Arguments> findWorstFloats(const Function& narrow, const Function& wide,
                                       unsigned stride) {
  std::vector<int> absoluteBuckets;
  for (unsigned bucket = 0; bucket < bucketCount; bucket++) {
    const Bound bound = narrow.bound(floatWithBits(bucket << bucketShift), 0);
    absoluteBuckets.push_back(bound.kind == Bound::Kind::Absolute);
  }
  const unsigned count = std::min<uint64_t>(floatCount / stride, 1 << 22);
  const DeviceArray<int> isAbsolute(absoluteBuckets);
  const DeviceArray<float> floats(count * Arguments().size()), results(count);
  const DeviceArray<double> doubles(count * Arguments().size()), truths(count);
  const DeviceArray<unsigned long long> worst{std::vector<unsigned long long>(bucketCount)};
  for (uint64_t first = 0; first < floatCount; first += uint64_t(count) * stride) {
    listFloats<<<count / blockSize, blockSize>>>(first, stride, floats.get(), doubles.get());
    narrow.launch(floats.get(), results.get(), count);
    wide.launch(doubles.get(), truths.get(), count);
    keepWorst<<<count / blockSize, blockSize>>>(floats.get(), results.get(), truths.get(),
                                                isAbsolute.get(), worst.get());
  }
  std::vector<Arguments> samples;
  for (const unsigned long long entry : worst.download())
    if (entry != 0) samples.push_back({floatWithBits(unsigned(entry))});
  return samples;
}
