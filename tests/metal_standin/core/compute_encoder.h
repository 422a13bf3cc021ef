#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "core/encoder.h"
#include "core/pipeline.h"

namespace standin {

using Extent = std::array<uint64_t, 3>;

/// All that a dispatch takes from its encoder.
struct ComputeState {
  struct Argument {
    std::weak_ptr<Buffer> buffer;  ///< Unless there are `bytes`.
    uint64_t offset = 0;
    std::vector<std::byte> bytes;
  };
  struct Usage {
    bool reads = false;
    bool writes = false;
  };

  std::weak_ptr<const Pipeline> pipeline;
  std::map<uint32_t, Argument> arguments;
  std::map<uint32_t, uint32_t> threadgroupLengths;
  std::map<std::weak_ptr<Buffer>, Usage, std::owner_less<>> used;
};

class ComputeEncoder : public Encoder {
 public:
  ComputeEncoder(std::shared_ptr<CommandBuffer> commands, bool isConcurrent);

  void setPipeline(const std::shared_ptr<const Pipeline>& pipeline);
  void setBytes(const void* bytes, uint64_t length, uint64_t index);
  /// Null unbinds.
  void setBuffer(const std::shared_ptr<Buffer>& buffer, uint64_t offset, uint64_t index);
  void setThreadgroupLength(uint64_t length, uint64_t index);
  void useResource(const std::shared_ptr<Buffer>& buffer, ComputeState::Usage usage);
  void dispatch(Extent grid, bool gridCountsThreads, Extent threadgroup);
  void barrier();
  void end() override;

 private:
  uint32_t slot(uint64_t index) const;
  void name(const std::shared_ptr<Buffer>& buffer, bool writes);

  bool isConcurrent_;
  bool hasPipeline_ = false;
  size_t firstStep_;
  ComputeState state_;
  /// The tracked buffers. They order the encoder as a whole against others.
  Claims hazards_;
};

}  // namespace standin
