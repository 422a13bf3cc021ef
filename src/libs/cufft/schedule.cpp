#include "libs/cufft/schedule.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "libs/common/scratch.h"

namespace smelt::cufft {
namespace {

/// Empty if the length has a prime factor that is too large.
std::optional<std::vector<uint32_t>> radicesOf(uint32_t length) {
  std::vector<uint32_t> radices;
  const auto takeAll = [&](uint32_t radix) {
    for (; length % radix == 0; length /= radix) radices.push_back(radix);
  };
  takeAll(8);
  takeAll(4);
  for (uint32_t radix = 2; radix <= Butterflies::largestRadix; ++radix) takeAll(radix);
  if (length != 1) return std::nullopt;
  return radices;
}

/// Whole quarter turns are taken out first, so that they are exact.
template <class Real>
void appendRoot(std::vector<Real>& table, uint64_t power, uint32_t order) {
  const uint64_t quarters = (4 * power + order / 2) / order;
  const auto rest = static_cast<int64_t>(4 * power - quarters * order);
  const double angle = std::numbers::pi / 2 * static_cast<double>(rest) / order;
  const double cycle[] = {std::cos(angle), -std::sin(angle), -std::cos(angle), std::sin(angle)};
  table.push_back(static_cast<Real>(cycle[quarters % 4]));
  table.push_back(static_cast<Real>(cycle[(quarters + 1) % 4]));
}

template <class Real>
libs::DeviceArray<std::byte> makeRoots(uint32_t order) {
  std::vector<Real> table;
  for (uint64_t power = 0; power < std::min(order, Roots::fineCount); ++power)
    appendRoot(table, power, order);
  for (uint64_t power = 0; power < order; power += Roots::fineCount)
    appendRoot(table, power, order);
  return libs::DeviceArray<std::byte>(std::as_bytes(std::span(table)));
}

/// Whether the two address the same elements. The stride of an axis of size 1 does not matter.
bool isSameLayout(const Sizes& sizes, const Layout& first, const Layout& second) {
  for (int axis = 0; axis < axes; ++axis) {
    if (sizes[axis] > 1 && first.strides[axis] != second.strides[axis]) return false;
  }
  return first.isReal == second.isReal;
}

}  // namespace

Roots Tables::roots(uint32_t order) {
  libs::DeviceArray<std::byte>& table = roots_[order];
  if (table.data() == nullptr)
    table = isDouble_ ? makeRoots<double>(order) : makeRoots<float>(order);
  return {table.data(), table.data() + std::min(order, Roots::fineCount) * elementBytes(), order};
}

const void* Tables::chirpSpectrum(uint32_t length, uint32_t padded) {
  if (!spectra_.contains(length)) {
    libs::DeviceArray<std::byte> spectrum(padded * elementBytes());
    const Lines line = {.length = padded};
    Schedule schedule(*this);
    schedule.add(ChirpFilter{line, roots(2 * length)}, padded);
    schedule.addTransform(line, /*isInverse=*/false);
    schedule.run(nullptr, spectrum.data(), cudaStreamPerThread);
    libs::check(cudaStreamSynchronize(cudaStreamPerThread));
    spectra_[length] = std::move(spectrum);
  }
  return spectra_[length].data();
}

void Schedule::add(const Step& step, uint64_t elementsWritten) {
  steps_.push_back(step);
  mostElements_ = std::max(mostElements_, elementsWritten);
}

void Schedule::addTransform(const Lines& lines, bool isInverse) {
  const auto radices = radicesOf(lines.length);
  if (!radices) return addBluestein(lines, isInverse);
  uint32_t span = 1;
  for (const uint32_t radix : *radices) {
    add(Butterflies{lines, radix, span, tables_.roots(lines.length), isInverse}, lines.elements());
    span *= radix;
  }
}

/// As a convolution with a chirp, whose length can be a power of two.
void Schedule::addBluestein(const Lines& lines, bool isInverse) {
  Lines padded = lines;
  padded.length = std::bit_ceil(checkedCount(lines.length, 2) - 1);
  const uint64_t elements = checkedCount(uint64_t{lines.outer} * lines.inner, padded.length);
  const Roots roots = tables_.roots(2 * lines.length);
  add(Chirp{padded, lines.length, roots, isInverse}, elements);
  addTransform(padded, /*isInverse=*/false);
  add(Filter{padded, tables_.chirpSpectrum(lines.length, padded.length), isInverse}, elements);
  addTransform(padded, /*isInverse=*/true);
  add(Chirp{lines, padded.length, roots, isInverse}, lines.elements());
}

void Schedule::addAxes(const Sizes& sizes, int first, int end, bool isInverse) {
  for (int axis = first; axis < end; ++axis) {
    Lines lines = {.length = sizes[axis]};
    for (int other = 0; other < axes; ++other) {
      if (other != axis) (other < axis ? lines.outer : lines.inner) *= sizes[other];
    }
    addTransform(lines, isInverse);
  }
}

void Schedule::addCopy(const Sizes& sizes, const Layout& from, const Layout& to, bool mirrors) {
  Copy copy = {.from = from, .to = to, .mirrors = mirrors};
  std::ranges::copy(sizes, copy.sizes);
  add(copy, uint64_t{sizes[0]} * sizes[1] * sizes[2] * sizes[3]);
}

void Schedule::addWhole(const Shape& shape, bool isInverse, bool isInPlace) {
  constexpr int last = axes - 1;
  const Sizes& full = shape.sizes;
  const Sizes kept = shape.complexSizes();
  const auto rearrange = [&](const Sizes& sizes, const Layout& from, const Layout& to) {
    if (!isSameLayout(sizes, from, to)) addCopy(sizes, from, to);
  };
  const Sizes& read = shape.readsReals() ? full : kept;
  rearrange(read, shape.inputLayout(isInPlace), packedLayout(read));
  if (shape.readsReals()) {
    addAxes(full, last, axes, isInverse);
    addCopy(kept, packedLayout(full), packedLayout(kept));
  }
  addAxes(kept, 1, last, isInverse);
  if (shape.writesReals()) addCopy(full, packedLayout(kept), packedLayout(full), /*mirrors=*/true);
  if (!shape.readsReals()) addAxes(full, last, axes, isInverse);
  const Sizes& written = shape.writesReals() ? full : kept;
  // With fewer than two steps, one might write what it reads.
  if (steps_.empty()) addCopy(written, packedLayout(written), packedLayout(written));
  if (steps_.size() == 1 && isInPlace) {
    addCopy(written, packedLayout(written), shape.outputLayout(isInPlace));
  } else {
    rearrange(written, packedLayout(written), shape.outputLayout(isInPlace));
  }
}

void Schedule::run(const void* input, void* output, cudaStream_t stream) const {
  const size_t bytes = mostElements_ * tables_.elementBytes();
  const libs::Scratch scratch(std::min<size_t>(steps_.size() - 1, 2) * bytes, stream);
  const auto launch = tables_.isDouble() ? launchStep<double> : launchStep<float>;
  for (size_t i = 0; i < steps_.size(); ++i) {
    void* to = i + 1 == steps_.size() ? output : scratch.data<std::byte>() + i % 2 * bytes;
    launch(steps_[i], input, to, stream);
    input = to;
  }
}

}  // namespace smelt::cufft
