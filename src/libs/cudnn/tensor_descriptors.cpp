// The descriptors of tensors and filters.
#include "libs/cudnn/entry.h"

using namespace smelt::cudnn;

namespace {

void checkSizes(int leastRank, int rank, const int* sizes) {
  require(rank >= leastRank && sizes != nullptr);
  if (rank > maxRank) unsupported("more than 8 axes");
  for (int axis = 0; axis < rank; axis++) require(sizes[axis] > 0);
}

Layout packedLayout(cudnnTensorFormat_t format, cudnnDataType_t type, int leastRank, int rank,
                    const int* sizes) {
  checkSizes(leastRank, rank, sizes);
  if (upTo(CUDNN_TENSOR_NCHW_VECT_C, format) == CUDNN_TENSOR_NCHW_VECT_C) {
    require(bytesOf(type) == 1);
    unsupported("vectors of channels");
  }
  return Layout::packed(validType(type), rank, sizes, format);
}

Layout stridedLayout(cudnnDataType_t type, int rank, const int* sizes, const int* strides) {
  checkSizes(2, rank, sizes);
  require(strides != nullptr);
  Layout layout{validType(type), rank};
  for (int axis = 0; axis < rank; axis++) {
    layout.sizes[axis] = sizes[axis];
    layout.strides[axis] = strides[axis];
  }
  return layout;
}

}  // namespace

SMELT_CUDNN_DESCRIPTOR(Tensor)

cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t tensor, cudnnTensorFormat_t format,
                                         cudnnDataType_t type, int n, int c, int h, int w) {
  return answer(__func__, [&] {
    const int sizes[] = {n, c, h, w};
    given(tensor).layout = packedLayout(format, type, 4, 4, sizes);
  });
}

cudnnStatus_t cudnnSetTensor4dDescriptorEx(cudnnTensorDescriptor_t tensor, cudnnDataType_t type,
                                           int n, int c, int h, int w, int nStride, int cStride,
                                           int hStride, int wStride) {
  return answer(__func__, [&] {
    const int sizes[] = {n, c, h, w}, strides[] = {nStride, cStride, hStride, wStride};
    for (const int stride : strides) require(stride != 0);
    given(tensor).layout = stridedLayout(type, 4, sizes, strides);
  });
}

cudnnStatus_t cudnnGetTensor4dDescriptor(cudnnTensorDescriptor_t tensor, cudnnDataType_t* type,
                                         int* n, int* c, int* h, int* w, int* nStride, int* cStride,
                                         int* hStride, int* wStride) {
  return answer(__func__, [&] {
    const Layout& layout = given(tensor).layout;
    put(type, layout.type);
    putEach({n, c, h, w}, layout.sizes, layout.rank);
    putEach({nStride, cStride, hStride, wStride}, layout.strides, layout.rank);
  });
}

cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t tensor, cudnnDataType_t type,
                                         int rank, const int* sizes, const int* strides) {
  return answer(__func__,
                [&] { given(tensor).layout = stridedLayout(type, rank, sizes, strides); });
}

cudnnStatus_t cudnnSetTensorNdDescriptorEx(cudnnTensorDescriptor_t tensor,
                                           cudnnTensorFormat_t format, cudnnDataType_t type,
                                           int rank, const int* sizes) {
  return answer(__func__,
                [&] { given(tensor).layout = packedLayout(format, type, 2, rank, sizes); });
}

cudnnStatus_t cudnnGetTensorNdDescriptor(cudnnTensorDescriptor_t tensor, int capacity,
                                         cudnnDataType_t* type, int* rank, int* sizes,
                                         int* strides) {
  return answer(__func__, [&] {
    const Layout& layout = given(tensor).layout;
    put(type, layout.type);
    put(rank, layout.rank);
    putSome(sizes, capacity, layout.sizes, layout.rank);
    putSome(strides, capacity, layout.strides, layout.rank);
  });
}

cudnnStatus_t cudnnGetTensorSizeInBytes(cudnnTensorDescriptor_t tensor, size_t* bytes) {
  return answer(__func__, [&] { given(bytes) = layoutOf(tensor).bytes(); });
}

SMELT_CUDNN_DESCRIPTOR(Filter)

cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int k, int c, int h, int w) {
  return answer(__func__, [&] {
    const int sizes[] = {k, c, h, w};
    given(filter) = {packedLayout(format, type, 4, 4, sizes), format};
  });
}

cudnnStatus_t cudnnGetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t* type,
                                         cudnnTensorFormat_t* format, int* k, int* c, int* h,
                                         int* w) {
  return answer(__func__, [&] {
    const Layout& layout = given(filter).layout;
    put(type, layout.type);
    put(format, filter->format);
    putEach({k, c, h, w}, layout.sizes, layout.rank);
  });
}

cudnnStatus_t cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int rank, const int* sizes) {
  return answer(__func__,
                [&] { given(filter) = {packedLayout(format, type, 3, rank, sizes), format}; });
}

cudnnStatus_t cudnnGetFilterNdDescriptor(cudnnFilterDescriptor_t filter, int capacity,
                                         cudnnDataType_t* type, cudnnTensorFormat_t* format,
                                         int* rank, int* sizes) {
  return answer(__func__, [&] {
    const Layout& layout = given(filter).layout;
    put(type, layout.type);
    put(format, filter->format);
    put(rank, layout.rank);
    putSome(sizes, capacity, layout.sizes, layout.rank);
  });
}

cudnnStatus_t cudnnGetFilterSizeInBytes(cudnnFilterDescriptor_t filter, size_t* bytes) {
  return answer(__func__, [&] { given(bytes) = layoutOf(filter).bytes(); });
}
