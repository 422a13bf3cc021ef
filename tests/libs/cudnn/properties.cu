// What the sweep cannot ask of NVIDIA's library, checked against other routes to the same result.
// Each case prints a 1 for each property that holds.
#include "convolutions.h"
#include "recurrent.h"

namespace {

void expectNear(Case& c, const std::vector<double>& actual, const std::vector<double>& expected,
                double tolerance) {
  double error = 0, squares = 0;
  for (size_t i = 0; i < expected.size(); i++) {
    error += (actual[i] - expected[i]) * (actual[i] - expected[i]);
    squares += expected[i] * expected[i];
  }
  c.exact(squares > 0 && std::sqrt(error) <= tolerance * std::sqrt(squares));
}

double dot(const Array& a, const Array& b) {
  const std::vector<double> first = a.read(), second = b.read();
  double sum = 0;
  for (size_t i = 0; i < first.size(); i++)
    sum += std::isnan(first[i] * second[i]) ? 0 : first[i] * second[i];
  return sum;
}

/// A gradient is the forward pass's adjoint, in the layouts that NVIDIA's gradients lack too.
void convolveAdjointly(Case& c) {
  Convolution conv(c, Gapped, false);
  const Type type = conv.type;
  const Layout layout = c.choose("as", {Gapped, ChannelsLast});
  const Scalar one(type, 1), zero(type, 0);
  const Tensor x(c, type, conv.xSizes, layout, 0, 1), dy(c, type, conv.ySizes, layout, 0, 1);
  const Tensor dx = output(c, type, conv.xSizes, layout), y = output(c, type, conv.ySizes, layout);
  Filter w(c, type, conv.wSizes, chooseLayout(c, ChannelsLast));
  w.data = c.randomArray(type.element, product(conv.wSizes), 0.1, 1);
  const Array dw = c.nanArray(type.element, product(conv.wSizes));
  cudnnConvolutionFwdAlgo_t forward{};
  cudnnConvolutionBwdDataAlgo_t data{};
  cudnnConvolutionBwdFilterAlgo_t filter{};
  must(cudnnGetConvolutionForwardAlgorithm(dnn(), x.desc, w.desc, conv.desc, y.desc,
                                           CUDNN_CONVOLUTION_FWD_NO_WORKSPACE, 0, &forward));
  must(cudnnGetConvolutionBackwardDataAlgorithm(dnn(), w.desc, y.desc, conv.desc, x.desc,
                                                CUDNN_CONVOLUTION_BWD_DATA_NO_WORKSPACE, 0, &data));
  must(cudnnGetConvolutionBackwardFilterAlgorithm(dnn(), x.desc, y.desc, conv.desc, w.desc,
                                                  CUDNN_CONVOLUTION_BWD_FILTER_NO_WORKSPACE, 0,
                                                  &filter));
  must(cudnnConvolutionForward(dnn(), one, x.desc, x.data, w.desc, w.data, conv.desc, forward,
                               nullptr, 0, zero, y.desc, y.data));
  must(cudnnConvolutionBackwardData(dnn(), one, w.desc, w.data, y.desc, dy.data, conv.desc, data,
                                    nullptr, 0, zero, x.desc, dx.data));
  must(cudnnConvolutionBackwardFilter(dnn(), one, x.desc, x.data, y.desc, dy.data, conv.desc,
                                      filter, nullptr, 0, zero, w.desc, dw));
  const double expected = dot(y.data, dy.data);
  expectNear(c, {dot(x.data, dx.data), dot(w.data, dw)}, {expected, expected}, type.tolerance);
}

/// A tensor of rank 3 has one spatial axis.
void slideAlongOneAxis(Case& c) {
  const Scalar one(floatType, 1), zero(floatType, 0);
  Tensor x(c, floatType, {1, 1, 5});
  Filter w(c, floatType, {1, 1, 2}, ChannelsFirst);
  x.data = c.array(CUDA_R_32F, {1, 2, 4, 3, 5});
  w.data = c.array(CUDA_R_32F, {1, 10});
  const Tensor y(c, floatType, {1, 1, 3});
  const int pad = 1, two = 2, dilation = 1;
  const ConvolutionDescriptor conv;
  must(cudnnSetConvolutionNdDescriptor(conv, 1, &pad, &two, &dilation, CUDNN_CONVOLUTION,
                                       CUDNN_DATA_FLOAT));
  must(cudnnConvolutionForward(dnn(), one, x.desc, x.data, w.desc, w.data, conv, {}, nullptr, 0,
                               zero, y.desc, y.data));
  expectNear(c, y.data.read(), {1, 24, 35}, 0);
  const PoolingDescriptor pooling;
  must(cudnnSetPoolingNdDescriptor(pooling, CUDNN_POOLING_MAX, CUDNN_PROPAGATE_NAN, 1, &two, &pad,
                                   &two));
  must(cudnnPoolingForward(dnn(), pooling, one, x.desc, x.data, zero, y.desc, y.data));
  expectNear(c, y.data.read(), {1, 4, 5}, 0);
}

/// Runs `work` directly, and then twice through a graph. Returns the three results.
std::vector<std::vector<double>> replay(const Array& result, const std::function<void()>& work) {
  work();
  std::vector<std::vector<double>> results = {result.read()};
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  sweep::must(cudaStreamCreate(&stream));
  must(cudnnSetStream(dnn(), stream));
  sweep::must(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work();
  sweep::must(cudaStreamEndCapture(stream, &graph));
  must(cudnnSetStream(dnn(), nullptr));
  sweep::must(cudaGraphInstantiate(&executable, graph, 0));
  for (int launch = 0; launch < 2; launch++) {
    sweep::must(cudaMemsetAsync(result, 0, result.bytes, stream));
    sweep::must(cudaGraphLaunch(executable, stream));
    results.push_back(result.read());
  }
  return results;
}

/// These shapes make each operation take scratch memory.
void capture(Case& c) {
  const auto repeats = [&](const Array& result, const std::function<void()>& work) {
    const auto results = replay(result, work);
    expectNear(c, results[1], results[0], 0);
    expectNear(c, results[2], results[0], 0);
  };
  const Layer l(c, floatType, ChannelsFirst, {8, 5, 40, 40}, {8, 5, 40, 40});
  const Filter dw(c, floatType, {5, 5, 1, 1}, ChannelsFirst);
  const ConvolutionDescriptor conv;
  must(
      cudnnSetConvolution2dDescriptor(conv, 0, 0, 1, 1, 1, 1, CUDNN_CONVOLUTION, CUDNN_DATA_FLOAT));
  repeats(dw.data, [&] {
    must(cudnnConvolutionBackwardFilter(dnn(), l.one, l.x.desc, l.x.data, l.dy.desc, l.dy.data,
                                        conv, {}, nullptr, 0, l.zero, dw.desc, dw.data));
  });
  const Channels p(c, floatType, {1, 5, 1, 1}, 0);
  repeats(l.y.data, [&] {
    must(cudnnBatchNormalizationForwardTraining(
        dnn(), CUDNN_BATCHNORM_SPATIAL, l.one, l.zero, l.x.desc, l.x.data, l.y.desc, l.y.data,
        p.desc, p.scale.data, p.bias.data, 1, nullptr, nullptr, 1e-5, nullptr, nullptr));
  });
  Network n(c, {});
  n.allocate(c, CUDNN_FWD_MODE_TRAINING);
  repeats(n.dw, [&] {
    must(n.forward(CUDNN_FWD_MODE_TRAINING));
    must(n.backwardData());
    must(n.backwardWeights(CUDNN_WGRAD_MODE_SET));
  });
  const DropoutDescriptor dropout = seededDropout(c, 0.5);
  const auto masks = replay(l.y.data, [&] {
    must(cudnnDropoutForward(dnn(), dropout, l.x.desc, l.x.data, l.y.desc, l.y.data, n.reserve,
                             n.reserveBytes));
  });
  c.exact(masks[0] != masks[1] && masks[1] != masks[2]);
}

/// With dropout between the layers, the gradient is still the slope of y·dy under the same mask.
void differentiateThroughDropout(Case& c) {
  NetworkChoices choices;
  choices.type = doubleType;
  choices.cell = c.number == 0 ? CUDNN_LSTM : CUDNN_GRU;
  choices.directions = 2;
  choices.dropout = 0.5;
  choices.lengths = {3, 3};
  Network n(c, choices);
  n.dhy = n.dcy = {};
  n.allocate(c, CUDNN_FWD_MODE_TRAINING);
  void* states = c.allocate(64);
  const std::vector<double> weights = n.w.read();
  const Array direction = c.randomArray(CUDA_R_64F, weights.size());
  const auto lossAt = [&](double distance, unsigned seed) {
    std::vector<double> moved = direction.read();
    for (size_t i = 0; i < moved.size(); i++) moved[i] = weights[i] + distance * moved[i];
    n.w = c.array(CUDA_R_64F, moved);
    must(cudnnSetDropoutDescriptor(n.dropoutDesc, dnn(), n.dropout, states, 64, seed));
    must(n.forward(CUDNN_FWD_MODE_TRAINING));
    return dot(n.y, n.dy);
  };
  const double step = 1e-5, slope = (lossAt(step, 1) - lossAt(-step, 1)) / (2 * step);
  const double underAnotherMask = lossAt(0, 2);
  c.exact(lossAt(0, 1) != underAnotherMask);
  must(n.backwardData());
  must(n.backwardWeights(CUDNN_WGRAD_MODE_SET));
  expectNear(c, {dot(n.dw, direction)}, {slope}, 1e-7);
}

/// The calls of version 7 give what those of version 8 do.
void recurAsVersion7(Case& c) {
  Network n(c, {});
  n.allocate(c, CUDNN_FWD_MODE_TRAINING);
  const Array results[] = {n.y, n.hy, n.cy, n.dx, n.dhx, n.dcx, n.dw};
  const auto collect = [&] {
    std::vector<double> all;
    for (const Array& result : results) {
      for (const double value : result.read()) all.push_back(value);
      sweep::must(cudaMemset(result, 0, result.bytes));
    }
    return all;
  };
  collect();
  must(n.forward(CUDNN_FWD_MODE_TRAINING));
  must(n.backwardData());
  must(n.backwardWeights());
  const std::vector<double> expected = collect();

  const Tensor twoX(c, floatType, {2, n.inputs, 1}), oneX(c, floatType, {1, n.inputs, 1});
  const Tensor twoY(c, floatType, {2, n.hidden, 1}), oneY(c, floatType, {1, n.hidden, 1});
  const cudnnTensorDescriptor_t xs[] = {twoX.desc, twoX.desc, oneX.desc},
                                ys[] = {twoY.desc, twoY.desc, oneY.desc};
  cudnnTensorDescriptor_t h = n.hx.desc;
  const RNNDescriptor rnn;
  must(cudnnSetRNNDescriptor_v6(dnn(), rnn, n.hidden, n.layers, n.dropoutDesc, n.input,
                                CUDNN_UNIDIRECTIONAL, n.cell, CUDNN_RNN_ALGO_STANDARD,
                                CUDNN_DATA_FLOAT));
  size_t weightBytes = 0, bytes = 0, reserveBytes = 0;
  must(cudnnGetRNNParamsSize(dnn(), rnn, xs[0], &weightBytes, CUDNN_DATA_FLOAT));
  must(cudnnGetRNNWorkspaceSize(dnn(), rnn, n.steps, xs, &bytes));
  must(cudnnGetRNNTrainingReserveSize(dnn(), rnn, n.steps, xs, &reserveBytes));
  void *workspace = c.allocate(bytes), *reserve = c.allocate(reserveBytes), *matrix = nullptr,
       *bias = nullptr;
  const Filter w(c, floatType, {static_cast<int>(weightBytes / sizeof(float)), 1, 1},
                 ChannelsFirst);
  must(cudnnGetRNNLinLayerMatrixParams(dnn(), rnn, 1, xs[0], w.desc, n.w, 5, FilterDescriptor(),
                                       &matrix));
  must(cudnnGetRNNLinLayerBiasParams(dnn(), rnn, 1, xs[0], w.desc, n.w, 5, FilterDescriptor(),
                                     &bias));
  const std::vector<double> places = placesOf(n, 1, 5);
  c.exact(matrix == static_cast<char*>(n.w) + std::lround(places[1]) &&
          bias == static_cast<char*>(n.w) + std::lround(places[5]));
  must(cudnnRNNForwardTraining(dnn(), rnn, n.steps, xs, n.x, h, n.hx.data, h, n.cx.data, w.desc,
                               n.w, ys, n.y, h, n.hy, h, n.cy, workspace, bytes, reserve,
                               reserveBytes));
  must(cudnnRNNBackwardData(dnn(), rnn, n.steps, ys, n.y, ys, n.dy, h, n.dhy, h, n.dcy, w.desc, n.w,
                            h, n.hx.data, h, n.cx.data, xs, n.dx, h, n.dhx, h, n.dcx, workspace,
                            bytes, reserve, reserveBytes));
  must(cudnnRNNBackwardWeights(dnn(), rnn, n.steps, xs, n.x, h, n.hx.data, ys, n.y, workspace,
                               bytes, w.desc, n.dw, reserve, reserveBytes));
  const std::vector<double> trained = n.y.read();
  expectNear(c, collect(), expected, 0);
  must(cudnnRNNForwardInference(dnn(), rnn, n.steps, xs, n.x, h, n.hx.data, h, n.cx.data, w.desc,
                                n.w, ys, n.y, h, n.hy, h, n.cy, workspace, bytes));
  expectNear(c, n.y.read(), trained, 1e-6);
}

/// Twice, since standard error is to say so once.
void refuseIntegers(Case& c) {
  const Tensor x(c, {CUDNN_DATA_INT8, CUDA_R_8I, 0}, {1, 4, 1, 1});
  c.exact(cudnnScaleTensor(dnn(), x.desc, x.data, Scalar(floatType, 2)) ==
          CUDNN_STATUS_NOT_SUPPORTED);
}

}  // namespace

int main(int argc, char** argv) {
  return sweep::run(argc, argv,
                    {{"adjoint", 70, convolveAdjointly},
                     {"one_axis", 1, slideAlongOneAxis},
                     {"capture", 1, capture},
                     {"dropout_gradient", 2, differentiateThroughDropout},
                     {"version_7", 1, recurAsVersion7},
                     {"integers", 2, refuseIntegers}});
}
