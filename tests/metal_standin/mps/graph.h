#pragma once

#include <map>
#include <set>

#include "core/command_buffer.h"
#include "mps/tensors.h"

namespace standin::mps {

/// Elements in a buffer.
struct Array {
  /// Rows that are not packed begin at multiples of 16 bytes.
  Array(std::shared_ptr<Buffer> buffer, uint64_t offset, Type type, List shape, bool packsRows);

  Array view(List shape, List strides) const;
  /// The offset just past the last element.
  uint64_t end() const;

  std::shared_ptr<Buffer> buffer;
  uint64_t offset;
  Type type;
  List shape;
  List strides;
};

using Bindings = std::map<Tensor, Array>;

class Graph {
 public:
  /// Aborts if the tensor's operands are another graph's.
  void add(const Tensor& tensor);

  /// Only tracked buffers order the work. In turn it commits no command buffer, the one that it has
  /// encoded on, and the ones before and after that too, as MPS is free to.
  void encode(const Bindings& feeds, const Bindings& results,
              const std::function<std::shared_ptr<CommandBuffer>()>& current,
              const std::function<void()>& commitAndContinue);

 private:
  std::set<Tensor> tensors_;
  uint64_t number_ = 0;  ///< In the order of their first use, from 1.
};

}  // namespace standin::mps
