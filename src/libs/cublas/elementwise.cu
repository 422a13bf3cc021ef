#include "libs/cublas/elementwise.h"
#include "libs/cublas/view.cuh"

namespace smelt::libs::blas {
namespace {

using Kind = Elementwise::Kind;

template <class Value>
__global__ void applyKernel(const Elementwise operation) {
  BlockNumber block;
  const unsigned row = block.take(divideUp(operation.rows, blockDim.x)) * blockDim.x + threadIdx.x;
  const unsigned column =
      block.take(divideUp(operation.columns, blockDim.y)) * blockDim.y + threadIdx.y;
  if (row >= unsigned(operation.rows) || column >= unsigned(operation.columns)) return;
  const View<Value> out(operation.out, block.rest());
  const View<Value> xs(operation.x, block.rest()), ys(operation.y, block.rest());
  if (!out.stores(row, column)) return;

  const Kind kind = operation.kind;
  const Value alpha = valueOf<Value>(operation.alpha), beta = valueOf<Value>(operation.beta);
  if (kind == Kind::AddProduct && alpha == 0) return;
  const bool readsX = !(kind == Kind::Add && alpha == 0);
  const bool readsY =
      kind == Kind::Add ? !(beta == 0) : kind == Kind::Multiply || kind == Kind::AddProduct;
  const bool changesX = kind == Kind::Swap || kind == Kind::Rotate;
  const Value x = readsX ? xs.element(row, column) : 0;
  const Value y = readsY ? ys.load(ys.indexOf(row, column)) : 0;
  const Value old = changesX || kind == Kind::AddProduct ? out.get(row, column) : 0;

  Value result = x, newX = old;
  if (kind == Kind::Scale) result = alpha * x;
  if (kind == Kind::Add) result = alpha * x + beta * y;
  if (kind == Kind::Multiply) result = x * y;
  if (kind == Kind::AddProduct) result = old + alpha * x * y;
  if (kind == Kind::Rotate) {
    result = alpha * old - conjugateIf(true, beta) * x;
    newX = alpha * x + beta * old;
  }
  out.put(row, column, result);
  if (changesX) xs.put(row, column, newX);
}

template <class Real>
__host__ __device__ void findRotation(const Givens& givens) {
  Real &a = *static_cast<Real*>(givens.a), &b = *static_cast<Real*>(givens.b);
  Real &c = *static_cast<Real*>(givens.c), &s = *static_cast<Real*>(givens.s);
  if (b == 0) {
    c = 1, s = 0;
    return;
  }
  const bool aIsLarger = fabs(a) > fabs(b);
  const Real larger = aIsLarger ? a : b, ratio = (aIsLarger ? b : a) / larger;
  const Real r = larger * sqrt(1 + ratio * ratio);
  c = a / r, s = b / r;
  a = r;
  b = aIsLarger ? s : c != 0 ? 1 / c : 1;
}

template <class Real>
__global__ void findRotationKernel(const Givens givens) {
  findRotation<Real>(givens);
}

}  // namespace

void apply(const Elementwise& operation, cudaStream_t stream) {
  if (operation.rows <= 0 || operation.columns <= 0 || operation.batches <= 0) return;
  const bool hasProduct = operation.kind == Kind::Multiply || operation.kind == Kind::AddProduct;
  const bool isSum = operation.kind == Kind::Add;
  require(operation.out.data != nullptr);
  require(operation.x.data != nullptr || operation.x.hasUnitDiagonal ||
          (isSum && operation.alpha.mayBeZero()));
  require(operation.y.data != nullptr || (isSum ? operation.beta.mayBeZero() : !hasProduct));
  // Eight columns at a time make whole 32-byte reads of a transposed operand.
  const dim3 block = operation.columns == 1 ? dim3(blockThreads) : dim3(32, blockThreads / 32);
  const dim3 grid = gridOf(int64_t{operation.batches} * divideUp(operation.rows, block.x) *
                           divideUp(operation.columns, block.y));
  withValueType(operation.out.type, [&]<class Value>(Value) {
    launch(applyKernel<Value>, grid, block, stream, operation);
  });
}

void findRotationOnHost(const Givens& givens) {
  givens.type == CUDA_R_64F ? findRotation<double>(givens) : findRotation<float>(givens);
}

void findRotationOnDevice(const Givens& givens, cudaStream_t stream) {
  launch(givens.type == CUDA_R_64F ? findRotationKernel<double> : findRotationKernel<float>, 1, 1,
         stream, givens);
}

}  // namespace smelt::libs::blas
