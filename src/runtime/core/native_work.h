#pragma once

#include "runtime/core/context.h"

namespace smelt::runtime {

/// A NativeCommand, with what the queue needs to keep its batch short. It cannot be sliced.
class NativeWork {
 public:
  /// `threads` stands for its size: work of the same name takes time in proportion.
  NativeWork(Context& context, std::shared_ptr<const NativeCommand> command, uint64_t threads);

  const std::string& name() const { return command_->name; }
  void run(Context& context, Stream& stream) const;

 private:
  std::shared_ptr<const NativeCommand> command_;
  uint64_t threads_;
  std::shared_ptr<Pace> pace_;  ///< Null unless the device has a batchTimeLimit.
};

}  // namespace smelt::runtime
