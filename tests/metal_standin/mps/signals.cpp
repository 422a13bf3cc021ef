// Convolution, pooling, recurrence and Fourier transforms.
#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include "core/misuse.h"
#include "mps/tensors.h"

namespace standin::mps {
namespace {

/// One element of one placing of a window, by its offsets within a channel.
struct Tap {
  int64_t source = 0;
  int64_t window = 0;
  int64_t result = 0;
};

/// How a window moves over a source.
class Sweep {
 public:
  Sweep(const List& source, const Window& window) : source(source), axes_(window.axes) {
    require(source.size() == axes_.size() + 2, "a window does not suit the rank of ",
            spell(source));
    result = {source[0], source[1]};
    for (const WindowAxis& axis : axes_) {
      const int64_t padded = source[result.size()] + axis.before + axis.after;
      const int64_t reach = (axis.size - 1) * axis.dilation + 1;
      require(axis.size >= 1 && reach <= padded, "a window does not fit in ", spell(source));
      result.push_back((padded - reach) / axis.stride + 1);
      windowArea *= axis.size;
    }
    sourceArea = volume({source.begin() + 2, source.end()});
    resultArea = volume({result.begin() + 2, result.end()});
  }

  /// Those in the padding are left out.
  std::vector<Tap> taps() const {
    std::vector<Tap> taps(1);
    for (size_t index = 0; index < axes_.size(); ++index) {
      const WindowAxis& axis = axes_[index];
      const int64_t length = source[index + 2];
      const int64_t places = result[index + 2];
      std::vector<Tap> longer;
      for (const Tap& tap : taps) {
        for (int64_t step = 0; step < places * axis.size; ++step) {
          const int64_t place = step / axis.size;
          const int64_t element = step % axis.size;
          const int64_t at = place * axis.stride + element * axis.dilation - axis.before;
          if (at < 0 || at >= length) continue;
          longer.push_back({tap.source * length + at, tap.window * axis.size + element,
                            tap.result * places + place});
        }
      }
      taps = std::move(longer);
    }
    return taps;
  }

  List source;
  List result;
  int64_t sourceArea = 1;
  int64_t windowArea = 1;
  int64_t resultArea = 1;

 private:
  std::vector<WindowAxis> axes_;
};

Sweep convolutionSweep(const List& source, const List& weights, Window window) {
  require(weights.size() == window.axes.size() + 2, "a window does not suit ", spell(weights));
  for (size_t index = 0; index < window.axes.size(); ++index)
    window.axes[index].size = weights[index + 2];
  Sweep sweep(source, window);
  require(window.groups >= 1 && weights[0] % window.groups == 0 &&
              weights[1] * window.groups == source[1],
          "weights of ", spell(weights), " do not suit ", spell(source), " in ", window.groups,
          " groups");
  require(weights[0] <= 65536, "MPS has convolved into ", weights[0], " channels wrongly");
  sweep.result[1] = weights[0];
  return sweep;
}

/// Calls `visit` with the offsets, in the whole tensors, of each term of a convolution.
void forEachTerm(const Sweep& sweep, int64_t groups, const auto& visit) {
  const std::vector<Tap> taps = sweep.taps();
  const int64_t outputs = sweep.result[1];
  const int64_t inputsPerGroup = sweep.source[1] / groups;
  for (int64_t plane = 0; plane < sweep.source[0] * outputs; ++plane) {
    const int64_t output = plane % outputs;
    const int64_t group = output / (outputs / groups);
    for (int64_t input = 0; input < inputsPerGroup; ++input) {
      const int64_t channel = plane / outputs * sweep.source[1] + group * inputsPerGroup + input;
      const int64_t slice = output * inputsPerGroup + input;
      for (const Tap& tap : taps) {
        visit(Tap{channel * sweep.sourceArea + tap.source, slice * sweep.windowArea + tap.window,
                  plane * sweep.resultArea + tap.result});
      }
    }
  }
}

/// A convolution and its gradients sum the same terms, into one of the three tensors.
template <int64_t Tap::* first, int64_t Tap::* second, int64_t Tap::* target>
Tensor sumTerms(const std::string& name, const Tensor& a, const Tensor& b, const List& shape,
                const Sweep& sweep, int64_t groups) {
  return makeTensor({name, commonType({a, b}), shape, {a, b}, [=](const Operands& in) {
                       Data out(volume(shape));
                       forEachTerm(sweep, groups, [&](const Tap& term) {
                         out[term.*target] += (*in[0])[term.*first] * (*in[1])[term.*second];
                       });
                       return out;
                     }});
}

void requireGradientOf(const Sweep& sweep, const Tensor& gradient) {
  require(gradient->shape == sweep.result, "a gradient has the shape ", spell(gradient->shape),
          ", not ", spell(sweep.result));
}

/// Calls `visit(source, result, count)`; the count is that of the window's elements in the source.
void forEachSample(const Sweep& sweep,
                   const std::function<void(int64_t, int64_t, int64_t)>& visit) {
  const std::vector<Tap> taps = sweep.taps();
  List counts(sweep.resultArea);
  for (const Tap& tap : taps) ++counts[tap.result];
  require(std::ranges::min(counts) > 0, "MPS does not document a window that is all padding");
  for (int64_t plane = 0; plane < sweep.source[0] * sweep.source[1]; ++plane) {
    for (const Tap& tap : taps) {
      visit(plane * sweep.sourceArea + tap.source, plane * sweep.resultArea + tap.result,
            counts[tap.result]);
    }
  }
}

/// Given one unit's sums, one for each gate, updates its cell and returns its state.
using Unit = std::function<double(const Data& gates, double& cell)>;

/// [T, N, 2H]: each step's states, and then its cells.
Tensor recur(const Layer& layer, const Tensor& firstCell, int64_t gates, const Unit& unit) {
  require(layer.source->shape.size() == 3 && layer.state->shape.size() == 2,
          "a recurrent layer takes [T, N, I] and a state of [N, H]");
  const int64_t steps = layer.source->shape[0];
  const int64_t batch = layer.source->shape[1];
  const int64_t width = layer.source->shape[2];
  const int64_t hidden = layer.state->shape[1];
  require(layer.state->shape[0] == batch && firstCell->shape == layer.state->shape &&
              layer.recurrent->shape == List{gates * hidden, hidden} &&
              layer.weights->shape == List{gates * hidden, width} &&
              layer.bias->shape == List{gates * hidden},
          "the shapes of a recurrent layer's operands disagree");
  const auto compute = [=](const Operands& in) {
    const auto dot = [](const Data& a, int64_t aRow, const Data& b, int64_t bRow, int64_t size) {
      return std::inner_product(&a[aRow * size], &a[aRow * size] + size, &b[bRow * size], 0.0);
    };
    Data states = *in[4];
    Data cells = *in[5];
    Data sums(gates);
    Data out;
    for (int64_t row = 0; row < steps * batch; ++row) {
      const int64_t first = row % batch * hidden;
      for (int64_t at = 0; at < hidden; ++at) {
        for (int64_t gate = 0; gate < gates; ++gate) {
          const int64_t line = gate * hidden + at;
          sums[gate] = dot(*in[0], row, *in[2], line, width) +
                       dot(states, row % batch, *in[1], line, hidden) + (*in[3])[line];
        }
        out.push_back(unit(sums, cells[first + at]));
      }
      std::copy(out.end() - hidden, out.end(), &states[first]);
      out.insert(out.end(), &cells[first], &cells[first] + hidden);
    }
    return out;
  };
  const auto& [source, recurrent, weights, bias, state] = layer;
  const std::initializer_list<Tensor> inputs = {source, recurrent, weights, bias, state, firstCell};
  return makeTensor({"", commonType(inputs), {steps, batch, 2 * hidden}, inputs, compute});
}

using Complex = std::complex<double>;
using Signal = std::vector<Complex>;

/// Replaces each line along `axis` by one of `length` elements, and updates `shape`.
Signal mapLines(const Signal& in, List& shape, int64_t axis, int64_t length,
                const std::function<Complex(const Signal& line, int64_t index)>& element) {
  const int64_t stride = packedStrides(shape)[axis];
  Signal line(shape[axis]);
  const int64_t lines = in.size() / line.size();
  Signal out(lines * length);
  for (int64_t each = 0; each < lines; ++each) {
    const auto offset = [&](int64_t at, int64_t size) {
      return (each / stride * size + at) * stride + each % stride;
    };
    for (int64_t at = 0; at < shape[axis]; ++at) line[at] = in[offset(at, shape[axis])];
    for (int64_t at = 0; at < length; ++at) out[offset(at, length)] = element(line, at);
  }
  shape[axis] = length;
  return out;
}

/// The first `kept` frequencies of lines of `length` elements. Where a line is shorter than that,
/// the rest is the conjugate of its start, backwards.
Signal transformLines(const Signal& in, List& shape, int64_t axis, int64_t length, int64_t kept,
                      bool isInverse) {
  Signal roots(length);
  for (int64_t at = 0; at < length; ++at)
    roots[at] = std::polar(1.0, (isInverse ? 2 : -2) * std::numbers::pi * at / length);
  return mapLines(in, shape, axis, kept, [&](const Signal& line, int64_t frequency) {
    Complex total;
    for (int64_t at = 0; at < length; ++at) {
      const Complex value = at < std::ssize(line) ? line[at] : std::conj(line[length - at]);
      total += value * roots[at * frequency % length];
    }
    return total;
  });
}

/// `resize` gives the last axis's whole length and the result's, from that of `x`.
Tensor transform(const char* name, const Tensor& x, const List& given, Fourier settings, Type type,
                 const std::function<std::pair<int64_t, int64_t>(int64_t)>& resize) {
  const List axes = checkedAxes(x, given);
  require(!axes.empty() && std::ranges::min(axes) + 4 >= std::ssize(x->shape),
          "a Fourier transform must be within the last four axes");
  List shape = x->shape;
  const auto [length, kept] = resize(shape[axes.back()]);
  shape[axes.back()] = kept;
  const auto compute = [=](const Operands& in) {
    Signal signal(volume(x->shape));
    const bool isComplex = x->type == Type::ComplexFloat32;
    for (size_t at = 0; at < signal.size(); ++at)
      signal[at] = isComplex ? Complex((*in[0])[2 * at], (*in[0])[2 * at + 1]) : (*in[0])[at];
    List sizes = x->shape;
    for (const int64_t axis : axes) {
      const bool isLast = axis == axes.back();
      signal = transformLines(signal, sizes, axis, isLast ? length : sizes[axis],
                              isLast ? kept : sizes[axis], settings.isInverse);
    }
    Data out;
    for (const Complex& value : signal) {
      out.push_back(value.real());
      if (type == Type::ComplexFloat32) out.push_back(value.imag());
    }
    return out;
  };
  return makeTensor({name, type, shape, {x}, compute});
}

}  // namespace

Tensor convolution(const Tensor& source, const Tensor& weights, const Window& window) {
  const Sweep sweep = convolutionSweep(source->shape, weights->shape, window);
  return sumTerms<&Tap::source, &Tap::window, &Tap::result>(
      join("convolution", window.axes.size(), "D"), source, weights, sweep.result, sweep,
      window.groups);
}

Tensor convolutionDataGradient(const Tensor& gradient, const Tensor& weights, const List& shape,
                               const Window& window) {
  const Sweep sweep = convolutionSweep(shape, weights->shape, window);
  requireGradientOf(sweep, gradient);
  return sumTerms<&Tap::result, &Tap::window, &Tap::source>("convolution2DDataGradient", gradient,
                                                            weights, shape, sweep, window.groups);
}

Tensor convolutionWeightsGradient(const Tensor& gradient, const Tensor& source, const List& shape,
                                  const Window& window) {
  const Sweep sweep = convolutionSweep(source->shape, shape, window);
  requireGradientOf(sweep, gradient);
  return sumTerms<&Tap::result, &Tap::source, &Tap::window>(
      "convolution2DWeightsGradient", gradient, source, shape, sweep, window.groups);
}

Tensor maxPooling(const Tensor& source, const Window& window) {
  const Sweep sweep(source->shape, window);
  const auto compute = [=](const Operands& in) {
    Data out(volume(sweep.result), -HUGE_VAL);
    forEachSample(sweep, [&](int64_t from, int64_t to, int64_t) {
      out[to] = std::fmax(out[to], (*in[0])[from]);
    });
    return out;
  };
  return makeTensor({"maxPooling2D", commonType({source}), sweep.result, {source}, compute});
}

Tensor averagePooling(const Tensor& source, const Window& window, bool includesPadding) {
  const Sweep sweep(source->shape, window);
  const auto compute = [=](const Operands& in) {
    Data out(volume(sweep.result));
    forEachSample(sweep, [&](int64_t from, int64_t to, int64_t count) {
      out[to] += (*in[0])[from] / (includesPadding ? sweep.windowArea : count);
    });
    return out;
  };
  return makeTensor({"avgPooling2D", commonType({source}), sweep.result, {source}, compute});
}

Tensor averagePoolingGradient(const Tensor& gradient, const Tensor& source, const Window& window,
                              bool includesPadding) {
  const Sweep sweep(source->shape, window);
  requireGradientOf(sweep, gradient);
  const auto compute = [=](const Operands& in) {
    Data out(volume(sweep.source));
    forEachSample(sweep, [&](int64_t to, int64_t from, int64_t count) {
      out[to] += (*in[0])[from] / (includesPadding ? sweep.windowArea : count);
    });
    return out;
  };
  return makeTensor({"avgPooling2DGradient",
                     commonType({gradient, source}),
                     sweep.source,
                     {gradient, source},
                     compute});
}

Tensor singleGateRnn(const Layer& layer, bool isTanh) {
  const Tensor both = recur(layer, layer.state, 1, [=](const Data& gates, double&) {
    return isTanh ? std::tanh(gates[0]) : std::fmax(gates[0], 0);
  });
  return slice(both, 2, 0, layer.state->shape[1], "singleGateRNN");
}

std::pair<Tensor, Tensor> lstm(const Layer& layer, const Tensor& cell) {
  const Tensor both = recur(layer, cell, 4, [](const Data& gates, double& kept) {
    const auto open = [&](int gate) { return 1 / (1 + std::exp(-gates[gate])); };
    kept = open(1) * kept + open(0) * std::tanh(gates[2]);
    return open(3) * std::tanh(kept);
  });
  const int64_t hidden = cell->shape[1];
  return {slice(both, 2, 0, hidden, "LSTM"), slice(both, 2, hidden, hidden, "LSTM")};
}

Tensor fourierTransform(const Tensor& x, const List& axes, Fourier settings) {
  return transform("fastFourierTransform", x, axes, settings, Type::ComplexFloat32,
                   [](int64_t size) { return std::pair(size, size); });
}

Tensor realToHermitean(const Tensor& x, const List& axes, Fourier settings) {
  require(x->type == Type::Float32, "realToHermiteanFFT is implemented for float");
  return transform("realToHermiteanFFT", x, axes, settings, Type::ComplexFloat32,
                   [](int64_t size) { return std::pair(size, size / 2 + 1); });
}

Tensor hermiteanToReal(const Tensor& x, const List& axes, Fourier settings) {
  require(x->type == Type::ComplexFloat32, "HermiteanToRealFFT takes a complex tensor");
  return transform("HermiteanToRealFFT", x, axes, settings, Type::Float32, [&](int64_t size) {
    const int64_t length = 2 * (size - 1) + settings.roundsToOdd;
    return std::pair(length, length);
  });
}

}  // namespace standin::mps
