#include "runtime/backend/cpu/device.h"

#include <algorithm>
#include <cstring>

#include "runtime/backend/cpu/kernel_task.h"
#include "runtime/backend/cpu/pages.h"
#include "runtime/backend/cpu/thread_pool.h"
#include "runtime/support/arithmetic.h"
#include "runtime/support/platform.h"

namespace smelt::runtime::cpu {
namespace {

struct CpuBuffer final : Buffer {
  Pages pages;
  std::shared_ptr<void> owner;  ///< Of pages that are only wrapped.
};

struct CpuPipeline final : Pipeline {
  explicit CpuPipeline(const PipelineRecipe& source) : recipe(source) {}
  const PipelineRecipe& recipe;
};

struct CpuTimestamp final : Timestamp {
  int64_t nanoseconds() const override { return time.count(); }
  std::chrono::nanoseconds time{};
};

/// The task that calls `visit(row, column, bytes)` to cover `rows`, in pieces worth a thread each.
Task rowTask(Rows rows, auto visit) {
  constexpr uint64_t pieceBytes = 256 * kibibyte;
  const uint64_t total = rows.width * rows.count;
  return {.items = divideRoundingUp(total, pieceBytes), .run = [=](uint64_t first, uint64_t end) {
            const uint64_t stop = std::min(total, end * pieceBytes);
            for (uint64_t at = first * pieceBytes; at < stop;) {
              const uint64_t column = at % rows.width;
              const uint64_t bytes = std::min(rows.width - column, stop - at);
              visit(at / rows.width, column, bytes);
              at += bytes;
            }
          }};
}

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(uint32_t threads) : pool_(threads) {}

  std::unique_ptr<Buffer> allocate(uint64_t bytes, MemoryKind) override {
    auto buffer = std::make_unique<CpuBuffer>();
    buffer->host = buffer->pages.reserve(bytes);
    if (!buffer->host) return nullptr;
    buffer->address = reinterpret_cast<uint64_t>(buffer->host);
    platform::preferLargePages(buffer->host, bytes);
    return buffer;
  }

  std::unique_ptr<Buffer> wrap(std::span<std::byte> pages, std::shared_ptr<void> owner) override {
    auto buffer = std::make_unique<CpuBuffer>();
    buffer->owner = std::move(owner);
    buffer->host = pages.data();
    buffer->address = reinterpret_cast<uint64_t>(buffer->host);
    return buffer;
  }

  std::unique_ptr<Pipeline> buildPipeline(const PipelineRecipe& recipe) override {
    if (!recipe.cpuKernel) {
      failLoudly(cudaErrorNoKernelImageForDevice,
                 "kernel " + demangle(recipe.kernel->name) + " has no CPU code");
    }
    return std::make_unique<CpuPipeline>(recipe);
  }

  void dispatch(const Pipeline& pipeline, Dimensions blocks,
                std::span<const std::byte> arguments) override {
    const PipelineRecipe& recipe = static_cast<const CpuPipeline&>(pipeline).recipe;
    batch_.push_back(kernelTask(recipe, blocks, arguments));
  }

  void copy(Region to, Region from, Rows rows) override {
    batch_.push_back(rowTask(rows, [=](uint64_t row, uint64_t column, uint64_t bytes) {
      std::memcpy(to.host() + row * to.pitch + column, from.host() + row * from.pitch + column,
                  bytes);
    }));
  }

  void fill(Region to, uint8_t value, Rows rows) override {
    batch_.push_back(rowTask(rows, [=](uint64_t row, uint64_t column, uint64_t bytes) {
      std::memset(to.host() + row * to.pitch + column, value, bytes);
    }));
  }

  std::unique_ptr<Timestamp> timestamp() override {
    auto stamp = std::make_unique<CpuTimestamp>();
    batch_.push_back({.run = [time = &stamp->time](uint64_t, uint64_t) {
      *time = std::chrono::steady_clock::now().time_since_epoch();
    }});
    return stamp;
  }

  void submit(Ticket ticket) override {
    batch_.back().completes = ticket;
    for (Task& task : batch_) pool_.push(std::move(task));
    batch_.clear();
  }

  Ticket completed() override { return pool_.completed(); }
  void wait(Ticket ticket) override { pool_.wait(ticket); }

 private:
  std::vector<Task> batch_;
  ThreadPool pool_;
};

}  // namespace

std::unique_ptr<Device> openDevice(uint32_t threads) {
  return std::make_unique<CpuDevice>(threads);
}

}  // namespace smelt::runtime::cpu
