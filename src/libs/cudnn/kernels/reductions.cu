#include "libs/common/scratch.h"
#include "libs/cudnn/kernels/reductions.h"
#include "libs/cudnn/kernels/teams.cuh"

namespace smelt::cudnn {
namespace {

enum Operand { A, B, Output, Centre, Index };

template <class Value>
struct Partial {
  Value value;
  int index;  ///< Of an extreme.
};

constexpr int noIndex = INT32_MAX;

template <class Value>
__device__ Partial<Value> emptyFold(const Folding& folding) {
  if (folding.fold == Fold::Sum) return {0, noIndex};
  if (folding.fold == Fold::Product) return {1, noIndex};
  return {folding.fold == Fold::Minimum ? INFINITY : -INFINITY, noIndex};
}

template <class Value>
__device__ Partial<Value> fold(const Folding& folding, Partial<Value> a, Partial<Value> b) {
  if (folding.fold == Fold::Sum) return {a.value + b.value, noIndex};
  if (folding.fold == Fold::Product) return {a.value * b.value, noIndex};
  if (a.value == b.value) return a.index < b.index ? a : b;
  const bool wins = folding.fold == Fold::Minimum
                        ? exceeds(-b.value, -a.value, folding.propagatesNan)
                        : exceeds(b.value, a.value, folding.propagatesNan);
  return wins ? b : a;
}

struct Pass {
  Folding folding;
  Blend blend;
  Elements a, b, centre, output;
  const int* earlierIndices;  ///< Laid out as `a`, if that holds partial results.
  int* indices;
  int partStride;  ///< Each blockIdx.y folds a part of the row, into an output of its own.
};

template <class Value>
__device__ Value termAt(const Pass& pass, const Offsets<5>& at, Value centre) {
  const Value a = pass.a.load<Value>(at[A]);
  const Term term = pass.folding.term;
  if (term == Term::Plain) return a;
  if (term == Term::Magnitude) return fabs(a);
  if (term == Term::NonZero) return a == 0 ? 1 : a;
  const Value deviation = a - centre;
  return deviation * (term == Term::SquaredDeviation ? deviation : pass.b.load<Value>(at[B]));
}

template <class Value>
__global__ void foldRows(Pass pass, Teams<5> teams) {
  __shared__ Partial<Value> shared[blockThreads];
  const auto combine = [&](Partial<Value> a, Partial<Value> b) { return fold(pass.folding, a, b); };
  const auto first = teams.rows.offsets(teams.ownRow());
  const Value centre = pass.centre.loadOptional<Value>(first[Centre]);
  Partial<Value> total = emptyFold<Value>(pass.folding);
  const unsigned length = teams.length();
#pragma nounroll
  for (unsigned i = blockIdx.y * teams.size + teams.member(); i < length;
       i += gridDim.y * teams.size) {
    const auto at = teams.row.offsets(i, {first[A], first[B]});
    const int index = pass.earlierIndices != nullptr ? pass.earlierIndices[at[A]] : at[Index];
    total = combine(total, {termAt(pass, at, centre), index});
  }
  total = teams.combine(total, shared, combine);
  if (length == 0 || teams.member() != 0) return;
  const int part = blockIdx.y * pass.partStride;
  const Value result = pass.folding.takesRoot ? sqrt(total.value) : total.value;
  pass.output.blend(first[Output] + part, result, pass.blend);
  if (pass.indices != nullptr)
    pass.indices[first[Index] + part] = total.index == noIndex ? 0 : total.index;
}

Teams<5> teamsFor(const Reduction& r) {
  Teams<5> teams;
  int number = 1;
  for (int axis = r.a.rank - 1; axis >= 0; axis--) {
    Axis<5> along = axisOf(axis, r.a.sizes[axis], r.a, r.b, r.output, r.centre, r.indices);
    if (r.output.sizes[axis] != 1) {
      teams.rows.add(along);
      continue;
    }
    if (r.indices) along.strides[Index] = number;
    number *= along.size;
    teams.row.add(along);
  }
  teams.arrange();
  return teams;
}

void runPass(const Reduction& r, int parts, int partStride, const Tensor& earlierIndices,
             cudaStream_t stream) {
  const Teams<5> teams = teamsFor(r);
  const Pass pass{r.folding,
                  r.blend,
                  r.a,
                  r.b,
                  r.centre,
                  r.output,
                  static_cast<const int*>(earlierIndices.data),
                  static_cast<int*>(r.indices.data),
                  partStride};
  launch(r.a.isDouble() ? foldRows<double> : foldRows<float>, dim3(teams.blocks(), parts),
         blockThreads, stream, pass, teams);
}

/// Long rows are cut into parts, if there are too few to fill a device.
int partsFor(const Reduction& reduction) {
  constexpr int enoughBlocks = 1024, leastEach = 16;
  const Teams<5> teams = teamsFor(reduction);
  return min(enoughBlocks / teams.blocks(), teams.row.count() / (teams.size * leastEach));
}

template <class Value>
__global__ void softmaxRows(bool isLogarithm, Blend blend, Elements input, Elements dy,
                            Elements output, Teams<3> teams) {
  __shared__ Value shared[blockThreads];
  const auto first = teams.rows.offsets(teams.ownRow());
  const auto forEach = [&](const auto& visit) {
#pragma nounroll
    for (unsigned i = teams.member(); i < teams.length(); i += teams.size) {
      const auto at = teams.row.offsets(i, first);
      visit(input.load<Value>(at[A]), dy.loadOptional<Value>(at[B]), at[Output]);
    }
  };
  Value peak = 0, sum = 0;
  if (!dy) {
    peak = -INFINITY;
    forEach([&](Value x, Value, int) { peak = fmax(peak, x); });
    peak = teams.combine(peak, shared, [](Value a, Value b) { return fmax(a, b); });
  }
  forEach([&](Value x, Value gradient, int) {
    sum += !dy ? exp(x - peak) : isLogarithm ? gradient : gradient * x;
  });
  sum = teams.combine(sum, shared, [](Value a, Value b) { return a + b; });
  const Value total = dy ? sum : isLogarithm ? log(sum) : 1 / sum;
  forEach([&](Value x, Value gradient, int offset) {
    const Value power = exp(x - peak);
    const Value forward = isLogarithm ? x - peak - total : power * total;
    const Value backward = isLogarithm ? gradient - power * total : x * (gradient - total);
    output.blend(offset, dy ? backward : forward, blend);
  });
}

}  // namespace

void reduce(const Reduction& reduction, cudaStream_t stream) {
  const int parts = partsFor(reduction);
  if (parts < 2) return runPass(reduction, 1, 0, {}, stream);

  // The parts' results lie along one of the folded axes.
  Layout shape = reduction.output;
  int axis = 0;
  while (shape.sizes[axis] != 1) axis++;
  shape.sizes[axis] = parts;
  const Layout values = Layout::packed(computeTypeOf(shape.type), shape.rank, shape.sizes);
  const Layout indices = Layout::packed(CUDNN_DATA_INT32, shape.rank, shape.sizes);
  const libs::Scratch valueMemory(values.bytes(), stream);
  const libs::Scratch indexMemory(reduction.indices ? indices.bytes() : 0, stream);

  Reduction first = reduction, second = reduction;
  second.a = Tensor(values, valueMemory.data());
  second.b = {};
  second.folding.term = Term::Plain;
  const Tensor partIndices(indices, indexMemory.data());
  first.output = second.a.slice(axis, 0, 1);
  first.indices = partIndices.slice(axis, 0, 1);
  first.blend = {};
  first.folding.takesRoot = false;
  runPass(first, parts, values.strides[axis], {}, stream);
  runPass(second, 1, 0, partIndices, stream);
}

void softmax(const Softmax& softmax, const Tensor& input, const Tensor& dy, const Tensor& output,
             const Blend& blend, cudaStream_t stream) {
  Teams<3> teams;
  for (int axis = 0; axis < input.rank; axis++) {
    const bool isFolded = softmax.isPerInstance ? axis > 0 : axis == 1;
    (isFolded ? teams.row : teams.rows).add(axisOf(axis, input.sizes[axis], input, dy, output));
  }
  teams.arrange();
  launch(input.isDouble() ? softmaxRows<double> : softmaxRows<float>, teams.blocks(), blockThreads,
         stream, softmax.isLogarithm, blend, input, dy, output, teams);
}

}  // namespace smelt::cudnn
