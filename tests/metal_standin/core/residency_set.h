#pragma once

#include <memory>
#include <mutex>
#include <set>

#include "core/buffer.h"

namespace standin {

/// Additions and removals take effect at `commit`.
class ResidencySet {
 public:
  void add(std::shared_ptr<Buffer> buffer);
  void remove(const std::shared_ptr<Buffer>& buffer);
  void clear();
  void commit();

  /// With the changes that are not committed yet.
  Buffers staged() const;
  Buffers committed() const;

 private:
  mutable std::mutex mutex_;
  Buffers staged_;
  Buffers committed_;
};

using ResidencySets = std::set<std::shared_ptr<ResidencySet>>;

/// Adds to the sets of a queue or a command buffer, which holds at most 32.
void attach(ResidencySets& sets, std::shared_ptr<ResidencySet> set);

}  // namespace standin
