#pragma once

#include <string_view>

#include "runtime/backend/metal/slabs.h"

namespace smelt::runtime::metal {

/// The names of some commands, each once.
class WorkList {
 public:
  void add(std::string_view name);
  std::string text() const;
  /// Leaves the list empty.
  std::string take() { return std::exchange(*this, {}).text(); }

 private:
  std::vector<std::string> names_;
};

/// Keeps one compute encoder open for consecutive dispatches. Metal tracks no hazards on
/// memory that is reached by address, so each encoder waits for the one before on a fence, across
/// command buffers too. Within a compute encoder, dispatches are serial.
class Encoders {
 public:
  Encoders(id<MTLDevice> device, Slabs& slabs);
  ~Encoders();

  // An encoder for one command. Call `end` before changing to another command buffer.
  id<MTLComputeCommandEncoder> compute(id<MTLCommandBuffer> commands, std::string_view name);
  id<MTLBlitCommandEncoder> blit(id<MTLCommandBuffer> commands, std::string_view name);
  /// Names every buffer to the open compute encoder, as both read and written.
  void declareBuffers();
  void end();
  /// What the encoders that have ended need until their work is done.
  std::vector<std::shared_ptr<const void>> takeKept() { return std::exchange(kept_, {}); }

 private:
  template <class Encoder>
  Owned<Encoder> begin(Encoder encoder, std::string_view name);
  template <class Encoder>
  void end(Owned<Encoder>& encoder);

  Slabs& slabs_;
  const Owned<id<MTLFence>> fence_;
  /// Xcode's profiler times encoders, so in a trace each command has its own.
  const bool isCapturing_;
  bool isFenceUpdated_ = false;
  Owned<id<MTLComputeCommandEncoder>> compute_;
  Owned<id<MTLBlitCommandEncoder>> blit_;
  const Roster* declared_ = nullptr;  ///< To the open compute encoder.
  std::vector<std::shared_ptr<const void>> kept_;
  WorkList work_;
};

}  // namespace smelt::runtime::metal
