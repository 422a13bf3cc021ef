#include "runtime/core/native_work.h"

#include "runtime/core/launch.h"

namespace smelt::runtime {
namespace {

/// A pace counts blocks, so threads are counted in lots.
constexpr uint32_t threadsPerLot = 256;

class Paces {
 public:
  explicit Paces(Context& context) : info_(context.info()) {}

  std::shared_ptr<Pace> of(const std::string& name) {
    if (info_.batchTimeLimit.count() == 0) return nullptr;
    const std::scoped_lock lock(mutex_);
    // A program may give each piece of work a name of its own.
    if (byName_.size() == maxNames && !byName_.contains(name)) byName_.clear();
    std::shared_ptr<Pace>& pace = byName_[name];
    if (!pace) pace = std::make_shared<Pace>(info_, threadsPerLot);
    return pace;
  }

 private:
  static constexpr size_t maxNames = 4096;

  const DeviceInfo& info_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::shared_ptr<Pace>> byName_;
};

}  // namespace

NativeWork::NativeWork(Context& context, std::shared_ptr<const NativeCommand> command,
                       uint64_t threads)
    : command_(std::move(command)), threads_(threads), pace_(context.part<Paces>().of(name())) {}

void NativeWork::run(Context& context, Stream& stream) const {
  stream.include(context.queue().enqueue(
      [command = command_, kept = pace_](Device& device) { device.encode(*command); },
      threads_ >= threadsWorthABatch ? Start::IfIdle : Start::Lazily,
      {pace_.get(), threads_ / threadsPerLot + 1}));
  if (Statistics* statistics = context.statistics()) statistics->addLaunch();
}

}  // namespace smelt::runtime
