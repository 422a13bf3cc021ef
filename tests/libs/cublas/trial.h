// One case of the cuBLAS sweep: draws arguments, now and then a bad one, and makes the call.
#pragma once

#include <cublas_v2.h>

#include <algorithm>
#include <deque>

#include "../sweep.h"

using sweep::Array;
using sweep::Case;
using sweep::must;

/// Calls the routine of the trial's type. A Hermitian routine has the second name.
#define CALL_EITHER(real, complex, ...)                                      \
  t.call([&] {                                                               \
    return t.type == CUDA_R_32F   ? cublasS##real(t.handle, __VA_ARGS__)     \
           : t.type == CUDA_R_64F ? cublasD##real(t.handle, __VA_ARGS__)     \
           : t.type == CUDA_C_32F ? cublasC##complex(t.handle, __VA_ARGS__)  \
                                  : cublasZ##complex(t.handle, __VA_ARGS__); \
  })
#define CALL(name, ...) CALL_EITHER(name, name, __VA_ARGS__)

struct Matrix : Array {
  int leading;
  long long stride;
};

struct Vector : Array {
  int increment;
  long long stride;
};

class Trial {
 public:
  explicit Trial(Case& one) : Trial(one, typeOfCase(one.number)) {}

  /// The first four cases of a family are valid.
  Trial(Case& one, cudaDataType type)
      : one(one), type(one.note("type", type)), errs_(one.number >= 4 && one.between(0, 2) == 0) {
    static cublasHandle_t shared = nullptr;
    if (shared == nullptr) {
      must(cudaStreamCreateWithFlags(&ownStream(), cudaStreamNonBlocking));
      if (cublasCreate(&shared) != CUBLAS_STATUS_SUCCESS) std::exit(1);
    }
    onDevice = one.choose("onDevice", 0, 1);
    // The default stream, another, or a captured one, on which the host cannot wait for a result.
    queue_ = one.choose("queue", 0, onDevice ? 2 : 1);
    stream = queue_ == 0 ? nullptr : ownStream();
    cublasSetStream(shared, stream);
    cublasSetPointerMode(shared, onDevice ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
    handle = shared;
  }

  static cudaDataType typeOfCase(int number) {
    const cudaDataType types[] = {CUDA_R_32F, CUDA_C_32F, CUDA_R_64F, CUDA_C_64F};
    return types[number % 4];
  }
  bool isComplex() const { return sweep::isComplex(type); }
  cudaDataType realType() const {
    return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
  }
  /// Takes each of `count` routines in each type in turn.
  int routine(int count) { return one.note("routine", one.number / 4 % count); }

  bool errs() { return errs_ && one.between(0, 7) == 0; }
  int size(const char* name, int most = 0) {
    if (most == 0) most = one.between(0, 3) == 0 ? 150 : 40;
    return one.note(name, errs() ? one.between(-1, 0) : one.between(1, most));
  }
  template <class Mode>
  Mode mode(const char* name, int last) {
    return static_cast<Mode>(one.note(name, errs() ? 7 : one.between(0, last)));
  }
  cublasOperation_t operation() { return mode<cublasOperation_t>("trans", 2); }
  cublasFillMode_t fill() { return mode<cublasFillMode_t>("fill", 1); }
  cublasSideMode_t side() { return mode<cublasSideMode_t>("side", 1); }
  cublasDiagType_t diagonal() { return mode<cublasDiagType_t>("diag", 1); }

  /// Where the pointer mode wants a scalar or a result.
  Array place(cudaDataType as, const std::vector<double>& numbers) {
    if (onDevice) return one.array(as, numbers);
    onHost_.push_back(sweep::encode(as, numbers));
    return {onHost_.back().data(), as, onHost_.back().size()};
  }
  std::vector<double> fetch(const Array& placed) const {
    const char* bytes = placed;
    return onDevice ? placed.read() : sweep::decode(placed.type, {bytes, bytes + placed.bytes});
  }
  Array scalar(const char* name) { return scalar(name, type); }
  Array scalar(const char* name, cudaDataType as) {
    const double value = one.choose(name, {0., 1., 1., -2., 3., as == CUDA_R_32I ? 5 : 0.75});
    wasZero = value == 0;
    if (!sweep::isComplex(as)) return place(as, {value});
    return place(as, {value, value == 1 ? 0 : value / 4});
  }

  /// Often off the alignment of its allocation. If `isUnread`, it holds NaNs.
  Array elements(cudaDataType as, long long count, bool isUnread = false) {
    const int skipped = isAligned ? 0 : one.choose("skip", {0, 0, 1, 4});
    const bool isInteger = as == CUDA_R_8I || as == CUDA_R_32I;
    count = std::max(count, 1LL) + skipped;
    if (isUnread && !isInteger) return one.nanArray(as, count).from(skipped);
    return one.randomArray(as, count, isInteger ? -100 : -1, isInteger ? 100 : 1).from(skipped);
  }
  int leading(int rows) {
    const int least = std::max(rows, 1);
    if (errs()) return one.note("ld", least - 1);
    const int padded = least + std::max(one.between(-4, 5), 0);
    return one.note("ld", isAligned ? (padded + 15) / 16 * 16 : padded);
  }
  Matrix matrix(int rows, int columns, cublasOperation_t operation = CUBLAS_OP_N) {
    return matrix(type, rows, columns, operation, false);
  }
  Matrix matrix(cudaDataType as, int rows, int columns, cublasOperation_t operation,
                bool isUnread) {
    if (operation != CUBLAS_OP_N) std::swap(rows, columns);
    const int ld = leading(rows);
    const long long stride = (ld + (isAligned ? 0LL : 1)) * std::max(columns, 1);
    return {elements(as, stride * std::max(batches, 1), isUnread), ld, stride};
  }
  /// A routine of level 1 takes an increment of 0 as no error, and an output's would be a race.
  Vector vector(int length, bool mayErr = true, bool isUnread = false) {
    const int increment =
        mayErr && errs() ? one.note("inc", 0) : one.choose("inc", {1, 1, 1, 2, 3, -1, -2});
    const long long stride = std::abs(increment) * std::max(length, 1) + 1;
    return {elements(type, stride * std::max(batches, 1), isUnread), increment, stride};
  }
  /// Shrinks the elements, and puts 2 at `place(i)` of each batch, so that solving is stable.
  template <class Place>
  void makeDominant(Matrix& matrix, int order, const Place& place) {
    std::vector<double> numbers = matrix.read();
    for (double& number : numbers) number /= 64;
    for (int batch = 0; batch < batches; batch++) {
      for (int i = 0; i < order; i++) {
        const size_t index = (batch * matrix.stride + place(i)) * (isComplex() ? 2 : 1);
        if (index < numbers.size()) numbers[index] = 2;
      }
    }
    static_cast<Array&>(matrix) = one.array(type, numbers);
  }
  /// A pointer to each batch, the last first.
  template <class Batched>
  Array list(const Batched& array) {
    std::vector<void*> pointers(std::max(batches, 1));
    for (size_t i = 0; i < pointers.size(); i++)
      pointers.rbegin()[i] = array.from(i * array.stride);
    const size_t bytes = pointers.size() * sizeof(void*);
    void* memory = one.allocate(bytes);
    must(cudaMemcpy(memory, pointers.data(), bytes, cudaMemcpyHostToDevice));
    return {memory, type, bytes};
  }

  template <class Routine>
  void call(const Routine& routine) {
    must(cudaDeviceSynchronize());
    if (queue_ == 2) must(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    one.exact(routine());
    if (queue_ == 2) runCaptured();
    must(cudaDeviceSynchronize());
  }

  static double toleranceOf(cudaDataType as) {
    if (as == CUDA_R_16F) return 2e-3;
    if (as == CUDA_R_16BF) return 1e-2;
    return as == CUDA_R_32F || as == CUDA_C_32F ? 1e-5 : 1e-12;
  }
  void expect(const Array& result, double slack = 1) {
    one.close(result, slack * toleranceOf(result.type));
  }
  void expectPlaced(const Array& result) { one.close(fetch(result), toleranceOf(result.type)); }

  Case& one;
  const cudaDataType type;
  cublasHandle_t handle;
  cudaStream_t stream;
  bool onDevice;
  bool isAligned = false;
  bool wasZero = false;  ///< The last scalar.
  int batches = 1;

 private:
  static cudaStream_t& ownStream() {
    static cudaStream_t stream;
    return stream;
  }

  void runCaptured() const {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    must(cudaStreamEndCapture(stream, &graph));
    must(cudaGraphInstantiate(&executable, graph, 0));
    must(cudaGraphLaunch(executable, stream));
    must(cudaStreamSynchronize(stream));
    must(cudaGraphExecDestroy(executable));
    must(cudaGraphDestroy(graph));
  }

  const bool errs_;
  int queue_;
  std::deque<std::vector<char>> onHost_;
};
