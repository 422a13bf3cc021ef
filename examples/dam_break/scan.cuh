// Prefix sums on the device.
#pragma once

#include "device_array.cuh"

/// Counters that can be turned into offsets.
class Counts {
 public:
  explicit Counts(size_t size);

  unsigned* data() const { return values_.data(); }
  void clear() { values_.clear(); }

  /// Replaces each counter with the sum of those before it.
  void exclusiveScan();

 private:
  DeviceArray<unsigned> values_;
  DeviceArray<unsigned> tileSums_;
};
