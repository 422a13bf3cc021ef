// Keeps a call's mirrors until its request completes.
#pragma once

#include "libs/mpi/staging.h"

namespace smelt::mpi {

/// A call that has returned before its end.
struct Operation {
  Staging staging;
  bool isReceive = false;  ///< Its status says how much of the buffer was written.
  bool isPersistent = false;
  bool isActive = false;

  /// Writes back, once for each start. Throws Failure.
  void complete(const MPI_Status& status);
};

/// From here on, the calls that start, complete or free `request` look after `operation`.
void track(MPI_Request request, Operation operation);

}  // namespace smelt::mpi
