// Why a call cannot be made, and how the program learns of it.
#pragma once

#include <cuda_runtime_api.h>
#include <mpi.h>

#include <cstdio>
#include <stdexcept>
#include <string>

namespace smelt::mpi {

using Failure = std::runtime_error;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw Failure(std::string("CUDA: ") + cudaGetErrorString(status));
}

/// Runs `body`. A failure is printed, and then goes to the communicator's error handler like one
/// of MPI's own, which by default ends the job.
int reportingFailures(const char* call, MPI_Comm communicator, const auto& body) noexcept {
  try {
    return body();
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "smelt: %s: %s\n", call, failure.what());
    PMPI_Comm_call_errhandler(communicator, MPI_ERR_BUFFER);
    return MPI_ERR_BUFFER;
  }
}

}  // namespace smelt::mpi
