// What a backend offers the core: memory, pipelines and one in-order queue. It knows nothing of
// streams, events or any other CUDA semantics. Its methods throw Failure.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "image/image.h"
#include "image/launch_abi.h"

namespace smelt::runtime {

using Dimensions = std::array<uint32_t, 3>;

/// A command's number in the queue, from 1; a batch has its last command's. 0 is always complete.
using Ticket = uint64_t;

struct DeviceInfo {
  std::string name;
  std::string problem;  ///< Why the device cannot be used; empty if it can.
  std::array<char, 16> uuid{};
  std::array<int, 3> pciAddress{};  ///< Domain, bus and device.
  bool isSoftware = false;          ///< It only emulates a GPU.
  bool isIntegrated = false;
  bool usesHostAddresses = false;  ///< No device address can be mistaken for a host address.
  /// What Device::wrap needs a start and a length to be multiples of; zero if it always fails.
  uint64_t wrapAlignment = 0;
  // What it can share with another interface to the same GPU.
  bool importsMemory = false;
  bool importsBinarySemaphores = false;
  bool importsTimelineSemaphores = false;
  uint64_t memoryBytes = 0;
  uint32_t multiprocessors = 1;
  uint32_t threadsPerMultiprocessor = 2048;

  image::CodeFormat format = image::CodeFormat::Cpu;
  uint32_t features = 0;  ///< A set of image::Feature.
  uint32_t maxThreadsPerBlock = 1024;
  uint32_t maxSharedBytes = 0;  ///< Its own. A kernel that needs more uses the workspace.
  Dimensions maxBlocksPerDispatch{};

  uint32_t maxCommandsPerBatch = 1;
  uint32_t maxBatchesInFlight = 1;
  /// How long to poll for a batch before sleeping.
  std::chrono::microseconds pollTime{0};
  /// How long a batch should run at most, if the system ends long ones; otherwise zero.
  std::chrono::milliseconds batchTimeLimit{0};
};

/// macOS ends work that keeps the display waiting, after a time that it does not document. This
/// leaves room for estimates that are far too low, and is still hundreds of times a batch's cost.
inline constexpr std::chrono::milliseconds appleBatchTimeLimit{50};

enum class MemoryKind : uint8_t {
  Device,    ///< Fastest for kernels.
  Host,      ///< Mapped, and fast for the host to read.
  Exchange,  ///< Mapped, and as fast as that allows for kernels. It may be scarce.
};

/// One large, resident allocation, which the core divides. Any thread may destroy it.
struct Buffer {
  virtual ~Buffer() = default;
  /// The system's own object, if the backend lets programs use it.
  virtual void* native() const { return nullptr; }

  uint64_t address = 0;       ///< As kernels see it; a multiple of 4.
  std::byte* host = nullptr;  ///< Null if the host cannot reach it.
};

/// The place of some rows of bytes in a buffer.
struct Region {
  const Buffer* buffer = nullptr;
  uint64_t offset = 0;
  uint64_t pitch = 0;

  uint64_t address() const { return buffer->address + offset; }
  std::byte* host() const { return buffer->host ? buffer->host + offset : nullptr; }
  Region advanced(uint64_t bytes) const { return {buffer, offset + bytes, pitch}; }
};

struct Rows {
  uint64_t width = 0;  ///< In bytes.
  uint64_t count = 1;
};

/// A kernel's form, with the values of image::PipelineConstant. The core keeps it with its
/// pipeline.
struct PipelineRecipe {
  const image::Kernel* kernel = nullptr;
  const image::Code* code = nullptr;
  image::CpuKernel cpuKernel = nullptr;
  Dimensions block{};
  uint32_t sharedBytes = 0;  ///< A slot of the workspace, if Code::sharedInWorkspace.
  bool translatesAddresses = false;

  uint32_t threads() const { return block[0] * block[1] * block[2]; }
  /// How much of the device's own shared memory a block takes.
  uint32_t deviceSharedBytes() const { return code->sharedInWorkspace ? 16 : sharedBytes; }
  /// In the order of image::PipelineConstant.
  std::array<uint32_t, 6> constants() const {
    return {block[0], block[1], block[2], threads(), sharedBytes, translatesAddresses ? 1U : 0U};
  }
};

struct Pipeline {
  virtual ~Pipeline() = default;
};

/// The time at which the queue reached a point. Any thread may destroy it.
struct Timestamp {
  virtual ~Timestamp() = default;

  /// From an arbitrary origin. Valid once its batch is complete.
  virtual int64_t nanoseconds() const = 0;
};

/// Orders the queue's work with that of another interface. Any thread may destroy it.
struct Semaphore {
  enum class Action : uint8_t { Wait, Signal };

  virtual ~Semaphore() = default;
  /// A command, which the driver has been given by the time this returns. Only a timeline
  /// semaphore has values.
  virtual void submit(Action action, uint64_t value) = 0;
};

/// Work that a program encodes itself, through the system's own interface.
struct NativeCommand {
  enum class Target : uint8_t { Encoder, CommandBuffer };

  std::string name;
  Target target = Target::Encoder;
  /// Returns null, or a reference to the command buffer that has replaced the one it was given.
  std::function<void*(void* target)> encode;
};

/// An open device. The core serialises the commands and `submit`, and keeps whatever a command
/// names alive until its batch is complete. Any thread may call the other methods at any time.
class Device {
 public:
  virtual ~Device() = default;

  /// Null if there is no room.
  virtual std::unique_ptr<Buffer> allocate(uint64_t bytes, MemoryKind kind) = 0;
  /// A buffer that is the host's own `pages`, and keeps `owner` for as long as it may use them.
  /// Null if the device refuses.
  virtual std::unique_ptr<Buffer> wrap(std::span<std::byte> pages, std::shared_ptr<void> owner) = 0;
  // Only for a device whose DeviceInfo says so. These take over the descriptor `file`, or else
  // return null.
  virtual std::unique_ptr<Buffer> importMemory(int file, uint64_t bytes, bool isDedicated);
  virtual std::unique_ptr<Semaphore> importSemaphore(int file, bool isTimeline);
  /// The device memory that could still be allocated, if the system can tell.
  virtual std::optional<uint64_t> availableBytes() { return std::nullopt; }
  virtual std::unique_ptr<Pipeline> buildPipeline(const PipelineRecipe& recipe) = 0;

  // These add a command to the open batch. Each command sees the effects of all before it.
  virtual void dispatch(const Pipeline& pipeline, Dimensions blocks,
                        std::span<const std::byte> arguments) = 0;
  /// The next command, a dispatch, need not wait for those since the last that this did not
  /// precede.
  virtual void allowOverlap() {}
  /// The regions do not overlap.
  virtual void copy(Region to, Region from, Rows rows) = 0;
  virtual void fill(Region to, uint8_t value, Rows rows) = 0;
  virtual std::unique_ptr<Timestamp> timestamp() = 0;
  /// Only for a device whose adapter has a native object.
  virtual void encode(const NativeCommand& command);

  /// Starts the open batch, which is not empty. Tickets increase.
  virtual void submit(Ticket ticket) = 0;
  /// The last batch that has finished, and whose writes the host can see.
  virtual Ticket completed() = 0;
  /// Returns once `completed` has reached `ticket`, which is no later than the last batch's.
  virtual void wait(Ticket ticket) = 0;
};

/// A device that a backend has found.
struct Adapter {
  virtual ~Adapter() = default;
  virtual std::unique_ptr<Device> open() const = 0;
  /// Records all later work in a trace for the system's profiler. Fails loudly if it cannot.
  virtual void startCapture(const std::string& path) const;
  virtual void stopCapture() const {}
  /// The system's own object, if the backend lets programs use it.
  virtual void* native() const { return nullptr; }

  const char* backend = "";  ///< Its name, which the core fills in.
  DeviceInfo info;
};

using Adapters = std::vector<std::unique_ptr<Adapter>>;

struct Backend {
  const char* name;
  /// The best device first; none if the backend's system library is missing.
  Adapters (*findAdapters)();
};

/// The backends of this build, the most preferred first.
std::span<const Backend> backends();

}  // namespace smelt::runtime
