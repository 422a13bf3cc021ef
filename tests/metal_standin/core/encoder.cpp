#include "core/encoder.h"

#include "core/trace.h"

namespace standin {

Encoder::Encoder(std::shared_ptr<CommandBuffer> commands, const char* kind)
    : commands_(std::move(commands)) {
  commands_->openEncoder();
  commands_->own(identity_);
  commands_->describe(join("encoder ", kind));
}

Encoder::~Encoder() { require(!commands_, "an encoder was released without endEncoding"); }

void Encoder::pushDebugGroup(std::string name) {
  commands();
  debugGroups_.push_back(std::move(name));
}

void Encoder::popDebugGroup() {
  commands();
  require(!debugGroups_.empty(), "there is no debug group to pop");
  debugGroups_.pop_back();
}

void Encoder::waitForFence(const std::shared_ptr<Fence>& fence) {
  require(!updatedFences_.contains(fence),
          "an encoder that waits for a fence after updating it can hang the GPU");
  commands().own(fence);
  commands().add({.claims = {order(true), {fence.get(), false}}});
  describe("wait");
}

void Encoder::updateFence(const std::shared_ptr<Fence>& fence) {
  updatedFences_.insert(fence);
  commands().own(fence);
  commands().add({.claims = {order(true), {fence.get(), true}}});
  describe("update");
}

void Encoder::end() {
  require(debugGroups_.empty(), "an encoder ended inside a debug group");
  describe("end");
  commands().closeEncoder();
  commands_ = nullptr;
}

CommandBuffer& Encoder::commands() const {
  require(commands_ != nullptr, "an encoder was used after endEncoding");
  return *commands_;
}

void Encoder::describe(const std::string& command) const {
  if (!isTracing()) return;
  std::string place = label_;
  for (const std::string& group : debugGroups_) place += "/" + group;
  commands().describe(join(command, " in '", place, "'"));
}

}  // namespace standin
