#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/command_buffer.h"

namespace standin {

/// Only its identity matters.
struct Fence {};

/// What compute and blit encoders share.
class Encoder {
 public:
  Encoder(std::shared_ptr<CommandBuffer> commands, const char* kind);
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  virtual ~Encoder();

  void setLabel(std::string label) { label_ = std::move(label); }
  void pushDebugGroup(std::string name);
  void popDebugGroup();
  void waitForFence(const std::shared_ptr<Fence>& fence);
  void updateFence(const std::shared_ptr<Fence>& fence);
  virtual void end();

 protected:
  /// Aborts once the encoder has ended.
  CommandBuffer& commands() const;
  /// Commands that share this claim may run in any order; an exclusive claim divides them.
  Claim order(bool isExclusive) const { return {identity_.get(), isExclusive}; }
  /// Adds a command to the trace, with the label and debug groups.
  void describe(const std::string& command) const;

 private:
  std::shared_ptr<CommandBuffer> commands_;
  // An address that no other encoder can have before this one's steps have run.
  std::shared_ptr<const char> identity_ = std::make_shared<char>();
  std::string label_;
  std::vector<std::string> debugGroups_;
  std::set<std::shared_ptr<Fence>> updatedFences_;
};

}  // namespace standin
