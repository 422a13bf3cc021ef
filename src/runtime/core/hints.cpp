#include "runtime/core/hints.h"

#include "runtime/support/failure.h"

namespace smelt::runtime {

void checkLaunchAttribute(cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value) {
  require(static_cast<unsigned>(id) <= cudaLaunchAttributeMemSyncDomain ||
          id == cudaLaunchAttributeLaunchCompletionEvent ||
          id == cudaLaunchAttributePreferredSharedMemoryCarveout);
  if (id == cudaLaunchAttributeAccessPolicyWindow) {
    require(value.accessPolicyWindow.hitRatio >= 0 && value.accessPolicyWindow.hitRatio <= 1);
  }
  if (id == cudaLaunchAttributeClusterDimension &&
      (value.clusterDim.x | value.clusterDim.y | value.clusterDim.z) > 1) {
    failLoudly(cudaErrorNotSupported, "clusters of blocks are not supported");
  }
}

Hints& Hints::operator=(const Hints& other) {
  if (this == &other) return *this;
  Values copy = other.values();
  const std::scoped_lock lock(mutex_);
  values_.swap(copy);
  return *this;
}

cudaLaunchAttributeValue Hints::get(cudaLaunchAttributeID id) const {
  const std::scoped_lock lock(mutex_);
  if (const auto found = values_.find(id); found != values_.end()) return found->second;
  cudaLaunchAttributeValue usual{};
  if (id == cudaLaunchAttributeSynchronizationPolicy) usual.syncPolicy = cudaSyncPolicyAuto;
  return usual;
}

void Hints::set(cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value) {
  checkLaunchAttribute(id, value);
  const std::scoped_lock lock(mutex_);
  values_[id] = value;
}

Hints::Values Hints::values() const {
  const std::scoped_lock lock(mutex_);
  return values_;
}

}  // namespace smelt::runtime
