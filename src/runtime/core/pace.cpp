#include "runtime/core/pace.h"

#include <algorithm>

#include "runtime/support/arithmetic.h"

namespace smelt::runtime {
namespace {

/// A grid's first blocks may be its cheapest, so slices grow by steps.
constexpr uint64_t maxGrowth = 16;

/// Well below what any GPU's memory manages.
constexpr double bytesPerSecond = 1e10;

/// A program may give each piece of work a name of its own.
constexpr size_t maxNames = 4096;

}  // namespace

Pace::Pace(const DeviceInfo& info, uint32_t threadsPerBlock)
    : limitSeconds_(std::chrono::duration<double>(info.batchTimeLimit).count()),
      waveBlocks_(
          divideRoundingUp(info.multiprocessors * info.threadsPerMultiprocessor, threadsPerBlock)),
      secondsPerBlock_(limitSeconds_ / waveBlocks_) {}

uint64_t Pace::sliceBlocks() const {
  const double seconds = secondsPerBlock_;
  const uint64_t most = mostBlocksSeen_ * maxGrowth;
  const bool allFit = seconds * most <= limitSeconds_;
  return std::max(waveBlocks_, allFit ? most : static_cast<uint64_t>(limitSeconds_ / seconds));
}

void Pace::learn(uint64_t blocks, double seconds, double overrun) {
  // Only whole batches are timed. Any of their kernels may have caused all of an overrun, but none
  // took longer than its batch.
  secondsPerBlock_ = std::min(secondsFor(blocks) + overrun, seconds) / blocks;
  mostBlocksSeen_ = std::max<uint64_t>(mostBlocksSeen_, blocks);
}

std::shared_ptr<Pace> NamedPaces::of(const std::string& name) {
  if (info_.batchTimeLimit.count() == 0) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (byName_.size() == maxNames && !byName_.contains(name)) byName_.clear();
  std::shared_ptr<Pace>& pace = byName_[name];
  if (!pace) pace = std::make_shared<Pace>(info_, threadsPerBlock);
  return pace;
}

double Load::seconds() const { return pace ? pace->secondsFor(blocks) : bytes / bytesPerSecond; }

}  // namespace smelt::runtime
