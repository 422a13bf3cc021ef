// The convolutions' entry points, and their algorithm queries. Every algorithm names the same
// implicit GEMM, which is deterministic and needs no workspace.
#include "libs/common/scratch.h"
#include "libs/cudnn/convolution.h"
#include "libs/cudnn/entry.h"

using namespace smelt;
using namespace smelt::cudnn;

namespace {

/// A call's descriptors, whatever their order in it.
struct Problem {
  cudnnHandle_t handle;
  cudnnConvolutionDescriptor_t convolution;
  cudnnTensorDescriptor_t x;
  cudnnFilterDescriptor_t filter;
  cudnnTensorDescriptor_t y;

  /// Without data.
  Convolution checked() const {
    require(handle != nullptr);
    const Convolution c{given(convolution),
                        {supported(layoutOf(x)), nullptr},
                        {supported(layoutOf(filter)), nullptr},
                        {supported(layoutOf(y)), nullptr}};
    checkSizes(c);
    checkTypes(c);
    return c;
  }

  Convolution with(const void* xData, const void* filterData, const void* yData) const {
    const Convolution c{given(convolution), tensorOf(x, xData), tensorOf(filter, filterData),
                        tensorOf(y, yData)};
    checkSizes(c);
    return c;
  }
};

class Event {
 public:
  explicit Event(cudaStream_t stream) {
    libs::check(cudaEventCreate(&event_));
    cudaEventRecord(event_, stream);
  }
  ~Event() { cudaEventDestroy(event_); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  float millisecondsSince(const Event& start) const {
    float milliseconds = 0;
    libs::check(cudaEventSynchronize(event_));
    libs::check(cudaEventElapsedTime(&milliseconds, start.event_, event_));
    return milliseconds;
  }

 private:
  cudaEvent_t event_ = nullptr;
};

template <Pass ThePass, class Result, int Count>
struct Algorithms {
  using Algorithm = decltype(Result::algo);

  static void check(Algorithm algorithm) {
    if (static_cast<unsigned>(algorithm) >= Count) unsupported("an unknown algorithm");
  }

  static void run(const Problem& problem, Convolution c, Algorithm algorithm, const void* alpha,
                  const void* beta) {
    checkTypes(c);
    check(algorithm);
    c.blend = blendOf(alpha, beta, c.x);
    cudnn::run(c, ThePass, streamOf(problem.handle));
  }

  static void putCount(cudnnHandle_t handle, int* count) {
    require(handle != nullptr);
    given(count) = Count;
  }

  static void choose(const Problem& problem, Algorithm* algorithm) {
    problem.checked();
    given(algorithm) = {};
  }

  static void putWorkspace(const Problem& problem, Algorithm algorithm, size_t* bytes) {
    problem.checked();
    check(algorithm);
    given(bytes) = 0;
  }

  /// A time of -1 says that nothing was run.
  static void list(const Problem& problem, int capacity, int* count, Result* results,
                   float time = -1) {
    const cudnnMathType_t mathType = problem.checked().settings.mathType;
    require(capacity > 0 && results != nullptr);
    given(count) = capacity < Count ? capacity : Count;
    for (int i = 0; i < *count; i++) {
      results[i] = {static_cast<Algorithm>(i),
                    CUDNN_STATUS_SUCCESS,
                    time,
                    0,
                    CUDNN_DETERMINISTIC,
                    mathType,
                    {}};
    }
  }

  /// This waits for the device, as NVIDIA's does. The first run builds the pipelines.
  static void find(const Problem& problem, const Convolution& c, int capacity, int* count,
                   Result* results) {
    list(problem, capacity, count, results);
    cudaStream_t stream = streamOf(problem.handle);
    cudnn::run(c, ThePass, stream);
    const Event start(stream);
    cudnn::run(c, ThePass, stream);
    list(problem, capacity, count, results, Event(stream).millisecondsSince(start));
  }

  static void find(const Problem& problem, int capacity, int* count, Result* results) {
    const Convolution c = problem.checked();
    cudaStream_t stream = streamOf(problem.handle);
    const libs::Scratch x(c.x.bytes(), stream), filter(c.filter.bytes(), stream),
        y(c.y.bytes(), stream);
    find(problem, problem.with(x.data(), filter.data(), y.data()), capacity, count, results);
  }
};

using Forward =
    Algorithms<Pass::Forward, cudnnConvolutionFwdAlgoPerf_t, CUDNN_CONVOLUTION_FWD_ALGO_COUNT>;
using Data = Algorithms<Pass::Data, cudnnConvolutionBwdDataAlgoPerf_t,
                        CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT>;
using Filter = Algorithms<Pass::Filter, cudnnConvolutionBwdFilterAlgoPerf_t,
                          CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT>;

void fuse(Convolution& c, const Tensor& z, const Tensor& bias,
          const cudnnActivationStruct& activation) {
  require(z.rank == c.y.rank && bias.rank == c.y.rank);
  if (!areAlike(z, c.y)) throw Refusal{CUDNN_STATUS_NOT_SUPPORTED_SHAPE, "a z that is unlike y"};
  checkTypes(c);
  if (bias.sizes[1] != c.y.sizes[1] || bias.count() != bias.sizes[1]) {
    throw Refusal{CUDNN_STATUS_NOT_SUPPORTED_SHAPE, "a bias that is not one for each channel"};
  }
  if (bias.type != c.y.type && bias.type != computeTypeOf(c.y.type)) {
    throw Refusal{CUDNN_STATUS_NOT_SUPPORTED_DATA_TYPE, "a bias of another type"};
  }
  c.rectifies = activation.mode == CUDNN_ACTIVATION_RELU;
  if (!c.rectifies && activation.mode != CUDNN_ACTIVATION_IDENTITY) {
    unsupported("an activation other than ReLU and the identity");
  }
  c.propagatesNan = activation.nans == CUDNN_PROPAGATE_NAN;
  c.z = z;
  c.bias = bias;
}

}  // namespace

cudnnStatus_t cudnnGetConvolutionForwardAlgorithmMaxCount(cudnnHandle_t handle, int* count) {
  return answer(__func__, [&] { Forward::putCount(handle, count); });
}

cudnnStatus_t cudnnGetConvolutionForwardAlgorithm(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc, cudnnFilterDescriptor_t wDesc,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t yDesc,
    cudnnConvolutionFwdPreference_t preference, size_t limitBytes,
    cudnnConvolutionFwdAlgo_t* algorithm) {
  return answer(__func__,
                [&] { Forward::choose({handle, convolution, xDesc, wDesc, yDesc}, algorithm); });
}

cudnnStatus_t cudnnGetConvolutionForwardAlgorithm_v7(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc, cudnnFilterDescriptor_t wDesc,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t yDesc, int capacity,
    int* count, cudnnConvolutionFwdAlgoPerf_t* results) {
  return answer(__func__, [&] {
    Forward::list({handle, convolution, xDesc, wDesc, yDesc}, capacity, count, results);
  });
}

cudnnStatus_t cudnnFindConvolutionForwardAlgorithm(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc, cudnnFilterDescriptor_t wDesc,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t yDesc, int capacity,
    int* count, cudnnConvolutionFwdAlgoPerf_t* results) {
  return answer(__func__, [&] {
    Forward::find({handle, convolution, xDesc, wDesc, yDesc}, capacity, count, results);
  });
}

cudnnStatus_t cudnnFindConvolutionForwardAlgorithmEx(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc, const void* x,
    cudnnFilterDescriptor_t wDesc, const void* w, cudnnConvolutionDescriptor_t convolution,
    cudnnTensorDescriptor_t yDesc, void* y, int capacity, int* count,
    cudnnConvolutionFwdAlgoPerf_t* results, void* workspace, size_t workspaceBytes) {
  return answer(__func__, [&] {
    const Problem problem{handle, convolution, xDesc, wDesc, yDesc};
    Forward::find(problem, problem.with(x, w, y), capacity, count, results);
  });
}

cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc, cudnnFilterDescriptor_t wDesc,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t yDesc,
    cudnnConvolutionFwdAlgo_t algorithm, size_t* bytes) {
  return answer(__func__, [&] {
    Forward::putWorkspace({handle, convolution, xDesc, wDesc, yDesc}, algorithm, bytes);
  });
}

cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void* alpha,
                                      cudnnTensorDescriptor_t xDesc, const void* x,
                                      cudnnFilterDescriptor_t wDesc, const void* w,
                                      cudnnConvolutionDescriptor_t convolution,
                                      cudnnConvolutionFwdAlgo_t algorithm, void* workspace,
                                      size_t workspaceBytes, const void* beta,
                                      cudnnTensorDescriptor_t yDesc, void* y) {
  return answer(__func__, [&] {
    const Problem problem{handle, convolution, xDesc, wDesc, yDesc};
    Forward::run(problem, problem.with(x, w, y), algorithm, alpha, beta);
  });
}

cudnnStatus_t cudnnConvolutionBiasActivationForward(
    cudnnHandle_t handle, const void* alpha1, cudnnTensorDescriptor_t xDesc, const void* x,
    cudnnFilterDescriptor_t wDesc, const void* w, cudnnConvolutionDescriptor_t convolution,
    cudnnConvolutionFwdAlgo_t algorithm, void* workspace, size_t workspaceBytes, const void* alpha2,
    cudnnTensorDescriptor_t zDesc, const void* z, cudnnTensorDescriptor_t biasDesc,
    const void* bias, cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t yDesc,
    void* y) {
  return answer(__func__, [&] {
    const Problem problem{handle, convolution, xDesc, wDesc, yDesc};
    Convolution c = problem.with(x, w, y);
    fuse(c, tensorOf(zDesc, z), tensorOf(biasDesc, bias), given(activation));
    Forward::run(problem, c, algorithm, alpha1, alpha2);
  });
}

cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithmMaxCount(cudnnHandle_t handle, int* count) {
  return answer(__func__, [&] { Data::putCount(handle, count); });
}

cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithm(
    cudnnHandle_t handle, cudnnFilterDescriptor_t wDesc, cudnnTensorDescriptor_t dyDesc,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t dxDesc,
    cudnnConvolutionBwdDataPreference_t preference, size_t limitBytes,
    cudnnConvolutionBwdDataAlgo_t* algorithm) {
  return answer(__func__,
                [&] { Data::choose({handle, convolution, dxDesc, wDesc, dyDesc}, algorithm); });
}

cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithm_v7(
    cudnnHandle_t handle, cudnnFilterDescriptor_t wDesc, cudnnTensorDescriptor_t dyDesc,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t dxDesc, int capacity,
    int* count, cudnnConvolutionBwdDataAlgoPerf_t* results) {
  return answer(__func__, [&] {
    Data::list({handle, convolution, dxDesc, wDesc, dyDesc}, capacity, count, results);
  });
}

cudnnStatus_t cudnnFindConvolutionBackwardDataAlgorithm(
    cudnnHandle_t handle, cudnnFilterDescriptor_t wDesc, cudnnTensorDescriptor_t dyDesc,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t dxDesc, int capacity,
    int* count, cudnnConvolutionBwdDataAlgoPerf_t* results) {
  return answer(__func__, [&] {
    Data::find({handle, convolution, dxDesc, wDesc, dyDesc}, capacity, count, results);
  });
}

cudnnStatus_t cudnnFindConvolutionBackwardDataAlgorithmEx(
    cudnnHandle_t handle, cudnnFilterDescriptor_t wDesc, const void* w,
    cudnnTensorDescriptor_t dyDesc, const void* dy, cudnnConvolutionDescriptor_t convolution,
    cudnnTensorDescriptor_t dxDesc, void* dx, int capacity, int* count,
    cudnnConvolutionBwdDataAlgoPerf_t* results, void* workspace, size_t workspaceBytes) {
  return answer(__func__, [&] {
    const Problem problem{handle, convolution, dxDesc, wDesc, dyDesc};
    Data::find(problem, problem.with(dx, w, dy), capacity, count, results);
  });
}

cudnnStatus_t cudnnGetConvolutionBackwardDataWorkspaceSize(
    cudnnHandle_t handle, cudnnFilterDescriptor_t wDesc, cudnnTensorDescriptor_t dyDesc,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t dxDesc,
    cudnnConvolutionBwdDataAlgo_t algorithm, size_t* bytes) {
  return answer(__func__, [&] {
    Data::putWorkspace({handle, convolution, dxDesc, wDesc, dyDesc}, algorithm, bytes);
  });
}

cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t handle, const void* alpha,
                                           cudnnFilterDescriptor_t wDesc, const void* w,
                                           cudnnTensorDescriptor_t dyDesc, const void* dy,
                                           cudnnConvolutionDescriptor_t convolution,
                                           cudnnConvolutionBwdDataAlgo_t algorithm, void* workspace,
                                           size_t workspaceBytes, const void* beta,
                                           cudnnTensorDescriptor_t dxDesc, void* dx) {
  return answer(__func__, [&] {
    const Problem problem{handle, convolution, dxDesc, wDesc, dyDesc};
    Data::run(problem, problem.with(dx, w, dy), algorithm, alpha, beta);
  });
}

cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithmMaxCount(cudnnHandle_t handle, int* count) {
  return answer(__func__, [&] { Filter::putCount(handle, count); });
}

cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithm(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc, cudnnTensorDescriptor_t dyDesc,
    cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t dwDesc,
    cudnnConvolutionBwdFilterPreference_t preference, size_t limitBytes,
    cudnnConvolutionBwdFilterAlgo_t* algorithm) {
  return answer(__func__,
                [&] { Filter::choose({handle, convolution, xDesc, dwDesc, dyDesc}, algorithm); });
}

cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithm_v7(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc, cudnnTensorDescriptor_t dyDesc,
    cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t dwDesc, int capacity,
    int* count, cudnnConvolutionBwdFilterAlgoPerf_t* results) {
  return answer(__func__, [&] {
    Filter::list({handle, convolution, xDesc, dwDesc, dyDesc}, capacity, count, results);
  });
}

cudnnStatus_t cudnnFindConvolutionBackwardFilterAlgorithm(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc, cudnnTensorDescriptor_t dyDesc,
    cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t dwDesc, int capacity,
    int* count, cudnnConvolutionBwdFilterAlgoPerf_t* results) {
  return answer(__func__, [&] {
    Filter::find({handle, convolution, xDesc, dwDesc, dyDesc}, capacity, count, results);
  });
}

cudnnStatus_t cudnnFindConvolutionBackwardFilterAlgorithmEx(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc, const void* x,
    cudnnTensorDescriptor_t dyDesc, const void* dy, cudnnConvolutionDescriptor_t convolution,
    cudnnFilterDescriptor_t dwDesc, void* dw, int capacity, int* count,
    cudnnConvolutionBwdFilterAlgoPerf_t* results, void* workspace, size_t workspaceBytes) {
  return answer(__func__, [&] {
    const Problem problem{handle, convolution, xDesc, dwDesc, dyDesc};
    Filter::find(problem, problem.with(x, dw, dy), capacity, count, results);
  });
}

cudnnStatus_t cudnnGetConvolutionBackwardFilterWorkspaceSize(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDesc, cudnnTensorDescriptor_t dyDesc,
    cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t dwDesc,
    cudnnConvolutionBwdFilterAlgo_t algorithm, size_t* bytes) {
  return answer(__func__, [&] {
    Filter::putWorkspace({handle, convolution, xDesc, dwDesc, dyDesc}, algorithm, bytes);
  });
}

cudnnStatus_t cudnnConvolutionBackwardFilter(
    cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t xDesc, const void* x,
    cudnnTensorDescriptor_t dyDesc, const void* dy, cudnnConvolutionDescriptor_t convolution,
    cudnnConvolutionBwdFilterAlgo_t algorithm, void* workspace, size_t workspaceBytes,
    const void* beta, cudnnFilterDescriptor_t dwDesc, void* dw) {
  return answer(__func__, [&] {
    const Problem problem{handle, convolution, xDesc, dwDesc, dyDesc};
    Filter::run(problem, problem.with(x, dw, dy), algorithm, alpha, beta);
  });
}
