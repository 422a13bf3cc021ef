// cuFFT over lengths, ranks, types and layouts. See sweep.h.
// flags: -lcufft
#include <cufft.h>

#include "sweep.h"

namespace {

using sweep::Array;
using sweep::Case;

struct Transform {
  bool isDouble;
  int rank;
  int lengths[3] = {};
  int batch;

  explicit Transform(Case& c)
      : isDouble(c.choose("double", {false, false, false, true})),
        rank(c.choose("rank", 1, 3)),
        batch(c.choose("batch", 1, 3)) {
    for (int i = 0; i < rank; i++) {
      lengths[i] = rank > 1 ? c.choose("n", {2, 3, 4, 5, 7, 8, 9, 12, i == 1 ? 67 : 16})
                   : c.number % 4 == 0
                       ? c.choose("n", {1, 2, 61, 127, 1000, 2053, 4096, 6000, 8192})
                       : c.choose("n", 2, 300);
    }
  }

  cudaDataType complex() const { return isDouble ? CUDA_C_64F : CUDA_C_32F; }
  cudaDataType real() const { return isDouble ? CUDA_R_64F : CUDA_R_32F; }
  double tolerance() const { return isDouble ? 1e-13 : 1e-5; }
  int last() const { return lengths[rank - 1]; }
  /// How many elements there are, were the last axis of this length.
  int count(int lastLength) const {
    int total = batch * lastLength;
    for (int i = 0; i + 1 < rank; i++) total *= lengths[i];
    return total;
  }

  cufftHandle plan(Case& c, cufftType ofFloats, cufftType ofDoubles) {
    cufftHandle handle = 0;
    c.exact(cufftPlanMany(&handle, rank, lengths, nullptr, 1, 0, nullptr, 1, 0,
                          isDouble ? ofDoubles : ofFloats, batch));
    return handle;
  }

  cufftResult run(cufftHandle handle, const Array& from, const Array& to, int direction) const {
    return isDouble ? cufftExecZ2Z(handle, from, to, direction)
                    : cufftExecC2C(handle, from, to, direction);
  }
};

void complexToComplex(Case& c) {
  Transform t(c);
  const int direction = c.choose("direction", {CUFFT_FORWARD, CUFFT_INVERSE});
  const Array from = c.randomArray(t.complex(), t.count(t.last()));
  const Array to = c.choose("inPlace", 0, 1) ? from : c.nanArray(t.complex(), t.count(t.last()));
  const cufftHandle plan = t.plan(c, CUFFT_C2C, CUFFT_Z2Z);
  c.exact(t.run(plan, from, to, direction));
  c.close(to, t.tolerance());
  c.exact(cufftDestroy(plan));
}

/// There and back, since only a real signal's spectrum has a defined inverse.
void real(Case& c) {
  Transform t(c);
  const bool isInPlace = c.choose("inPlace", 0, 1);
  const int half = t.last() / 2 + 1;
  const int pitch = isInPlace ? 2 * half : t.last();
  const Array signal = c.randomArray(t.real(), t.count(pitch));
  const Array spectrum = isInPlace ? signal : c.nanArray(t.complex(), t.count(half));
  const cufftHandle forward = t.plan(c, CUFFT_R2C, CUFFT_D2Z);
  const cufftHandle back = t.plan(c, CUFFT_C2R, CUFFT_Z2D);
  c.exact(t.isDouble ? cufftExecD2Z(forward, signal, spectrum)
                     : cufftExecR2C(forward, signal, spectrum));
  c.close(spectrum, t.tolerance());
  c.exact(t.isDouble ? cufftExecZ2D(back, spectrum, signal) : cufftExecC2R(back, spectrum, signal));
  std::vector<double> values = signal.read();
  for (size_t i = 0; i < values.size(); i++) {
    if (static_cast<int>(i % pitch) >= t.last()) values[i] = 0;
  }
  c.close(values, t.tolerance());
  cufftDestroy(forward);
  cufftDestroy(back);
}

struct Embedding {
  int sizes[3] = {};
  int stride;
  int distance = 1;
  int count;

  Embedding(Case& c, const Transform& t) : stride(c.choose("stride", 1, 3)) {
    for (int i = 0; i < t.rank; i++) distance *= sizes[i] = t.lengths[i] + c.choose("pad", 0, 2);
    count = distance * stride * t.batch;
    distance = stride == t.batch ? 1 : distance * stride;
  }
};

void advanced(Case& c) {
  Transform t(c);
  Embedding in(c, t);
  Embedding out(c, t);
  const bool isReal = c.choose("real", 0, 1) && !t.isDouble;
  const Array from = c.randomArray(isReal ? t.real() : t.complex(), in.count);
  const Array to = c.randomArray(t.complex(), out.count);
  const cufftType type = isReal ? CUFFT_R2C : t.isDouble ? CUFFT_Z2Z : CUFFT_C2C;
  cufftHandle plan = 0;
  c.exact(cufftPlanMany(&plan, t.rank, t.lengths, in.sizes, in.stride, in.distance, out.sizes,
                        out.stride, out.distance, type, t.batch));
  c.exact(isReal ? cufftExecR2C(plan, from, to) : t.run(plan, from, to, CUFFT_FORWARD));
  c.close(to, t.tolerance());
  cufftDestroy(plan);
}

void misuse(Case& c) {
  const Array data = c.randomArray(CUDA_C_32F, 64);
  cufftHandle plan = 0;
  int lengths[] = {2, 2, 2, 2};
  c.exact(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
  c.exact(cufftPlan1d(&plan, 8, CUFFT_C2C, 0));
  c.exact(cufftPlan1d(&plan, 8, static_cast<cufftType>(1), 1));
  c.exact(cufftPlanMany(&plan, 4, lengths, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
  c.exact(cufftCreate(&plan));
  c.exact(cufftExecC2C(plan, data, data, CUFFT_FORWARD));
  size_t bytes = 0;
  c.exact(cufftMakePlan3d(plan, 2, 4, 8, CUFFT_C2C, &bytes));
  c.exact(cufftExecC2C(plan, data, data, 0));
  c.exact(cufftDestroy(plan));
  c.exact(cufftExecC2C(plan, data, data, CUFFT_FORWARD));
  c.exact(cufftDestroy(plan));
}

}  // namespace

int main(int argc, char** argv) {
  return sweep::run(argc, argv,
                    {{"complex", 80, complexToComplex},
                     {"real", 80, real},
                     {"advanced", 40, advanced},
                     {"misuse", 1, misuse}});
}
