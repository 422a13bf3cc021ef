#include "libs/cudnn/kernels/index_space.h"
#include "libs/cudnn/kernels/pointwise.h"
#include "libs/cudnn/kernels/values.cuh"

namespace smelt::cudnn {
namespace {

enum Operand { Output, A, B, C, Number };

/// The value `index` of the SplitMix64 sequence that starts at `seed`.
__device__ uint64_t splitMix(uint64_t seed, uint64_t index) {
  uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

__device__ bool isDropped(const Formula& formula, int number) {
  const auto draw = static_cast<unsigned>(splitMix(*formula.key, number) >> 40);
  return draw * 0x1p-24F < formula.coefficient.single;
}

template <class Value>
__device__ Value evaluate(const Formula& formula, Value a, Value b, Value c, int number) {
  const Value k = as<Value>(formula.coefficient);
  const bool nans = formula.propagatesNan;
  switch (formula.function) {
    case Function::Constant:
      return 1;
    case Function::Identity:
      return a;
    case Function::Add:
      return a + b;
    case Function::Multiply:
      return a * b;
    case Function::Minimum:
      return exceeds(-b, -a, nans) ? b : a;
    case Function::Maximum:
      return exceeds(b, a, nans) ? b : a;
    case Function::Root:
      return sqrt(a);
    case Function::InverseRoot:
      return rsqrt(a + k);
    case Function::Complement:
      return 1 - a;
    case Function::Dropout:
      return isDropped(formula, number) ? 0 : a;
    case Function::Relu:
      return rectify(a, nans);
    case Function::Tanh:
      return tanh(a);
    case Function::ClippedRelu:
      return a > k ? k : rectify(a, nans);
    case Function::Elu:
      return a > 0 ? a : k * expm1(a);
    case Function::SigmoidGradient:
      return c * b * (1 - b);
    case Function::ReluGradient:
      return a > 0 ? c : 0;
    case Function::TanhGradient:
      return c * (1 - b * b);
    case Function::ClippedReluGradient:
      return a > 0 && a <= k ? c : 0;
    case Function::EluGradient:
      return b >= 0 ? c : c * (b + k);
    default:
      break;
  }
  const Value gate = sigmoid(formula.function == Function::Sigmoid ? a : k * a);
  if (formula.function == Function::Sigmoid) return gate;
  return formula.function == Function::Swish ? a * gate : c * gate * (1 + k * a * (1 - gate));
}

/// The kernel in double also converts from and to the narrower types.
template <class Value>
__device__ bool isNarrow(const Elements& elements) {
  return std::is_same_v<Value, float> || elements.type != CUDA_R_64F;
}

template <class Value>
__device__ Value loadAny(const Elements& elements, int offset) {
  if (!elements) return 0;
  return isNarrow<Value>(elements) ? elements.load<float>(offset) : elements.load<Value>(offset);
}

template <class Value>
__global__ void applyToEach(Formula formula, Blend blend, Elements output, Elements a, Elements b,
                            Elements c, IndexSpace<5> space) {
  if (globalThread() >= space.count()) return;
  const auto at = space.offsets(globalThread());
  const Value result = evaluate(formula, as<Value>(formula.aScale) * loadAny<Value>(a, at[A]),
                                as<Value>(formula.bScale) * loadAny<Value>(b, at[B]),
                                loadAny<Value>(c, at[C]), at[Number]);
  if (isNarrow<Value>(output)) {
    output.blend<float>(at[Output], result, blend);
  } else {
    output.blend(at[Output], result, blend);
  }
}

__global__ void setState(uint64_t* state, uint64_t seed) { *state = seed; }

__global__ void advanceState(uint64_t* state, uint64_t* key) {
  *key = splitMix(*state, 0);
  *state = splitMix(*state, 1);
}

}  // namespace

void apply(const Formula& formula, const Blend& blend, const Tensor& output, cudaStream_t stream,
           const Tensor& a, const Tensor& b, const Tensor& c) {
  // Elements are numbered whatever their strides, so a gradient may have another layout.
  const Layout numbers = formula.function == Function::Dropout
                             ? Layout::packed(output.type, output.rank, output.sizes)
                             : Layout{};
  const auto space = elementsOf(output, a, b, c, numbers);
  launchEach(output.isDouble() || a.isDouble() ? applyToEach<double> : applyToEach<float>,
             space.count(), stream, formula, blend, output, a, b, c, space);
}

void seedKeys(uint64_t* state, uint64_t seed, cudaStream_t stream) {
  launch(setState, 1, 1, stream, state, seed);
}

void drawKey(uint64_t* state, uint64_t* key, cudaStream_t stream) {
  launch(advanceState, 1, 1, stream, state, key);
}

}  // namespace smelt::cudnn
