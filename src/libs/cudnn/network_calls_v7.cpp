// The recurrent networks' entry points of version 7. The sequences are packed, and each time step
// has a descriptor of [sequences that reach it, width, 1].
#include "libs/cudnn/entry.h"
#include "libs/cudnn/network.h"

using namespace smelt::cudnn;

namespace {

SequenceLayout sequencesOf(int steps, const cudnnTensorDescriptor_t* descriptors) {
  require(steps > 0);
  const Layout first = supported(layoutOf(given(descriptors)));
  SequenceLayout sequences{.type = first.type,
                           .steps = steps,
                           .width = static_cast<int>(first.count() / first.sizes[0])};
  sequences.lengths.resize(first.sizes[0]);
  int earlier = first.sizes[0];
  for (int time = 0; time < steps; time++) {
    const Layout& step = layoutOf(descriptors[time]);
    const int batch = step.sizes[0];
    require(step.type == first.type && batch <= earlier && step.count() == batch * sequences.width);
    if (step.span() != step.count()) unsupported("a time step with gaps");
    for (int sequence = 0; sequence < batch; sequence++) sequences.lengths[sequence]++;
    earlier = batch;
  }
  return sequences;
}

/// The width and the type of the input come with each call.
Network networkOf(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, const SequenceLayout& x) {
  require(handle != nullptr);
  Network network = given(rnn);
  network.type = x.type;
  network.inputs = x.width;
  network.check();
  return network;
}

/// A call's arguments, in the form of version 8.
struct Arguments {
  SequenceLayout x, y;
  Network network;
  NetworkCall call;

  Arguments(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int steps,
            const cudnnTensorDescriptor_t* xDescs, const cudnnTensorDescriptor_t* yDescs,
            const Tensor& weights, Space workspace, Space reserve)
      : x(sequencesOf(steps, xDescs)),
        y(sequencesOf(steps, yDescs)),
        network(networkOf(handle, rnn, x)),
        call{network, x, y, {weights.data, weights.bytes()}, workspace, reserve, streamOf(handle)} {
  }
};

}  // namespace

cudnnStatus_t cudnnSetRNNDescriptor_v6(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                       int hiddenSize, int layers, cudnnDropoutDescriptor_t dropout,
                                       cudnnRNNInputMode_t inputMode,
                                       cudnnDirectionMode_t direction, cudnnRNNMode_t cell,
                                       cudnnRNNAlgo_t algorithm, cudnnDataType_t type) {
  return answer(__func__, [&] {
    // The first call that has an input will say how wide it is.
    const Network network{algorithm,
                          cell,
                          CUDNN_RNN_DOUBLE_BIAS,
                          direction,
                          inputMode,
                          type,
                          type,
                          CUDNN_DEFAULT_MATH,
                          hiddenSize,
                          hiddenSize,
                          hiddenSize,
                          layers,
                          dropout};
    network.check();
    given(rnn) = {network};
  });
}

cudnnStatus_t cudnnSetRNNDescriptor(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int hiddenSize,
                                    int layers, cudnnDropoutDescriptor_t dropout,
                                    cudnnRNNInputMode_t inputMode, cudnnDirectionMode_t direction,
                                    cudnnRNNMode_t cell, cudnnRNNAlgo_t algorithm,
                                    cudnnDataType_t type) {
  return cudnnSetRNNDescriptor_v6(handle, rnn, hiddenSize, layers, dropout, inputMode, direction,
                                  cell, algorithm, type);
}

cudnnStatus_t cudnnSetRNNMatrixMathType(cudnnRNNDescriptor_t rnn, cudnnMathType_t mathType) {
  return answer(__func__, [&] { given(rnn).mathType = upTo(CUDNN_FMA_MATH, mathType); });
}

cudnnStatus_t cudnnSetRNNBiasMode(cudnnRNNDescriptor_t rnn, cudnnRNNBiasMode_t biasMode) {
  return answer(__func__, [&] { given(rnn).biasMode = upTo(CUDNN_RNN_SINGLE_REC_BIAS, biasMode); });
}

cudnnStatus_t cudnnGetRNNParamsSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                    cudnnTensorDescriptor_t xDesc, size_t* bytes,
                                    cudnnDataType_t type) {
  return answer(__func__, [&] {
    Network network = networkOf(handle, rnn, sequencesOf(1, &xDesc));
    network.type = validType(type);
    given(bytes) = network.weightSpace().bytes();
  });
}

cudnnStatus_t cudnnGetRNNLinLayerMatrixParams(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                              int pseudoLayer, cudnnTensorDescriptor_t xDesc,
                                              cudnnFilterDescriptor_t wDesc, const void* w,
                                              int linearLayer, cudnnFilterDescriptor_t matrixDesc,
                                              void** matrix) {
  return answer(__func__, [&] {
    const Network network = networkOf(handle, rnn, sequencesOf(1, &xDesc));
    network.matrixOf(pseudoLayer, linearLayer).describe(w, network.type, matrixDesc, matrix);
  });
}

cudnnStatus_t cudnnGetRNNLinLayerBiasParams(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                            int pseudoLayer, cudnnTensorDescriptor_t xDesc,
                                            cudnnFilterDescriptor_t wDesc, const void* w,
                                            int linearLayer, cudnnFilterDescriptor_t biasDesc,
                                            void** bias) {
  return answer(__func__, [&] {
    const Network network = networkOf(handle, rnn, sequencesOf(1, &xDesc));
    network.biasOf(pseudoLayer, linearLayer).describe(w, network.type, biasDesc, bias);
  });
}

cudnnStatus_t cudnnGetRNNWorkspaceSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int steps,
                                       const cudnnTensorDescriptor_t* xDescs, size_t* bytes) {
  return answer(__func__, [&] {
    const SequenceLayout x = sequencesOf(steps, xDescs);
    const Network network = networkOf(handle, rnn, x);
    const size_t inference = spaceSizes(network, x, false).workspace,
                 training = spaceSizes(network, x, true).workspace;
    given(bytes) = inference > training ? inference : training;
  });
}

cudnnStatus_t cudnnGetRNNTrainingReserveSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                             int steps, const cudnnTensorDescriptor_t* xDescs,
                                             size_t* bytes) {
  return answer(__func__, [&] {
    const SequenceLayout x = sequencesOf(steps, xDescs);
    given(bytes) = spaceSizes(networkOf(handle, rnn, x), x, true).reserve;
  });
}

cudnnStatus_t cudnnRNNForwardInference(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int steps,
    const cudnnTensorDescriptor_t* xDescs, const void* x, cudnnTensorDescriptor_t hxDesc,
    const void* hx, cudnnTensorDescriptor_t cxDesc, const void* cx, cudnnFilterDescriptor_t wDesc,
    const void* w, const cudnnTensorDescriptor_t* yDescs, void* y, cudnnTensorDescriptor_t hyDesc,
    void* hy, cudnnTensorDescriptor_t cyDesc, void* cy, void* workspace, size_t workspaceBytes) {
  return answer(__func__, [&] {
    const Arguments a(handle, rnn, steps, xDescs, yDescs, tensorOf(wDesc, w),
                      {workspace, workspaceBytes}, {});
    runForward(a.call, false, {x, y, {hxDesc, hx}, {hyDesc, hy}, {cxDesc, cx}, {cyDesc, cy}});
  });
}

cudnnStatus_t cudnnRNNForwardTraining(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int steps,
                                      const cudnnTensorDescriptor_t* xDescs, const void* x,
                                      cudnnTensorDescriptor_t hxDesc, const void* hx,
                                      cudnnTensorDescriptor_t cxDesc, const void* cx,
                                      cudnnFilterDescriptor_t wDesc, const void* w,
                                      const cudnnTensorDescriptor_t* yDescs, void* y,
                                      cudnnTensorDescriptor_t hyDesc, void* hy,
                                      cudnnTensorDescriptor_t cyDesc, void* cy, void* workspace,
                                      size_t workspaceBytes, void* reserve, size_t reserveBytes) {
  return answer(__func__, [&] {
    const Arguments a(handle, rnn, steps, xDescs, yDescs, tensorOf(wDesc, w),
                      {workspace, workspaceBytes}, {reserve, reserveBytes});
    runForward(a.call, true, {x, y, {hxDesc, hx}, {hyDesc, hy}, {cxDesc, cx}, {cyDesc, cy}});
  });
}

cudnnStatus_t cudnnRNNBackwardData(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int steps,
    const cudnnTensorDescriptor_t* yDescs, const void* y, const cudnnTensorDescriptor_t* dyDescs,
    const void* dy, cudnnTensorDescriptor_t dhyDesc, const void* dhy,
    cudnnTensorDescriptor_t dcyDesc, const void* dcy, cudnnFilterDescriptor_t wDesc, const void* w,
    cudnnTensorDescriptor_t hxDesc, const void* hx, cudnnTensorDescriptor_t cxDesc, const void* cx,
    const cudnnTensorDescriptor_t* dxDescs, void* dx, cudnnTensorDescriptor_t dhxDesc, void* dhx,
    cudnnTensorDescriptor_t dcxDesc, void* dcx, void* workspace, size_t workspaceBytes,
    void* reserve, size_t reserveBytes) {
  return answer(__func__, [&] {
    const Arguments a(handle, rnn, steps, dxDescs, dyDescs, tensorOf(wDesc, w),
                      {workspace, workspaceBytes}, {reserve, reserveBytes});
    runBackwardData(a.call,
                    {dx, dy, {dhxDesc, dhx}, {dhyDesc, dhy}, {dcxDesc, dcx}, {dcyDesc, dcy}});
  });
}

cudnnStatus_t cudnnRNNBackwardWeights(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int steps,
                                      const cudnnTensorDescriptor_t* xDescs, const void* x,
                                      cudnnTensorDescriptor_t hxDesc, const void* hx,
                                      const cudnnTensorDescriptor_t* yDescs, const void* y,
                                      const void* workspace, size_t workspaceBytes,
                                      cudnnFilterDescriptor_t dwDesc, void* dw, const void* reserve,
                                      size_t reserveBytes) {
  return answer(__func__, [&] {
    const Arguments a(handle, rnn, steps, xDescs, yDescs, tensorOf(dwDesc, dw),
                      {workspace, workspaceBytes}, {reserve, reserveBytes});
    runBackwardWeights(a.call, {hxDesc, hx}, 1);
  });
}
