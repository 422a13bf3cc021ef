#include "libs/mpi/layout.h"

#include <algorithm>

#include "libs/mpi/failure.h"

namespace smelt::mpi {
namespace {

using Runs = std::vector<Run>;

/// MPI itself objects to a negative count or a null datatype.
bool isEmpty(const Block& block) {
  if (block.count <= 0 || block.type == MPI_DATATYPE_NULL) return true;
  MPI_Count bytes = 0;
  PMPI_Type_size_x(block.type, &bytes);
  return bytes == 0;
}

Run spanOf(MPI_Datatype type) {
  Run span = {};
  PMPI_Type_get_true_extent(type, &span.offset, &span.bytes);
  return span;
}

void append(Runs& runs, Run run) {
  if (!runs.empty() && runs.back().end() == run.offset) {
    runs.back().bytes += run.bytes;
  } else {
    runs.push_back(run);
  }
}

/// Appends `count` copies of `element`, the first at `offset` and each `stride` after the last.
void repeat(Runs& runs, const Runs& element, MPI_Aint offset, MPI_Count count, MPI_Aint stride) {
  if (count > 0 && element.size() == 1 && element[0].bytes == stride) {
    append(runs, {offset + element[0].offset, static_cast<MPI_Aint>(count * stride)});
    return;
  }
  for (MPI_Count i = 0; i < count; ++i, offset += stride) {
    for (const Run& run : element) append(runs, {offset + run.offset, run.bytes});
  }
}

Runs repeated(const Runs& element, MPI_Aint offset, MPI_Count count, MPI_Aint stride) {
  Runs runs;
  repeat(runs, element, offset, count, stride);
  return runs;
}

struct Envelope {
  int integers = 0;
  int addresses = 0;
  int types = 0;
  int combiner = 0;

  explicit Envelope(MPI_Datatype type) {
    PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
  }

  bool isDerived() const { return types > 0; }
};

/// The arguments that a derived datatype was made from.
struct Recipe {
  std::vector<int> integers;
  std::vector<MPI_Aint> addresses;
  std::vector<MPI_Datatype> types;

  Recipe(MPI_Datatype type, const Envelope& sizes)
      : integers(sizes.integers), addresses(sizes.addresses), types(sizes.types) {
    PMPI_Type_get_contents(type, sizes.integers, sizes.addresses, sizes.types, integers.data(),
                           addresses.data(), types.data());
  }

  ~Recipe() {
    for (MPI_Datatype& type : types) {
      if (Envelope(type).isDerived()) PMPI_Type_free(&type);
    }
  }

  Recipe(const Recipe&) = delete;
  Recipe& operator=(const Recipe&) = delete;
};

/// The integers are the number of dimensions; the sizes, subsizes and starts; and the order.
Runs subarrayRuns(const std::vector<int>& integers, Runs runs, MPI_Aint stride) {
  const int dimensions = integers[0];
  for (int i = 0; i < dimensions; ++i) {
    const int axis = 1 + (integers.back() == MPI_ORDER_C ? dimensions - 1 - i : i);
    const MPI_Aint start = integers[axis + 2 * dimensions] * stride;
    runs = repeated(runs, start, integers[axis + dimensions], stride);
    stride *= integers[axis];
  }
  return runs;
}

/// The blocks of an indexed datatype or a struct.
Layout blocksOf(int combiner, const Recipe& recipe) {
  const int count = recipe.integers[0];
  const bool equalLengths =
      combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK;
  const int* lengths = recipe.integers.data() + 1;
  const int* indices = lengths + (equalLengths ? 1 : count);
  Layout blocks;
  for (int i = 0; i < count; ++i) {
    MPI_Datatype type = recipe.types[combiner == MPI_COMBINER_STRUCT ? i : 0];
    blocks.push_back(
        {lengths[equalLengths ? 0 : i], type,
         recipe.addresses.empty() ? indices[i] * extentOf(type) : recipe.addresses[i]});
  }
  return blocks;
}

Runs elementRuns(MPI_Datatype type) {
  const Envelope envelope(type);
  // The one predefined datatype with a gap inside.
  if (type == MPI_SHORT_INT) return {{0, sizeof(short)}, {alignof(int), sizeof(int)}};
  if (!envelope.isDerived()) return {spanOf(type)};

  const Recipe recipe(type, envelope);
  const std::vector<int>& integers = recipe.integers;
  MPI_Datatype part = recipe.types[0];
  switch (envelope.combiner) {
    case MPI_COMBINER_DUP:
    case MPI_COMBINER_RESIZED:
      return runsOf({{1, part}});
    case MPI_COMBINER_CONTIGUOUS:
      return runsOf({{integers[0], part}});
    case MPI_COMBINER_VECTOR:
      return repeated(runsOf({{integers[1], part}}), 0, integers[0], integers[2] * extentOf(part));
    case MPI_COMBINER_HVECTOR:
      return repeated(runsOf({{integers[1], part}}), 0, integers[0], recipe.addresses[0]);
    case MPI_COMBINER_SUBARRAY:
      return subarrayRuns(integers, runsOf({{1, part}}), extentOf(part));
    case MPI_COMBINER_INDEXED:
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_INDEXED_BLOCK:
    case MPI_COMBINER_HINDEXED_BLOCK:
    case MPI_COMBINER_STRUCT:
      return runsOf(blocksOf(envelope.combiner, recipe));
    default:
      throw Failure("a datatype from MPI_Type_create_darray cannot describe this device's memory");
  }
}

}  // namespace

MPI_Aint extentOf(MPI_Datatype type) {
  MPI_Aint lowerBound = 0;
  MPI_Aint extent = 0;
  if (type != MPI_DATATYPE_NULL) PMPI_Type_get_extent(type, &lowerBound, &extent);
  return extent;
}

std::optional<Run> spanOf(const Layout& layout) {
  std::optional<Run> all;
  for (const Block& block : layout) {
    if (isEmpty(block)) continue;
    const Run first = spanOf(block.type);
    const MPI_Aint toLast = (block.count - 1) * extentOf(block.type);  // It may be negative.
    MPI_Aint low = block.offset + first.offset + std::min<MPI_Aint>(toLast, 0);
    MPI_Aint high = block.offset + first.end() + std::max<MPI_Aint>(toLast, 0);
    if (all) {
      low = std::min(low, all->offset);
      high = std::max(high, all->end());
    }
    all = {low, high - low};
  }
  return all;
}

std::vector<Run> runsOf(const Layout& layout) {
  Runs runs;
  Runs element;
  MPI_Datatype known = MPI_DATATYPE_NULL;
  for (const Block& block : layout) {
    if (isEmpty(block)) continue;
    if (block.type != known) element = elementRuns(block.type);
    known = block.type;
    repeat(runs, element, block.offset, block.count, extentOf(block.type));
  }
  return runs;
}

}  // namespace smelt::mpi
