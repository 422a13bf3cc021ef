// The routines on vectors. A length below 1 is no error.
#include <cstring>

#include "libs/common/scratch.h"
#include "libs/cublas/api/call.h"
#include "libs/cublas/elementwise.h"
#include "libs/cublas/reduction.h"

using namespace smelt::libs;
using namespace smelt::libs::blas;

namespace {

using Kind = Elementwise::Kind;
using Measure = Reduction::Kind;

void axpy(const Call& call, int n, const void* alpha, const void* x, int incx, void* y, int incy) {
  if (n <= 0) return;
  const Matrix ys = call.vector(y, n, incy);
  apply({.kind = Kind::Add,
         .rows = n,
         .out = ys,
         .x = call.vector(x, n, incx),
         .y = ys,
         .alpha = call.withType(computeTypeOf(call.type)).scalar(alpha),
         .beta = constant(1, call.type)},
        call.stream);
}

void copyVector(const Call& call, int n, const void* x, int incx, void* y, int incy) {
  copy(call.vector(y, n, incy), call.vector(x, n, incx), n, 1, 1, call.stream);
}

void swapVectors(const Call& call, int n, void* x, int incx, void* y, int incy) {
  apply(
      {.kind = Kind::Swap, .rows = n, .out = call.vector(y, n, incy), .x = call.vector(x, n, incx)},
      call.stream);
}

void scale(const Call& call, int n, const void* alpha, cudaDataType alphaType, void* x, int incx) {
  if (n <= 0 || incx <= 0) return;
  const Matrix xs = call.vector(x, n, incx);
  const Scalar factor = call.withType(alphaType).scalar(alpha);
  apply({.kind = Kind::Scale, .rows = n, .out = xs, .x = xs, .alpha = factor}, call.stream);
}

void scal(const Call& call, int n, const void* alpha, void* x, int incx) {
  scale(call, n, alpha, call.type, x, incx);
}

void scalByReal(const Call& call, int n, const void* alpha, void* x, int incx) {
  scale(call, n, alpha, call.real().type, x, incx);
}

template <bool HasRealSine>
void rot(const Call& call, int n, void* x, int incx, void* y, int incy, const void* c,
         const void* s) {
  if (n <= 0) return;
  apply({.kind = Kind::Rotate,
         .rows = n,
         .out = call.vector(y, n, incy),
         .x = call.vector(x, n, incx),
         .alpha = call.real().scalar(c),
         .beta = (HasRealSine ? call.real() : call).scalar(s)},
        call.stream);
}

void rotg(const Call& call, void* a, void* b, void* c, void* s) {
  require(a != nullptr && b != nullptr && c != nullptr && s != nullptr);
  const Givens givens = {a, b, c, s, call.type};
  call.hasScalarsOnDevice ? findRotationOnDevice(givens, call.stream) : findRotationOnHost(givens);
}

/// Gives the result to the host too, if that is where it belongs. It is 0 for an empty vector.
void deliver(const Call& call, Reduction reduction) {
  void* result = reduction.result;
  require(result != nullptr);
  const size_t bytes = bytesOf(reduction.resultType);
  if (reduction.count <= 0) {
    if (call.hasScalarsOnDevice) return check(cudaMemsetAsync(result, 0, bytes, call.stream));
    std::memset(result, 0, bytes);
    return;
  }
  require(reduction.x.data != nullptr);
  if (call.hasScalarsOnDevice) return reduce(reduction, call.stream);
  {
    const Scratch scratch(bytes, call.stream);
    reduction.result = scratch.data();
    reduce(reduction, call.stream);
    check(cudaMemcpyAsync(result, scratch.data(), bytes, cudaMemcpyDeviceToHost, call.stream));
  }
  check(cudaStreamSynchronize(call.stream));
}

template <bool ConjugatesX>
void dot(const Call& call, int n, const void* x, int incx, const void* y, int incy, void* result) {
  const Matrix xs = call.vector(x, n, incx);
  require(n <= 0 || y != nullptr);
  deliver(call, {Measure::Dot, n, ConjugatesX ? conjugated(xs) : xs, call.vector(y, n, incy),
                 result, call.type});
}

template <Measure What, class Result>
void measure(const Call& call, int n, const void* x, int incx, Result* result) {
  const cudaDataType type = std::is_same_v<Result, int> ? CUDA_R_32I : call.real().type;
  deliver(call, {What, incx > 0 ? n : 0, call.vector(x, n, incx), {}, result, type});
}

/// Runs a routine whose types are arguments, if they go together.
template <class Body>
cublasStatus_t enterTyped(const char* function, cublasHandle_t handle, cudaDataType type,
                          bool othersAgree, const Body& body) {
  return enter(function, handle, type, [&](const Call& call) {
    const cudaDataType real = realTypeOf(computeTypeOf(type));
    require(othersAgree && (real == CUDA_R_32F || real == CUDA_R_64F), Status::NotSupported);
    body(call);
  });
}

template <bool ConjugatesX>
cublasStatus_t typedDot(const char* function, cublasHandle_t handle, int n, const void* x,
                        cudaDataType xType, int incx, const void* y, cudaDataType yType, int incy,
                        void* result, cudaDataType resultType, cudaDataType executionType) {
  const bool agree = yType == xType && resultType == xType && executionType == computeTypeOf(xType);
  return enterTyped(function, handle, xType, agree,
                    [&](const Call& call) { dot<ConjugatesX>(call, n, x, incx, y, incy, result); });
}

}  // namespace

__SMELT_CUBLAS_LEVEL1(SMELT_DEFINE_ROUTINE)

cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void* alpha, cudaDataType alphaType,
                            const void* x, cudaDataType xType, int incx, void* y,
                            cudaDataType yType, int incy, cudaDataType executionType) {
  const bool agree =
      yType == xType && alphaType == executionType && alphaType == computeTypeOf(xType);
  return enterTyped(__func__, handle, xType, agree,
                    [&](const Call& call) { axpy(call, n, alpha, x, incx, y, incy); });
}

cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void* alpha, cudaDataType alphaType,
                            void* x, cudaDataType xType, int incx, cudaDataType executionType) {
  const bool agree = executionType == computeTypeOf(xType) &&
                     (alphaType == executionType || alphaType == realTypeOf(executionType));
  return enterTyped(__func__, handle, xType, agree,
                    [&](const Call& call) { scale(call, n, alpha, alphaType, x, incx); });
}

cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void* x, cudaDataType xType,
                           int incx, const void* y, cudaDataType yType, int incy, void* result,
                           cudaDataType resultType, cudaDataType executionType) {
  return typedDot<false>(__func__, handle, n, x, xType, incx, y, yType, incy, result, resultType,
                         executionType);
}

cublasStatus_t cublasDotcEx(cublasHandle_t handle, int n, const void* x, cudaDataType xType,
                            int incx, const void* y, cudaDataType yType, int incy, void* result,
                            cudaDataType resultType, cudaDataType executionType) {
  return typedDot<true>(__func__, handle, n, x, xType, incx, y, yType, incy, result, resultType,
                        executionType);
}

cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void* x, cudaDataType xType,
                            int incx, void* result, cudaDataType resultType,
                            cudaDataType executionType) {
  const bool agree = resultType == realTypeOf(xType) && executionType == computeTypeOf(resultType);
  return enterTyped(__func__, handle, xType, agree,
                    [&](const Call& call) { measure<Measure::Norm>(call, n, x, incx, result); });
}
