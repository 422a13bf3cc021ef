#include "mps/graph.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/encoder.h"

namespace standin::mps {
namespace {

uint64_t bytesOf(Type type) {
  require(type != Type::Bool, "arrays of Booleans are not implemented");
  return type == Type::ComplexFloat32 ? 8 : type == Type::Float32 ? 4 : 2;
}

/// A binary format of 16 bits.
struct Narrow {
  int fractionBits;
  int bias;

  double decode(uint16_t bits) const {
    const int exponent = (bits & 0x7fff) >> fractionBits;
    const int fraction = bits & ((1 << fractionBits) - 1);
    double size = std::ldexp(exponent == 0 ? fraction : fraction + (1 << fractionBits),
                             std::max(exponent, 1) - bias - fractionBits);
    if (exponent == 2 * bias + 1) size = fraction == 0 ? HUGE_VAL : std::nan("");
    return bits >> 15 ? -size : size;
  }

  uint16_t encode(double value) const {
    if (std::isnan(value)) return 0x7fff;
    const double size = std::min(std::abs(value), std::ldexp(1, bias + 1));
    const int exponent = std::max(std::ilogb(size), 1 - bias);
    // A fraction that rounds up to 2 carries into the exponent.
    const int units = std::lrint(std::ldexp(size, fractionBits - exponent));
    return (std::signbit(value) << 15) + ((exponent + bias - 1) << fractionBits) + units;
  }
};

std::optional<Narrow> narrowOf(Type type) {
  if (type == Type::Float16) return Narrow{10, 15};
  return type == Type::BFloat16 ? std::optional(Narrow{7, 127}) : std::nullopt;
}

/// Calls `visit` with the address of each real number in the array.
void forEachNumber(const Array& array, const auto& visit) {
  const uint64_t bytes = bytesOf(array.type);
  for (const int64_t at : offsetsOf(array.shape, array.strides)) {
    std::byte* element = array.buffer->storage() + array.offset + at * bytes;
    visit(element);
    if (array.type == Type::ComplexFloat32) visit(element + sizeof(float));
  }
}

Data load(const Array& array) {
  const std::optional<Narrow> narrow = narrowOf(array.type);
  Data data;
  forEachNumber(array, [&](const std::byte* at) {
    uint32_t bits = 0;
    std::memcpy(&bits, at, narrow ? 2 : 4);
    data.push_back(narrow ? narrow->decode(bits) : std::bit_cast<float>(bits));
  });
  return data;
}

void store(const Array& array, const Data& data) {
  const std::optional<Narrow> narrow = narrowOf(array.type);
  const double* next = data.data();
  forEachNumber(array, [&](std::byte* at) {
    const double value = *next++;
    const uint32_t bits =
        narrow ? narrow->encode(value) : std::bit_cast<uint32_t>(static_cast<float>(value));
    std::memcpy(at, &bits, narrow ? 2 : 4);
  });
}

/// Appends the tensor to `order`, after all that it needs.
void addInOrder(const Tensor& tensor, std::vector<Tensor>& order) {
  if (std::ranges::count(order, tensor) != 0) return;
  for (const Tensor& input : tensor->inputs) addInOrder(input, order);
  order.push_back(tensor);
}

void run(const std::vector<Tensor>& order, const Bindings& feeds, const Bindings& results) {
  std::map<Tensor, Data> values;
  for (const Tensor& tensor : order) {
    Operands operands;
    for (const Tensor& input : tensor->inputs) operands.push_back(&values.at(input));
    Data& data = values[tensor] =
        tensor->compute ? tensor->compute(operands) : load(feeds.at(tensor));
    const std::optional<Narrow> narrow = narrowOf(tensor->type);
    for (double& value : data)
      value = narrow ? narrow->decode(narrow->encode(value)) : static_cast<float>(value);
  }
  for (const auto& [tensor, array] : results) store(array, values.at(tensor));
}

/// A result may be a feed too, element for element, as in PyTorch's operations in place.
void checkOverlaps(const Array& result, const Bindings& others, bool mayBeTheSame) {
  for (const auto& [tensor, other] : others) {
    const bool isApart = other.buffer != result.buffer || other.end() <= result.offset ||
                         result.end() <= other.offset;
    const bool isTheSame = other.offset == result.offset && other.type == result.type &&
                           other.shape == result.shape && other.strides == result.strides;
    require(&other == &result || isApart || (mayBeTheSame && isTheSame),
            "a graph's result overlaps another array");
  }
}

class GraphEncoder : public Encoder {
 public:
  explicit GraphEncoder(std::shared_ptr<CommandBuffer> commands)
      : Encoder(std::move(commands), "mps") {}

  void encode(uint64_t number, const std::vector<Tensor>& order, const Bindings& feeds,
              const Bindings& results) {
    Step step{.work = [=](CommandBuffer&) {
      run(order, feeds, results);
      return std::nullopt;
    }};
    for (const Bindings* bindings : {&feeds, &results}) {
      for (const auto& [tensor, array] : *bindings) {
        commands().use(array.buffer);
        if (array.buffer->isTracked())
          step.claims.push_back({array.buffer.get(), bindings == &results});
      }
    }
    commands().add(std::move(step));
    std::string names;
    for (const Tensor& tensor : order) names += tensor->name.empty() ? "" : " " + tensor->name;
    commands().describe(join("mps graph=", number, names));
  }
};

}  // namespace

Array::Array(std::shared_ptr<Buffer> buffer, uint64_t offset, Type type, List shape, bool packsRows)
    : buffer(std::move(buffer)), offset(offset), type(type), shape(std::move(shape)) {
  List padded = placeholder(this->shape, type)->shape;
  const int64_t unit = packsRows ? 1 : 16 / bytesOf(type);
  padded.back() = (padded.back() + unit - 1) / unit * unit;
  strides = packedStrides(padded);
  require(offset % bytesOf(type) == 0, "an array's offset, ", offset, ", splits an element");
  require(end() <= this->buffer->length(), "an array of ", spell(this->shape), " at ", offset,
          " overruns a buffer of ", this->buffer->length(), " bytes");
}

Array Array::view(List newShape, List newStrides) const {
  require(strides == packedStrides(shape), "only a contiguous array has a strided view");
  require(!newShape.empty() && newStrides.size() == newShape.size() && newStrides.back() == 1 &&
              std::ranges::is_sorted(newStrides, std::greater()),
          "a view's strides must not increase, and must end in 1, unlike ", spell(newStrides));
  Array viewed = *this;
  viewed.shape = std::move(newShape);
  viewed.strides = std::move(newStrides);
  require(viewed.end() <= end(), "a view of ", spell(viewed.shape), " overruns its array");
  return viewed;
}

uint64_t Array::end() const {
  int64_t last = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) last += (shape[axis] - 1) * strides[axis];
  return offset + (last + 1) * bytesOf(type);
}

void Graph::add(const Tensor& tensor) {
  for (const Tensor& input : tensor->inputs) {
    const bool isAStep = input->name.empty() && !input->inputs.empty();
    if (isAStep) add(input);
    require(tensors_.contains(input), "an operand belongs to another graph");
  }
  tensors_.insert(tensor);
}

void Graph::encode(const Bindings& feeds, const Bindings& results,
                   const std::function<std::shared_ptr<CommandBuffer>()>& current,
                   const std::function<void()>& commitAndContinue) {
  for (const Bindings* bindings : {&feeds, &results}) {
    for (const auto& [tensor, array] : *bindings) {
      require(tensors_.contains(tensor), "a feed or a result belongs to another graph");
      require(!tensor->compute == (bindings == &feeds),
              "each feed must be a placeholder, and no result");
      require(array.type == tensor->type && array.shape == tensor->shape, "an array of ",
              spell(array.shape), " differs in type or shape from its tensor of ",
              spell(tensor->shape));
    }
  }
  std::vector<Tensor> order;
  for (const auto& [tensor, array] : results) {
    checkOverlaps(array, feeds, true);
    checkOverlaps(array, results, false);
    addInOrder(tensor, order);
  }
  for (const Tensor& tensor : order) {
    require(tensor->compute || feeds.contains(tensor), "a placeholder has no feed");
  }

  static std::atomic<uint64_t> graphs = 0;
  static std::atomic<uint64_t> encodings = 0;
  if (number_ == 0) number_ = ++graphs;
  const uint64_t commits = encodings++ % 3;
  if (commits == 2) commitAndContinue();
  GraphEncoder encoder(current());
  encoder.encode(number_, order, feeds, results);
  encoder.end();
  if (commits >= 1) commitAndContinue();
}

}  // namespace standin::mps
