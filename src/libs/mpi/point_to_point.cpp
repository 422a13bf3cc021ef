// Sends and receives, and the calls that touch buffers without sending anything.
#include <algorithm>

#include "libs/mpi/call.h"

namespace smelt::mpi {
namespace {

constexpr auto send = [](auto& call, const void* buffer, int count, MPI_Datatype type,
                         auto... rest) {
  return call(call.in(buffer, {{count, type}}), count, type, rest...);
};

constexpr auto receive = [](auto& call, void* buffer, int count, MPI_Datatype type, auto... rest) {
  call.expectMessage();
  return call(call.out(buffer, {{count, type}}), count, type, rest...);
};

constexpr auto sendAndReceive = [](auto& call, const void* from, int sendCount,
                                   MPI_Datatype sendType, int destination, int tag, void* to,
                                   int count, MPI_Datatype type, auto... rest) {
  call.expectMessage();
  from = call.in(from, {{sendCount, sendType}});
  to = call.out(to, {{count, type}});
  return call(from, sendCount, sendType, destination, tag, to, count, type, rest...);
};

constexpr auto replace = [](auto& call, void* buffer, int count, MPI_Datatype type, auto... rest) {
  return call(call.inOut(buffer, {{count, type}}), count, type, rest...);
};

/// The part of a packed buffer that `count` elements take, from `position` on.
Layout packed(int count, MPI_Datatype type, int size, const int* position, MPI_Comm communicator) {
  int bytes = 0;
  if (position == nullptr) return {};
  PMPI_Pack_size(count, type, communicator, &bytes);
  return {{std::min(bytes, size - *position), MPI_BYTE, *position}};
}

constexpr auto pack = [](auto& call, const void* from, int count, MPI_Datatype type, void* to,
                         int size, int* position, MPI_Comm communicator) {
  from = call.in(from, {{count, type}});
  to = call.inOut(to, packed(count, type, size, position, communicator));
  return call(from, count, type, to, size, position, communicator);
};

constexpr auto unpack = [](auto& call, const void* from, int size, int* position, void* to,
                           int count, MPI_Datatype type, MPI_Comm communicator) {
  from = call.in(from, packed(count, type, size, position, communicator));
  return call(from, size, position, call.out(to, {{count, type}}), count, type, communicator);
};

constexpr auto reduceLocally = [](auto& call, const void* from, void* to, int count,
                                  MPI_Datatype type, MPI_Op operation) {
  from = call.in(from, {{count, type}});
  return call(from, call.inOut(to, {{count, type}}), count, type, operation);
};

}  // namespace

SMELT_CALL(Send, 6, send)
SMELT_CALL(Bsend, 6, send)
SMELT_CALL(Rsend, 6, send)
SMELT_CALL(Ssend, 6, send)
SMELT_CALL(Isend, 7, send)
SMELT_CALL(Ibsend, 7, send)
SMELT_CALL(Irsend, 7, send)
SMELT_CALL(Issend, 7, send)
SMELT_CALL(Send_init, 7, send)
SMELT_CALL(Bsend_init, 7, send)
SMELT_CALL(Rsend_init, 7, send)
SMELT_CALL(Ssend_init, 7, send)

SMELT_CALL(Recv, 7, receive)
SMELT_CALL(Irecv, 7, receive)
SMELT_CALL(Recv_init, 7, receive)
SMELT_CALL(Mrecv, 5, receive)
SMELT_CALL(Imrecv, 5, receive)

SMELT_CALL(Sendrecv, 12, sendAndReceive)
SMELT_CALL(Sendrecv_replace, 9, replace)

SMELT_CALL(Pack, 7, pack)
SMELT_CALL(Unpack, 7, unpack)
SMELT_CALL(Reduce_local, 5, reduceLocally)

}  // namespace smelt::mpi
