#include "core/gpu.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "core/command_buffer.h"

namespace standin::gpu {
namespace {

using Group = std::vector<std::shared_ptr<CommandBuffer>>;

constexpr std::chrono::microseconds pause{500};

thread_local bool isGpuThread = false;

void run(const Group& group) {
  std::vector<const Claims*> claims;
  std::vector<std::pair<size_t, const Step*>> steps;
  std::vector<size_t> stepsLeft;
  for (size_t owner = 0; owner < group.size(); ++owner) {
    stepsLeft.push_back(group[owner]->steps().size());
    for (const Step& step : group[owner]->steps()) {
      claims.push_back(&step.claims);
      steps.emplace_back(owner, &step);
    }
  }

  size_t finished = 0;
  const auto finishInOrder = [&] {
    while (finished < group.size() && stepsLeft[finished] == 0) group[finished++]->finish();
  };
  const std::vector<size_t> order = schedule(claims);
  finishInOrder();
  for (const size_t index : order) {
    const auto [owner, step] = steps[index];
    group[owner]->run(*step);
    --stepsLeft[owner];
    finishInOrder();
  }
}

class Worker {
 public:
  Worker() {
    std::thread([this] {
      isGpuThread = true;
      while (true) run(nextGroup());
    }).detach();
  }

  void submit(std::shared_ptr<CommandBuffer> commands) {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(commands));
    changed_.notify_one();
  }

  void hurry() {
    const std::lock_guard lock(mutex_);
    isAwaited_ = !waiting_.empty();
    changed_.notify_one();
  }

 private:
  Group nextGroup() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waiting_.empty(); });
    changed_.wait_for(lock, pause, [&] { return isAwaited_; });
    isAwaited_ = false;
    return std::exchange(waiting_, {});
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  Group waiting_;
  bool isAwaited_ = false;
};

Worker& worker() {
  static auto* const instance = new Worker;
  return *instance;
}

}  // namespace

void submit(std::shared_ptr<CommandBuffer> commands) { worker().submit(std::move(commands)); }

void hurry() { worker().hurry(); }

bool isCurrentThread() { return isGpuThread; }

}  // namespace standin::gpu
