#include "libs/cufft/plan.h"

#include "libs/mps/operations.h"

namespace smelt::cufft {
namespace {

mps::Tensor tensorOf(const Shape& shape, const void* data, const Layout& layout) {
  const Sizes sizes = layout.isReal ? shape.sizes : shape.complexSizes();
  mps::Tensor tensor = {.data = data,
                        .type = layout.isReal ? mps::Type::Float : mps::Type::ComplexFloat,
                        .rank = 1 + shape.rank};
  for (int i = 0; i < tensor.rank; ++i) {
    const int axis = i == 0 ? 0 : axes - tensor.rank + i;
    tensor.sizes[i] = sizes[axis];
    tensor.strides[i] = layout.strides[axis];
  }
  return tensor;
}

}  // namespace

Plan::Plan(Shape shape) : shape_(std::move(shape)), tables_(shape_.isDouble()) {
  // This also makes the tables, so that a transform neither waits nor disturbs a stream's capture.
  for (const bool isInverse : {false, true}) {
    for (const bool isInPlace : {false, true}) {
      Schedule schedule(tables_);
      schedule.addWhole(shape_, isInverse, isInPlace);
      schedules_.emplace(std::pair(isInverse, isInPlace), std::move(schedule));
    }
  }
}

void Plan::run(const void* input, void* output, bool isInverse, cudaStream_t stream) {
  if (offerToMps(input, output, isInverse, stream)) return;
  schedules_.at({isInverse, input == output}).run(input, output, stream);
}

bool Plan::offerToMps(const void* input, void* output, bool isInverse, cudaStream_t stream) const {
  const bool isInPlace = input == output;
  return !shape_.isDouble() &&
         mps::take(mps::Fft{.from = tensorOf(shape_, input, shape_.inputLayout(isInPlace)),
                            .to = tensorOf(shape_, output, shape_.outputLayout(isInPlace)),
                            .isInverse = isInverse ? 1 : 0},
                   stream);
}

}  // namespace smelt::cufft
