#pragma once

#include "libs/cufft/schedule.h"

namespace smelt::cufft {

/// Its methods throw libs::Failure.
class Plan {
 public:
  explicit Plan(Shape shape);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  [[nodiscard]] const Shape& shape() const { return shape_; }
  void run(const void* input, void* output, bool isInverse, cudaStream_t stream);

 private:
  bool offerToMps(const void* input, void* output, bool isInverse, cudaStream_t stream) const;

  Shape shape_;
  Tables tables_;
  /// By whether they are inverse, then by whether they work in place.
  std::map<std::pair<bool, bool>, Schedule> schedules_;
};

}  // namespace smelt::cufft
