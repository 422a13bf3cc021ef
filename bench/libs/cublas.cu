// Times cuBLAS's main routines. The default math mode keeps TF32 off.
#include <cublas_v2.h>

#include "timing.h"

namespace {

cublasHandle_t handle;

/// `form` is N or T for each operand.
template <class Element, class Scalar = float>
void timeGemm(const std::string& name, cudaDataType type, const char* form, int m, int n, int k,
              int batches = 1) {
  const Operand<Element> a(size_t(m) * k * batches), b(size_t(k) * n * batches),
      c(size_t(m) * n * batches);
  const Scalar one = 1, zero = 0;
  const bool plainA = form[0] == 'N', plainB = form[1] == 'N';
  const cublasOperation_t transa = plainA ? CUBLAS_OP_N : CUBLAS_OP_T;
  const cublasOperation_t transb = plainB ? CUBLAS_OP_N : CUBLAS_OP_T;
  const auto compute = type == CUDA_R_64F ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
  char shape[64];
  std::snprintf(shape, sizeof shape, " %s %dx%dx%d", form, m, n, k);
  report(name + shape + (batches > 1 ? ", " + std::to_string(batches) + " batches" : ""), c, [&] {
    return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, &one, a, type,
                                      plainA ? m : k, m * k, b, type, plainB ? k : n, k * n, &zero,
                                      c, type, m, m * n, batches, compute, CUBLAS_GEMM_DEFAULT);
  });
}

void timeVectors(int side) {
  const int count = side * side;
  const Operand<float> a(count), b(count), x(side), y(side), sum(1);
  const float one = 1, zero = 0;
  for (const cublasOperation_t trans : {CUBLAS_OP_N, CUBLAS_OP_T}) {
    report((trans == CUBLAS_OP_N ? "Sgemv N " : "Sgemv T ") + std::to_string(side), y, [&] {
      return cublasSgemv(handle, trans, side, side, &one, a, side, x, 1, &zero, y, 1);
    });
  }
  report("Saxpy " + std::to_string(count), b,
         [&] { return cublasSaxpy(handle, count, &one, a, 1, b, 1); });
  must(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  report("Sdot " + std::to_string(count), sum,
         [&] { return cublasSdot(handle, count, a, 1, b, 1, sum); });
}

}  // namespace

int main(int argc, char** argv) {
  const int side = 4096 / beginTimings(argc, argv);
  must(cublasCreate(&handle));
  for (const char* form : {"NN", "NT", "TN"})
    timeGemm<float>("float", CUDA_R_32F, form, side, side, side);
  timeGemm<float>("float", CUDA_R_32F, "NN", side / 4, side / 4, side / 4);
  timeGemm<float>("float", CUDA_R_32F, "NN", side / 64, side / 4, side / 4, 48);
  for (const char* form : {"NN", "TN"})
    timeGemm<__half>("half", CUDA_R_16F, form, side, side, side);
  timeGemm<__nv_bfloat16>("bfloat16", CUDA_R_16BF, "TN", side, side, side);
  timeGemm<double, double>("double", CUDA_R_64F, "NN", side / 2, side / 2, side / 2);
  timeVectors(side);
  must(cublasDestroy(handle));
}
