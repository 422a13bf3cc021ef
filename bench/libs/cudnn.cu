// Times ResNet-50's convolutions in float, on a batch of 32. Each pass takes the fastest algorithm
// that cudnnFind reports, with TF32 off.
#include <cudnn.h>

#include "timing.h"

namespace {

struct Shape {
  int side, inputs, outputs, taps, stride;
  int repeats;  ///< In the network.
};

/// The form with the stride in the 3x3 layers, as in torchvision: 53 layers of 23 shapes.
constexpr Shape resNet50[] = {
    {224, 3, 64, 7, 2, 1},    {56, 64, 64, 1, 1, 1},     {56, 64, 64, 3, 1, 3},
    {56, 64, 256, 1, 1, 4},   {56, 256, 64, 1, 1, 2},    {56, 256, 128, 1, 1, 1},
    {56, 128, 128, 3, 2, 1},  {56, 256, 512, 1, 2, 1},   {28, 128, 512, 1, 1, 4},
    {28, 512, 128, 1, 1, 3},  {28, 128, 128, 3, 1, 3},   {28, 512, 256, 1, 1, 1},
    {28, 256, 256, 3, 2, 1},  {28, 512, 1024, 1, 2, 1},  {14, 256, 1024, 1, 1, 6},
    {14, 1024, 256, 1, 1, 5}, {14, 256, 256, 3, 1, 5},   {14, 1024, 512, 1, 1, 1},
    {14, 512, 512, 3, 2, 1},  {14, 1024, 2048, 1, 2, 1}, {7, 512, 2048, 1, 1, 3},
    {7, 2048, 512, 1, 1, 2},  {7, 512, 512, 3, 1, 2}};

enum Pass { Forward, Data, Filter };
const std::string passNames[] = {"forward", "data gradient", "filter gradient"};

cudnnHandle_t handle;
void* workspace;
size_t workspaceBytes;

cudnnTensorDescriptor_t describe(cudnnTensorFormat_t format, int batch, int channels, int side) {
  cudnnTensorDescriptor_t tensor;
  must(cudnnCreateTensorDescriptor(&tensor));
  must(cudnnSetTensor4dDescriptor(tensor, format, CUDNN_DATA_FLOAT, batch, channels, side, side));
  return tensor;
}

/// The inputs of every layer, and the outputs, lie at the start of these.
struct Arrays {
  Operand<float> x, w, dy;
  Operand<float> results[3];

  explicit Arrays(size_t images, size_t filters)
      : x(images),
        w(filters),
        dy(images),
        results{Operand<float>(images), Operand<float>(images), Operand<float>(filters)} {}
};

class Layer {
 public:
  const Shape shape;

  Layer(const Shape& s, cudnnTensorFormat_t format, int batch, const Arrays& a)
      : shape(s),
        arrays_(a),
        x_(describe(format, batch, s.inputs, s.side)),
        y_(describe(format, batch, s.outputs, (s.side - 1) / s.stride + 1)) {
    must(cudnnCreateFilterDescriptor(&w_));
    must(cudnnSetFilter4dDescriptor(w_, CUDNN_DATA_FLOAT, format, s.outputs, s.inputs, s.taps,
                                    s.taps));
    must(cudnnCreateConvolutionDescriptor(&convolution_));
    must(cudnnSetConvolution2dDescriptor(convolution_, s.taps / 2, s.taps / 2, s.stride, s.stride,
                                         1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));
    must(cudnnSetConvolutionMathType(convolution_, CUDNN_FMA_MATH));
    int found = 0;
    must(cudnnFindConvolutionForwardAlgorithmEx(handle, x_, a.x, w_, a.w, convolution_, y_,
                                                a.results[Forward], 1, &found, &forward_, workspace,
                                                workspaceBytes));
    must(cudnnFindConvolutionBackwardDataAlgorithmEx(handle, w_, a.w, y_, a.dy, convolution_, x_,
                                                     a.results[Data], 1, &found, &data_, workspace,
                                                     workspaceBytes));
    must(cudnnFindConvolutionBackwardFilterAlgorithmEx(handle, x_, a.x, y_, a.dy, convolution_, w_,
                                                       a.results[Filter], 1, &found, &filter_,
                                                       workspace, workspaceBytes));
  }

  cudnnStatus_t run(Pass pass) const {
    const float one = 1, zero = 0;
    const Arrays& a = arrays_;
    if (pass == Forward) {
      return cudnnConvolutionForward(handle, &one, x_, a.x, w_, a.w, convolution_, forward_.algo,
                                     workspace, workspaceBytes, &zero, y_, a.results[pass]);
    }
    if (pass == Data) {
      return cudnnConvolutionBackwardData(handle, &one, w_, a.w, y_, a.dy, convolution_, data_.algo,
                                          workspace, workspaceBytes, &zero, x_, a.results[pass]);
    }
    return cudnnConvolutionBackwardFilter(handle, &one, x_, a.x, y_, a.dy, convolution_,
                                          filter_.algo, workspace, workspaceBytes, &zero, w_,
                                          a.results[pass]);
  }

  std::string name() const {
    char text[64];
    std::snprintf(text, sizeof text, "%dx%d/%d %d>%d at %d", shape.taps, shape.taps, shape.stride,
                  shape.inputs, shape.outputs, shape.side);
    return text;
  }

 private:
  const Arrays& arrays_;
  cudnnTensorDescriptor_t x_, y_;
  cudnnFilterDescriptor_t w_;
  cudnnConvolutionDescriptor_t convolution_;
  cudnnConvolutionFwdAlgoPerf_t forward_;
  cudnnConvolutionBwdDataAlgoPerf_t data_;
  cudnnConvolutionBwdFilterAlgoPerf_t filter_;
};

Shape shrunk(Shape shape, int divisor) {
  for (int* size : {&shape.side, &shape.inputs, &shape.outputs})
    *size = std::max(*size / divisor, 1);
  return shape;
}

}  // namespace

int main(int argc, char** argv) {
  const int divisor = beginTimings(argc, argv), batch = std::max(32 / divisor, 1);
  size_t images = 0, filters = 0;
  for (const Shape& shape : resNet50) {
    const Shape s = shrunk(shape, divisor);
    const size_t outputSide = (s.side - 1) / s.stride + 1;
    images =
        std::max({images, size_t(s.inputs) * s.side * s.side, s.outputs * outputSide * outputSide});
    filters = std::max(filters, size_t(s.inputs) * s.outputs * s.taps * s.taps);
  }
  const Arrays arrays(images * batch, filters);
  workspaceBytes = (size_t(1) << 30) / divisor;
  must(cudaMalloc(&workspace, workspaceBytes));
  must(cudnnCreate(&handle));

  for (const cudnnTensorFormat_t format : {CUDNN_TENSOR_NCHW, CUDNN_TENSOR_NHWC}) {
    const std::string formatName = format == CUDNN_TENSOR_NCHW ? "NCHW " : "NHWC ";
    std::vector<Layer> layers;
    for (const Shape& shape : resNet50)
      layers.emplace_back(shrunk(shape, divisor), format, batch, arrays);
    for (const Pass pass : {Forward, Data, Filter}) {
      const std::string prefix = formatName + passNames[pass] + ", ";
      report(prefix + "all 53", arrays.results[pass], [&] {
        for (const Layer& layer : layers) {
          for (int i = 0; i < layer.shape.repeats; i++) must(layer.run(pass));
        }
        return 0;
      });
      for (const Layer& layer : layers) {
        if (format == CUDNN_TENSOR_NCHW)
          report(prefix + layer.name(), arrays.results[pass], [&] { return layer.run(pass); });
      }
    }
  }
  must(cudnnDestroy(handle));
}
