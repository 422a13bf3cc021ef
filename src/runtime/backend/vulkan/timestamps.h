#pragma once

#include <deque>
#include <mutex>

#include "runtime/backend/backend.h"
#include "runtime/backend/vulkan/logical_device.h"

namespace smelt::runtime::vulkan {

/// Lends out timestamp queries. It must outlive them.
class TimestampPool {
 public:
  explicit TimestampPool(const LogicalDevice& device) : device_(device) {}

  /// Records the time at which all earlier commands have finished.
  std::unique_ptr<Timestamp> write(VkCommandBuffer commands);

 private:
  struct Query {
    VkQueryPool pool;
    uint32_t index;
  };
  class Loan;

  Query borrow();

  const LogicalDevice& device_;
  std::mutex mutex_;
  std::deque<Owned<VkQueryPool>> pools_;
  std::vector<Query> unused_;
};

}  // namespace smelt::runtime::vulkan
