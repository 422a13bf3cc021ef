// The calls that take a buffer and cannot take device memory. They refuse it on every backend, even
// where it would work, so that a program that runs on one runs on all.
#include <utility>

#include "libs/mpi/call.h"

namespace smelt::mpi {
namespace {

/// Looks for device memory among a call's arguments, from first to last.
class Search {
 public:
  template <class Argument>
  bool findsIn(Argument argument) {
    if constexpr (std::is_same_v<Argument, void*> || std::is_same_v<Argument, const void*>) {
      isAtBottom_ = argument == MPI_BOTTOM;
      return isOnDevice(argument);
    } else if constexpr (std::is_same_v<Argument, MPI_Datatype>) {
      return std::exchange(isAtBottom_, false) && isOnDevice(MPI_BOTTOM, {{1, argument}});
    }
    return false;
  }

 private:
  bool isAtBottom_ = false;  ///< The next datatype holds the addresses.
};

constexpr auto hostOnly = [](auto& call, auto... arguments) {
  Search search;
  if ((search.findsIn(arguments) || ...)) {
    throw Failure("this call cannot take device memory; copy the buffer to the host");
  }
  return call(arguments...);
};

/// The shape of MPI 4's partitioned calls, which Open MPI 4's header lacks.
template <class Buffer>
using Partitioned = int (*)(Buffer, int, MPI_Count, MPI_Datatype, int, int, MPI_Comm);

}  // namespace

SMELT_COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, 7, hostOnly)
SMELT_COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, 8, hostOnly)
SMELT_COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, 7, hostOnly)
SMELT_COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, 9, hostOnly)
SMELT_COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, 9, hostOnly)

SMELT_CALL(Win_create, 6, hostOnly)
SMELT_CALL(Win_attach, 3, hostOnly)
SMELT_CALL(Put, 8, hostOnly)
SMELT_CALL(Get, 8, hostOnly)
SMELT_CALL(Accumulate, 9, hostOnly)
SMELT_CALL(Get_accumulate, 12, hostOnly)
SMELT_CALL(Rput, 9, hostOnly)
SMELT_CALL(Rget, 9, hostOnly)
SMELT_CALL(Raccumulate, 10, hostOnly)
SMELT_CALL(Rget_accumulate, 13, hostOnly)
SMELT_CALL(Fetch_and_op, 7, hostOnly)
SMELT_CALL(Compare_and_swap, 7, hostOnly)

SMELT_CALL(File_iread, 5, hostOnly)
SMELT_CALL(File_iread_all, 5, hostOnly)
SMELT_CALL(File_iread_at, 6, hostOnly)
SMELT_CALL(File_iread_at_all, 6, hostOnly)
SMELT_CALL(File_iread_shared, 5, hostOnly)
SMELT_CALL(File_iwrite, 5, hostOnly)
SMELT_CALL(File_iwrite_all, 5, hostOnly)
SMELT_CALL(File_iwrite_at, 6, hostOnly)
SMELT_CALL(File_iwrite_at_all, 6, hostOnly)
SMELT_CALL(File_iwrite_shared, 5, hostOnly)
SMELT_CALL(File_read, 5, hostOnly)
SMELT_CALL(File_read_all, 5, hostOnly)
SMELT_CALL(File_read_all_begin, 4, hostOnly)
SMELT_CALL(File_read_at, 6, hostOnly)
SMELT_CALL(File_read_at_all, 6, hostOnly)
SMELT_CALL(File_read_at_all_begin, 5, hostOnly)
SMELT_CALL(File_read_ordered, 5, hostOnly)
SMELT_CALL(File_read_ordered_begin, 4, hostOnly)
SMELT_CALL(File_read_shared, 5, hostOnly)
SMELT_CALL(File_write, 5, hostOnly)
SMELT_CALL(File_write_all, 5, hostOnly)
SMELT_CALL(File_write_all_begin, 4, hostOnly)
SMELT_CALL(File_write_at, 6, hostOnly)
SMELT_CALL(File_write_at_all, 6, hostOnly)
SMELT_CALL(File_write_at_all_begin, 5, hostOnly)
SMELT_CALL(File_write_ordered, 5, hostOnly)
SMELT_CALL(File_write_ordered_begin, 4, hostOnly)
SMELT_CALL(File_write_shared, 5, hostOnly)

SMELT_CALL(Pack_external, 7, hostOnly)
SMELT_CALL(Unpack_external, 7, hostOnly)
SMELT_CALL(Buffer_attach, 2, hostOnly)

// NOLINTBEGIN(readability-identifier-naming)
SMELT_DEFINE_CALL(MPI_Isendrecv, hostOnly, PMPI_Sendrecv, 11, (MPI_Request * request), (request))
SMELT_DEFINE_CALL(MPI_Isendrecv_replace, hostOnly, PMPI_Sendrecv_replace, 8,
                  (MPI_Request * request), (request))
SMELT_PERSISTENT_CALL(MPI_Psend_init, hostOnly, Partitioned<const void*>(), 7)
SMELT_PERSISTENT_CALL(MPI_Precv_init, hostOnly, Partitioned<void*>(), 7)
// NOLINTEND(readability-identifier-naming)

}  // namespace smelt::mpi
