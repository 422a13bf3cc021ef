// How a library's call fails. Inner code throws; each entry point turns that into its own status.
#pragma once

#include <driver_types.h>

#include <new>

namespace smelt::libs {

/// The outcomes that every library has a status for.
enum class Status {
  Success,
  NotInitialized,
  InvalidValue,
  NotSupported,
  OutOfMemory,
  ExecutionFailed
};

struct Failure {
  Status status;
  const char* unsupported = nullptr;  ///< What Smelt lacks, if the user is to be told.
};

[[noreturn]] void fail(Status status);

inline void require(bool condition, Status otherwise = Status::InvalidValue) {
  if (!condition) fail(otherwise);
}

/// Fails with NotSupported, and has standard error name `what`, such as "a stride of 0".
[[noreturn]] void unsupported(const char* what);

/// Fails if a call of the runtime did.
void check(cudaError_t error);

/// Prints "smelt: FUNCTION does not support WHAT", once for each such line.
void sayUnsupportedOnce(const char* function, const char* what);

/// Runs the body of the entry point `function`.
template <class Body>
Status attempt(const char* function, const Body& body) {
  try {
    body();
    return Status::Success;
  } catch (const Failure& failure) {
    if (failure.unsupported != nullptr) sayUnsupportedOnce(function, failure.unsupported);
    return failure.status;
  } catch (const std::bad_alloc&) {
    return Status::OutOfMemory;
  }
}

}  // namespace smelt::libs
