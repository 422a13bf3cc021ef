#pragma once

#include <optional>
#include <vector>

#include "libs/common/device_array.h"
#include "libs/curand/draws.h"

namespace smelt::curand {

/// Its methods throw libs::Failure.
class Generator {
 public:
  Generator(bool isPhilox, bool isOnHost) : isPhilox_(isPhilox), isOnHost_(isOnHost) {}

  void setStream(cudaStream_t stream) { stream_ = stream; }
  // Each of these starts the numbers again.
  void setSeed(uint64_t seed);
  void setOffset(uint64_t offset);

  /// Makes the starting states, unless that has been done.
  void prepare();
  void generate(const Request& request);

 private:
  template <bool IsDouble>
  void generateAs(const Request& request);
  template <class Job>
  void run(const Job& job, uint64_t threads) const;
  curandState* states() { return isOnHost_ ? hostStates_.data() : deviceStates_.data(); }

  bool isPhilox_;
  bool isOnHost_;
  cudaStream_t stream_ = nullptr;
  uint64_t seed_ = 0;
  uint64_t offset_ = 0;
  /// Counts Philox's numbers or XORWOW's items, once there are states.
  std::optional<uint64_t> position_;
  std::vector<curandState> hostStates_;
  libs::DeviceArray<curandState> deviceStates_;
};

}  // namespace smelt::curand
