// The kernels of recurrent networks, apart from their products.
#pragma once

#include <cudnn_adv.h>

#include "libs/cudnn/tensor.h"

namespace smelt::cudnn {

/// One time step of one layer in one direction. All is in the compute type, and has a row for each
/// sequence. A sequence that does not reach this step keeps its state.
struct Step {
  cudnnRNNMode_t cell;
  int time, batch, hidden, outputs;
  int stateStride;     ///< Between rows of h. Those of the others have no gaps.
  const int* lengths;  ///< On the device.
  Scalar lowestCell, highestCell;

  /// Forward, `gates` comes with the products and is left with the gates' values; backward, it is
  /// left with the products' gradients. A GRU has the products of h in `recurrent`.
  void *gates, *recurrent;
  const void *inputBias, *recurrentBias;  ///< Optional.
  void *hBefore, *hAfter, *cBefore, *cAfter;
  /// If the layer projects: what is projected, or its gradient. The projection is added to hAfter.
  void* unprojected;

  const void* dhAfter;
  void* dhBefore;  ///< Added to. The share that passes through the recurrent product is left out.
  void* dc;        ///< Updated in place.
};

void stepForward(const Step& step, bool isDouble, cudaStream_t stream);
void stepBackward(const Step& step, bool isDouble, cudaStream_t stream);

/// A program's sequences, in which row `starts[time] + sequence * spacing` has one step of one.
struct Sequences {
  Tensor values;
  const int *lengths, *starts;  ///< On the device.
  int spacing;
  bool fillsPadding;
  Scalar padding;
};

/// `dense` is [time, sequence, width], and gets 0 past each sequence's end.
void gather(const Sequences& sequences, const Tensor& dense, cudaStream_t stream);
void scatter(const Tensor& dense, const Sequences& sequences, cudaStream_t stream);

/// Unlike a copy from the host, this is done with `values` when it returns, even in a capture.
void upload(const int* values, int count, int* destination, cudaStream_t stream);

}  // namespace smelt::cudnn
