// How the runtime fails: an exception that the API layer turns into a CUDA error code.
#pragma once

#include <driver_types.h>

#include <cstdint>
#include <exception>
#include <string>

namespace smelt::runtime {

class Failure : public std::exception {
 public:
  explicit Failure(cudaError_t code) : code_(code) {}
  cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

/// Prints one line to standard error, unless the same line has been printed before.
void warn(const std::string& message);

/// For a call that CUDA would refuse too.
inline void require(bool condition, cudaError_t code = cudaErrorInvalidValue) {
  if (!condition) throw Failure(code);
}

/// For a failure that is Smelt's own. Most programs never check a status, so it is also printed.
[[noreturn]] void failLoudly(cudaError_t code, const std::string& message);

/// Fails loudly if a kernel needs more of something than the device allows it.
void requireResource(const std::string& kernel, uint64_t needed, const char* what,
                     const std::string& device, uint64_t most);

/// The code for the exception that is being handled.
cudaError_t currentFailure() noexcept;

/// A kernel's or variable's name as the source spells it.
std::string demangle(const std::string& name);

}  // namespace smelt::runtime
