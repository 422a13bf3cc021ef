#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/misuse.h"
#include "core/queue.h"
#include "core/schedule.h"

namespace standin {

/// Why a command buffer failed.
struct Fault {
  enum class Kind { Shader, Watchdog };

  Kind kind;
  std::string message;
};

class CommandBuffer;

/// A command, or with no work a point that only orders others.
struct Step {
  Claims claims;
  std::function<std::optional<Fault>(CommandBuffer&)> work;
};

/// What a command names. A command buffer with unretained references does not keep it alive.
template <typename T>
std::shared_ptr<T> stillAlive(const std::weak_ptr<T>& reference) {
  std::shared_ptr<T> object = reference.lock();
  require(object != nullptr, "an object was released while a command buffer still needed it");
  return object;
}

class CommandBuffer : public std::enable_shared_from_this<CommandBuffer> {
 public:
  enum class Status { Encoding, Committed, Running, Finished };

  /// Times are seconds of the host's monotonic clock.
  struct Outcome {
    std::optional<Fault> fault;
    double startTime = 0;
    double endTime = 0;
  };

  CommandBuffer(std::shared_ptr<Queue> queue, bool retainsReferences);
  ~CommandBuffer();

  // For the program.
  void useResidencySet(std::shared_ptr<ResidencySet> set);
  void commit(const std::string& label, std::function<void()> handlers);
  void waitUntilCompleted();
  void requireUncommitted(const char* action) const;
  Status status() const;
  /// Empty until it has finished.
  Outcome outcome() const;

  // For encoders.
  void openEncoder();
  void closeEncoder() { hasOpenEncoder_ = false; }
  size_t add(Step step);
  void addClaims(size_t step, const Claims& claims);
  /// Keeps the object until the work is done; `retain` does so only with retained references.
  void own(std::shared_ptr<const void> object) { retained_.insert(std::move(object)); }
  void retain(std::shared_ptr<const void> object);
  void use(const std::shared_ptr<Buffer>& buffer);
  void describe(const std::string& line) { description_ += line + "\n"; }

  // For the GPU's thread.
  const std::vector<Step>& steps() const { return steps_; }
  /// Does nothing once a step has failed.
  void run(const Step& step);
  void finish();
  /// What the residency sets held at `commit`, and hold still.
  Buffers residentBuffers() const;
  std::optional<Fault> chargeWatchdog(uint64_t threads);

 private:
  Buffers buffersOfSets() const;
  void setStatus(Status status);

  std::shared_ptr<Queue> queue_;
  bool retainsReferences_;
  bool hasOpenEncoder_ = false;
  std::vector<Step> steps_;
  std::set<std::shared_ptr<const void>> retained_;
  std::set<std::weak_ptr<Buffer>, std::owner_less<>> named_;
  ResidencySets sets_;
  std::set<uint64_t> residentAtCommit_;  // GPU addresses.
  std::string description_;
  std::function<void()> handlers_;
  uint64_t threadsRun_ = 0;
  Outcome outcome_;

  mutable std::mutex mutex_;
  std::condition_variable handled_;
  Status status_ = Status::Encoding;
  bool handlersHaveRun_ = false;
};

}  // namespace standin
