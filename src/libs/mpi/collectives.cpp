// Collectives. An argument that a rank's part in the call ignores may hold anything, and so must
// not be looked at.
#include <numeric>

#include "libs/mpi/call.h"

namespace smelt::mpi {
namespace {

/// This process's part in a collective.
struct Role {
  int size = 0;
  int peers = 0;  ///< How many blocks an array of them holds.
  int rank = 0;
  bool isRoot = false;
  bool hasShare = true;  ///< False in the root's group of an intercommunicator.

  explicit Role(MPI_Comm communicator, int root = 0) {
    int isInter = 0;
    PMPI_Comm_test_inter(communicator, &isInter);
    PMPI_Comm_rank(communicator, &rank);
    PMPI_Comm_size(communicator, &size);
    peers = size;
    if (isInter) PMPI_Comm_remote_size(communicator, &peers);
    isRoot = root == (isInter ? MPI_ROOT : rank);
    hasShare = root != MPI_ROOT && root != MPI_PROC_NULL;
  }

  Layout blocks(int count, MPI_Datatype type) const { return {{MPI_Count{count} * peers, type}}; }

  Layout blocks(const int* counts, const int* indices, MPI_Datatype type) const {
    Layout layout(peers);
    const MPI_Aint extent = extentOf(type);
    for (int i = 0; i < peers; ++i) layout[i] = {counts[i], type, indices[i] * extent};
    return layout;
  }

  Layout blocks(const int* counts, const int* offsets, const MPI_Datatype* types) const {
    Layout layout(peers);
    for (int i = 0; i < peers; ++i) layout[i] = {counts[i], types[i], offsets[i]};
    return layout;
  }
};

/// With MPI_IN_PLACE, the result's buffer holds the input too.
void* result(Staging& call, const void* from, void* to, const Layout& layout) {
  return from == MPI_IN_PLACE ? call.inOut(to, layout) : call.out(to, layout);
}

constexpr auto broadcast = [](auto& call, void* buffer, int count, MPI_Datatype type, int root,
                              MPI_Comm communicator, auto... rest) {
  const Role role(communicator, root);
  if (role.isRoot) {
    buffer = const_cast<void*>(call.in(buffer, {{count, type}}));
  } else if (role.hasShare) {
    buffer = call.out(buffer, {{count, type}});
  }
  return call(buffer, count, type, root, communicator, rest...);
};

constexpr auto reduce = [](auto& call, const void* from, void* to, int count, MPI_Datatype type,
                           MPI_Op operation, int root, MPI_Comm communicator, auto... rest) {
  const Role role(communicator, root);
  if (role.isRoot) to = result(call, from, to, {{count, type}});
  if (role.hasShare) from = call.in(from, {{count, type}});
  return call(from, to, count, type, operation, root, communicator, rest...);
};

constexpr auto reduceForAll = [](auto& call, const void* from, void* to, int count,
                                 MPI_Datatype type, auto... rest) {
  to = result(call, from, to, {{count, type}});
  return call(call.in(from, {{count, type}}), to, count, type, rest...);
};

constexpr auto exclusiveScan = [](auto& call, const void* from, void* to, int count,
                                  MPI_Datatype type, MPI_Op operation, MPI_Comm communicator,
                                  auto... rest) {
  if (Role(communicator).rank > 0 || from == MPI_IN_PLACE) {
    to = result(call, from, to, {{count, type}});
  }
  return call(call.in(from, {{count, type}}), to, count, type, operation, communicator, rest...);
};

/// `counts` is an array with one for each rank, or the one that all have.
constexpr auto reduceAndScatter = [](auto& call, const void* from, void* to, auto counts,
                                     MPI_Datatype type, MPI_Op operation, MPI_Comm communicator,
                                     auto... rest) {
  const Role role(communicator);
  MPI_Count own = 0;
  MPI_Count all = 0;
  if constexpr (std::is_pointer_v<decltype(counts)>) {
    own = counts[role.rank];
    all = std::accumulate(counts, counts + role.size, all);
  } else {
    own = counts;
    all = own * role.size;
  }
  to = result(call, from, to, {{from == MPI_IN_PLACE ? all : own, type}});
  return call(call.in(from, {{all, type}}), to, counts, type, operation, communicator, rest...);
};

constexpr auto gather = [](auto& call, const void* from, int count, MPI_Datatype type, void* to,
                           int each, MPI_Datatype toType, int root, MPI_Comm communicator,
                           auto... rest) {
  const Role role(communicator, root);
  if (role.isRoot) to = result(call, from, to, role.blocks(each, toType));
  if (role.hasShare) from = call.in(from, {{count, type}});
  return call(from, count, type, to, each, toType, root, communicator, rest...);
};

constexpr auto gatherV = [](auto& call, const void* from, int count, MPI_Datatype type, void* to,
                            const int* counts, const int* indices, MPI_Datatype toType, int root,
                            MPI_Comm communicator, auto... rest) {
  const Role role(communicator, root);
  if (role.isRoot) to = result(call, from, to, role.blocks(counts, indices, toType));
  if (role.hasShare) from = call.in(from, {{count, type}});
  return call(from, count, type, to, counts, indices, toType, root, communicator, rest...);
};

constexpr auto scatter = [](auto& call, const void* from, int each, MPI_Datatype fromType, void* to,
                            int count, MPI_Datatype type, int root, MPI_Comm communicator,
                            auto... rest) {
  const Role role(communicator, root);
  if (role.isRoot) from = call.in(from, role.blocks(each, fromType));
  if (role.hasShare) to = call.out(to, {{count, type}});
  return call(from, each, fromType, to, count, type, root, communicator, rest...);
};

constexpr auto scatterV = [](auto& call, const void* from, const int* counts, const int* indices,
                             MPI_Datatype fromType, void* to, int count, MPI_Datatype type,
                             int root, MPI_Comm communicator, auto... rest) {
  const Role role(communicator, root);
  if (role.isRoot) from = call.in(from, role.blocks(counts, indices, fromType));
  if (role.hasShare) to = call.out(to, {{count, type}});
  return call(from, counts, indices, fromType, to, count, type, root, communicator, rest...);
};

constexpr auto allGather = [](auto& call, const void* from, int count, MPI_Datatype type, void* to,
                              int each, MPI_Datatype toType, MPI_Comm communicator, auto... rest) {
  to = result(call, from, to, Role(communicator).blocks(each, toType));
  return call(call.in(from, {{count, type}}), count, type, to, each, toType, communicator, rest...);
};

constexpr auto allGatherV = [](auto& call, const void* from, int count, MPI_Datatype type, void* to,
                               const int* counts, const int* indices, MPI_Datatype toType,
                               MPI_Comm communicator, auto... rest) {
  to = result(call, from, to, Role(communicator).blocks(counts, indices, toType));
  from = call.in(from, {{count, type}});
  return call(from, count, type, to, counts, indices, toType, communicator, rest...);
};

constexpr auto allToAll = [](auto& call, const void* from, int fromEach, MPI_Datatype fromType,
                             void* to, int toEach, MPI_Datatype toType, MPI_Comm communicator,
                             auto... rest) {
  const Role role(communicator);
  to = result(call, from, to, role.blocks(toEach, toType));
  from = call.in(from, role.blocks(fromEach, fromType));
  return call(from, fromEach, fromType, to, toEach, toType, communicator, rest...);
};

/// With one datatype on each side, or as MPI_Alltoallw with an array of them.
constexpr auto allToAllV = [](auto& call, const void* from, const int* fromCounts,
                              const int* fromPlaces, auto fromTypes, void* to, const int* toCounts,
                              const int* toPlaces, auto toTypes, MPI_Comm communicator,
                              auto... rest) {
  const Role role(communicator);
  to = result(call, from, to, role.blocks(toCounts, toPlaces, toTypes));
  if (from != MPI_IN_PLACE) from = call.in(from, role.blocks(fromCounts, fromPlaces, fromTypes));
  return call(from, fromCounts, fromPlaces, fromTypes, to, toCounts, toPlaces, toTypes,
              communicator, rest...);
};

}  // namespace

SMELT_COLLECTIVE(Bcast, Ibcast, 5, broadcast)
SMELT_COLLECTIVE(Reduce, Ireduce, 7, reduce)
SMELT_COLLECTIVE(Allreduce, Iallreduce, 6, reduceForAll)
SMELT_COLLECTIVE(Scan, Iscan, 6, reduceForAll)
SMELT_COLLECTIVE(Exscan, Iexscan, 6, exclusiveScan)
SMELT_COLLECTIVE(Reduce_scatter, Ireduce_scatter, 6, reduceAndScatter)
SMELT_COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, 6, reduceAndScatter)
SMELT_COLLECTIVE(Gather, Igather, 8, gather)
SMELT_COLLECTIVE(Gatherv, Igatherv, 9, gatherV)
SMELT_COLLECTIVE(Scatter, Iscatter, 8, scatter)
SMELT_COLLECTIVE(Scatterv, Iscatterv, 9, scatterV)
SMELT_COLLECTIVE(Allgather, Iallgather, 7, allGather)
SMELT_COLLECTIVE(Allgatherv, Iallgatherv, 8, allGatherV)
SMELT_COLLECTIVE(Alltoall, Ialltoall, 7, allToAll)
SMELT_COLLECTIVE(Alltoallv, Ialltoallv, 9, allToAllV)
SMELT_COLLECTIVE(Alltoallw, Ialltoallw, 9, allToAllV)

}  // namespace smelt::mpi
