#pragma once

#include "runtime/backend/metal/encoders.h"
#include "runtime/backend/metal/progress.h"

namespace smelt::runtime::metal {

/// The open batch. It is one command buffer, or several if timestamps lie between its commands,
/// since Metal times only whole command buffers, or if one that was lent has been committed.
class Batches {
 public:
  Batches(id<MTLDevice> device, id<MTLCommandQueue> queue, Slabs& slabs);
  ~Batches() { progress_->waitUntilIdle(); }

  // An encoder for one command, which comes after all before it.
  id<MTLComputeCommandEncoder> computeEncoder(std::string_view name) {
    return encoders_.compute(commandsFor(name), name);
  }
  id<MTLBlitCommandEncoder> blitEncoder(std::string_view name) {
    return encoders_.blit(commandsFor(name), name);
  }
  void declareBuffers() { encoders_.declareBuffers(); }
  /// Lets `command` encode on the command buffer itself. True if it has replaced that.
  bool lend(const NativeCommand& command);

  std::unique_ptr<Timestamp> timestamp();
  void submit(Ticket ticket);
  Progress& progress() { return *progress_; }

 private:
  struct Part {
    Owned<id<MTLCommandBuffer>> commands;  ///< Nil until it has a command.
    std::shared_ptr<Run> run = std::make_shared<Run>();
  };

  id<MTLCommandBuffer> commandsFor(std::string_view name);
  void openPart(Owned<id<MTLCommandBuffer>> commands);
  void closePart();
  void commitClosedParts();

  id<MTLCommandQueue> queue_;
  const Owned<id<MTLBuffer>> scratch_;
  const std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
  std::vector<Part> closed_;
  Part open_;
  WorkList work_;
  Encoders encoders_;
};

}  // namespace smelt::runtime::metal
