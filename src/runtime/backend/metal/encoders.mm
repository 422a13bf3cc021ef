#include "runtime/backend/metal/encoders.h"

#include <algorithm>

#include "runtime/support/failure.h"
#include "runtime/support/settings.h"

namespace smelt::runtime::metal {

void WorkList::add(std::string_view name) {
  if (std::ranges::find(names_, name) == names_.end()) names_.emplace_back(name);
}

std::string WorkList::text() const {
  std::string text;
  for (const std::string& name : names_) text.append(text.empty() ? "" : "; ").append(name);
  return text;
}

Encoders::Encoders(id<MTLDevice> device, Slabs& slabs)
    : slabs_(slabs), fence_([device newFence]), isCapturing_(!capturePath().empty()) {
  if (!fence_) failLoudly(cudaErrorInitializationError, "Metal could not make a fence");
}

/// Metal aborts if an encoder is released while it is open.
Encoders::~Encoders() {
  const Pool pool;
  end();
}

id<MTLComputeCommandEncoder> Encoders::compute(id<MTLCommandBuffer> commands,
                                               std::string_view name) {
  if (!compute_ || isCapturing_) {
    end();
    compute_ = begin([commands computeCommandEncoder], name);
    declared_ = nullptr;
  }
  work_.add(name);
  if (!slabs_.hasResidencySet()) declareBuffers();
  return compute_.get();
}

id<MTLBlitCommandEncoder> Encoders::blit(id<MTLCommandBuffer> commands, std::string_view name) {
  // A fence cannot order the commands of one blit encoder.
  end();
  blit_ = begin([commands blitCommandEncoder], name);
  work_.add(name);
  return blit_.get();
}

void Encoders::end() {
  end(compute_);
  end(blit_);
}

void Encoders::declareBuffers() {
  const std::shared_ptr<const Roster> roster = slabs_.roster();
  if (!roster || roster.get() == declared_) return;
  [compute_.get() useResources:roster->resources.data()
                         count:roster->resources.size()
                         usage:MTLResourceUsageRead | MTLResourceUsageWrite];
  declared_ = roster.get();
  kept_.push_back(roster);
}

template <class Encoder>
Owned<Encoder> Encoders::begin(Encoder encoder, std::string_view name) {
  if (!encoder) failLoudly(cudaErrorLaunchFailure, "Metal could not make an encoder");
  // For the messages of Metal's validation. In the end the label names all of the work.
  [encoder setLabel:toNative(std::string(name))];
  if (isFenceUpdated_) [encoder waitForFence:fence_.get()];
  return retained(encoder);
}

template <class Encoder>
void Encoders::end(Owned<Encoder>& encoder) {
  if (!encoder) return;
  [encoder.get() setLabel:toNative(work_.take())];
  [encoder.get() updateFence:fence_.get()];
  [encoder.get() endEncoding];
  isFenceUpdated_ = true;
  encoder = {};
}

}  // namespace smelt::runtime::metal
