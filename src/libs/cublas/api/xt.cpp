// cuBLASXt: a GEMM that copies its matrices to the device and back.
#include <cublasXt.h>

#include <algorithm>

#include "libs/common/scratch.h"
#include "libs/cublas/api/call.h"

using namespace smelt::libs;
using namespace smelt::libs::blas;

struct cublasXtContext {
  int blockSize = 1024;
};

namespace {

template <class Body>
cublasStatus_t enterXt(const char* function, cublasXtHandle_t handle, const Body& body) {
  return handle != nullptr ? enter(function, body) : CUBLAS_STATUS_NOT_INITIALIZED;
}

int sizeOf(size_t size) {
  if (size > INT_MAX) unsupported("a side of 2^31 or more");
  return static_cast<int>(size);
}

/// The device's copy of op(A), which may be anywhere.
class Staged {
 public:
  Staged(const Call& call, const void* data, int rows, int columns, size_t leading,
         cublasOperation_t operation)
      : given_(call.matrix(data, rows, columns, sizeOf(leading), operation)),
        pitch_(leading * bytesOf(call.type)),
        width_(size_t{1} * (operation == CUBLAS_OP_N ? rows : columns) * bytesOf(call.type)),
        height_(operation == CUBLAS_OP_N ? columns : rows),
        memory_(pitch_ * height_, nullptr) {}

  void fetch() const { copy(memory_.data(), given_.data); }
  void giveBack() const { copy(const_cast<void*>(given_.data), memory_.data()); }

  Matrix matrix() const {
    Matrix matrix = given_;
    matrix.data = memory_.data();
    return matrix;
  }

 private:
  void copy(void* to, const void* from) const {
    if (width_ * height_ == 0) return;
    check(cudaMemcpy2D(to, pitch_, from, pitch_, width_, height_, cudaMemcpyDefault));
  }

  Matrix given_;
  size_t pitch_, width_, height_;
  Scratch memory_;
};

void multiply(const Call& call, int m, int n, int k, const Scalar& alpha, const Staged& a,
              const Staged& b, const Scalar& beta, const Staged& c) {
  if (!alpha.isZero()) a.fetch(), b.fetch();
  if (!beta.isZero()) c.fetch();
  gemm({.rows = m,
        .columns = n,
        .depth = k,
        .a = a.matrix(),
        .b = b.matrix(),
        .alpha = alpha,
        .beta = beta,
        .c = c.matrix(),
        .d = c.matrix()},
       call.stream);
  c.giveBack();
}

}  // namespace

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle) {
  return enter(__func__, [&] {
    require(handle != nullptr);
    *handle = new cublasXtContext;
  });
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) {
  return enterXt(__func__, handle, [&] { delete handle; });
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]) {
  return enterXt(__func__, handle, [&] {
    require(count > 0 && devices != nullptr && std::count(devices, devices + count, 0) == count);
  });
}

cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int size) {
  return enterXt(__func__, handle, [&] {
    require(size > 0);
    handle->blockSize = size;
  });
}

cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int* size) {
  return enterXt(__func__, handle, [&] {
    require(size != nullptr);
    *size = handle->blockSize;
  });
}

#define SMELT_DEFINE_XT_GEMM(name, T)                                                       \
  __SMELT_DECLARE_XT_GEMM(name, T) {                                                        \
    return enterXt(#name, handle, [&] {                                                     \
      const Call call = {nullptr, false, typeOf(C)};                                        \
      const int rows = sizeOf(m), columns = sizeOf(n), depth = sizeOf(k);                   \
      multiply(call, rows, columns, depth, call.scalar(alpha),                              \
               {call, A, rows, depth, lda, transa}, {call, B, depth, columns, ldb, transb}, \
               call.scalar(beta), {call, C, rows, columns, ldc, CUBLAS_OP_N});              \
    });                                                                                     \
  }
SMELT_DEFINE_XT_GEMM(cublasXtSgemm, float)
SMELT_DEFINE_XT_GEMM(cublasXtDgemm, double)
SMELT_DEFINE_XT_GEMM(cublasXtCgemm, cuComplex)
SMELT_DEFINE_XT_GEMM(cublasXtZgemm, cuDoubleComplex)
