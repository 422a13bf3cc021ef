#include "libs/cufft/shape.h"

#include "libs/common/status.h"

namespace smelt::cufft {
namespace {

Layout layoutOf(const Shape& shape, const std::optional<Embedding>& embedding, bool isReal,
                bool isInPlace) {
  Sizes sizes = shape.complexSizes();
  // In place, a line of reals is padded to hold its spectrum.
  if (isReal) sizes.back() = isInPlace ? 2 * sizes.back() : shape.sizes.back();
  Layout layout = packedLayout(sizes);
  layout.isReal = isReal;
  if (!embedding) return layout;

  int64_t stride = embedding->stride;
  for (int back = 1; back <= shape.rank; ++back) {
    layout.strides[axes - back] = stride;
    stride *= embedding->sizes[shape.rank - back];
  }
  layout.strides[0] = embedding->distance;
  return layout;
}

}  // namespace

uint64_t checkedCount(uint64_t first, uint64_t second) {
  constexpr uint64_t most = uint64_t{1} << 31;
  if (first > most / second) libs::unsupported("more than 2^31 elements, padding included");
  return first * second;
}

Layout packedLayout(const Sizes& sizes) {
  Layout layout;
  int64_t stride = 1;
  for (int axis = axes - 1; axis >= 0; --axis) {
    layout.strides[axis] = stride;
    stride *= sizes[axis];
  }
  return layout;
}

Shape::Shape(cufftType type, const std::vector<int64_t>& lengths, int64_t batch,
             std::optional<Embedding> input, std::optional<Embedding> output)
    : type(type),
      rank(static_cast<int>(lengths.size())),
      input(std::move(input)),
      output(std::move(output)) {
  libs::require(batch >= 1);
  uint64_t count = sizes[0] = checkedCount(batch, 1);
  for (int i = 0; i < rank; ++i) {
    libs::require(lengths[i] >= 1);
    count = checkedCount(count, lengths[i]);
    sizes[axes - rank + i] = lengths[i];
  }
}

Sizes Shape::complexSizes() const {
  Sizes kept = sizes;
  if (readsReals() || writesReals()) kept.back() = kept.back() / 2 + 1;
  return kept;
}

Layout Shape::inputLayout(bool isInPlace) const {
  return layoutOf(*this, input, readsReals(), isInPlace);
}

Layout Shape::outputLayout(bool isInPlace) const {
  return layoutOf(*this, output, writesReals(), isInPlace);
}

}  // namespace smelt::cufft
