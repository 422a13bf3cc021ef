#include "runtime/core/native_work.h"

#include "runtime/core/launch.h"

namespace smelt::runtime {

NativeWork::NativeWork(Context& context, std::shared_ptr<const NativeCommand> command,
                       uint64_t threads)
    : command_(std::move(command)), threads_(threads), pace_(context.namedPaces().of(name())) {}

void NativeWork::run(Context& context, Stream& stream) const {
  Load load{.pace = pace_.get(), .blocks = threads_ / NamedPaces::threadsPerBlock + 1};
  if (context.trace()) {
    load.activity = std::make_shared<Activity>(Activity{name(), stream.number(), true});
  }
  stream.include(context.queue().enqueue(
      [command = command_, kept = pace_](Device& device) { device.encode(*command); },
      threads_ >= threadsWorthABatch ? Start::IfIdle : Start::Lazily, std::move(load)));
  if (Statistics* statistics = context.statistics()) statistics->addLaunch();
}

}  // namespace smelt::runtime
