#include "runtime/backend/vulkan/timestamps.h"

#include <cmath>

namespace smelt::runtime::vulkan {

class TimestampPool::Loan final : public Timestamp {
 public:
  Loan(TimestampPool& owner, Query query) : owner_(owner), query_(query) {}

  ~Loan() override {
    const std::scoped_lock lock(owner_.mutex_);
    owner_.unused_.push_back(query_);
  }

  int64_t nanoseconds() const override {
    const LogicalDevice& device = owner_.device_;
    uint64_t ticks = 0;
    check(device.vkGetQueryPoolResults(device.handle, query_.pool, query_.index, 1, sizeof ticks,
                                       &ticks, sizeof ticks,
                                       VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "read a timestamp");
    // A double would round away the nanoseconds of a clock that counts from 1970.
    const long double period = device.physical.properties.limits.timestampPeriod;
    return std::llround(static_cast<long double>(ticks) * period);
  }

 private:
  TimestampPool& owner_;
  const Query query_;
};

std::unique_ptr<Timestamp> TimestampPool::write(VkCommandBuffer commands) {
  const Query query = borrow();
  device_.vkResetQueryPool(device_.handle, query.pool, query.index, 1);
  device_.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, query.pool,
                              query.index);
  return std::make_unique<Loan>(*this, query);
}

TimestampPool::Query TimestampPool::borrow() {
  const std::scoped_lock lock(mutex_);
  if (unused_.empty()) {
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = 256};
    Owned<VkQueryPool>& pool = pools_.emplace_back(device_, device_.vkDestroyQueryPool);
    check(device_.vkCreateQueryPool(device_.handle, &info, nullptr, pool.put()),
          "create timestamps");
    for (uint32_t index = 0; index < info.queryCount; ++index)
      unused_.push_back({pool.get(), index});
  }
  const Query query = unused_.back();
  unused_.pop_back();
  return query;
}

}  // namespace smelt::runtime::vulkan
