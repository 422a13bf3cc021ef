// Which bytes of a buffer a call touches.
#pragma once

#include <mpi.h>

#include <optional>
#include <vector>

namespace smelt::mpi {

/// Bytes that lie side by side, at an offset from the buffer's pointer.
struct Run {
  MPI_Aint offset;
  MPI_Aint bytes;

  MPI_Aint end() const { return offset + bytes; }
};

/// `count` elements of a datatype, of which the first is `offset` bytes into the buffer.
struct Block {
  MPI_Count count;
  MPI_Datatype type;
  MPI_Aint offset = 0;
};

/// One block, or in a collective one for each rank.
using Layout = std::vector<Block>;

/// The distance from one element to the next.
MPI_Aint extentOf(MPI_Datatype type);

/// From the lowest byte to the highest. Nothing if there are none.
std::optional<Run> spanOf(const Layout& layout);

/// In the order in which a message fills them. Throws Failure for a distributed array.
std::vector<Run> runsOf(const Layout& layout);

}  // namespace smelt::mpi
