// The ranks of a job, and typed forms of the MPI calls that they make.
#pragma once

#define OMPI_SKIP_MPICXX
#include <mpi.h>

#include <cstdint>
#include <cstdlib>
#include <exception>
#include <vector>

/// The MPI datatype for a struct. Ranks must agree on byte order, as x86-64 and Arm do.
template <typename T>
MPI_Datatype typeOf() {
  static MPI_Datatype type = MPI_DATATYPE_NULL;
  if (type == MPI_DATATYPE_NULL) {
    MPI_Type_contiguous(sizeof(T), MPI_BYTE, &type);
    MPI_Type_commit(&type);
  }
  return type;
}

/// MPI runs while this lives. No status is checked, since by default an error ends the job.
class World {
 public:
  static constexpr int leader = 0;

  World() {
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  /// After a failure the other ranks would wait for ever, so they are ended, once it is reported.
  ~World() {
    if (std::uncaught_exceptions() == 0) {
      MPI_Finalize();
    } else {
      std::atexit([] { MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE); });
    }
  }

  World(const World&) = delete;
  World& operator=(const World&) = delete;

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool isLeader() const { return rank_ == leader; }

  /// Every rank's value, on every rank.
  template <typename T>
  std::vector<T> gather(const T& own) const {
    std::vector<T> all(size_);
    MPI_Allgather(&own, 1, typeOf<T>(), all.data(), 1, typeOf<T>(), MPI_COMM_WORLD);
    return all;
  }

  uint64_t sum(uint64_t own) const {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return own;
  }

  /// Gives every rank the leader's values.
  template <typename T>
  void broadcast(T* values, int count = 1) const {
    MPI_Bcast(values, count, typeOf<T>(), leader, MPI_COMM_WORLD);
  }

  /// Calls `take(values)` on the leader for each rank in turn, so that it never holds them all.
  template <typename T, typename Take>
  void collect(const std::vector<T>& own, Take take) const {
    if (!isLeader()) return send(own, leader);
    take(own);
    for (int rank = 1; rank < size_; ++rank) take(receive<T>(rank));
  }

  /// The reverse: each rank gets what `make(rank)` returns on the leader.
  template <typename T, typename Make>
  std::vector<T> deal(Make make) const {
    if (!isLeader()) return receive<T>(leader);
    std::vector<T> own = make(leader);
    for (int rank = 1; rank < size_; ++rank) send(make(rank), rank);
    return own;
  }

 private:
  template <typename T>
  static void send(const std::vector<T>& values, int rank) {
    MPI_Ssend(values.data(), static_cast<int>(values.size()), typeOf<T>(), rank, 0, MPI_COMM_WORLD);
  }

  template <typename T>
  static std::vector<T> receive(int rank) {
    MPI_Status status;
    int count = 0;
    MPI_Probe(rank, 0, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, typeOf<T>(), &count);
    std::vector<T> values(count);
    MPI_Recv(values.data(), count, typeOf<T>(), rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return values;
  }

  int rank_ = 0;
  int size_ = 1;
};
