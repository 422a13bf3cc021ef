// Gives MPI host memory in place of a call's device memory.
#pragma once

#include <cstdint>
#include <memory>

#include "libs/mpi/layout.h"

namespace smelt::mpi {

/// Host memory with the layout of a device buffer, so that the call keeps its counts and datatypes.
/// Only the runs are ever copied: what lies between them may belong to a kernel or another message.
struct Mirror {
  uintptr_t device;
  uintptr_t host;
  std::vector<Run> runs;
  std::shared_ptr<void> memory;
  bool isRead;
  bool isWritten;
};

/// The buffers of one call. All of its functions throw Failure.
class Staging {
 public:
  // Each returns the pointer for MPI: to the same memory if the host can see it, else to a mirror.
  const void* in(const void* buffer, const Layout& layout);
  void* out(void* buffer, const Layout& layout);
  /// For a buffer that MPI reads too, or may leave as it is.
  void* inOut(void* buffer, const Layout& layout);

  bool usesDevice() const { return usesDevice_; }
  bool hasMirrors() const { return !mirrors_.empty(); }
  bool writesBack() const;

  /// Waits for the device's earlier work, and fills the mirrors that MPI reads.
  void load() const;

  /// Copies to the device what MPI has written. A message may be shorter than its buffer.
  void store(MPI_Count bytes = INT64_MAX) const;

 private:
  void* add(const void* buffer, const Layout& layout, bool isRead, bool isWritten);

  std::vector<Mirror> mirrors_;
  bool usesDevice_ = false;
};

/// The length of the message that a receive has taken: none if it was cancelled.
MPI_Count bytesReceived(const MPI_Status& status);

/// Whether the memory is the device's, though the host may happen to see it.
bool isOnDevice(const void* buffer);
bool isOnDevice(const void* buffer, const Layout& layout);

}  // namespace smelt::mpi
