// A device that runs nothing and notes what it is asked. Like a GPU, and unlike the two backends
// that tests can run, it has addresses of its own.
#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "runtime/backend/backend.h"
#include "runtime/support/failure.h"

namespace smelt::runtime {

class FakeDevice final : public Device {
 public:
  struct Dispatch {
    Dimensions blocks;
    std::vector<std::byte> arguments;
    bool overlaps = false;

    template <class Value>
    Value read(size_t offset) const {
      Value value{};
      std::memcpy(&value, &arguments[offset], sizeof value);
      return value;
    }
  };

  std::unique_ptr<Buffer> allocate(uint64_t bytes, MemoryKind kind) override {
    if (bytes > room) return nullptr;
    auto buffer = std::make_unique<FakeBuffer>(*this, bytes);
    buffer->address = nextAddress;
    nextAddress += bytes + 4;
    if (kind != MemoryKind::Device) {
      buffer->storage.resize(bytes);
      buffer->host = buffer->storage.data();
    }
    return buffer;
  }

  std::unique_ptr<Buffer> wrap(std::span<std::byte> pages, std::shared_ptr<void> owner) override {
    std::unique_ptr<Buffer> buffer = allocate(pages.size(), MemoryKind::Device);
    if (!buffer) return nullptr;
    buffer->host = pages.data();
    static_cast<FakeBuffer&>(*buffer).pagesOwner = std::move(owner);
    return buffer;
  }

  std::unique_ptr<Pipeline> buildPipeline(const PipelineRecipe&) override {
    ++pipelinesBuilt;
    return std::make_unique<Pipeline>();
  }

  void dispatch(const Pipeline&, Dimensions blocks, std::span<const std::byte> arguments) override {
    dispatches.push_back(
        {blocks, {arguments.begin(), arguments.end()}, std::exchange(mayOverlap_, false)});
    clock += nanosecondsPerBlock * blocks[0] * blocks[1] * blocks[2];
  }

  void allowOverlap() override { mayOverlap_ = true; }
  void copy(Region, Region, Rows) override { ++copies; }
  void fill(Region to, uint8_t value, Rows rows) override {
    if (value == 0) zeroed[to.address()] = rows.width;
  }

  std::unique_ptr<Timestamp> timestamp() override {
    ++timestamps;
    return std::make_unique<FakeTimestamp>(clock);
  }

  void submit(Ticket ticket) override {
    ++batches;
    longestBatch = std::max(longestBatch, clock - std::exchange(batchStart_, clock));
    submitted = ticket;
  }

  /// Work ends only when somebody waits for it.
  Ticket completed() override { return done; }

  void wait(Ticket ticket) override {
    require(!isLost, cudaErrorLaunchFailure);
    EXPECT_LE(ticket, submitted);
    done = std::max<Ticket>(done, ticket);
  }

  uint64_t room = uint64_t{1} << 32;
  uint64_t nextAddress = 0xffff'8000'0000'0004;
  int buffers = 0;
  int pipelinesBuilt = 0;
  int timestamps = 0;
  int64_t nanosecondsPerBlock = 0;  ///< What later dispatches add to the clock.
  int64_t clock = 0;
  int64_t longestBatch = 0;
  std::vector<Dispatch> dispatches;
  std::map<uint64_t, uint64_t> zeroed;  ///< Bytes, by address.
  std::atomic<int> copies = 0;
  std::atomic<int> batches = 0;
  std::atomic<Ticket> submitted = 0;
  std::atomic<Ticket> done = 0;
  std::atomic<bool> isLost = false;

 private:
  struct FakeTimestamp final : Timestamp {
    explicit FakeTimestamp(int64_t now) : time(now) {}
    int64_t nanoseconds() const override { return time; }
    int64_t time;
  };

  struct FakeBuffer final : Buffer {
    FakeBuffer(FakeDevice& owner, uint64_t size) : device(owner), bytes(size) {
      device.room -= bytes;
      ++device.buffers;
    }

    ~FakeBuffer() override {
      device.room += bytes;
      --device.buffers;
    }

    FakeDevice& device;
    uint64_t bytes;
    std::vector<std::byte> storage;
    std::shared_ptr<void> pagesOwner;
  };

  int64_t batchStart_ = 0;
  bool mayOverlap_ = false;
};

struct FakeAdapter final : Adapter {
  FakeAdapter() {
    info = {.name = "the fake",
            .memoryBytes = uint64_t{1} << 32,
            .format = image::CodeFormat::SpirV,
            .features = image::Float64,
            .maxSharedBytes = 32 * 1024,
            .maxBlocksPerDispatch = {4, 3, 2},
            .maxCommandsPerBatch = 8,
            .maxBatchesInFlight = 4};
  }

  std::unique_ptr<Device> open() const override { return std::make_unique<FakeDevice>(); }
};

struct Outcome {
  cudaError_t code = cudaSuccess;
  std::string message;  ///< What was printed to standard error.
};

Outcome outcomeOf(const auto& action) {
  Outcome outcome;
  testing::internal::CaptureStderr();
  try {
    action();
  } catch (const Failure& failure) {
    outcome.code = failure.code();
  }
  outcome.message = testing::internal::GetCapturedStderr();
  return outcome;
}

}  // namespace smelt::runtime
