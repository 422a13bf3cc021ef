#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <set>

#include "shader/shader.h"

namespace standin {

constexpr uint64_t pageBytes = 16384;

struct BufferOptions {
  bool isPrivate = false;
  bool isTracked = true;
};

/// Memory with a host address and a GPU address, at which the host has nothing.
class Buffer {
 public:
  /// Zeroed. Null if the length is 0 or too great.
  static std::shared_ptr<Buffer> allocate(uint64_t length, BufferOptions options);
  /// Takes over whole pages, and calls `release` when it is done with them.
  static std::shared_ptr<Buffer> wrap(void* pages, uint64_t length, BufferOptions options,
                                      std::function<void()> release);
  /// Of all live buffers.
  static uint64_t totalBytes();

  Buffer(void* host, uint64_t length, BufferOptions options, std::function<void()> release);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  uint64_t length() const { return length_; }
  uint64_t allocatedBytes() const;
  uint64_t gpuAddress() const { return gpuAddress_; }
  bool isTracked() const { return options_.isTracked; }
  /// For the program, which may not see private storage.
  void* contents() const;
  /// For the GPU.
  std::byte* storage() const { return host_; }
  shader::Range range(bool readable = true, bool writable = true) const;

 private:
  std::byte* host_;
  uint64_t length_;
  uint64_t gpuAddress_;
  BufferOptions options_;
  std::function<void()> release_;
};

using Buffers = std::set<std::shared_ptr<Buffer>>;

uint64_t allocatedBytes(const Buffers& buffers);

/// Aborts if the buffers exceed the working set: making them resident can crash macOS.
void requireFitInWorkingSet(const Buffers& buffers);

}  // namespace standin
