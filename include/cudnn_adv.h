// cuDNN's recurrent networks: the API of versions 8 and 9, and the older one.
#pragma once

#include "cudnn_ops.h"

#define CUDNN_RNN_PADDED_IO_DISABLED 0
#define CUDNN_RNN_PADDED_IO_ENABLED 1

typedef struct cudnnRNNStruct* cudnnRNNDescriptor_t;
typedef struct cudnnRNNDataStruct* cudnnRNNDataDescriptor_t;

typedef enum {
  CUDNN_RNN_ALGO_STANDARD,
  CUDNN_RNN_ALGO_PERSIST_STATIC,
  CUDNN_RNN_ALGO_PERSIST_DYNAMIC,
  CUDNN_RNN_ALGO_PERSIST_STATIC_SMALL_H,
  CUDNN_RNN_ALGO_COUNT
} cudnnRNNAlgo_t;

typedef enum {
  CUDNN_RNN_NO_BIAS,
  CUDNN_RNN_SINGLE_INP_BIAS,
  CUDNN_RNN_DOUBLE_BIAS,
  CUDNN_RNN_SINGLE_REC_BIAS
} cudnnRNNBiasMode_t;

typedef enum {
  CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED,
  CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED,
  CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED
} cudnnRNNDataLayout_t;

typedef enum { CUDNN_RNN_RELU, CUDNN_RNN_TANH, CUDNN_LSTM, CUDNN_GRU } cudnnRNNMode_t;
typedef enum { CUDNN_UNIDIRECTIONAL, CUDNN_BIDIRECTIONAL } cudnnDirectionMode_t;
typedef enum { CUDNN_LINEAR_INPUT, CUDNN_SKIP_INPUT } cudnnRNNInputMode_t;
typedef enum { CUDNN_RNN_CLIP_NONE, CUDNN_RNN_CLIP_MINMAX } cudnnRNNClipMode_t;
typedef enum { CUDNN_FWD_MODE_INFERENCE, CUDNN_FWD_MODE_TRAINING } cudnnForwardMode_t;
typedef enum { CUDNN_WGRAD_MODE_ADD, CUDNN_WGRAD_MODE_SET } cudnnWgradMode_t;

#ifdef __cplusplus
extern "C" {
#endif

// Descriptors

cudnnStatus_t cudnnCreateRNNDescriptor(cudnnRNNDescriptor_t* descriptor);
cudnnStatus_t cudnnDestroyRNNDescriptor(cudnnRNNDescriptor_t descriptor);
cudnnStatus_t cudnnSetRNNDescriptor_v8(cudnnRNNDescriptor_t rnn, cudnnRNNAlgo_t algorithm,
                                       cudnnRNNMode_t cell, cudnnRNNBiasMode_t biasMode,
                                       cudnnDirectionMode_t direction,
                                       cudnnRNNInputMode_t inputMode, cudnnDataType_t type,
                                       cudnnDataType_t computeType, cudnnMathType_t mathType,
                                       int inputSize, int hiddenSize, int projectionSize,
                                       int layers, cudnnDropoutDescriptor_t dropout,
                                       uint32_t flags);
cudnnStatus_t cudnnGetRNNDescriptor_v8(cudnnRNNDescriptor_t rnn, cudnnRNNAlgo_t* algorithm,
                                       cudnnRNNMode_t* cell, cudnnRNNBiasMode_t* biasMode,
                                       cudnnDirectionMode_t* direction,
                                       cudnnRNNInputMode_t* inputMode, cudnnDataType_t* type,
                                       cudnnDataType_t* computeType, cudnnMathType_t* mathType,
                                       int* inputSize, int* hiddenSize, int* projectionSize,
                                       int* layers, cudnnDropoutDescriptor_t* dropout,
                                       uint32_t* flags);
cudnnStatus_t cudnnRNNSetClip_v8(cudnnRNNDescriptor_t rnn, cudnnRNNClipMode_t mode,
                                 cudnnNanPropagation_t nans, double low, double high);
cudnnStatus_t cudnnRNNGetClip_v8(cudnnRNNDescriptor_t rnn, cudnnRNNClipMode_t* mode,
                                 cudnnNanPropagation_t* nans, double* low, double* high);
cudnnStatus_t cudnnRNNSetClip_v9(cudnnRNNDescriptor_t rnn, cudnnRNNClipMode_t mode, double low,
                                 double high);
cudnnStatus_t cudnnRNNGetClip_v9(cudnnRNNDescriptor_t rnn, cudnnRNNClipMode_t* mode, double* low,
                                 double* high);
cudnnStatus_t cudnnBuildRNNDynamic(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int batch);

cudnnStatus_t cudnnCreateRNNDataDescriptor(cudnnRNNDataDescriptor_t* descriptor);
cudnnStatus_t cudnnDestroyRNNDataDescriptor(cudnnRNNDataDescriptor_t descriptor);
cudnnStatus_t cudnnSetRNNDataDescriptor(cudnnRNNDataDescriptor_t data, cudnnDataType_t type,
                                        cudnnRNNDataLayout_t layout, int steps, int batch,
                                        int width, const int* lengths, void* paddingFill);
cudnnStatus_t cudnnGetRNNDataDescriptor(cudnnRNNDataDescriptor_t data, cudnnDataType_t* type,
                                        cudnnRNNDataLayout_t* layout, int* steps, int* batch,
                                        int* width, int capacity, int* lengths, void* paddingFill);

// Versions 8 and 9

cudnnStatus_t cudnnGetRNNWeightSpaceSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                         size_t* bytes);
cudnnStatus_t cudnnGetRNNWeightParams(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                      int pseudoLayer, size_t weightBytes, const void* weights,
                                      int linearLayer, cudnnTensorDescriptor_t matrixDesc,
                                      void** matrix, cudnnTensorDescriptor_t biasDesc, void** bias);
cudnnStatus_t cudnnGetRNNTempSpaceSizes(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                        cudnnForwardMode_t mode, cudnnRNNDataDescriptor_t xDesc,
                                        size_t* workspaceBytes, size_t* reserveBytes);
cudnnStatus_t cudnnRNNForward(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                              cudnnForwardMode_t mode, const int* deviceLengths,
                              cudnnRNNDataDescriptor_t xDesc, const void* x,
                              cudnnRNNDataDescriptor_t yDesc, void* y,
                              cudnnTensorDescriptor_t hDesc, const void* hx, void* hy,
                              cudnnTensorDescriptor_t cDesc, const void* cx, void* cy,
                              size_t weightBytes, const void* weights, size_t workspaceBytes,
                              void* workspace, size_t reserveBytes, void* reserve);
cudnnStatus_t cudnnRNNBackwardData_v8(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                      const int* deviceLengths, cudnnRNNDataDescriptor_t yDesc,
                                      const void* y, const void* dy, cudnnRNNDataDescriptor_t xDesc,
                                      void* dx, cudnnTensorDescriptor_t hDesc, const void* hx,
                                      const void* dhy, void* dhx, cudnnTensorDescriptor_t cDesc,
                                      const void* cx, const void* dcy, void* dcx,
                                      size_t weightBytes, const void* weights,
                                      size_t workspaceBytes, void* workspace, size_t reserveBytes,
                                      void* reserve);
cudnnStatus_t cudnnRNNBackwardWeights_v8(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                         cudnnWgradMode_t mode, const int* deviceLengths,
                                         cudnnRNNDataDescriptor_t xDesc, const void* x,
                                         cudnnTensorDescriptor_t hDesc, const void* hx,
                                         cudnnRNNDataDescriptor_t yDesc, const void* y,
                                         size_t weightBytes, void* dWeights, size_t workspaceBytes,
                                         void* workspace, size_t reserveBytes, void* reserve);

// Version 7, where each time step has a tensor descriptor

cudnnStatus_t cudnnSetRNNDescriptor(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int hiddenSize,
                                    int layers, cudnnDropoutDescriptor_t dropout,
                                    cudnnRNNInputMode_t inputMode, cudnnDirectionMode_t direction,
                                    cudnnRNNMode_t cell, cudnnRNNAlgo_t algorithm,
                                    cudnnDataType_t type);
cudnnStatus_t cudnnSetRNNDescriptor_v6(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                       int hiddenSize, int layers, cudnnDropoutDescriptor_t dropout,
                                       cudnnRNNInputMode_t inputMode,
                                       cudnnDirectionMode_t direction, cudnnRNNMode_t cell,
                                       cudnnRNNAlgo_t algorithm, cudnnDataType_t type);
cudnnStatus_t cudnnSetRNNMatrixMathType(cudnnRNNDescriptor_t rnn, cudnnMathType_t mathType);
cudnnStatus_t cudnnSetRNNBiasMode(cudnnRNNDescriptor_t rnn, cudnnRNNBiasMode_t biasMode);
cudnnStatus_t cudnnGetRNNParamsSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                    cudnnTensorDescriptor_t xDesc, size_t* bytes,
                                    cudnnDataType_t type);
cudnnStatus_t cudnnGetRNNLinLayerMatrixParams(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                              int pseudoLayer, cudnnTensorDescriptor_t xDesc,
                                              cudnnFilterDescriptor_t wDesc, const void* w,
                                              int linearLayer, cudnnFilterDescriptor_t matrixDesc,
                                              void** matrix);
cudnnStatus_t cudnnGetRNNLinLayerBiasParams(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                            int pseudoLayer, cudnnTensorDescriptor_t xDesc,
                                            cudnnFilterDescriptor_t wDesc, const void* w,
                                            int linearLayer, cudnnFilterDescriptor_t biasDesc,
                                            void** bias);
cudnnStatus_t cudnnGetRNNWorkspaceSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int steps,
                                       const cudnnTensorDescriptor_t* xDescs, size_t* bytes);
cudnnStatus_t cudnnGetRNNTrainingReserveSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                             int steps, const cudnnTensorDescriptor_t* xDescs,
                                             size_t* bytes);
cudnnStatus_t cudnnRNNForwardInference(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int steps,
    const cudnnTensorDescriptor_t* xDescs, const void* x, cudnnTensorDescriptor_t hxDesc,
    const void* hx, cudnnTensorDescriptor_t cxDesc, const void* cx, cudnnFilterDescriptor_t wDesc,
    const void* w, const cudnnTensorDescriptor_t* yDescs, void* y, cudnnTensorDescriptor_t hyDesc,
    void* hy, cudnnTensorDescriptor_t cyDesc, void* cy, void* workspace, size_t workspaceBytes);
cudnnStatus_t cudnnRNNForwardTraining(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int steps,
                                      const cudnnTensorDescriptor_t* xDescs, const void* x,
                                      cudnnTensorDescriptor_t hxDesc, const void* hx,
                                      cudnnTensorDescriptor_t cxDesc, const void* cx,
                                      cudnnFilterDescriptor_t wDesc, const void* w,
                                      const cudnnTensorDescriptor_t* yDescs, void* y,
                                      cudnnTensorDescriptor_t hyDesc, void* hy,
                                      cudnnTensorDescriptor_t cyDesc, void* cy, void* workspace,
                                      size_t workspaceBytes, void* reserve, size_t reserveBytes);
cudnnStatus_t cudnnRNNBackwardData(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int steps,
    const cudnnTensorDescriptor_t* yDescs, const void* y, const cudnnTensorDescriptor_t* dyDescs,
    const void* dy, cudnnTensorDescriptor_t dhyDesc, const void* dhy,
    cudnnTensorDescriptor_t dcyDesc, const void* dcy, cudnnFilterDescriptor_t wDesc, const void* w,
    cudnnTensorDescriptor_t hxDesc, const void* hx, cudnnTensorDescriptor_t cxDesc, const void* cx,
    const cudnnTensorDescriptor_t* dxDescs, void* dx, cudnnTensorDescriptor_t dhxDesc, void* dhx,
    cudnnTensorDescriptor_t dcxDesc, void* dcx, void* workspace, size_t workspaceBytes,
    void* reserve, size_t reserveBytes);
cudnnStatus_t cudnnRNNBackwardWeights(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int steps,
                                      const cudnnTensorDescriptor_t* xDescs, const void* x,
                                      cudnnTensorDescriptor_t hxDesc, const void* hx,
                                      const cudnnTensorDescriptor_t* yDescs, const void* y,
                                      const void* workspace, size_t workspaceBytes,
                                      cudnnFilterDescriptor_t dwDesc, void* dw, const void* reserve,
                                      size_t reserveBytes);

#ifdef __cplusplus
}
#endif
