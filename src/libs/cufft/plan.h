#pragma once

#include "libs/cufft/schedule.h"

namespace smelt::cufft {

/// Its methods throw libs::Failure.
class Plan {
 public:
  explicit Plan(Shape shape);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  void run(const void* input, void* output, bool isInverse, cudaStream_t stream);

 private:
  bool offerToMps(const void* input, void* output, bool isInverse, cudaStream_t stream) const;

  Shape shape_;
  Tables tables_;
};

}  // namespace smelt::cufft
