#pragma once

#include <cuda_runtime_api.h>

#include <map>
#include <mutex>

namespace smelt::runtime {

/// Throws unless a launch may have the attribute. Only a cluster would change what a kernel does.
void checkLaunchAttribute(cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value);

/// The attributes of a stream or a kernel node. They are kept only to be read back.
class Hints {
 public:
  Hints() = default;
  Hints(const Hints& other) : values_(other.values()) {}
  Hints& operator=(const Hints& other);

  cudaLaunchAttributeValue get(cudaLaunchAttributeID id) const;
  void set(cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value);

 private:
  using Values = std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue>;

  Values values() const;

  mutable std::mutex mutex_;
  Values values_;
};

}  // namespace smelt::runtime
