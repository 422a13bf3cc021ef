#include "runtime/support/failure.h"

#include <cxxabi.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <new>
#include <set>

namespace smelt::runtime {

void warn(const std::string& message) {
  struct Printed {
    std::mutex mutex;
    std::set<std::string> lines;
  };
  static auto* printed = new Printed;  // Never destroyed: static destructors may still fail.
  const std::scoped_lock lock(printed->mutex);
  if (printed->lines.insert(message).second) std::fprintf(stderr, "smelt: %s\n", message.c_str());
}

void failLoudly(cudaError_t code, const std::string& message) {
  warn(message);
  throw Failure(code);
}

void requireResource(const std::string& kernel, uint64_t needed, const char* what,
                     const std::string& device, uint64_t most) {
  if (needed <= most) return;
  failLoudly(cudaErrorLaunchOutOfResources, "kernel " + kernel + " needs " +
                                                std::to_string(needed) + " " + what + "; " +
                                                device + " allows it " + std::to_string(most));
}

cudaError_t currentFailure() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure.code();
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "smelt: %s\n", error.what());
    return cudaErrorUnknown;
  } catch (...) {
    return cudaErrorUnknown;
  }
}

std::string demangle(const std::string& name) {
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : name;
}

}  // namespace smelt::runtime
