// Pooling over space, and local response normalisation over channels.
#include "libs/cudnn/entry.h"
#include "libs/cudnn/kernels/layers.h"
#include "libs/cudnn/offers.h"

using namespace smelt;
using namespace smelt::cudnn;

// NOLINTBEGIN(readability-identifier-naming): cudnn.h names these.
struct cudnnPoolingStruct : Pooling {};
struct cudnnLRNStruct : LocalResponse {};
// NOLINTEND(readability-identifier-naming)

namespace {

Pooling poolingOf(cudnnPoolingMode_t mode, cudnnNanPropagation_t nans, int rank, const int* window,
                  const int* pads, const int* strides) {
  require(rank > 0 && window != nullptr && pads != nullptr && strides != nullptr);
  if (rank > maxRank - 2) unsupported("more than 6 spatial axes");
  Pooling pooling{upTo(CUDNN_POOLING_MAX_DETERMINISTIC, mode), upTo(CUDNN_PROPAGATE_NAN, nans),
                  rank};
  for (int i = 0; i < rank; i++) {
    require(window[i] > 0 && strides[i] > 0);
    pooling.window[i] = window[i];
    pooling.pads[i] = pads[i];
    pooling.strides[i] = strides[i];
  }
  return pooling;
}

Layout pooledSizes(const Pooling& pooling, const Layout& x, int rank) {
  require(x.rank == rank && rank == pooling.rank + 2);
  Layout y = x;
  for (int i = 0; i < pooling.rank; i++) {
    y.sizes[i + 2] =
        1 + (x.sizes[i + 2] + 2 * pooling.pads[i] - pooling.window[i]) / pooling.strides[i];
  }
  return y;
}

/// The output may have any spatial sizes, which is how frameworks round them up.
void checkPooled(const Pooling& pooling, const Layout& x, const Layout& y) {
  require(x.rank == pooling.rank + 2 && y.rank == x.rank && y.type == x.type);
  require(y.sizes[0] == x.sizes[0] && y.sizes[1] == x.sizes[1]);
  if (pooling.rank > 3) unsupported("more than 3 spatial axes");
}

bool mpsTakes(const Pooling& pooling, const Layer& l, cudaStream_t stream) {
  const Tensor &x = l.dx ? l.dx : l.x, &y = l.dx ? l.dy : l.y;
  if (!pooledSizes(pooling, x, x.rank).hasSizesOf(y)) return false;
  mps::Pooling offer{.layer = offered(l), .propagatesNan = pooling.nans == CUDNN_PROPAGATE_NAN};
  if (!pooling.takesMaximum()) {
    offer.mode = pooling.mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING
                     ? mps::PoolingMode::AverageWithPadding
                     : mps::PoolingMode::AverageWithoutPadding;
  }
  for (int i = 0; i < pooling.rank; i++) {
    if (pooling.pads[i] < 0) return false;
    offer.sizes[i] = pooling.window[i];
    offer.window.padding[i] = pooling.pads[i];
    offer.window.strides[i] = pooling.strides[i];
  }
  return mps::take(offer, stream);
}

}  // namespace

SMELT_CUDNN_DESCRIPTOR(Pooling)

cudnnStatus_t cudnnSetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t nans, int windowH, int windowW,
                                          int padH, int padW, int strideH, int strideW) {
  return answer(__func__, [&] {
    const int window[] = {windowH, windowW}, pads[] = {padH, padW}, strides[] = {strideH, strideW};
    given(pooling) = {poolingOf(mode, nans, 2, window, pads, strides)};
  });
}

cudnnStatus_t cudnnGetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling,
                                          cudnnPoolingMode_t* mode, cudnnNanPropagation_t* nans,
                                          int* windowH, int* windowW, int* padH, int* padW,
                                          int* strideH, int* strideW) {
  return answer(__func__, [&] {
    put(mode, given(pooling).mode);
    put(nans, pooling->nans);
    put(windowH, pooling->window[0]);
    put(windowW, pooling->window[1]);
    put(padH, pooling->pads[0]);
    put(padW, pooling->pads[1]);
    put(strideH, pooling->strides[0]);
    put(strideW, pooling->strides[1]);
  });
}

cudnnStatus_t cudnnSetPoolingNdDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t nans, int rank, const int* window,
                                          const int* pads, const int* strides) {
  return answer(__func__,
                [&] { given(pooling) = {poolingOf(mode, nans, rank, window, pads, strides)}; });
}

cudnnStatus_t cudnnGetPoolingNdDescriptor(cudnnPoolingDescriptor_t pooling, int capacity,
                                          cudnnPoolingMode_t* mode, cudnnNanPropagation_t* nans,
                                          int* rank, int* window, int* pads, int* strides) {
  return answer(__func__, [&] {
    put(mode, given(pooling).mode);
    put(nans, pooling->nans);
    put(rank, pooling->rank);
    putSome(window, capacity, pooling->window, pooling->rank);
    putSome(pads, capacity, pooling->pads, pooling->rank);
    putSome(strides, capacity, pooling->strides, pooling->rank);
  });
}

cudnnStatus_t cudnnGetPooling2dForwardOutputDim(cudnnPoolingDescriptor_t pooling,
                                                cudnnTensorDescriptor_t xDesc, int* n, int* c,
                                                int* h, int* w) {
  return answer(__func__, [&] {
    putEach({n, c, h, w}, pooledSizes(given(pooling), layoutOf(xDesc), 4).sizes, 4);
  });
}

cudnnStatus_t cudnnGetPoolingNdForwardOutputDim(cudnnPoolingDescriptor_t pooling,
                                                cudnnTensorDescriptor_t xDesc, int rank,
                                                int* sizes) {
  return answer(__func__, [&] {
    putSome(&given(sizes), rank, pooledSizes(given(pooling), layoutOf(xDesc), rank).sizes, rank);
  });
}

cudnnStatus_t cudnnPoolingForward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling,
                                  const void* alpha, cudnnTensorDescriptor_t xDesc, const void* x,
                                  const void* beta, cudnnTensorDescriptor_t yDesc, void* y) {
  return answer(__func__, [&] {
    Layer l{tensorOf(xDesc, x), tensorOf(yDesc, y)};
    checkPooled(given(pooling), l.x, l.y);
    l.blend = blendOf(alpha, beta, l.y);
    if (!mpsTakes(*pooling, l, streamOf(handle))) pool(*pooling, l, streamOf(handle));
  });
}

cudnnStatus_t cudnnPoolingBackward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling,
                                   const void* alpha, cudnnTensorDescriptor_t yDesc, const void* y,
                                   cudnnTensorDescriptor_t dyDesc, const void* dy,
                                   cudnnTensorDescriptor_t xDesc, const void* x, const void* beta,
                                   cudnnTensorDescriptor_t dxDesc, void* dx) {
  return answer(__func__, [&] {
    Layer l{.dy = tensorOf(dyDesc, dy), .dx = tensorOf(dxDesc, dx)};
    checkPooled(given(pooling), l.dx, l.dy);
    l.blend = blendOf(alpha, beta, l.dx);
    if (pooling->takesMaximum()) {
      l.x = tensorOf(xDesc, x);
      l.y = tensorOf(yDesc, y);
      require(areAlike(l.x, l.dx) && areAlike(l.y, l.dy));
    }
    if (!mpsTakes(*pooling, l, streamOf(handle))) pool(*pooling, l, streamOf(handle));
  });
}

SMELT_CUDNN_DESCRIPTOR(LRN)

cudnnStatus_t cudnnSetLRNDescriptor(cudnnLRNDescriptor_t lrn, unsigned n, double alpha, double beta,
                                    double k) {
  return answer(__func__, [&] {
    require(n >= CUDNN_LRN_MIN_N && n <= CUDNN_LRN_MAX_N);
    require(beta >= CUDNN_LRN_MIN_BETA && k >= CUDNN_LRN_MIN_K);
    given(lrn) = {{static_cast<int>(n), alpha, beta, k}};
  });
}

cudnnStatus_t cudnnGetLRNDescriptor(cudnnLRNDescriptor_t lrn, unsigned* n, double* alpha,
                                    double* beta, double* k) {
  return answer(__func__, [&] {
    put(n, given(lrn).window);
    put(alpha, lrn->alpha.wide);
    put(beta, lrn->beta.wide);
    put(k, lrn->k.wide);
  });
}

cudnnStatus_t cudnnLRNCrossChannelForward(cudnnHandle_t handle, cudnnLRNDescriptor_t lrn,
                                          cudnnLRNMode_t mode, const void* alpha,
                                          cudnnTensorDescriptor_t xDesc, const void* x,
                                          const void* beta, cudnnTensorDescriptor_t yDesc,
                                          void* y) {
  return answer(__func__, [&] {
    normalizeResponse(given(lrn), forwardLayer(alpha, xDesc, x, beta, yDesc, y), streamOf(handle));
  });
}

cudnnStatus_t cudnnLRNCrossChannelBackward(cudnnHandle_t handle, cudnnLRNDescriptor_t lrn,
                                           cudnnLRNMode_t mode, const void* alpha,
                                           cudnnTensorDescriptor_t yDesc, const void* y,
                                           cudnnTensorDescriptor_t dyDesc, const void* dy,
                                           cudnnTensorDescriptor_t xDesc, const void* x,
                                           const void* beta, cudnnTensorDescriptor_t dxDesc,
                                           void* dx) {
  return answer(__func__, [&] {
    if (given(dyDesc).layout.rank == 0 || given(dxDesc).layout.rank == 0)
      unsupported("a descriptor that has not been set");
    Layer l{.x = tensorOf(xDesc, x), .dy = tensorOf(dyDesc, dy), .dx = tensorOf(dxDesc, dx)};
    if (!areAlike(l.x, l.dx) || !areAlike(l.x, l.dy))
      unsupported("tensors of different types or sizes");
    l.blend = blendOf(alpha, beta, l.dx);
    normalizeResponse(given(lrn), l, streamOf(handle));
  });
}
